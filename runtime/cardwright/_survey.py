"""Asks the rules for the pieces' current stats, and for what each piece is attached to."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from ._causes import WITHHELD
from ._ids import piece_id
from ._latest import Latest
from .contract.abilities import NodeColumn, Route
from .contract.layout import Variables, members
from .contract.names import spoken
from .contract.tokens import present
from .contract.variables import Builtin, KindVariable

if TYPE_CHECKING:
    from ._state import State
    from .contract.match import Match

ATTACHED_TO = ""

Survey = dict[str, dict[int, dict[str, Any]]]
"""For a kind and a piece: its stats as the rules work them out, by name, and perhaps `ATTACHED_TO`."""

_Asked = list[tuple[int, int]]

_Pieces = dict[str, list[int]]

_FEW_DEALS, _MANY_DEALS, _SPARE_TRIES = 2, 64, 18
_TRIES_A_PIECE = 16  # A piece then misses one of its places about once in ten million times.


def survey(state: State, match: Match, variables: Variables, viewer: int | None) -> Survey:
    """Of the pieces that the viewer knows. The match must be as it stands."""
    if not match.layout["questions"]:
        return {}
    if survey not in match.prepared:
        known = [KindVariable.KNOWN.of(kind) for kind in match.pieces]
        match.prepared[survey] = Latest[_Asked](match, known), Latest[Survey](match, known)
    latest_asked, latest_survey = match.prepared[survey]
    asked: _Asked = latest_asked.get(variables, viewer, partial(_asked, match, variables, viewer))
    answers = _answers(state, variables, viewer, asked) if asked else []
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
            about[ATTACHED_TO] = piece_id(match, bearer, answer, match.known(variables, viewer, bearer))
        elif name in match.pieces[kind][piece].card["faces"][0]["stats"] or answer not in (
            0,
            stats[kind, name]["default"],
        ):
            about[word] = match.show(answer, stats[kind, name]["type"])
    return found


def _answers(state: State, variables: Variables, viewer: int | None, asked: _Asked) -> list[list[int | None]]:
    """A stat may depend on a secret. So it is worked out in deals that owe nothing to the true one.

    Each is also asked in a way that gives no answer where the rules look at a secret, however it was dealt.
    """
    layout = state._match.layout
    if viewer is None or not (layout["secret_kinds"] or layout["secret_variables"]):
        return [state._machine.survey(asked)]
    always, unseen = _unseen_causes(state._match, variables, viewer)
    answers = []
    for world in _worlds(state, viewer, _MANY_DEALS if always else _FEW_DEALS, unseen):
        answers.append(world._machine.survey(asked))
        if (unseen or (always and len(answers) == 1)) and Builtin.SURVEYED_FOR in variables:
            world._machine.set_variables({Builtin.SURVEYED_FOR: {0: viewer}})
            answers.append(world._machine.survey(asked))
    return answers


def _worlds(state: State, viewer: int, deals: int, unseen: _Pieces) -> Iterator[State]:
    """That many deals, and then more until each of the `unseen` pieces has lain wherever it may."""
    due, attempt = None, 0
    tries = deals + _SPARE_TRIES + _TRIES_A_PIECE * sum(len(state._match.pieces[kind]) for kind in unseen)
    while attempt < tries and (deals > 0 or due):
        world = state.clone()
        world._machine.drop_choice()
        world._machine.reseed(0, attempt)
        attempt += 1
        if world._machine.redeal(viewer) is None:
            continue
        dealt = world._machine.variables() if unseen else {}
        due = _possible_places(state._match, dealt, viewer, unseen) if due is None else due
        now = {(kind, number, _place(dealt, kind, number)) for kind in unseen for number in unseen[kind]}
        if deals > 0 or due & now:
            yield world
        deals, due = deals - 1, due - now


def _place(dealt: Variables, kind: str, number: int) -> tuple[int, ...]:
    names = KindVariable.OWNER.of(kind), KindVariable.ZONE.of(kind), f"{kind}:position"
    return tuple([dealt[name][number] for name in names if name in dealt])


def _possible_places(match: Match, dealt: Variables, viewer: int, unseen: _Pieces) -> set[object]:
    """For each piece, those of the unknown pieces that count as alike."""
    found: set[object] = set()
    for kind, numbers in unseen.items():
        known, backs = match.known(dealt, viewer, kind), match.tables[KindVariable.BACK.of(kind)]
        places = {n: _place(dealt, kind, n) for n in range(len(match.pieces[kind])) if not known >> n & 1}
        groups = {n: (backs[n], place[: 1 + (place[0] < 0)]) for n, place in places.items()}
        for number in numbers:
            found |= {(kind, number, places[n]) for n in places if groups[n] == groups[number]}
    return found


def _unseen_causes(match: Match, variables: Variables, viewer: int) -> tuple[bool, _Pieces]:
    """Whether a stat can always depend on a secret, and the unknown pieces whose own lines can change one."""
    if _peeking not in match.prepared:
        match.prepared[_peeking] = _peeking(match.as_listed)
    always, changing = match.prepared[_peeking]
    unseen = {
        kind: members(mask & ~match.known(variables, viewer, kind) & (1 << len(match.pieces[kind])) - 1)
        for kind, mask in changing.items()
    }
    return always, {kind: numbers for kind, numbers in unseen.items() if numbers}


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
