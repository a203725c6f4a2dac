"""The server's side of the jobs. A lane has one worker, and a new job in it cancels the one before."""

from __future__ import annotations

import multiprocessing
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any

from cardwright import Error
from cardwright_compiler import Project

from ...batches.jobs import Terms
from ..studio import Studio
from .worker import Bench, Order, Result, work_through

_JOBS_KEPT = 24
_SECONDS_TO_WAIT_FOR_NEWS = 1
_WORKER_GONE = "The work stopped unexpectedly, perhaps for lack of memory. Try it again."


@dataclass
class Job:
    number: int
    lane: str
    project: Project
    terms: Terms
    state: dict[str, Any] = field(default_factory=dict)
    """Its `status`, which is running, done, failed or cancelled, with its progress and result so far."""
    version: int = 0
    page: str = ""  # a report, which is too large to go with the news

    def to_json(self) -> dict[str, Any]:
        return {"job": self.number, "version": self.version, **self.state}


class Lanes:
    def __init__(self, studio: Studio) -> None:
        self._engine = studio.engine
        self._news = threading.Condition()
        # A tab may outlive its studio, and must not be shown the next one's job as its own.
        self._numbers = count(time.time_ns() // 1000)
        self._jobs: dict[int, Job] = {}
        self._latest: dict[str, Job] = {}
        self._outboxes: dict[str, SimpleQueue[Order | None]] = {}

    def start(
        self, lane: str, work: Callable[[Bench], Iterator[Result]], project: Project, terms: Terms
    ) -> Job:
        """`work` is pickled."""
        with self._news:
            if before := self._latest.get(lane):
                self._update(before, status="cancelled")
            job = Job(next(self._numbers), lane, project, terms, {"status": "running"})
            self._jobs[job.number] = self._latest[lane] = job
            for number in [n for n, old in self._jobs.items() if old.lane == lane][:-_JOBS_KEPT]:
                del self._jobs[number]
            if lane not in self._outboxes:
                self._open(lane)
            self._outboxes[lane].put(Order(job.number, work, project.sources, self._engine, terms))
            return job

    def get(self, number: int) -> Job:
        if job := self._jobs.get(number):
            return job
        raise Error("That result is no longer kept. Run it again.")

    def latest(self, lane: str) -> Job | None:
        return self._latest.get(lane)

    def cancel(self, job: Job) -> None:
        with self._news:
            if job.state["status"] == "running":
                self._update(job, status="cancelled")
                self._outboxes[job.lane].put(None)

    def news_of(self, job: Job, seen: int) -> dict[str, Any]:
        """Waits a little for a version after the one that was seen."""
        with self._news:
            self._news.wait_for(lambda: job.version > seen, _SECONDS_TO_WAIT_FOR_NEWS)
            return job.to_json()

    def _update(self, job: Job, **news: Any) -> None:
        with self._news:
            if job.state["status"] == "running":
                job.page = news.pop("page", job.page)
                job.state, job.version = job.state | news, job.version + 1
                self._news.notify_all()

    def _open(self, lane: str) -> None:
        # A fork would copy the locks that other threads hold.
        processes = multiprocessing.get_context("spawn")
        near, far = processes.Pipe()
        processes.Process(target=work_through, args=[far], daemon=True).start()
        far.close()
        self._outboxes[lane] = SimpleQueue()
        threading.Thread(target=_send, args=[self._outboxes[lane], near], daemon=True).start()
        threading.Thread(target=self._listen, args=[lane, near], daemon=True).start()

    def _listen(self, lane: str, connection: Connection) -> None:
        with suppress(EOFError, OSError):
            while True:
                number, news = connection.recv()
                if job := self._jobs.get(number):
                    self._update(job, **news)
        with self._news:
            del self._outboxes[lane]
            self._update(self._latest[lane], status="failed", fault={"message": _WORKER_GONE})


def _send(outbox: SimpleQueue[Order | None], connection: Connection) -> None:
    """In a thread of its own, since a long message waits until the worker reads it."""
    with suppress(OSError):
        while True:
            connection.send(outbox.get())
