"""Plays each combination of values, and gives a point of the curve for it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from cardwright import CompileError, Error
from cardwright.contract.tally import DRAWN, FIRST_WIN

from .. import aborts, rates
from ..armies.meetings import Meeting, interval, total
from ..batches.jobs import Job
from ..valuing.arena import Arena
from .lineups import Lineups

_MOST_OPPONENTS = 5000


@dataclass(frozen=True)
class Point:
    battles: int
    wins: list[int]  # the tuned side's first
    draws: int
    aborted: int
    interval: tuple[float, float]
    abort_reason: Callable[[], str]
    opponents: int | None = None

    def to_json(self) -> dict[str, Any]:
        is_sound = not aborts.can_matter(self.aborted, self.battles)
        return {
            "battles": self.battles,
            "wins": self.wins,
            "draws": self.draws,
            "aborted": self.aborted,
            "win_rate": self.wins[0] / (self.battles - self.aborted) if is_sound else None,
            "interval": self.interval,
            **({"opponents": self.opponents} if self.opponents else {}),
        }


def against_sides(
    arena: Arena, sides: tuple[str, ...], changes: Sequence[str], battles: int, seed: int
) -> Iterator[Point | str]:
    """A text says why the rules refuse those values."""
    jobs = [Job(sides, seed, battles, change=change) for change in changes]
    for job, counts in zip(jobs, arena.results("Values", jobs), strict=True):
        if counts.refusal:
            yield counts.refusal
            continue
        wins = counts.tally[FIRST_WIN : len(counts.batches[0])]
        ends = rates.interval(wins[0], battles, counts.aborted)
        reason = partial(aborts.described, arena.runner, job, counts)
        yield Point(battles, wins, counts.tally[DRAWN], counts.aborted, ends, reason)


def against_the_field(
    arena: Arena, lineups: Lineups, changes: Sequence[str], battles: int
) -> Iterator[Point | str]:
    for_a_seat = battles / len(lineups.table.seats)
    for_each = max(1, round(math.sqrt(battles) / 20), math.ceil(for_a_seat / _MOST_OPPONENTS))
    count = math.ceil(for_a_seat / for_each)
    for number, change in enumerate(changes, 1):
        stage = f"Value {number} of {len(changes)}"
        arena.report(stage, 0, count)
        meetings = _meetings(arena, lineups, change, count, for_each)
        yield meetings if isinstance(meetings, str) else _field_point(arena, stage, meetings)


def _meetings(arena: Arena, lineups: Lineups, change: str, count: int, battles: int) -> list[Meeting] | str:
    try:
        arena.runner.game(0, change)
        if not lineups.in_armies and (refusal := lineups.refusal(change)):
            return refusal
        drawn = lineups.under(change, count)
    except CompileError as error:
        first = next(found for found in error.diagnostics if found.severity == "error")
        return f"{first.message} {first.hint}"
    except Error as error:
        return str(error)
    return [
        Meeting((side,), tuple(rival.side for rival in rivals), lineups.table.seats, seed, battles, change)
        for side, rivals, seed in drawn
    ]


def _field_point(arena: Arena, stage: str, meetings: list[Meeting]) -> Point | str:
    records = [record for (record,) in arena.results(stage, meetings)]
    whole = total(records)
    if not whole.battles:
        first = meetings[0]
        return arena.runner.counts(Job(first.seated(first.sides[0], 0), 0, 1, change=first.change)).refusal
    worst = meetings[max(range(len(records)), key=lambda number: records[number].aborted)]
    reason = partial(worst.abort_reason, arena.runner, worst.sides[0])
    opponents = sum(bool(record.battles) for record in records)
    wins = [whole.wins, whole.losses]
    return Point(whole.battles, wins, whole.draws, whole.aborted, interval(records), reason, opponents)
