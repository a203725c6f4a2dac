"""Plays jobs on this machine's cores."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from cardwright.toolkit import count_cores, whole_number

from .jobs import Counts, Job, JobRunner

Player = Callable[[Sequence[Job]], Iterator[Counts]]
"""Gives the counts of some jobs, in their order."""


def thread_count(threads: int | None) -> int:
    return count_cores() if threads is None else whole_number("The number of threads", threads, 1, 1024)


@contextmanager
def on_threads(runner: JobRunner, threads: int | None) -> Iterator[Player]:
    """Jobs that are unfinished at its end are dropped."""
    stop, pool = threading.Event(), ThreadPoolExecutor(thread_count(threads))
    try:
        yield lambda jobs: pool.map(lambda job: runner.play(job, stop.is_set), jobs)
    finally:
        stop.set()
        pool.shutdown(wait=False, cancel_futures=True)
