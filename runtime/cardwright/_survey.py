"""Asks the rules for the pieces' current stats, and for what each piece is attached to."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from ._causes import WITHHELD
from ._ids import piece_id
from ._latest import Latest
from .contract.layout import Variables
from .contract.names import spoken
from .contract.tokens import present
from .contract.variables import KindVariable

if TYPE_CHECKING:
    from ._state import State
    from .contract.match import Match

ATTACHED_TO = ""

Survey = dict[str, dict[int, dict[str, Any]]]
"""For a kind and a piece: its stats as the rules work them out, by name, and perhaps `ATTACHED_TO`."""

_Asked = list[tuple[int, int]]

_DEALS, _MOST_TRIES = 2, 20


def survey(state: State, match: Match, variables: Variables, viewer: int | None) -> Survey:
    """Of the pieces that the viewer knows. The match must be as it stands."""
    if not match.layout["questions"]:
        return {}
    if survey not in match.prepared:
        known = [KindVariable.KNOWN.of(kind) for kind in match.pieces]
        match.prepared[survey] = Latest[_Asked](match, known), Latest[Survey](match, known)
    latest_asked, latest_survey = match.prepared[survey]
    asked: _Asked = latest_asked.get(variables, viewer, partial(_asked, match, variables, viewer))
    answers = [world._machine.survey(asked) for world in _worlds(state, viewer)] if asked else []
    found: Survey = latest_survey.get(
        variables, viewer, partial(_read, match, variables, viewer, asked, answers), answers
    )
    return found


def _asked(match: Match, variables: Variables, viewer: int | None) -> _Asked:
    return [
        (number, piece.number)
        for number, question in enumerate(match.layout["questions"])
        for kind in [question["kind"]]
        for seen in [match.known(variables, viewer, kind) & present(match, variables, kind)]
        for piece in match.pieces[kind]
        if seen >> piece.number & 1 and question["type_tag"] in (-1, piece.card["type_tag"])
    ]


def _read(
    match: Match, variables: Variables, viewer: int | None, asked: _Asked, answers: list[list[int | None]]
) -> Survey:
    kinds = match.catalog["kinds"]
    stats = {(kind, stat["name"]): stat for kind in kinds for stat in kinds[kind]["stats"]}
    found: Survey = {kind: {} for kind in kinds}
    for (number, piece), (answer, *others) in zip(asked, zip(*answers, strict=True), strict=False):
        question, is_sure = match.layout["questions"][number], others.count(answer) == len(others)
        kind, name, bearer = question["kind"], question["stat"], question["bearer"]
        about = found[kind].setdefault(piece, {})
        if not is_sure:
            about |= {spoken(name): WITHHELD} if name else {}
        elif answer is None:
            continue
        elif bearer:
            about[ATTACHED_TO] = piece_id(bearer, answer, match.known(variables, viewer, bearer))
        elif name in match.pieces[kind][piece].card["faces"][0]["stats"] or answer not in (
            0,
            stats[kind, name]["default"],
        ):
            about[spoken(name)] = match.show(answer, stats[kind, name]["type"])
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
