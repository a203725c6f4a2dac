"""Notes each job's counts in the cache as it ends, so that an interrupted run can go on from there."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterator, Sequence
from typing import Any

import cardwright
from cardwright.contract.digests import digest
from cardwright.toolkit import matchmaker_of, read_seed
from cardwright_compiler import cache_folder, prune_folder

from .jobs import JobRunner, Result, Task
from .local import Player

_MOST_BYTES = 256 << 20


class Journal:
    def __init__(self, runner: JobRunner, seed: int | None, plan: object) -> None:
        """With no seed, it takes that of the run that it resumes. `plan` is whatever else picks the jobs."""
        games = [
            (
                matchmaker_of(game).catalog["fingerprint"],
                matchmaker_of(game).engine(runner.terms.mode).layout["fingerprint"],
            )
            for game in runner.games
        ]
        weights = [found and digest(found) for found in runner.weights()]
        self._path = cache_folder("journals") / _key(
            (cardwright.__version__, games, weights, runner.terms, seed, plan)
        )
        self._done: dict[str, Any] = {}
        self.seed = read_seed(seed)
        with contextlib.suppress(OSError):
            prune_folder(self._path.parent, _MOST_BYTES)
            for line in self._path.read_bytes().splitlines():
                checksum, _, entry = line.partition(b" ")
                if checksum == digest(entry).hex().encode():  # The last line may be cut short.
                    self.seed, job, counts = json.loads(entry)
                    self._done[job] = counts
        self.resumed = self.played = len(self._done)

    def play(self, jobs: Sequence[Task[Result]], player: Player) -> Iterator[Result]:
        keys = [_key(job) for job in jobs]
        fresh = player([job for job, key in zip(jobs, keys, strict=True) if key not in self._done])
        for job, key in zip(jobs, keys, strict=True):
            if key in self._done:
                yield job.restored(self._done[key])
            else:
                self._note(key, counts := next(fresh))
                yield counts

    def _note(self, key: str, counts: object) -> None:
        self.played += 1
        entry = json.dumps([self.seed, key, counts], separators=(",", ":")).encode()
        with contextlib.suppress(OSError), self._path.open("ab") as file:
            file.write(b"\n" + digest(entry).hex().encode() + b" " + entry)

    def discard(self) -> None:
        with contextlib.suppress(OSError):
            self._path.unlink()


def _key(value: object) -> str:
    return digest(ascii(value)).hex()
