"""What a card does: its worth, any sides against each other, and a number swept into a curve."""

from __future__ import annotations

from functools import partial

from cardwright import Error
from cardwright.contract.names import fold

from ... import edits, readings
from ..jobs import matchup, studies, worth
from ..jobs.lanes import Lanes
from ..routes import Answer, Asked, Routes
from ..studio import Studio
from . import jobs
from .card_editor import typed_entry

routes = Routes()


@routes.get("choices")
def choices(studio: Studio, asked: Asked) -> Answer:
    """What the forms offer. The author's own cards and armies come first."""
    if studio.folder.is_empty:
        return {"cards": [], "armies": [], "modes": []}
    with studio.compiler:
        project = studio.project()
        game, modes = studio.game(), project.catalog["modes"]
        cards, armies = readings.own(project)
    return {
        "cards": list(dict.fromkeys([*(card.name for card in cards), *game.cards])),
        "armies": list(dict.fromkeys([*(army.name for army in armies), *game.armies])),
        "modes": [
            {"name": name, "sides": modes[name]["fewest_players"] if modes[name]["takes_sides"] else 0}
            for name in game.modes
        ],
    }


@routes.post("worth")
def start_worth(studio: Studio, asked: Asked) -> Answer:
    entry, before = typed_entry(asked), typed_entry(asked, "before")
    with studio.compiler:
        project = studio.project(but_for=entry.key)
        project = studio.project() if project.has_errors else project
    earlier = None if before.has_body(entry.body) else before.text
    work = partial(worth.worth, card=entry.name, text=entry.text, before=earlier)
    return jobs.start(studio, asked, "worth", work, project)


@routes.post("matchup")
def start_matchup(studio: Studio, asked: Asked) -> Answer:
    return jobs.start(studio, asked, "matchup", partial(matchup.matchup, sides=tuple(asked.texts("sides"))))


@routes.get("numbers")
def numbers(studio: Studio, asked: Asked) -> Answer:
    """Those on a card that can be swept."""
    with studio.compiler:
        project = studio.project()
        if (card := project.pool.cards.get(fold(name := asked.text("card")))) is None:
            raise Error(f'There is no card named "{name}". Choose one from the list.')
    return {
        "numbers": [
            {"name": dial.names[0], "label": _label(dial), "value": dial.value}
            for dial in edits.dials(card, project.rules)
        ]
    }


def _label(dial: edits.Dial) -> str:
    if dial.line:
        return f"The {dial.value} in “{dial.line.typed}”"
    return dial.names[0].removeprefix(dial.card.name).strip(". ").replace(".", " ")


@routes.post("sweep")
def start_sweep(studio: Studio, asked: Asked) -> Answer:
    vary = f"{asked.text('number')}={asked.get('from', int)}..{asked.get('to', int)}"
    sides, effort = tuple(asked.texts("sides")), jobs.effort_of(asked)
    work = partial(studies.sweep, card=asked.text("card"), vary=vary, sides=sides, effort=effort)
    return jobs.start(studio, asked, "sweep", work)


@routes.post("telling")
def find_telling_battle(studio: Studio, asked: Asked) -> Answer:
    """Looks for a battle that a card decides, among the cards of an earlier job."""
    job, sides, change = jobs.job_of(studio, asked), tuple(asked.texts("sides")), asked.text("change", "")
    work = (
        partial(matchup.turned_by, sides=sides, change=change)
        if len(sides) > 1
        else partial(worth.decided_by, card=asked.text("card"), change=change)
    )
    return studio.part(Lanes).start("telling", work, job.project, job.terms).to_json()
