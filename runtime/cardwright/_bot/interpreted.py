"""Scores, chooses and records in Python, for the reference engine. See `bot.pxi` and `lessons.pxi`."""

from __future__ import annotations

import math
from array import array
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, cast

from ..contract.engine import Machine, SteppingMachine
from ..contract.lessons import Lessons, Matrices
from ..contract.terms import (
    COLUMN_BITS,
    DECISIONS_A_POSITION,
    LANES,
    MOST_DECISIONS,
    NOISE_BITS,
    SCORE_UNIT,
    WEIGHT_BITS,
    WEIGHT_UNIT,
    WHOLE_TRAIT,
    WORK_OF_A_BATTLE,
)
from ..contract.wanted import check_wanted
from .cast import Cast
from .glances import Glances
from .senses import Senses
from .sight import WORD, Option, Sight

if TYPE_CHECKING:
    from .._state import State

_GOLDEN_RATIO = 0x9E3779B97F4A7C15
_TO_SCORE = WHOLE_TRAIT**2 * WEIGHT_UNIT // SCORE_UNIT
_WHOLE_SHARE = 256


def _mix(word: int) -> int:
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 & WORD
    word = (word ^ word >> 27) * 0x94D049BB133111EB & WORD
    return word ^ word >> 31


class InterpretedBot:
    def __init__(
        self, senses: list[Senses], glances: Glances, cast: Cast, weights: bytes, noise: Sequence[int]
    ) -> None:
        self._senses, self._glances, self._cast = senses, glances, cast
        self._weights, self._noise = memoryview(weights).cast("h"), noise
        self._scores: dict[tuple[int, int], int] = {}

    def choose(self, machine: Machine, player: int, actions: Sequence[int]) -> int:
        if len(actions) == 1:
            return actions[0]
        scores = self._scored(*self._terms(self._sight(machine, player), actions))
        return actions[self._pick(machine.streams()[1 + player], actions, scores)]

    def _sight(self, machine: Machine, player: int) -> Sight:
        return Sight(
            self._senses[player], self._glances, self._cast, machine.variables(), machine.under_way()
        )

    def _terms(self, sight: Sight, actions: Sequence[int]) -> tuple[list[int], list[Option]]:
        options = [sight.option(action) for action in actions]
        return sight.context() if len({option.lane for option in options}) > 1 else [], options

    def _scored(self, context: list[int], options: list[Option]) -> list[int]:
        lanes = {lane: self._sum(context, lane) for lane in {option.lane for option in options}}
        return [lanes[lane] + self._sum(terms, lane) for lane, terms in options]

    def _sum(self, terms: list[int], lane: int) -> int:
        for term in terms:
            if (term, lane) not in self._scores:
                total = sum(self._weights[at + lane] * value for at, value in self.spelt_out(term))
                self._scores[term, lane] = min(max((total + _TO_SCORE // 2) // _TO_SCORE, -32767), 32767)
        return sum(self._scores[term, lane] for term in terms)

    def spelt_out(self, term: int) -> Iterator[tuple[int, int]]:
        """The first lane of each weight that a term stands for, and how much that counts."""
        ones, others = (memoryview(self._cast.descriptions[term >> at & 0xFFFF]).cast("i") for at in (16, 0))
        for one, size in zip(ones[::2], ones[1::2], strict=True):
            for other, other_size in zip(others[::2], others[1::2], strict=True):
                yield ((term >> 32) + one + 255 * other & 0xFFFFFFFF) >> 32 - WEIGHT_BITS, size * other_size

    def _pick(self, stream: int, actions: Sequence[int], scores: list[int]) -> int:
        """It draws nothing from the stream, which moves on when the answer is given."""
        lots = [_mix(stream + action * _GOLDEN_RATIO & WORD) for action in actions]
        merits = [
            (score + self._noise[lot >> 64 - NOISE_BITS], lot >> 40)
            for score, lot in zip(scores, lots, strict=True)
        ]
        return merits.index(max(merits))

    def lessons(self, origin: State, seed: int, most_battles: int, most_work: int) -> Lessons:
        choices, positions, seats = _Ledger(self), _Ledger(self), bytearray()
        endings, work = list[tuple[int, list[int]]](), 0
        while len(endings) < most_battles and work < most_work:
            state, first, made = origin.clone(), len(seats), [0] * origin.players
            machine = cast(SteppingMachine, state._machine)
            machine.reseed(seed, len(endings))
            machine.set_manual(False)
            machine.advance([])
            while (player := state.player) is not None and len(seats) - first < MOST_DECISIONS:
                check_wanted()
                actions, taken = machine.offered(), 0
                if len(actions) > 1:
                    sight = self._sight(machine, player)
                    context, options = self._terms(sight, actions)
                    is_judged = not made[player] or (made[player] + len(endings)) % DECISIONS_A_POSITION == 0
                    scores, position = self._scored(context, options), sight.position() if is_judged else []
                    made[player] += 1
                    taken = self._pick(machine.streams()[1 + player], actions, scores)
                    choices.add_choice(context, options, scores, taken)
                    positions.add_row([(term, 0, 1) for term in position], 1)
                    seats.append(player)
                    work += len(context) + len(position) + sum(len(option.terms) for option in options)
                state.apply(actions[taken])
            work += WORK_OF_A_BATTLE
            endings.append((len(seats), machine.tallied() if state.is_over else []))
        return Lessons(choices.matrices(), positions.matrices(), bytes(seats), endings, work)


class _Ledger:
    def __init__(self, bot: InterpretedBot) -> None:
        self._bot = bot
        self._starts, self._columns, self._values = array("i", [0]), array("i"), array("f")
        self._term_starts, self._weights, self._shares = array("i", [0]), array("i"), array("f")
        self._slots: dict[int, tuple[int, int, int]] = {}

    def add_choice(self, context: list[int], options: list[Option], scores: list[int], taken: int) -> None:
        shares = [int(_WHOLE_SHARE * math.exp((score - max(scores)) / SCORE_UNIT) + 0.5) for score in scores]
        total, lanes, entries = sum(shares), [0] * LANES, []
        for index, (lane, terms) in enumerate(options):
            if surprise := total * (index == taken) - shares[index]:
                lanes[lane] += surprise
                entries += [(term, lane, surprise) for term in terms]
        for lane, surprise in enumerate(lanes):
            entries += [(term, lane, surprise) for term in context if surprise]
        self.add_row(entries, total)

    def add_row(self, entries: list[tuple[int, int, int]], total: int) -> None:
        row: dict[int, int] = {}
        for term, lane, amount in entries:
            column = self._column(term, lane)
            row[column] = row.get(column, 0) + amount
        for column, amount in row.items():
            if amount:
                self._columns.append(column)
                self._values.append(amount / total)
        self._starts.append(len(self._columns))

    def _column(self, term: int, lane: int) -> int:
        """A term that loses its slot gets a second column, which does no harm."""
        slot = ((term * _GOLDEN_RATIO & WORD) >> 64 - COLUMN_BITS) ^ lane
        if self._slots.get(slot, ())[:2] != (term, lane):
            self._slots[slot] = term, lane, len(self._term_starts) - 1
            for at, value in self._bot.spelt_out(term):
                self._weights.append(at + lane)
                self._shares.append(value / WHOLE_TRAIT**2)
            self._term_starts.append(len(self._weights))
        return self._slots[slot][2]

    def matrices(self) -> Matrices:
        parts = self._starts, self._columns, self._values, self._term_starts, self._weights, self._shares
        return Matrices(*(part.tobytes() for part in parts))
