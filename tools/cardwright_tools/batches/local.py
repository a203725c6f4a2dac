"""Plays jobs on this machine's cores."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Protocol

from cardwright.toolkit import count_cores, whole_number

from .jobs import JobRunner, Result, Task


class Player(Protocol):
    def __call__(self, jobs: Sequence[Task[Result]], /) -> Iterator[Result]:
        """Gives their results, in their order."""


def in_this_thread(runner: JobRunner) -> Player:
    return lambda jobs: (job.run(runner) for job in jobs)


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
