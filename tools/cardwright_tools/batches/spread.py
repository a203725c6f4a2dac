"""One simulation, spread over a cluster."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence

from cardwright import Error, Simulation
from cardwright._results import simulation, tally_size
from cardwright._simulate import read_seed, whole_number

from . import player
from .arena import Arena, Job, added

_FEWEST_JOBS, _MOST_JOBS = 256, 100_000
_BATTLES_IN_A_JOB = 1_000_000


def simulate_on(
    cluster: str,
    arena: Arena,
    sides: Sequence[str],
    battles: int,
    seed: int | None,
    workers: int | None,
    progress: Callable[[int], object],
) -> Simulation:
    """After Ctrl-C it gives the first battles, as far as they were played."""
    match, seed = arena.match(sides), read_seed(seed)
    battles = whole_number("The number of battles", battles, 1, 2**60)
    size = max(min(battles // _FEWEST_JOBS, _BATTLES_IN_A_JOB), battles // _MOST_JOBS, 1)
    jobs = [Job(tuple(sides), seed, min(size, battles - first), first) for first in range(0, battles, size)]
    done, tally = 0, [0] * tally_size(match)
    with player(arena, cluster, workers) as play:
        started = time.perf_counter()
        try:
            for job, counts in zip(jobs, play(jobs), strict=True):
                if counts.refusal:
                    raise Error(counts.refusal)
                done, tally = done + job.battles, added([tally, counts.tally])
                progress(done)
        except KeyboardInterrupt:
            if not done:
                raise
        seconds = time.perf_counter() - started
    return simulation(
        match, tally, done, seed, seconds, arena.terms.specialize and arena.engine == "compiled"
    )
