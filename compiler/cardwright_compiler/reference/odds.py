"""Exact odds on the reference engine, from the graph of its positions."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

from cardwright.contract.codes import PolicyCode
from cardwright.contract.match import Match
from cardwright.contract.tally import ABORTED, tally_size

from ..ir.graphs import components
from .positions import Explorer, Position
from .run import Run

if TYPE_CHECKING:
    from .engine import ReferenceEngine

_TOLERANCE = 1e-15
_TIE = 1e-12
_SWEEPS_BEFORE_ELIMINATION = 64


def solve(
    engine: ReferenceEngine, match: Match, start: Run, codes: list[int], budget: int
) -> tuple[list[float], int] | None:
    positions = Explorer(engine, match, codes).explore(start, budget)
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


def _choose_best(positions: list[Position], groups: list[list[int]]) -> None:
    def update(position: Position) -> float:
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


def _best_edges(positions: list[Position], position: Position) -> list[tuple[int, float]]:
    return [e for e in position.edges if position.prefers * (position.value - positions[e[0]].value) <= _TIE]


def _unfounded(positions: list[Position], group: list[int]) -> set[int]:
    """Choices in a circle can hold up a value that no way out bears out. An endless battle is worth 0."""

    def makes_headway(position: Position) -> bool:
        would_stall = position.prefers * position.value < 0
        return (all if would_stall else any)(n not in doubtful for n, _ in _best_edges(positions, position))

    doubtful = {number for number in group if abs(positions[number].value) > _TIE}
    while founded := {number for number in doubtful if makes_headway(positions[number])}:
        doubtful -= founded
    return doubtful


def _drain(positions: list[Position], group: list[int], mass: list[float]) -> None:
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
