"""Asks the rules for the pieces' current stats, and for what each piece is attached to."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from ._causes import WITHHELD
from ._ids import piece_id
from ._latest import Latest
from .contract.abilities import NodeColumn, Route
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

_FEW_DEALS, _MANY_DEALS, _SPARE_TRIES = 2, 64, 18


def survey(state: State, match: Match, variables: Variables, viewer: int | None) -> Survey:
    """Of the pieces that the viewer knows. The match must be as it stands."""
    if not match.layout["questions"]:
        return {}
    if survey not in match.prepared:
        known = [KindVariable.KNOWN.of(kind) for kind in match.pieces]
        match.prepared[survey] = Latest[_Asked](match, known), Latest[Survey](match, known)
    latest_asked, latest_survey = match.prepared[survey]
    asked: _Asked = latest_asked.get(variables, viewer, partial(_asked, match, variables, viewer))
    answers = [world._machine.survey(asked) for world in _worlds(state, variables, viewer)] if asked else []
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
    questions = [(q["kind"], q["stat"], spoken(q["stat"]), q["bearer"]) for q in match.layout["questions"]]
    found: Survey = {kind: {} for kind in kinds}
    for (number, piece), given in zip(asked, zip(*answers, strict=True), strict=False):
        (kind, name, word, bearer), answer = questions[number], given[0]
        about = found[kind].setdefault(piece, {})
        if given.count(answer) < len(given):
            about |= {word: WITHHELD} if name else {}
        elif answer is None:
            continue
        elif bearer:
            about[ATTACHED_TO] = piece_id(bearer, answer, match.known(variables, viewer, bearer))
        elif name in match.pieces[kind][piece].card["faces"][0]["stats"] or answer not in (
            0,
            stats[kind, name]["default"],
        ):
            about[word] = match.show(answer, stats[kind, name]["type"])
    return found


def _worlds(state: State, variables: Variables, viewer: int | None) -> list[State]:
    """A stat may depend on a hidden card. So it is worked out in deals that owe nothing to the true one."""
    layout = state._match.layout
    if viewer is None or not (layout["secret_kinds"] or layout["secret_variables"]):
        return [state]
    worlds, deals = [], _deals(state._match, variables, viewer)
    for attempt in range(deals + _SPARE_TRIES):
        world = state.clone()
        world._machine.drop_choice()
        world._machine.reseed(0, attempt)
        if world._machine.redeal(viewer) is not None:
            worlds.append(world)
        if len(worlds) == deals:
            break
    return worlds


def _deals(match: Match, variables: Variables, viewer: int) -> int:
    """Many, if something here can make a stat depend on a secret."""
    if _peeking not in match.prepared:
        match.prepared[_peeking] = _peeking(match.as_listed)
    always, pieces = match.prepared[_peeking]
    may_depend = always or any(mask & ~match.known(variables, viewer, kind) for kind, mask in pieces.items())
    return _MANY_DEALS if may_depend else _FEW_DEALS


def _peeking(match: Match) -> tuple[bool, dict[str, int]]:
    """Whether a stat can always depend on a secret, and the pieces that can change one unseen."""
    peeking, phrases = match.layout["peeking"], match.tables[NodeColumn.PHRASE]
    always, pieces = peeking["always"], dict[str, int]()
    for node, origin in enumerate(match.abilities.origins):
        if origin is None:
            continue
        always |= phrases[node] in peeking["phrases"]
        kind = origin.piece.card["kind"]
        if (
            origin.route is Route.PRINTED
            and kind in peeking["kinds"]
            and phrases[node] in peeking["changing"]
        ):
            # A token's lines are not tied to one place.
            pieces[kind] = pieces.get(kind, 0) | (
                -1 if kind in match.token_kinds else 1 << origin.piece.number
            )
    return always, pieces
