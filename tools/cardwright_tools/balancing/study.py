"""Turns the counts of a schedule's jobs into findings, which are JSON-ready."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable

from cardwright import Error
from cardwright.contract.match import Match
from cardwright.contract.names import spoken
from cardwright.contract.tally import ABORTED, DRAWN, FIRST_WIN
from cardwright.toolkit import histograms

from .. import aborts
from ..batches.jobs import Counts, Job, JobRunner, added, slowest_engine
from ..rates import Z_95, interval
from . import comparisons, statistics
from .census import Absentee
from .comparisons import Findings
from .field import outsized_stats
from .schedule import Schedule, Seating
from .statistics import Meeting

_RATING_POINTS_THAT_MATTER = 1


class Unanswerable(Error):
    """Aborted battles could change the findings."""


class Study:
    def __init__(self, runner: JobRunner, schedule: Schedule) -> None:
        self._runner, self._schedule = runner, schedule
        self._field, self._battles = schedule.field, schedule.battles
        self.counts: dict[Job, Counts] = {}
        self._aborted: Counter[str] = Counter()  # by side
        self._seats = Counter(self._field.entrants[n].side for seating in schedule.seatings for n in seating)

    def add(self, job: Job, counts: Counts) -> None:
        """Gives up as soon as too many battles have aborted, since a runaway battle is also a slow one."""
        self.counts[job] = counts
        if counts.aborted and not job.version and not job.change:
            for side in job.sides:
                self._aborted[side] += counts.aborted
                if aborts.can_matter(self._aborted[side], self._battles * self._seats[side]):
                    raise self._unanswerable(side)

    def _unanswerable(self, side: str) -> Unanswerable:
        return Unanswerable(
            f"There is no report, because aborted battles could change it. {self._worst_abort(side)}"
        )

    def _worst_abort(self, side: str | None = None) -> str:
        jobs = (
            job for job in self.counts if not job.version and not job.change and side in (None, *job.sides)
        )
        job = max(jobs, key=lambda job: self.counts[job].aborted)
        return aborts.described(self._runner, job, self.counts[job])

    def findings(self) -> Findings:
        schedule, field = self._schedule, self._field
        counts = {seating: self.counts[schedule.job(seating)] for seating in schedule.seatings}
        played = {seating: found for seating, found in counts.items() if found.tally}
        if not played:
            raise Error(f"No two of them can meet. {counts[schedule.seatings[0]].refusal}")
        names = [entrant.name for entrant in field.entrants]
        match = self._runner.match([field.entrants[number].side for number in next(iter(played))])
        total = added([found.tally for found in played.values()])
        battles = self._battles * len(played)
        entrants, margin = self._entrants(played, match)
        findings = {
            "game": self._runner.games[0].name,
            "mode": match.setup.mode,
            "of": "armies" if field.of_armies else "cards",
            "policy": self._runner.terms.policies,
            "seed": schedule.seed,
            "engine": slowest_engine(played.values()),
            "pool": field.pool_size,
            "sampled": field.is_sampled,
            "left_out": [vars(absentee) for absentee in self._absentees(played)],
            "refused": len(counts) - len(played),
            "refusals": [
                {"sides": [names[n] for n in seating], "reason": found.refusal}
                for seating, found in counts.items()
                if seating not in played
            ],
            "battles": battles,
            "battles_per_matchup": self._battles,
            "aborted": total[ABORTED],
            "abort_reason": self._worst_abort() if total[ABORTED] else None,
            "draw_rate": total[DRAWN] / (battles - total[ABORTED]),
            "first_player": self._first_player(played, total),
            "length": _means(match, total),
            "peers": [spoken(name) for name in (field.cost, not field.of_armies and field.rarity) if name],
            "outlier_margin": margin,
            "entrants": entrants,
            "outliers": [entrant["name"] for entrant in entrants if entrant["outlier"]],
            "matchups": [
                {
                    "sides": [names[n] for n in seating],
                    "seed": schedule.job(seating).seed,
                    "wins": found.tally[FIRST_WIN : FIRST_WIN + 2],
                    "draws": found.tally[DRAWN],
                    "aborted": found.aborted,
                }
                for seating, found in played.items()
            ],
            **comparisons.worth(self._runner, schedule, self.counts),
        }
        if len(self._runner.games) > 1:
            findings["against"] = comparisons.against(self._runner, schedule, self.counts)
        return findings

    def _absentees(self, played: Iterable[Seating]) -> list[Absentee]:
        met = {number for seating in played for number in seating}
        return self._field.absentees + [
            Absentee(entrant.name, "The rules refused each of its matchups.", entrant.own)
            for number, entrant in enumerate(self._field.entrants)
            if number not in met
        ]

    def _first_player(self, played: dict[Seating, Counts], total: list[int]) -> Findings:
        first, second = total[FIRST_WIN : FIRST_WIN + 2]
        by_pair: dict[frozenset[int], list[tuple[int, int]]] = defaultdict(list)
        for seating, (tally, *_) in played.items():
            by_pair[frozenset(seating)].append((tally[FIRST_WIN], tally[FIRST_WIN] + tally[FIRST_WIN + 1]))
        dice = interval(first, first + second + total[ABORTED], total[ABORTED])
        is_known = first + second and not aborts.can_matter(total[ABORTED], first + second)
        return {
            "win_rate": first / (first + second) if is_known else None,
            "interval": statistics.widened(dice, list(by_pair.values()), self._field.unplayed_share),
        }

    def _entrants(self, played: dict[Seating, Counts], match: Match) -> tuple[list[Findings], float]:
        tallies: dict[int, list[list[int]]] = defaultdict(list)
        wins: dict[int, dict[int, list[tuple[int, int]]]] = defaultdict(lambda: defaultdict(list))
        for seating, found in played.items():
            for seat, number in enumerate(seating):
                tallies[number].append(found.tally)
                finished = self._battles - found.aborted
                wins[number][seating[1 - seat]].append((found.tally[FIRST_WIN + seat], finished))
        positions = {number: position for position, number in enumerate(tallies)}
        entrants = [self._field.entrants[number] for number in positions]
        meetings = [
            Meeting(
                positions[one],
                positions[other],
                tally[FIRST_WIN] + tally[DRAWN] / 2,
                self._battles - tally[ABORTED],
            )
            for (one, other), (tally, *_) in played.items()
        ]
        rated, errors = statistics.ratings(len(entrants), meetings)
        sampling = statistics.sampling_reaches(len(entrants), meetings, self._field.unplayed_share)
        groupings = [[entrant.type for entrant in entrants], [entrant.rarity for entrant in entrants]]
        expected = statistics.expected_ratings(rated, groupings, [entrant.cost for entrant in entrants])
        margin = statistics.outlier_margin(rated - expected)
        rows = []
        for (number, position), entrant in zip(positions.items(), entrants, strict=True):
            total, battles = added(tallies[number]), self._battles * len(tallies[number])
            aborted, error = total[ABORTED], float(errors[position])
            sway = statistics.rating_sway(error, aborted)
            if aborts.can_matter(aborted, battles) or sway > _RATING_POINTS_THAT_MATTER:
                raise self._unanswerable(entrant.side)
            gap = float(rated[position] - expected[position])
            reach = math.hypot(Z_95 * error, sampling[position]) + sway
            by_rating = ("strong" if gap > 0 else "weak") if abs(gap) - reach > margin else None
            outsized = outsized_stats(entrant, entrants)
            by_opponent = list(wins[number].values())
            won = sum(count for seats in by_opponent for count, _ in seats)
            rows.append(
                {
                    **{
                        key: getattr(entrant, key)
                        for key in ("name", "type", "rarity", "cost", "stats", "lines", "own")
                    },
                    "battles": battles,
                    "wins": won,
                    "aborted": aborted,
                    "win_rate": won / (battles - aborted),
                    "interval": statistics.widened(
                        interval(won, battles, aborted), by_opponent, self._field.unplayed_share
                    ),
                    "draw_rate": total[DRAWN] / (battles - aborted),
                    "length": _means(match, total),
                    "rating": round(float(rated[position]), 1),
                    "rating_interval": [round(float(rated[position]) + side, 1) for side in (-reach, reach)],
                    "expected_rating": round(float(expected[position]), 1),
                    "outsized": outsized,
                    "outlier": by_rating or ("outsized" if outsized else None),
                }
            )
        return sorted(rows, key=lambda row: (-row["rating"], row["name"])), round(margin, 1)


def _means(match: Match, tally: list[int]) -> dict[str, float]:
    """The average of each measure that is a number."""
    return {
        spoken(name): sum(value * count for value, count in counts.items()) / sum(counts.values())
        for name, counts in histograms(match, tally).items()
        if counts and all(type(value) is int for value in counts)
    }
