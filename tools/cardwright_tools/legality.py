"""Whether the rules let a side be fielded. Only a game's own muster knows, so it is asked."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from cardwright import Diagnostic, Error, Game
from cardwright.contract.match import Setup
from cardwright.contract.names import fold
from cardwright.toolkit import matchmaker_of
from cardwright_compiler import CompiledBuild, Item, Row, diagnose

from . import readings

if TYPE_CHECKING:
    from cardwright_compiler import CheckedArmy, Project


def refusal(game: Game, sides: Sequence[str], mode: str, options: Mapping[str, str] | None = None) -> str:
    """Why these sides cannot take the first seats, or nothing if they can."""
    setup = Setup(tuple(sides), mode, matchmaker_of(game).read_options(mode, options), "")
    try:
        matchmaker_of(game).muster(setup, lone_side=True)
    except Error as error:
        return str(error).removeprefix("These sides cannot be fielded: ")
    return ""


def supplied_armies(project: Project) -> set[str]:
    """The folded names of those that a mode brings by itself."""
    return {fold(supply.army or "") for mode in project.rules.modes.values() for supply in mode.supply}


def illegal_armies(project: Project) -> list[Diagnostic]:
    """For a project with no errors: the armies that its author wrote or changed, and no mode accepts."""
    key = f"illegal armies {project.sources}"
    return project.cache.remember(key, lambda: project.placed(_illegal_armies(project)))


def _illegal_armies(project: Project) -> Iterator[Diagnostic]:
    game, supplied = Game(CompiledBuild(project), "reference"), supplied_armies(project)
    cards, armies = list(project.pool.cards.values()), list(project.pool.armies.values())
    own = {army.name for army in readings.own(project)[1]}
    modes = [mode for mode in game.modes if matchmaker_of(game).catalog["modes"][mode]["takes_sides"]]
    for army in armies if modes else []:
        changed = next((cards[e["card"]] for e in army.entries if not cards[e["card"]].bundled), None)
        if fold(army.name) in supplied or not (army.name in own or changed):
            continue
        side = f'"{army.name}"'
        if any(not refusal(game, [side], mode) for mode in modes) or _is_part(army, armies):
            continue
        if any(_is_legal_in_company(game, side, mode) for mode in modes):
            continue
        message = f"No mode accepts the army {army.name}. In {modes[0]}: {refusal(game, [side], modes[0])}"
        if army.name in own:
            hint = "Change its cards. If it is only a part of an army, list it in that army."
            yield diagnose("error", "illegal-army", army.block.name.span, message, hint)
        elif changed:
            hint = "That bundled army holds this card. To go on using it, write an army of the same name."
            yield diagnose("warning", "illegal-army", changed.block.name.span, message, hint)


def _is_legal_in_company(game: Game, side: str, mode: str) -> bool:
    """A muster may want a different sort of army in each seat, or look at all the sides at once."""
    about, rivals = matchmaker_of(game).catalog["modes"][mode], [f'"{name}"' for name in game.armies]
    seated: list[str] = []
    while len(seated) + 1 < about["most_players"]:
        rival = next((rival for rival in rivals if not refusal(game, [*seated, rival], mode)), None)
        if rival is None:
            break
        seated.append(rival)
        if not refusal(game, [*seated, side], mode):
            return True
    seats = range(about["fewest_players"])
    return any(
        not refusal(game, [side if seat == taken else rival for seat in seats], mode)
        for rival in rivals
        for taken in seats
    )


def _is_part(army: CheckedArmy, armies: list[CheckedArmy]) -> bool:
    """Whether another army names it and holds all its cards."""
    return any(
        other is not army and _mentions(other.block.items, fold(army.name)) and _cards(army) <= _cards(other)
        for other in armies
    )


def _cards(army: CheckedArmy) -> Counter[int]:
    return Counter(entry["card"] for entry in army.entries)


def _mentions(rows: Sequence[Item], name: str) -> bool:
    return any(
        name in fold(row.text.typed) or (isinstance(row, Row) and _mentions(row.items, name)) for row in rows
    )
