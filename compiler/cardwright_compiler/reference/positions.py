"""Walks every chance node and choice of a battle, merging equal positions."""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import count
from marshal import dumps
from typing import TYPE_CHECKING

from cardwright import CHANCE
from cardwright.contract.codes import PolicyCode, Status
from cardwright.contract.digests import digest
from cardwright.contract.match import Match
from cardwright.contract.wanted import check_wanted

from ..stack import deep_calls
from .run import Frame, Run

if TYPE_CHECKING:
    from .engine import ReferenceEngine

_LONGEST_KEPT_WHOLE = 16


@dataclass(slots=True)
class Position:
    edges: list[tuple[int, float]] = field(default_factory=list)
    places: list[int] = field(default_factory=list)  # in the tally, where the battle is over
    value: float = 0.0
    prefers: int = 0  # 1 or -1 where the policy `best` picks the highest or the lowest value


class _Siblings:
    """Most faces of a die soon come to the same, so an answer stops once it stands where another did."""

    def __init__(self) -> None:
        self.reached: list[int] = []
        """The position that each answer led to."""
        self.same_as: int | None = None
        self._moments: dict[Hashable, int] = {}

    def watch(self, battle: Run, ended: int, result: int) -> bool:
        lent, own = battle.lent, len(self.reached)
        changes = {(name, *cells) for name, cells in battle.written.items() if cells != lent[name]}
        first = self._moments.setdefault((ended, result, frozenset(changes), *battle.scratch.items()), own)
        self.same_as = None if first == own else first
        return first != own


class Explorer:
    """A state is known by a number for each variable's cells. A step looks again only at those it wrote."""

    def __init__(self, engine: ReferenceEngine, match: Match, codes: list[int]) -> None:
        self._engine, self._match, self._codes = engine, match, codes
        self._asking = [PolicyCode.ASK] * len(codes)
        self._wants_scores = PolicyCode.STANDARD in codes
        self._objective = next(
            (m for m in engine.program.measures if m.name == match.layout["maximizes"]), None
        )
        self._positions: list[Position] = []
        self._order: dict[str, int] = {}
        self._numbers: dict[bytes, int] = {}
        self._values: dict[Hashable, int] = defaultdict(count().__next__)
        self._pending: list[tuple[Position, Run, array[int]]] = []

    def explore(self, start: Run, budget: int) -> list[Position] | None:
        self._order = {name: number for number, name in enumerate(start.state)}
        with deep_calls:
            self._reach(start, array("I", map(self._number_of, start.state.values())), None, _Siblings())
            while self._pending and len(self._positions) <= budget:
                check_wanted()
                self._expand(*self._pending.pop())
        return self._positions if len(self._positions) <= budget else None

    def _expand(self, position: Position, battle: Run, values: array[int]) -> None:
        options = battle.options
        if battle.player != CHANCE:
            code, best = self._codes[battle.player], max(score for _, score in options)
            options = [
                (action, 1) for action, score in options if code != PolicyCode.STANDARD or score == best
            ]
            if code == PolicyCode.BEST:
                position.prefers = 1 if self._objective or battle.player % self._match.teams == 0 else -1
        shares: dict[int, float] = defaultdict(float)
        total, siblings = sum(weight for _, weight in options), _Siblings()
        for action, weight in options:
            siblings.reached.append(self._reach(battle, values, action, siblings))
            shares[siblings.reached[-1]] += weight / total
        position.edges = list(shares.items())

    def _reach(self, origin: Run, values: array[int], answer: int | None, siblings: _Siblings) -> int:
        battle = origin.fork()
        battle.manual, battle.steps, battle.wants_scores = True, 0, self._wants_scores
        siblings.same_as = None
        self._engine.run_watched(battle, self._asking, answer, siblings.watch)
        if siblings.same_as is not None:
            return siblings.reached[siblings.same_as]
        if battle.status == Status.PLAYING:
            position, values = Position(), values[:]
            for name, cells in battle.written.items():
                values[self._order[name]] = self._number_of(cells)
            key = digest(values.tobytes(), self._numbered(battle.frames))
        else:
            position = self._ending(battle)
            key = repr(position.places).encode()
        if key not in self._numbers:
            self._numbers[key] = len(self._positions)
            self._positions.append(position)
            if not position.places:
                self._pending.append((position, battle, values))
        return self._numbers[key]

    def _number_of(self, cells: list[int]) -> int:
        # Version 2 writes equal values as equal bytes; later ones note which objects are shared.
        return self._values[tuple(cells) if len(cells) <= _LONGEST_KEPT_WHOLE else digest(dumps(cells, 2))]

    def _numbered(self, frames: list[Frame]) -> bytes:
        return array("I", map(self._values.__getitem__, frames)).tobytes()

    def _ending(self, battle: Run) -> Position:
        engine, match, objective = self._engine, self._match, self._objective
        position = Position(places=engine.tallied(battle))
        if battle.status != Status.ABORTED and objective:
            gained = engine.measures(battle)[objective.name] - objective.low
            position.value = gained / max(1, objective.high - objective.low)
        elif battle.status != Status.ABORTED and match.mode["scores"]:
            score, (own, *others) = engine.program.measures[0], engine.measures(battle).values()
            rival = others[0] if match.teams > 1 else (score.low + score.high) / 2
            position.value = (own - rival) / max(1, score.high - score.low)
        elif battle.status == Status.WON:
            position.value = -1 if battle.winner else 1
        return position
