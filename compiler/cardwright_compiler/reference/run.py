"""What the interpreter runs on: one battle's variables, random streams, paused frames and log."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NoReturn

from cardwright import CHANCE
from cardwright.contract import codes
from cardwright.contract.codes import (
    MOST_PLAYERS,
    MOST_RECORDS,
    MOST_STEPS,
    NOBODY,
    Fault,
    PolicyCode,
    Status,
)
from cardwright.contract.engine import LogRecord
from cardwright.contract.layout import Variables

from ..ir.nodes import Variable
from ..ir.operations import Abort

GOLDEN_RATIO = 0x9E3779B97F4A7C15
WORD = 2**64 - 1
MOST_TURNS = codes.MOST_TURNS  # The functions that the interpreter makes read it from here.

_MOST_LOGGED_CELLS = 1 << 25
_CELLS_PER_NAME = 4

Cells = dict[str, list[int]]
Frame = tuple[str, int, tuple[int, ...]]
"""A paused function, its position, and its live locals."""


class Waiting(Exception):
    """Unwinds the battle to wait for an answer. Each function on the way leaves a frame."""


class Finished(Exception):
    pass


class Log(list[LogRecord]):
    """Its records share what did not change. Once it is full they share all, to bound its memory."""

    _cells = 0

    @property
    def is_full(self) -> bool:
        return len(self) >= MOST_RECORDS or self._cells > _MOST_LOGGED_CELLS

    def snapshot_of(self, state: Cells) -> Variables:
        last = self[-1].variables if self else {}
        if self.is_full:
            return last
        changed = {name: cells[:] for name, cells in state.items() if last.get(name) != cells}
        if not changed:
            return last
        self._cells += _CELLS_PER_NAME * len(state) + sum(map(len, changed.values()))
        return {**last, **changed}


@dataclass
class Coverage:
    """Positions in `Rules.points`."""

    ran: set[int] = field(default_factory=set)
    disabled: set[int] = field(default_factory=set)


def mix(word: int) -> int:
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 & WORD
    word = (word ^ word >> 27) * 0x94D049BB133111EB & WORD
    return word ^ word >> 31


@dataclass(slots=True)
class Run:
    state: Cells
    tables: Cells
    streams: list[int] = field(default_factory=lambda: [0] * (1 + MOST_PLAYERS))
    frames: list[Frame] = field(default_factory=list)
    steps: int = 0
    manual: bool = False
    status: int = Status.PLAYING
    winner: int = -1
    fault: int = 0
    site: int = 0  # where it waits; after a fault, the place
    player: int = NOBODY
    options: list[tuple[int, int]] = field(default_factory=list)  # each action, with its weight or score

    # These hold for one run.
    policies: Sequence[int] = (PolicyCode.ASK,) * MOST_PLAYERS
    answer: int | None = None
    wants_scores: bool = False
    effort: int = 0
    turns: int = 0
    scratch: dict[str, int] = field(default_factory=dict)
    log: Log | None = None
    lent: Cells = field(default_factory=dict)  # the state of the battle that it was forked from
    written: Cells = field(default_factory=dict)  # the variables that it no longer shares with that one

    def fork(self) -> Run:
        """A copy that shares each variable until it writes it. This battle must not write them again."""
        state = self.state
        return Run(
            state.copy(),
            self.tables,
            self.streams[:],
            self.frames[:],
            self.steps,
            self.manual,
            self.status,
            self.winner,
            self.fault,
            self.site,
            self.player,
            self.options,
            lent=state,
        )

    def own(self, name: str) -> list[int]:
        """A variable's cells, to be written."""
        cells = self.state[name]
        if cells is self.lent.get(name):
            cells = self.state[name] = self.written[name] = cells[:]
        return cells

    def set_row_count(self, name: str, rows: int, columns: Sequence[Variable]) -> None:
        self.own(name)[0] = rows
        for column in columns:
            cells = self.own(column.name)
            cells[rows:] = []
            cells += [column.default] * (rows - len(cells))

    def copy(self) -> Run:
        """One whose variables are all its own."""
        copy = self.fork()
        copy.state, copy.lent = self.snapshot(), {}
        return copy

    def snapshot(self) -> Cells:
        return {name: cells[:] for name, cells in self.state.items()}

    def seed(self, seed: int, battle: int, players: int) -> None:
        start = mix(seed) + battle * (1 + MOST_PLAYERS) * GOLDEN_RATIO
        self.streams[: players + 1] = [mix(start + n * GOLDEN_RATIO & WORD) for n in range(players + 1)]

    def skip(self, player: int) -> int:
        """Moves a stream on, and gives its output."""
        increment, state = divmod(self.streams[player + 1], 2**32)
        state = (state * 747796405 + (increment | 1)) % 2**32
        self.streams[player + 1] = increment << 32 | state
        scrambled = (state >> (state >> 28) + 4 ^ state) * 277803737 % 2**32
        return scrambled >> 22 ^ scrambled

    def below(self, player: int, bound: int) -> int:
        """The same draw as `below` in battle.h, from the stream of a seat or of chance."""
        while bound > 1:
            product = self.skip(player) * bound
            if product % 2**32 >= 2**32 % bound:
                return product >> 32
        return 0

    def step(self, acts: bool, place: int) -> None:
        self.steps += acts
        self.effort = 0 if acts else self.effort + 1
        if self.steps > MOST_STEPS or self.effort > MOST_STEPS:
            raise Abort(Fault.TOO_LONG, place)

    def finish(self, winner: int) -> NoReturn:
        self.status, self.winner = Status.DRAWN if winner < 0 else Status.WON, winner
        raise Finished

    def wait(self, site: int, player: int, options: list[tuple[int, int]]) -> Waiting:
        self.site, self.player, self.options = site, player, options
        return Waiting()

    def take_answer(self) -> int | None:
        answer, self.answer = self.answer, None
        return answer

    def chance(self, site: int, options: list[tuple[int, int]]) -> int | None:
        """The answer to a die or a draw, or None if it is to be left to the stream."""
        answer, self.answer = self.answer, None
        if answer is None and self.manual:
            raise self.wait(site, CHANCE, options)
        return answer

    def record(self, site: int, node: int, values: tuple[int, ...], is_step: bool = True) -> None:
        if self.log is None:
            return
        if is_step or len(self.log) < MOST_RECORDS:
            self.log.append(LogRecord(site, node, values, self.log.snapshot_of(self.state)))
