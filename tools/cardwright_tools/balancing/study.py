"""Turns a field into jobs, and their counts into findings, which are JSON-ready."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from cardwright import Error
from cardwright._match import Match
from cardwright._names import fold, spoken
from cardwright._results import ABORTED, DRAWN, FIRST_WIN, histograms
from cardwright_compiler.cache import digest

from ..batches.arena import Arena, Counts, Job, added
from ..outcomes import Z_95, interval
from . import reckoning
from .field import Field, outsized_stats
from .reckoning import Difference, Meeting
from .trials import Trial

Findings = dict[str, Any]
_OLD = 1


class Study:
    def __init__(self, arena: Arena, field: Field, trials: list[Trial], battles: int, seed: int) -> None:
        self._arena, self._field, self._trials = arena, field, trials
        self._battles, self._seed = battles, seed
        self._seatings = [seating for one, other in field.pairs for seating in ((one, other), (other, one))]
        self._counts: Mapping[Job, Counts] = {}

    def _job(self, seating: tuple[int, int], version: int = 0, change: str = "") -> Job:
        """Its dice depend on the two names alone, so every version of the matchup gets the same."""
        entrants = [self._field.entrants[number] for number in seating]
        key = ascii((self._seed, *(fold(entrant.name) for entrant in entrants)))
        seed = int.from_bytes(digest(key.encode())[:8]) >> 11
        return Job(tuple(entrant.side for entrant in entrants), seed, self._battles, 0, version, change)

    def jobs(self) -> list[Job]:
        jobs = [
            self._job(seating, version)
            for version in range(len(self._arena.games))
            for seating in self._seatings
        ]
        jobs += [
            self._job(seating, 0, trial.change) for trial in self._trials for seating in _seatings(trial)
        ]
        return list(dict.fromkeys(jobs))

    def findings(self, counts: Mapping[Job, Counts]) -> Findings:
        self._counts = counts
        played = {seating: found for seating in self._seatings if (found := counts[self._job(seating)]).tally}
        if not played:
            raise Error(f"No two of them can meet. {counts[self._job(self._seatings[0])].refusal}")
        field, names = self._field, [entrant.name for entrant in self._field.entrants]
        match = self._arena.match([field.entrants[number].side for number in next(iter(played))])
        total = added([found.tally for found in played.values()])
        battles = self._battles * len(played)
        first, second = total[FIRST_WIN : FIRST_WIN + 2]
        entrants, margin = self._entrants(played, match)
        return {
            "game": self._arena.games[0].name,
            "mode": match.setup.mode,
            "of": "armies" if field.of_armies else "cards",
            "policy": self._arena.terms.policies,
            "seed": self._seed,
            "engine": self._arena.engine,
            "pool": field.pool_size,
            "sampled": field.is_sampled,
            "refused": len(self._seatings) - len(played),
            "battles": battles,
            "battles_per_matchup": self._battles,
            "aborted": total[ABORTED],
            "draw_rate": total[DRAWN] / battles,
            "first_player": {
                "win_rate": first / max(first + second, 1),
                "interval": interval(first, first + second),
            },
            "length": _means(match, total),
            "peers": [spoken(name) for name in (field.cost, field.rarity) if name],
            "outlier_margin": margin,
            "entrants": entrants,
            "outliers": [entrant["name"] for entrant in entrants if entrant["outlier"]],
            "matchups": [
                {
                    "sides": [names[n] for n in seating],
                    "seed": self._job(seating).seed,
                    "wins": found.tally[FIRST_WIN : FIRST_WIN + 2],
                    "draws": found.tally[DRAWN],
                }
                for seating, found in played.items()
            ],
            "worth": self._worth(),
            **({"against": self._comparison(played)} if len(self._arena.games) > 1 else {}),
        }

    def _entrants(self, played: dict[tuple[int, int], Counts], match: Match) -> tuple[list[Findings], float]:
        tallies: dict[int, list[list[int]]] = defaultdict(list)
        wins: dict[int, int] = defaultdict(int)
        for seating, found in played.items():
            for seat, number in enumerate(seating):
                tallies[number].append(found.tally)
                wins[number] += found.tally[FIRST_WIN + seat]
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
        rated, errors = reckoning.ratings(len(entrants), meetings)
        groupings = [[entrant.type for entrant in entrants], [entrant.rarity for entrant in entrants]]
        expected = reckoning.expected_ratings(rated, groupings, [entrant.cost for entrant in entrants])
        margin = reckoning.outlier_margin(rated - expected)
        rows = []
        for (number, position), entrant in zip(positions.items(), entrants, strict=True):
            total, battles = added(tallies[number]), self._battles * len(tallies[number])
            gap, reach = float(rated[position] - expected[position]), Z_95 * float(errors[position])
            by_rating = ("strong" if gap > 0 else "weak") if abs(gap) - reach > margin else None
            outsized = outsized_stats(entrant, entrants)
            rows.append(
                {
                    **{
                        key: getattr(entrant, key)
                        for key in ("name", "type", "rarity", "cost", "stats", "lines", "own")
                    },
                    "battles": battles,
                    "wins": wins[number],
                    "win_rate": wins[number] / battles,
                    "interval": interval(wins[number], battles),
                    "draw_rate": total[DRAWN] / battles,
                    "length": _means(match, total),
                    "rating": round(float(rated[position]), 1),
                    "rating_interval": [round(float(rated[position]) + side, 1) for side in (-reach, reach)],
                    "expected_rating": round(float(expected[position]), 1),
                    "outsized": outsized,
                    "outlier": by_rating or ("outsized" if outsized else None),
                }
            )
        return sorted(rows, key=lambda row: (-row["rating"], row["name"])), round(margin, 1)

    def _compare(self, into: Difference, seat: int, better: Job, worse: Job) -> bool:
        new, old = self._counts[better], self._counts[worse]
        if new.tally and old.tally:
            pairs = zip(new.batches, old.batches, strict=True)
            into.add([one[FIRST_WIN + seat] - other[FIRST_WIN + seat] for one, other in pairs], self._battles)
        return bool(new.tally and old.tally)

    def _worth(self) -> list[Findings]:
        differences: dict[tuple[str, str], Difference] = defaultdict(Difference)
        tried: dict[tuple[str, str], set[str]] = defaultdict(set)
        for trial in self._trials:
            for seating in _seatings(trial):
                changed, printed = self._job(seating, 0, trial.change), self._job(seating)
                versions = (changed, printed) if trial.sort == "stat" else (printed, changed)
                if self._compare(
                    differences[trial.sort, trial.name], seating.index(trial.entrant), *versions
                ):
                    tried[trial.sort, trial.name].add(trial.change)
        rows: list[Findings] = [
            {
                "sort": sort,
                "name": name,
                "win_rate": found.change,
                "interval": found.interval,
                "cards": len(tried[sort, name]),
            }
            for (sort, name), found in differences.items()
            if found.battles
        ]
        return sorted(rows, key=lambda row: (row["sort"] != "stat", -row["win_rate"], row["name"]))

    def _comparison(self, played: dict[tuple[int, int], Counts]) -> Findings:
        """Over the matchups that both versions can play, so that a new card moves nothing by being there."""
        differences: dict[int, Difference] = defaultdict(Difference)
        wins: dict[int, int] = defaultdict(int)
        for seating, found in played.items():
            for seat, number in enumerate(seating):
                if self._compare(differences[number], seat, self._job(seating), self._job(seating, _OLD)):
                    wins[number] += found.tally[FIRST_WIN + seat]
        shared = {number: found for number, found in differences.items() if found.battles}
        moved = reckoning.really_moved([found.p_value for found in shared.values()])
        changes: list[Findings] = [
            {
                "name": self._field.entrants[number].name,
                "old": (wins[number] - found.gain) / found.battles,
                "new": wins[number] / found.battles,
                "change": found.change,
                "interval": found.interval,
            }
            for (number, found), has_moved in zip(shared.items(), moved, strict=True)
            if has_moved
        ]
        new, old = ({fold(name): name for name in (*game.cards, *game.armies)} for game in self._arena.games)
        return {
            "compared": len(shared),
            "moved": sorted(changes, key=lambda row: (-abs(row["change"]), row["name"])),
            "added": sorted(name for key, name in new.items() if key not in old),
            "removed": sorted(name for key, name in old.items() if key not in new),
        }


def _seatings(trial: Trial) -> Iterator[tuple[int, int]]:
    for other in trial.opponents:
        yield from ((trial.entrant, other), (other, trial.entrant))


def _means(match: Match, tally: list[int]) -> dict[str, float]:
    """The average of each measure that is a number."""
    return {
        spoken(name): sum(value * count for value, count in counts.items()) / sum(counts.values())
        for name, counts in histograms(match, tally).items()
        if counts and all(type(value) is int for value in counts)
    }
