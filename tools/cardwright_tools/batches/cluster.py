"""Plays jobs on a Dask cluster. Counts depend on the seed alone, so a lost job is simply played again."""

from __future__ import annotations

import logging
import pickle
import re
import signal
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import resource_tracker
from typing import Any

import distributed

import cardwright
from cardwright import Error
from cardwright.contract.digests import digest
from cardwright.contract.errors import UsageError

from .. import terminal
from .jobs import JobRunner, Result, Stopped, Task
from .local import Player, thread_count

_ADDRESS = re.compile(r"(\w+://)?[^\s/]+:\d{1,5}/?")
_SECONDS_TO_CONNECT = 5
_TASKS_WANTED = 400
_TASKS_IN_FLIGHT = 1000

# Dask's own annotations are too few for strict checking.
_dask: Any = distributed
_runners: dict[bytes, JobRunner] = {}
_opening = threading.Lock()


@contextmanager
def connected(address: str, workers: int | None) -> Iterator[Any]:
    if address != "local" and not _ADDRESS.fullmatch(address):
        raise UsageError(
            f'--cluster takes "local" or a scheduler\'s address, tcp://HOST:PORT, not "{address}".'
        )
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    with ExitStack() as stack:
        target = stack.enter_context(_local_cluster(thread_count(workers))) if address == "local" else address
        try:
            client = stack.enter_context(
                _dask.Client(target, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
            )
        except (OSError, ValueError):
            raise Error(f"No Dask scheduler answers at {address}. Start one with: dask scheduler") from None
        if not client.nthreads():
            terminal.note(f"note: Waiting for a worker. Start one with: dask worker {address}")
        yield client


def _local_cluster(workers: int) -> Any:
    """Its processes inherit a mask that keeps the terminal's Ctrl-C from them, since they would print it."""

    def start() -> Any:
        resource_tracker.ensure_running()  # Starting it lifts the mask.
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        return _dask.LocalCluster(
            host="127.0.0.1",
            n_workers=workers,
            threads_per_worker=1,
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            silence_logs=logging.CRITICAL,
        )

    with ThreadPoolExecutor(1) as masked:
        return masked.submit(start).result()


def on_cluster(runner: JobRunner, client: Any) -> Player:
    # A task, unlike scattered data, is made again if the workers that held it die.
    packed = client.submit(bytes, pickle.dumps(runner))

    def play(jobs: Sequence[Task[Result]]) -> Iterator[Result]:
        size = max(1, len(jobs) // _TASKS_WANTED)
        flying: deque[Any] = deque()
        for start in range(0, len(jobs), size):
            share = pickle.dumps(list(jobs[start : start + size]))
            flying.append(client.submit(_play_on_worker, cardwright.__version__, packed, share, pure=False))
            if len(flying) >= _TASKS_IN_FLIGHT:
                yield from _result(flying.popleft())
        while flying:
            yield from _result(flying.popleft())

    return play


def _result(future: Any) -> list[Any]:
    try:
        counts: list[Any] = future.result()
    except distributed.KilledWorker:
        raise Error("Several workers died while playing the same battles. See their logs.") from None
    except (CancelledError, OSError):
        raise Error("The connection to the cluster was lost.") from None
    except ImportError as error:
        raise Error(f"Cardwright must be installed on the scheduler and on each worker ({error}).") from None
    return counts


def _play_on_worker(version: str, packed: bytes, share: bytes) -> list[Any]:
    if version != cardwright.__version__:
        raise Error(f"A worker has Cardwright {cardwright.__version__}, and this machine has {version}.")
    with _opening:
        if (runner := _runners.get(key := digest(packed))) is None:
            _runners.clear()
            runner = _runners[key] = pickle.loads(packed)
    worker = _dask.get_worker()
    task, counts = worker.state.tasks[worker.get_current_task()], []

    def is_unwanted() -> bool:
        return bool(task.state == "cancelled" or worker.status.name in ("closing", "closed"))

    for job in pickle.loads(share):
        with suppress(Stopped):
            counts.append(runner.play(job, is_unwanted))
        if is_unwanted():
            # A result would be taken for the whole, if the scheduler came to want this task again.
            raise distributed.Reschedule
    return counts
