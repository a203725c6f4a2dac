"""Exact odds on the reference engine: walks every chance node and choice, merging equal positions."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from marshal import dumps
from typing import TYPE_CHECKING

from cardwright import CHANCE
from cardwright.contract.codes import PolicyCode, Status
from cardwright.contract.digests import digest
from cardwright.contract.match import Match
from cardwright.contract.tally import ABORTED, tally_size
from cardwright.contract.wanted import check_wanted

from ..ir.graphs import components
from .run import Run

if TYPE_CHECKING:
    from .engine import ReferenceEngine

_TOLERANCE = 1e-15
_TIE = 1e-12
_SWEEPS_BEFORE_ELIMINATION = 64


@dataclass(slots=True)
class _Position:
    edges: list[tuple[int, float]] = field(default_factory=list)
    places: list[int] = field(default_factory=list)  # in the tally, where the battle is over
    value: float = 0.0
    prefers: int = 0  # 1 or -1 where the policy `best` picks the highest or the lowest value


def solve(
    engine: ReferenceEngine, match: Match, start: Run, codes: list[int], budget: int
) -> tuple[list[float], int] | None:
    positions = _explore(engine, match, start, codes, budget)
    if positions is None:
        return None

    def groups() -> list[list[int]]:
        return components([0], lambda number: (other for other, _ in positions[number].edges))

    if PolicyCode.BEST in codes:
        if any(ABORTED in position.places for position in positions):
            return [], len(positions)
        _choose_best(positions, groups())
    tally = [0.0] * tally_size(match)
    mass = [1.0] + [0.0] * (len(positions) - 1)
    for group in reversed(groups()):
        _drain(positions, group, mass)
        for number in group:
            for place in positions[number].places or [ABORTED]:
                tally[place] += mass[number]
    return tally, len(positions)


def _explore(
    engine: ReferenceEngine, match: Match, start: Run, codes: list[int], budget: int
) -> list[_Position] | None:
    positions: list[_Position] = []
    numbers: dict[bytes, int] = {}
    pending: list[tuple[_Position, Run]] = []
    objective = next((m for m in engine.program.measures if m.name == match.layout["maximizes"]), None)

    def reach(origin: Run, answer: int | None) -> int:
        check_wanted()
        battle = origin.copy()
        battle.manual, battle.steps, battle.wants_scores = True, 0, PolicyCode.STANDARD in codes
        engine.run(battle, answer=answer)
        if battle.status == Status.PLAYING:
            # Version 2 writes equal values as equal bytes; later ones note which objects are shared.
            key = digest(dumps((battle.state, battle.frames), 2))
            position = _Position()
        else:
            position = _Position(places=engine.tallied(battle))
            if battle.status != Status.ABORTED and objective:
                gained = engine.measures(battle)[objective.name] - objective.low
                position.value = gained / max(1, objective.high - objective.low)
            elif battle.status != Status.ABORTED and match.mode["scores"]:
                score, (own, *others) = engine.program.measures[0], engine.measures(battle).values()
                rival = others[0] if match.teams > 1 else (score.low + score.high) / 2
                position.value = (own - rival) / max(1, score.high - score.low)
            elif battle.status == Status.WON:
                position.value = -1 if battle.winner else 1
            key = repr(position.places).encode()
        if key not in numbers:
            numbers[key] = len(positions)
            positions.append(position)
            if not position.places:
                pending.append((position, battle))
        return numbers[key]

    reach(start, None)
    while pending:
        if len(positions) > budget:
            return None
        position, battle = pending.pop()
        options = battle.options
        if battle.player != CHANCE:
            code, best = codes[battle.player], max(score for _, score in options)
            options = [
                (action, 1) for action, score in options if code != PolicyCode.STANDARD or score == best
            ]
            if code == PolicyCode.BEST:
                position.prefers = 1 if objective or battle.player % match.teams == 0 else -1
        shares: dict[int, float] = defaultdict(float)
        total = sum(weight for _, weight in options)
        for action, weight in options:
            shares[reach(battle, action)] += weight / total
        position.edges = list(shares.items())
    return positions if len(positions) <= budget else None


def _choose_best(positions: list[_Position], groups: list[list[int]]) -> None:
    def update(position: _Position) -> float:
        old, sign = position.value, position.prefers
        if sign:
            position.value = sign * max(sign * positions[other].value for other, _ in position.edges)
        elif position.edges:
            position.value = sum(positions[other].value * share for other, share in position.edges)
        return abs(position.value - old)

    for group in groups:
        doubtful = {number for number in group if positions[number].edges}
        while doubtful:
            for number in doubtful:
                positions[number].value = 0.0
            while max(update(positions[number]) for number in reversed(group)) > _TOLERANCE:
                pass
            doubtful = _unfounded(positions, group)
    for position in positions:
        if position.prefers:
            ties = _best_edges(positions, position)
            total = sum(share for _, share in ties)
            position.edges = [(number, share / total) for number, share in ties]


def _best_edges(positions: list[_Position], position: _Position) -> list[tuple[int, float]]:
    return [e for e in position.edges if position.prefers * (position.value - positions[e[0]].value) <= _TIE]


def _unfounded(positions: list[_Position], group: list[int]) -> set[int]:
    """Choices in a circle can hold up a value that no way out bears out. An endless battle is worth 0."""

    def makes_headway(position: _Position) -> bool:
        would_stall = position.prefers * position.value < 0
        return (all if would_stall else any)(n not in doubtful for n, _ in _best_edges(positions, position))

    doubtful = {number for number in group if abs(positions[number].value) > _TIE}
    while founded := {number for number in doubtful if makes_headway(positions[number])}:
        doubtful -= founded
    return doubtful


def _drain(positions: list[_Position], group: list[int], mass: list[float]) -> None:
    """Pushes probability out of a component. What stays is the battle's end, or never ends."""
    inside = set(group)
    if all(other in inside for number in group for other, _ in positions[number].edges):
        return
    negligible = _TOLERANCE * sum(mass[number] for number in group)
    for _ in range(_SWEEPS_BEFORE_ELIMINATION):
        for number in group:
            moving, mass[number] = mass[number], 0.0
            for other, share in positions[number].edges:
                mass[other] += moving * share
        if sum(mass[number] for number in group) <= negligible:
            break
    else:
        _eliminate({number: dict(positions[number].edges) for number in group}, mass)
    for number in group:
        mass[number] = 0.0


def _eliminate(rows: dict[int, dict[int, float]], mass: list[float]) -> None:
    """Takes positions out one by one, rerouting what led to each. It is exact however rare the way out."""
    sources: dict[int, set[int]] = defaultdict(set)
    for number, row in rows.items():
        for other in row:
            sources[other].add(number)
    while rows:
        number, row = rows.popitem()
        row.pop(number, None)
        onward = sum(row.values()) or 1.0
        entering = {source: rows[source].pop(number) for source in sources.pop(number, ()) if source in rows}
        for other, share in row.items():
            mass[other] += mass[number] * share / onward
            sources[other].update(entering)
            for source, inward in entering.items():
                rows[source][other] = rows[source].get(other, 0.0) + inward * share / onward
