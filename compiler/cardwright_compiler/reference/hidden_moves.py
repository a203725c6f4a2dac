"""Draws afresh where the pieces that moved unseen have gone, as `cardwright.contract.secrets` explains.

The core module's hidden_moves.pxi takes the same steps, so a seed gives one deal on both engines.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import NamedTuple

from cardwright import CHANCE
from cardwright.contract.match import Match
from cardwright.contract.secrets import NOWHERE, TRAIL_COLUMNS, Secrets, Tracking
from cardwright.contract.variables import Builtin, KindVariable

from .run import Run

_ROUTINGS_WANTED = 8
_ROUTINGS_TRIED = 64
_FRACTIONS = 1 << 30
_NAMED = 1 << 62
_SEEN = 0


class _Token(NamedTuple):
    """A piece of some cohort in some group. Which piece it is does not matter yet."""

    cohort: int
    group: int
    since: int  # the first move in which it can take part


@dataclass
class _Move:
    kind: str
    cell: int
    cohort: int  # 0 until a token is routed through it, unless it ends in being seen
    source: int
    target: int
    crowd: int = 0  # the tokens at its source that have no route yet, or 0 once one takes this move


def group_of(back: int, owner: int, zone: int) -> int:
    return (zone + 1 << 32) + (back << 4) + owner + 2


def shuffled(battle: Run, cards: list[int], groups: list[int]) -> list[int]:
    """Each run of cards in one group is shuffled apart."""
    result: list[int] = []
    for card, group in zip(cards, groups, strict=True):
        first = groups.index(group)
        other = first + battle.below(CHANCE, len(result) - first + 1)
        result.append(card)
        result[other], result[-1] = card, result[other]
    return result


def keep_to_viewer(match: Match, battle: Run, viewer: int) -> None:
    """Takes out what only the rivals know, and what memory and the trail tell of unknown pieces."""
    secrets, state = match.secrets, battle.state
    for cell, piece in secrets.memories:
        kind, number, _, _ = secrets.pieces[piece]
        state[Builtin.MEMORY][cell] *= state[KindVariable.KNOWN.of(kind)][viewer] >> number & 1
    for kind, first in secrets.first_pieces.items():
        known = state[KindVariable.KNOWN.of(kind)]
        viewers = [
            match.zone_viewers(kind, zone)
            for zone in state[KindVariable.ZONE.of(kind)][: len(match.pieces[kind])]
        ]
        for seat in range(match.players):
            both = 1 << seat | 1 << viewer
            unseen = sum(1 << number for number, seats in enumerate(viewers) if not seats & both)
            known[seat] = known[seat] & ~unseen | known[viewer] & unseen
        if kind not in secrets.trails:
            continue
        for variable, blank in secrets.trails[kind].items():
            cells, width = state[variable], len(state[variable]) // len(known)
            cells[:] = [value if at // width == viewer else blank for at, value in enumerate(cells)]
        backs = [piece.back for piece in secrets.pieces[first:] if piece.kind == kind]
        columns = [state[role.of(kind)] for role in TRAIL_COLUMNS]
        entries, namings = [], 0
        for cell in _trail(battle, kind, viewer):
            piece, *rest = (column[cell] for column in columns)
            is_naming = not 0 <= piece < len(backs)
            namings += is_naming
            entries.append((namings, [-1 if is_naming else backs.index(backs[piece]), *rest]))
        # Pieces with different backs move apart, and the order between them would hint at their numbers.
        entries.sort(key=lambda entry: (entry[0], entry[1][0]))
        for cell, (_, values) in zip(_trail(battle, kind, viewer), entries, strict=True):
            for column, value in zip(columns, values, strict=True):
                column[cell] = value


def _trail(battle: Run, kind: str, viewer: int) -> range:
    lengths = battle.state[KindVariable.TRAIL_LENGTH.of(kind)]
    start = viewer * len(battle.state[KindVariable.TRAIL_PIECE.of(kind)]) // len(lengths)
    return range(start, start + lengths[viewer])


def tracking(secrets: Secrets, battle: Run, kind: str, viewer: int) -> int:
    return battle.state[KindVariable.TRACKING.of(kind)][viewer] if kind in secrets.trails else Tracking.NONE


def with_new_moves(secrets: Secrets, battle: Run, viewer: int, groups: dict[int, int]) -> list[int] | None:
    """The unknown cards, group by group. None if no way was found to where the viewer saw some turn up."""
    if not any(tracking(secrets, battle, kind, viewer) for kind in secrets.trails):
        return sorted(groups, key=groups.__getitem__)
    cohorts = {piece: _cohort_of(secrets, battle, viewer, piece, group) for piece, group in groups.items()}
    moves, since = _read_trails(secrets, battle, viewer)
    tokens = _undo(moves, [(cohorts[piece], group) for piece, group in groups.items()], since)
    routed = _route_the_seen(battle, moves, tokens)
    if routed is None:
        return None
    moves, tokens = routed
    ends = [_wander(battle, moves, token) for token in tokens]
    cards = sorted(groups, key=cohorts.__getitem__)
    if sorted(ends) != sorted(groups.values()):
        return None
    for move in moves:
        first = secrets.first_pieces[move.kind]
        battle.state[KindVariable.TRAIL_COHORT.of(move.kind)][move.cell] = max(
            -1, move.cohort % 2**32 - first
        )
    drawn = shuffled(battle, cards, [token.cohort for token in tokens])
    return [card for _, card in sorted(zip(ends, drawn, strict=True))]


def _cohort(secrets: Secrets, kind: str, back: int, name: int) -> int:
    return _NAMED + (back << 32) + secrets.first_pieces[kind] + name


def _cohort_of(secrets: Secrets, battle: Run, viewer: int, piece: int, group: int) -> int:
    kind, number, back, _ = secrets.pieces[piece]
    if kind not in secrets.trails:
        return group
    names = battle.state[KindVariable.COHORT.of(kind)]
    name = names[viewer * len(names) // len(battle.state[KindVariable.KNOWN.of(kind)]) + number]
    if name >= 0:
        return _cohort(secrets, kind, back, name)
    owner = battle.state[KindVariable.OWNER.of(kind)][number]
    return group if owner < 0 else group_of(back, owner, -1)


def _read_trails(secrets: Secrets, battle: Run, viewer: int) -> tuple[list[_Move], dict[int, int]]:
    """The moves, and how many came before each cohort that was named among them."""
    moves: list[_Move] = []
    since = {}
    for kind in secrets.trails:
        first, zones = secrets.first_pieces[kind], len(battle.state[KindVariable.ZONES.of(kind)]) + 1
        for cell in _trail(battle, kind, viewer):
            piece, name, *places = (battle.state[role.of(kind)][cell] for role in TRAIL_COLUMNS)
            if piece < 0:
                since[first + name] = len(moves)
                continue
            back = secrets.pieces[first + piece].back
            source, target = (
                _SEEN if place == NOWHERE else group_of(back, place // zones - 1, place % zones - 1)
                for place in places
            )
            moves.append(_Move(kind, cell, _cohort(secrets, kind, back, name), source, target))
    return moves, since


def _undo(moves: list[_Move], lying: list[tuple[int, int]], since: dict[int, int]) -> list[_Token]:
    """The tokens before the first move, which is something that the viewer knows."""

    def token(cohort: int, group: int) -> _Token:
        return _Token(cohort, group, since.get(cohort % 2**32, 0) if cohort >= _NAMED else len(moves))

    tokens = [token(cohort, group) for cohort, group in lying]
    for number, move in reversed(list(enumerate(moves))):
        if (moved := token(move.cohort, move.target)) in tokens:
            tokens.remove(moved)
        tokens.append(token(move.cohort, move.source))
        move.crowd = sum(found.group == move.source and found.since <= number for found in tokens)
        if move.target != _SEEN:
            move.cohort = 0
    return sorted(tokens)


def _fraction(battle: Run) -> float:
    return battle.below(CHANCE, _FRACTIONS) / _FRACTIONS


def _route_the_seen(
    battle: Run, moves: list[_Move], tokens: list[_Token]
) -> tuple[list[_Move], list[_Token]] | None:
    """Each route ignores those after it, so one of several routings is kept, by how likely it is."""
    seen = [number for number, move in enumerate(moves) if move.target == _SEEN]
    wanted, total, kept = _ROUTINGS_WANTED if len(seen) > 1 else 1, 0.0, None
    for _ in range(_ROUTINGS_TRIED):
        routing, weight = ([replace(move) for move in moves], tokens[:]), 1.0
        for position, last in enumerate(seen):
            chance = _route(battle, *routing, last)
            if not chance:
                seen.insert(0, seen.pop(position))
                break
            weight *= chance
        else:
            total += weight
            if _fraction(battle) * total <= weight:
                kept = routing
            wanted -= 1
            if not wanted:
                break
    return kept


def _route(battle: Run, moves: list[_Move], tokens: list[_Token], last: int) -> float:
    """Takes a token to where it was seen, at the move `last`. Gives how likely one was to get there."""
    fitting = [token for token in tokens if token.cohort == moves[last].cohort]
    if not fitting or moves[last].crowd < 1:
        return 0.0
    chances: dict[int, float] = defaultdict(float, {moves[last].source: 1 / moves[last].crowd})
    shares = {}
    for number in reversed(range(fitting[0].since, last)):
        move = moves[number]
        if move.crowd > 0:
            going = chances[move.target]
            either = going + chances[move.source] * (move.crowd - 1)
            shares[number] = going / either if going else 0.0
            chances[move.source] = either / move.crowd
    total, chosen = 0.0, None
    for token in fitting:
        if chance := chances[token.group]:
            total += chance
            if _fraction(battle) * total <= chance:
                chosen = token
    if chosen is None:
        return 0.0
    tokens.remove(chosen)
    group = chosen.group
    for number in sorted(shares):
        move = moves[number]
        if move.source == group:
            move.crowd -= 1
            if _fraction(battle) < shares[number]:
                move.cohort, move.crowd, group = chosen.cohort, 0, move.target
    moves[last].crowd = 0
    return total


def _wander(battle: Run, moves: list[_Move], token: _Token) -> int:
    """The group in which a token ends, if each move takes any piece of its source."""
    group = token.group
    for move in moves[token.since :]:
        if move.source == group and move.crowd > 0:
            move.crowd -= 1
            if not battle.below(CHANCE, move.crowd + 1):
                move.cohort, move.crowd, group = token.cohort, 0, move.target
    return group
