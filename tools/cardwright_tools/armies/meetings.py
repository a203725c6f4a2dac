"""Plays armies against opponents from a field, and works out their rates."""

from __future__ import annotations

import math
import random
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from cardwright.contract.errors import UsageError
from cardwright.contract.tally import ABORTED, DRAWN, FIRST_WIN

from .. import aborts, rates
from ..batches.bouts import Bouts, Variant
from ..batches.jobs import Job, JobRunner
from .builder import ArmyBuilder
from .judge import NO_WISHES, Wishes


class Record(NamedTuple):
    wins: int = 0
    draws: int = 0
    losses: int = 0
    aborted: int = 0

    @property
    def battles(self) -> int:
        return sum(self)

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2


def total(records: Iterable[Record]) -> Record:
    return Record(*map(sum, zip(*records, strict=True)))


class Meeting(NamedTuple):
    """A task: some sides each meet the same rivals on the same dice, for `battles` in each of these seats.

    It gives a record for each side, which is blank if the rules refuse the match.
    """

    sides: tuple[str, ...]
    rivals: tuple[str, ...]
    seats: tuple[int, ...]
    seed: int
    battles: int
    change: str = ""

    def seated(self, side: str, seat: int) -> tuple[str, ...]:
        return (*self.rivals[:seat], side, *self.rivals[seat:])

    def run(self, runner: JobRunner) -> list[Record]:
        records = []
        for side in self.sides:
            found: list[Record] = []
            for seat in self.seats:
                # Each seat has dice of its own, or two like sides would split their battles exactly.
                bouts = Bouts(
                    (self.seated(side, seat),), self.seed + seat, self.battles, Variant(0, self.change)
                )
                found += (_record(tally, seat) for tally in bouts.run(runner))
            records.append(total(found) if all(record.battles for record in found) else Record())
        return records

    def restored(self, stored: Any) -> list[Record]:
        return [Record(*counts) for counts in stored]

    def abort_reason(self, runner: JobRunner, side: str) -> str:
        """For a side that had some battles abort."""
        jobs = [
            Job(self.seated(side, seat), self.seed + seat, self.battles, change=self.change)
            for seat in self.seats
        ]
        job, counts = max(((job, runner.counts(job)) for job in jobs), key=lambda found: found[1].aborted)
        return aborts.described(runner, job, counts)


def _record(tally: list[int], seat: int) -> Record:
    if not tally:
        return Record()
    teams = tally[FIRST_WIN:]
    wins = teams[seat % len(teams)]
    return Record(wins, tally[DRAWN], sum(teams) - wins, tally[ABORTED])


class Table:
    """The seats that a side takes in turn, and a builder for each of the others."""

    def __init__(self, runner: JobRunner, wishes: Wishes = NO_WISHES, change: str = "") -> None:
        if len(set(runner.terms.policies)) > 1:
            raise UsageError("Give one --policy. Against a field, the sides change seats.")
        project = runner.project().with_cards(change) if change else runner.project()

        def builder_for(seat: int) -> ArmyBuilder:
            terms = runner.terms
            return ArmyBuilder(runner.game(0, change), terms.mode, terms.options, project, seat, wishes)

        self.builder = builder_for(0)
        count, self.is_even = self.builder.judge.seats, not any(self.builder.judge.company)
        self.seats = tuple(range(count)) if self.is_even else (0,)
        self.rival_builders = [self.builder if self.is_even else builder_for(n) for n in range(1, count)]

    def rivals(self, dice: random.Random) -> tuple[str, ...]:
        return tuple(builder.draw(dice).side for builder in self.rival_builders)


def interval(records: Sequence[Record]) -> tuple[float, float]:
    """For the win rate, from a record for each opponent. It holds however aborted battles would have ended.

    It is Wilson's interval for as many independent battles as would vary as much as these opponents do.
    """
    met = [record for record in records if record.battles]
    whole = total(met)
    rate, worth = whole.wins / whole.battles, float(len(met))
    scatter = sum((record.wins - rate * record.battles) ** 2 for record in met)
    if len(met) > 1 and 0 < rate < 1:
        variance = scatter * len(met) / (len(met) - 1) / whole.battles**2
        # One more opponent, of the most surprising sort, allows for those that were too rare to be drawn.
        variance += (max(rate, 1 - rate) / (len(met) + 1)) ** 2
        worth = min(max(rate * (1 - rate) / variance, len(met)), whole.battles)
    return rates.interval(rate * worth, worth, whole.aborted / whole.battles * worth)


def battles_for_each(battles: int) -> int:
    """In each seat against each opponent. More opponents tell more, but each takes time to set up."""
    return max(1, round(math.sqrt(battles) / 160))
