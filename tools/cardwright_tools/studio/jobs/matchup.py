"""Sides against each other: a first count, then exact odds if they are small, and else a longer count."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from cardwright import Error
from cardwright.contract.errors import OverBudget, UsageError
from cardwright.contract.tally import ABORTED, DRAWN, FIRST_WIN

from ... import aborts, outcomes, rates
from ...batches.jobs import Counts, Job, JobRunner, added
from .worker import SEED, Bench, Result

_FIRST_BATTLES = {"compiled": 250, "reference": 10}
_ROUNDS = 9  # The count doubles with each.
_MOST_STATES = {"compiled": 200_000, "reference": 10_000}


def matchup(bench: Bench, sides: tuple[str, ...]) -> Iterator[Result]:
    runner = JobRunner([bench.game()], bench.terms)
    first, labels = _FIRST_BATTLES[runner.engine], list(outcomes.labels(runner.match(sides).teams, sides))
    seeds: dict[int, int] = {}
    for seed in range(first):
        seeds.setdefault(_outcome(runner, Job(sides, seed, 1)), seed)
    rows = [
        {"label": label, "replays": _replays(label, sides, seeds.get(place))}
        for place, label in enumerate(labels)
    ]
    tallies, battles, reason = [], 0, ""
    for number in range(_ROUNDS):
        bench.progress("Battles", battles, first << (_ROUNDS - 1))
        counts = _played(runner, job := Job(sides, SEED, battles or first, first=battles))
        tallies.append(counts.tally)
        battles += job.battles
        reason = reason or (aborts.described(runner, job, counts) if counts.aborted else "")
        yield _counted(rows, added(tallies), battles) | {"abort_reason": reason}
        if number == 0 and (exact := _exact(bench, runner, sides, rows)):
            yield exact | {"abort_reason": reason}
            return


def turned_by(bench: Bench, sides: tuple[str, ...], change: str) -> Iterator[Result]:
    """Finds dice on which the changed card ends a battle otherwise than the printed one."""
    runner = JobRunner([bench.game()], bench.terms)
    for seed in range(4 * _FIRST_BATTLES[runner.engine]):
        if _outcome(runner, Job(sides, seed, 1)) != _outcome(runner, Job(sides, seed, 1, change=change)):
            versions = {"With this value": change, "As printed, from the same seed": ""}
            battle = {"sides": sides, "seed": seed}
            yield {
                "battles": [{"label": label, "change": text, **battle} for label, text in versions.items()]
            }
            return
    yield {"battles": [{"label": "With this value", "sides": sides, "seed": SEED, "change": change}]}


def _played(runner: JobRunner, job: Job) -> Counts:
    counts = runner.counts(job)
    if counts.refusal:
        raise Error(counts.refusal)
    return counts


def _outcome(runner: JobRunner, job: Job) -> int:
    """Of one battle: the winner's place, the place after those for a draw, or the next for an abort."""
    tally = _played(runner, job).batches[0]
    return [*tally[FIRST_WIN:], tally[DRAWN], tally[ABORTED]].index(1)


def _replays(label: str, sides: Sequence[str], seed: int | None) -> list[Result]:
    return [] if seed is None else [{"label": label, "sides": sides, "seed": seed, "change": ""}]


def _counted(rows: Sequence[Result], tally: list[int], battles: int) -> Result:
    counts, aborted = [*tally[FIRST_WIN : FIRST_WIN + len(rows) - 1], tally[DRAWN]], tally[ABORTED]
    figures = [
        {
            "share": count / battles,
            "rate": rates.observed(count, battles, aborted),
            "interval": rates.span(rates.interval(count, battles, aborted)),
        }
        for count in counts
    ]
    return {"rows": [row | more for row, more in zip(rows, figures, strict=True)], "battles": battles}


def _exact(bench: Bench, runner: JobRunner, sides: Sequence[str], rows: Sequence[Result]) -> Result | None:
    bench.progress("Looking for exact odds", 0, 0)
    terms, budget = runner.terms, _MOST_STATES[runner.engine]
    with suppress(OverBudget, UsageError):  # Tree search has no exact odds.
        odds = runner.game().odds(sides, policy=terms.policies, mode=terms.mode, budget=budget)
        figures = zip(rows, [*odds.wins, odds.draws], outcomes.chances_of(odds, 2), strict=True)
        return {"rows": [row | {"share": p, "rate": text} for row, p, text in figures], "states": odds.states}
    return None
