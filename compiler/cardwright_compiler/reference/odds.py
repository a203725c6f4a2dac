"""Exact odds on the reference engine: walks every chance node and choice, merging equal positions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from hashlib import blake2b
from marshal import dumps
from typing import TYPE_CHECKING

from cardwright._engine import CHANCE, PolicyCode, Status
from cardwright._match import Match
from cardwright._results import ABORTED, tally_size

from ..ir.graphs import components
from .battle import Battle

if TYPE_CHECKING:
    from .engine import ReferenceEngine

_TOLERANCE = 1e-14
_TIE = 1e-11
_MOST_SWEEPS = 100_000


@dataclass(slots=True)
class _Position:
    edges: list[tuple[int, float]] = field(default_factory=list)
    places: list[int] = field(default_factory=list)  # in the tally, where the battle is over
    value: float = 0.0
    prefers: int = 0  # 1 or -1 where the policy `best` picks the highest or the lowest value


def solve(
    engine: ReferenceEngine, match: Match, start: Battle, codes: list[int], budget: int
) -> tuple[list[float], int] | None:
    positions = _explore(engine, match, start, codes, budget)
    if positions is None:
        return None

    def groups() -> list[list[int]]:
        return components([0], lambda number: (other for other, _ in positions[number].edges))

    if PolicyCode.BEST in codes:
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
    engine: ReferenceEngine, match: Match, start: Battle, codes: list[int], budget: int
) -> list[_Position] | None:
    positions: list[_Position] = []
    numbers: dict[bytes, int] = {}
    pending: list[tuple[_Position, Battle]] = []
    objective = match.layout["maximizes"]

    def reach(origin: Battle, answer: int | None) -> int:
        battle = origin.copy()
        battle.manual, battle.steps, battle.wants_scores = True, 0, PolicyCode.STANDARD in codes
        engine.run(battle, answer=answer)
        if battle.status == Status.PLAYING:
            # Version 2 writes equal values as equal bytes; later ones note which objects are shared.
            key = blake2b(dumps((battle.state, battle.frames), 2), digest_size=16).digest()
            position = _Position()
        else:
            position = _Position(places=engine.tallied(battle))
            if battle.status != Status.ABORTED:
                position.value = (
                    engine.measures(battle)[objective] if objective else {0: 1, -1: 0}.get(battle.winner, -1)
                )
            key = repr(position.places).encode()
        if key not in numbers:
            numbers[key] = len(positions)
            positions.append(position)
            pending.extend([(position, battle)] * (not position.places))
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
    return positions


def _repeat(sweep: Callable[[], float]) -> None:
    for _ in range(_MOST_SWEEPS):
        if sweep() < _TOLERANCE:
            return


def _choose_best(positions: list[_Position], groups: list[list[int]]) -> None:
    def update(position: _Position) -> float:
        if not position.edges:
            return 0.0
        old, sign = position.value, position.prefers
        if sign:
            position.value = sign * max(sign * positions[other].value for other, _ in position.edges)
        else:
            position.value = sum(positions[other].value * share for other, share in position.edges)
        return abs(position.value - old)

    def sweep(group: list[int]) -> float:
        return max(update(positions[number]) for number in reversed(group))

    for group in groups:
        _repeat(partial(sweep, group))
    for position in positions:
        if position.prefers:
            ties = [
                (n, share) for n, share in position.edges if abs(positions[n].value - position.value) <= _TIE
            ]
            total = sum(share for _, share in ties)
            position.edges = [(number, share / total) for number, share in ties] or position.edges


def _drain(positions: list[_Position], group: list[int], mass: list[float]) -> None:
    """Pushes probability out of a component. What stays is the battle's end, or never ends."""
    inside = set(group)
    if all(other in inside for number in group for other, _ in positions[number].edges):
        return
    entered = sum(mass[number] for number in group) or 1.0

    def sweep() -> float:
        for number in group:
            moving, mass[number] = mass[number], 0.0
            for other, share in positions[number].edges:
                mass[other] += moving * share
        return sum(mass[number] for number in group) / entered

    _repeat(sweep)
    if sum(mass[number] for number in group) < _TOLERANCE:
        for number in group:
            mass[number] = 0.0
