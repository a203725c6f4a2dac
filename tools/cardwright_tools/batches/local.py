"""Plays jobs on this machine's cores."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from cardwright._simulate import _cores, whole_number

from .arena import Arena, Counts, Job

Player = Callable[[Sequence[Job]], Iterator[Counts]]
"""Gives the counts of some jobs, in their order."""


def thread_count(threads: int | None) -> int:
    return _cores() if threads is None else whole_number("The number of threads", threads, 1, 1024)


def on_threads(arena: Arena, threads: int | None) -> Player:
    workers = thread_count(threads)

    def play(jobs: Sequence[Job]) -> Iterator[Counts]:
        stop, pool = threading.Event(), ThreadPoolExecutor(workers)
        try:
            yield from pool.map(lambda job: arena.play(job, stop.is_set), jobs)
        finally:
            stop.set()
            pool.shutdown(wait=False, cancel_futures=True)

    return play
