"""One simulation, spread over a cluster."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from cardwright import Error, Simulation
from cardwright.contract.tally import FIRST_MEASURE
from cardwright.toolkit import read_seed, simulation, whole_number

from . import player
from .jobs import Counts, Job, JobRunner, added, slowest_engine

_FEWEST_JOBS, _MOST_JOBS = 256, 100_000
_BATTLES_IN_A_JOB = 1_000_000


def simulate_on(
    cluster: str,
    runner: JobRunner,
    sides: Sequence[str],
    battles: int,
    seed: int | None,
    workers: int | None,
    progress: Callable[[int], object],
) -> Simulation:
    """After Ctrl-C it gives the first battles, as far as they were played."""
    match, seed = runner.match(sides), read_seed(seed)
    battles = whole_number("The number of battles", battles, 1, 2**60)
    size = max(min(battles // _FEWEST_JOBS, _BATTLES_IN_A_JOB), battles // _MOST_JOBS, 1)
    jobs = [Job(tuple(sides), seed, min(size, battles - first), first) for first in range(0, battles, size)]
    played: list[Counts] = []
    done = 0
    with player(runner, cluster, workers) as play:
        started = time.perf_counter()
        try:
            for job, counts in zip(jobs, play(jobs), strict=True):
                if counts.refusal:
                    raise Error(counts.refusal)
                played.append(counts._replace(batches=[]))
                done += job.battles
                progress(done)
        except KeyboardInterrupt:
            if not played:
                raise
        seconds = time.perf_counter() - started
    tally, engine = added([counts.tally for counts in played]), slowest_engine(played)
    aborted = next((counts.first_aborted for counts in played if counts.first_aborted is not None), None)
    specialized = runner.terms.specialize and engine == "compiled"
    result = simulation(match, tally, sum(tally[:FIRST_MEASURE]), seed, seconds, specialized, aborted)
    return replace(result, engine=engine)
