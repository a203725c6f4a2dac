"""A process that does one job after another, and keeps the set checked between them."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

from cardwright import Error, Game
from cardwright.contract.catalog import Source
from cardwright.toolkit import matchmaker_of, until
from cardwright_compiler import CompiledBuild, Project, cached_project

from ...batches import player
from ...batches.jobs import JobRunner, Stopped, Terms
from ...valuing.arena import Arena
from ..faults import BUG, fault_of

SEED = 1
"""Every job rolls the same dice, so a figure moves only when the cards do."""

_SECONDS_BETWEEN_REPORTS = 0.2
_NICENESS = 5

Result = dict[str, Any]


@dataclass(frozen=True)
class Order:
    number: int
    work: Callable[[Bench], Iterator[Result]]  # Each result replaces the one before.
    sources: list[Source]
    engine: str | None
    terms: Terms


class Bench:
    """What a job works with."""

    def __init__(self, order: Order, project: Project, connection: Connection) -> None:
        self.project, self.terms = project, order.terms
        self._order, self._connection = order, connection
        self._stage, self._reported = "", 0.0

    def game(self, change: str = "") -> Game:
        project = self.project.with_cards(change) if change else self.project
        game = Game(CompiledBuild(project), self._order.engine)
        maker = matchmaker_of(game)
        if self._order.engine != "reference" and maker.build.needs_building(maker.program(self.terms.mode)):
            self.progress("Compiling the rules. This is done once, and can take a minute", 0, 0)
        return game

    @contextmanager
    def arena(self, change: str = "") -> Iterator[Arena]:
        runner = JobRunner([self.game(change)], self.terms)
        with player(runner, None, None) as play:
            yield Arena(runner, play, self.progress)

    def progress(self, stage: str, done: int, total: int) -> bool:
        """Gives whether the job is still wanted."""
        if stage != self._stage or time.monotonic() - self._reported > _SECONDS_BETWEEN_REPORTS:
            self._stage, self._reported = stage, time.monotonic()
            self.tell(stage=stage, done=done, total=total)
        return not self._connection.poll()

    def tell(self, **news: Any) -> None:
        self._connection.send((self._order.number, news))


def work_through(connection: Connection) -> None:
    """Any message ends the job in hand. One that is an `Order` starts the next."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        os.nice(_NICENESS)
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    project: Project | None = None
    with suppress(EOFError, ConnectionError):
        while True:
            order = connection.recv()
            if isinstance(order, Order) and not connection.poll():
                if project is None:
                    project = cached_project(order.sources)
                elif project.sources != order.sources:
                    project = project.edited(order.sources)
                _do(order, Bench(order, project, connection), connection)


def _do(order: Order, bench: Bench, connection: Connection) -> None:
    try:
        with suppress(Stopped), until(connection.poll):
            for result in order.work(bench):
                bench.tell(result=result)
            bench.tell(status="done")
    except Error as error:
        bench.tell(status="failed", fault=fault_of(error))
    except ConnectionError:
        raise
    except Exception:
        traceback.print_exc()
        bench.tell(status="failed", fault={"message": BUG})


def _end_with_the_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)
