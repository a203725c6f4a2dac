"""Findings from playing the same dice twice: what a stat or keyword is worth, and what an edit changed."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cardwright.contract.names import fold
from cardwright.contract.tally import ABORTED, DRAWN, FIRST_WIN

from .. import aborts
from ..batches.jobs import Counts, Job, JobRunner
from . import statistics
from .schedule import OLD, Schedule, Seating
from .statistics import Difference
from .trials import Trial

Findings = dict[str, Any]


@dataclass
class _Rate:
    """How often one outcome came in each of two versions. Aborted battles count in neither."""

    difference: Difference = field(default_factory=Difference)
    _new: float = 0

    def add(self, place: int, new: Counts, old: Counts) -> None:
        gains, battles = [], 0
        for one, other in zip(new.batches, old.batches, strict=True):
            size = sum(one)
            if max(one[ABORTED], other[ABORTED]) < size:
                now, before = (batch[place] * size / (size - batch[ABORTED]) for batch in (one, other))
                gains.append(now - before)
                battles += size
                self._new += now
        if gains:
            self.difference.add(gains, battles)

    @property
    def new(self) -> float:
        return self._new / self.difference.battles

    @property
    def old(self) -> float:
        return (self._new - self.difference.gain) / self.difference.battles


@dataclass
class _Shift:
    wins: _Rate = field(default_factory=_Rate)
    draws: _Rate = field(default_factory=_Rate)

    def add(self, seat: int, new: Counts, old: Counts) -> None:
        self.wins.add(FIRST_WIN + seat, new, old)
        self.draws.add(DRAWN, new, old)


class _Replay(NamedTuple):
    trial: Trial
    seating: Seating
    changed: Job
    printed: Job


def worth(runner: JobRunner, schedule: Schedule, counts: Mapping[Job, Counts]) -> Findings:
    pairs: dict[tuple[str, str], list[_Replay]] = defaultdict(list)
    for trial in schedule.trials:
        pairs[trial.sort, trial.name] += [
            _Replay(trial, seating, schedule.job(seating, 0, trial.change), schedule.job(seating))
            for seating in trial.seatings
        ]
    rows: list[Findings] = []
    unmeasured = []
    for (sort, name), planned in pairs.items():
        played = [pair for pair in planned if counts[pair.changed].tally and counts[pair.printed].tally]
        jobs = [job for _, _, *both in played for job in both]
        if not played:
            refusals = (counts[job].refusal for _, _, *both in planned for job in both)
            reason = next(filter(None, refusals), "Every opponent has the same card.").strip()
        elif aborts.can_matter(sum(counts[job].aborted for job in jobs), schedule.battles * len(played)):
            worst = max(jobs, key=lambda job: counts[job].aborted)
            reason = aborts.described(runner, worst, counts[worst])
        else:
            rows.append({"sort": sort, "name": name, **_measured(sort, played, counts)})
            continue
        unmeasured.append({"sort": sort, "name": name, "reason": reason})
    rows.sort(key=lambda row: (row["sort"] != "stat", -row["win_rate"], row["name"]))
    return {"worth": rows, "unmeasured": unmeasured}


def _measured(sort: str, played: list[_Replay], counts: Mapping[Job, Counts]) -> Findings:
    whole = _Shift()
    parts: dict[tuple[int, str], dict[int, _Shift]] = defaultdict(lambda: defaultdict(_Shift))
    for trial, seating, changed, printed in played:
        seat = seating.index(trial.entrant)
        more, less = (changed, printed) if sort == "stat" else (printed, changed)
        for shift in (whole, parts[trial.entrant, trial.change][seating[1 - seat]]):
            shift.add(seat, counts[more], counts[less])
    shares = {(trial.entrant, trial.change): trial.share_of_opponents for trial, *_ in played}

    def interval(rate: Callable[[_Shift], _Rate]) -> tuple[float, float]:
        changes = [[rate(shift).difference.change for shift in part.values()] for part in parts.values()]
        reach = statistics.reach_of_sampling(changes, played[0].trial.share_of_cards, [*shares.values()])
        change, (low, _) = rate(whole).difference.change, rate(whole).difference.interval
        reach = math.hypot(reach, change - low)
        return max(-1.0, change - reach), min(1.0, change + reach)

    return {
        "win_rate": whole.wins.difference.change,
        "interval": interval(lambda shift: shift.wins),
        "draw_rate": whole.draws.difference.change,
        "draw_interval": interval(lambda shift: shift.draws),
        "cards": len({replay.changed.change for replay in played}),
    }


def against(runner: JobRunner, schedule: Schedule, counts: Mapping[Job, Counts]) -> Findings:
    """Over the matchups that both versions can play, so that a new card moves nothing by being there."""
    entrants = schedule.field.entrants
    shifts: dict[int, _Shift] = defaultdict(_Shift)
    aborted: list[Job] = []
    for seating in schedule.seatings:
        jobs = schedule.job(seating), schedule.job(seating, OLD)
        new, old = (counts[job] for job in jobs)
        if aborts.can_matter(old.aborted, schedule.battles):
            aborted.append(jobs[OLD])
        elif new.tally and old.tally and new.aborted < schedule.battles:
            for seat, number in enumerate(seating):
                shifts[number].add(seat, new, old)
    shifts = {number: shift for number, shift in shifts.items() if shift.wins.difference.battles}
    rates = [rate for shift in shifts.values() for rate in (shift.wins, shift.draws)]
    moved = statistics.really_moved([rate.difference.p_value for rate in rates])
    changes = [
        _change(entrants[number].name, shift)
        for (number, shift), wins, draws in zip(shifts.items(), moved[::2], moved[1::2], strict=True)
        if wins or draws
    ]
    changes.sort(key=lambda row: (-max(abs(row["change"]), abs(row["draw_change"])), row["name"]))
    return {
        "compared": len(shifts),
        "moved": changes,
        **_comings_and_goings(runner, schedule),
        "aborted": [list(job.sides) for job in aborted],
        "abort_reason": aborts.described(runner, aborted[0], counts[aborted[0]]) if aborted else None,
    }


def _change(name: str, shift: _Shift) -> Findings:
    return {
        "name": name,
        "old": shift.wins.old,
        "new": shift.wins.new,
        "change": shift.wins.difference.change,
        "interval": shift.wins.difference.interval,
        "old_draws": shift.draws.old,
        "new_draws": shift.draws.new,
        "draw_change": shift.draws.difference.change,
        "draw_interval": shift.draws.difference.interval,
    }


def _comings_and_goings(runner: JobRunner, schedule: Schedule) -> Findings:
    new, old = ({fold(name): name for name in (*game.cards, *game.armies)} for game in runner.games)
    roll, old_roll = schedule.field.roll, schedule.field.roll_of(OLD)
    present = {fold(entrant.name) for entrant in roll.entrants}
    was_present = {fold(entrant.name) for entrant in old_roll.entrants}
    reasons = {fold(absentee.name): absentee.reason for absentee in roll.absentees}
    dropped = [
        {"name": entrant.name, "reason": reasons.get(key, "It is not among those that were asked for.")}
        for entrant in old_roll.entrants
        if (key := fold(entrant.name)) not in present and (key in new or key not in old)
    ]
    return {
        "added": sorted(name for key, name in new.items() if key not in old),
        "removed": sorted(name for key, name in old.items() if key not in new),
        "dropped_out": dropped,
        "came_in": [
            entrant.name
            for entrant in roll.entrants
            if (key := fold(entrant.name)) not in was_present and (key in old or key not in new)
        ],
    }
