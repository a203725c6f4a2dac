"""Play: a person against a policy."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from django.http import HttpResponse

from cardwright import Error, Game, State
from cardwright.contract.names import fold
from cardwright.toolkit import match_of, matchmaker_of, whole_number
from cardwright_compiler import CompiledBuild

from ... import options
from ...printing import Printer, as_svg
from ...printing.fonts import Style, house_font
from ..faults import Refusal
from ..playing import choices, saves
from ..playing.sitting import Sitting
from ..routes import Answer, Asked, Routes
from ..studio import Studio

routes = Routes()


class _Room:
    """It holds one game, which outlives a reload and is the same in every tab."""

    def __init__(self, studio: Studio) -> None:
        self.sitting: Sitting | None = None
        self._awaited = object()

    def clear(self) -> object:
        """Gives a ticket, which is good until the next call. A game may take minutes to be ready."""
        self.sitting, self._awaited = None, object()
        return self._awaited

    def seat(self, ticket: object, state: State, seat: int, policy: str, saved_as: str = "") -> Answer:
        sitting = Sitting(state, seat, policy)
        sitting.note_saved(saved_as)
        shown = sitting.shown()
        if ticket is not self._awaited:
            raise Error("That game was given up before it began.")
        self.sitting = sitting
        return {"game": shown}

    def ticket(self) -> object:
        if self.sitting:
            raise Refusal("A game is under way in another tab.", stale=True)
        return self.clear()


@contextmanager
def _at_turn(studio: Studio, asked: Asked) -> Iterator[Sitting]:
    stale = Refusal("The game has moved on in another tab.", stale=True)
    if not (sitting := studio.part(_Room).sitting):
        raise stale
    with sitting.lock:
        if asked.text("turn") != sitting.turn:
            raise stale
        yield sitting


@routes.get("play")
def present(studio: Studio, asked: Asked) -> Answer:
    if not (sitting := studio.part(_Room).sitting):
        return {"game": None}
    with sitting.lock:
        return {"game": sitting.shown()}


@routes.get("play/choices")
def new_game_choices(studio: Studio, asked: Asked) -> Answer:
    if studio.folder.is_empty:
        return {"isEmpty": True}
    with studio.compiler:
        game, parts = studio.game(), choices.side_parts(studio.project())
    found = {"modes": choices.modes(game), "policies": choices.policies(game), "parts": parts}
    return {**found, "saves": saves.listed(studio.folder)}


@routes.get("play/mode")
def about_mode(studio: Studio, asked: Asked) -> Answer:
    # The reference engine answers without waiting for a C compiler.
    game = Game(CompiledBuild(project := studio.project()), "reference")
    mode = matchmaker_of(game).mode(asked.text("mode"))
    return {"sides": choices.first_sides(game, mode, project), "options": choices.options(game, mode)}


@routes.post("play/start")
def start(studio: Studio, asked: Asked) -> Answer:
    room, seed = studio.part(_Room), asked.text("seed", "").strip()
    if seed and not (seed.isascii() and seed.isdigit() and len(seed) < 20):
        raise Error("A seed is a whole number of up to 19 digits. Leave it empty for fresh dice.")
    ticket = room.ticket()
    state = studio.game().start(
        asked.texts("sides"),
        mode=asked.text("mode", "") or None,
        options=options.read_settings(asked.texts("settings")),
        seed=int(seed) if seed else None,
    )
    seat = whole_number("Your seat", asked.get("seat", int, 0) + 1, 1, state.players) - 1
    return room.seat(ticket, state, seat, asked.text("policy", "standard"))


@routes.post("play/resume")
def resume(studio: Studio, asked: Asked) -> Answer:
    """A game is saved while it waits for the person, which tells whose seat is whose."""
    room, name = studio.part(_Room), asked.text("name")
    ticket = room.ticket()
    state = saves.resume(studio.folder, studio.game(), name)
    return room.seat(ticket, state, max(0, state.player or 0), asked.text("policy", "standard"), name)


@routes.post("play/leave")
def leave(studio: Studio, asked: Asked) -> Answer:
    """It waits for no policy that is still thinking."""
    studio.part(_Room).clear()
    return {}


@routes.post("play/act")
def act(studio: Studio, asked: Asked) -> Answer:
    with _at_turn(studio, asked) as sitting:
        told = sitting.told
        sitting.choose(asked.get("action", int))
        return {"game": sitting.shown(told)}


@routes.post("play/undo")
def undo(studio: Studio, asked: Asked) -> Answer:
    with _at_turn(studio, asked) as sitting:
        sitting.undo()
        return {"game": sitting.shown()}


@routes.get("play/hint")
def hint(studio: Studio, asked: Asked) -> Answer:
    with _at_turn(studio, asked) as sitting:
        return {"action": sitting.seat.state.suggest()}


@routes.post("play/save")
def save(studio: Studio, asked: Asked) -> Answer:
    with _at_turn(studio, asked) as sitting:
        if sitting.seat.state.is_over:
            raise Error("The game is over. Undo a choice to save it from there.")
        may_replace = asked.text("replaces", "") or sitting.saved_as
        sitting.note_saved(saves.save(studio.folder, sitting.seat.state, asked.text("name"), may_replace))
        return {"game": sitting.shown(sitting.told)}


@routes.get("play/font")
def font(studio: Studio, asked: Asked) -> Answer:
    return HttpResponse(
        house_font(Style.BOLD if asked.text("weight", "") else Style.REGULAR).data, "font/ttf"
    )


@routes.get("play/card")
def card_picture(studio: Studio, asked: Asked) -> Answer:
    """As the card was when the game began. It tells nothing of where any card is."""
    sitting = studio.part(_Room).sitting
    build = sitting and matchmaker_of(match_of(sitting.seat.state).game).build
    if not isinstance(build, CompiledBuild):
        return HttpResponse(status=204)
    with studio.compiler:
        card = build.project.pool.cards.get(fold(asked.text("card")))
        printer = Printer(build.project, studio.folder.root)
    if card is None:
        return HttpResponse(status=204)
    face = next((face for face in card.faces if face.name == asked.text("face", "")), None)
    return HttpResponse(as_svg(printer.draw(card, face)), "image/svg+xml")
