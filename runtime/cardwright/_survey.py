"""Asks the rules for the pieces' current stats, and for what each piece is attached to."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ._causes import WITHHELD
from ._ids import piece_id
from .contract.layout import Variables
from .contract.names import spoken
from .contract.tokens import present

if TYPE_CHECKING:
    from ._state import State
    from .contract.match import Match

ATTACHED_TO = ""

Survey = dict[tuple[str, int], dict[str, Any]]
"""For a kind and a piece: its stats as the rules work them out, by name, and perhaps `ATTACHED_TO`."""

_DEALS, _MOST_TRIES = 2, 20


def survey(state: State, match: Match, variables: Variables, viewer: int | None) -> Survey:
    """Of the pieces that the viewer knows. The match must be as it stands."""
    questions, asked = match.layout["questions"], []
    for number, question in enumerate(questions):
        kind, tag = question["kind"], question["type_tag"]
        seen = match.known(variables, viewer, kind) & present(match, variables, kind)
        asked += [
            (number, piece.number)
            for piece in match.pieces[kind]
            if seen >> piece.number & 1 and tag in (-1, piece.card["type_tag"])
        ]
    if not asked:
        return {}
    first, *others = [world._machine.survey(asked) for world in _worlds(state, viewer)] or [
        [None] * len(asked)
    ]
    stats = {(kind, s["name"]): s for kind, about in match.catalog["kinds"].items() for s in about["stats"]}
    found: Survey = {}
    for at, (number, piece) in enumerate(asked):
        answer, is_sure = first[at], all(other[at] == first[at] for other in others)
        if answer is None and is_sure:
            continue
        question = questions[number]
        kind, stat = question["kind"], question["stat"]
        is_printed = stat in match.pieces[kind][piece].card["faces"][0]["stats"]
        if stat and is_sure and not is_printed and answer in (0, stats[kind, stat]["default"]):
            continue
        about = found.setdefault((kind, piece), {})
        if stat:
            about[spoken(stat)] = (
                match.show(answer, stats[kind, stat]["type"]) if is_sure and answer is not None else WITHHELD
            )
        elif is_sure and answer is not None:
            bearer = question["bearer"]
            about[ATTACHED_TO] = piece_id(bearer, answer, match.known(variables, viewer, bearer))
    return found


def _worlds(state: State, viewer: int | None) -> list[State]:
    """A stat may depend on a hidden card. So it is worked out in deals that owe nothing to the true one."""
    layout = state._match.layout
    if viewer is None or not (layout["secret_kinds"] or layout["secret_variables"]):
        return [state]
    worlds = []
    for attempt in range(_MOST_TRIES):
        world = state.clone()
        world._machine.drop_choice()
        world._machine.reseed(0, attempt)
        if world._machine.redeal(viewer) is not None:
            worlds.append(world)
        if len(worlds) == _DEALS:
            break
    return worlds
