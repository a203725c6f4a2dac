"""A job is some battles of one matchup. A runner holds all else that playing it needs, and can be pickled."""

from __future__ import annotations

import platform
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from cardwright import CompileError, Error, Game
from cardwright.contract.catalog import Source
from cardwright.contract.engine import Playouts
from cardwright.contract.errors import UsageError
from cardwright.contract.tally import ABORTED, FIRST_WIN
from cardwright.contract.weights import pack_weights, unpack_weights
from cardwright.toolkit import (
    Matchup,
    Quicker,
    check_wanted,
    first_aborted,
    machine_of,
    matchmaker_of,
    next_chunk,
    read_policies,
    until,
)
from cardwright_compiler import cached_project

if TYPE_CHECKING:
    from cardwright_compiler import Project

BATCHES = 8
"""A job's battles are counted in this many parts, whose spread tells how sure a paired difference is."""

_CHANGES_KEPT = 16
_FIRST_CHUNK = {"compiled": 128, "reference": 1}

Result = TypeVar("Result")
_Given = TypeVar("_Given", covariant=True)


class Stopped(Error):
    """The work was no longer wanted."""


class Task(Protocol[_Given]):
    """Work for a thread or a worker. Its result is JSON data, and depends on its `repr` and the runner."""

    def run(self, runner: JobRunner) -> _Given: ...

    def restored(self, stored: Any) -> _Given:
        """Its result, from the JSON."""


class Job(NamedTuple):
    sides: tuple[str, ...]
    seed: int
    battles: int
    first: int = 0
    version: int = 0  # which of the runner's games
    change: str = ""  # cards that replace that game's

    def run(self, runner: JobRunner) -> Counts:
        return runner.counts(self)

    def restored(self, stored: Any) -> Counts:
        return Counts(*stored)


class Counts(NamedTuple):
    tally: list[int]  # as `cardwright.contract.tally` lays it out
    batches: list[list[int]]  # the start of each batch's tally: aborts, draws and wins
    refusal: str = ""  # why nothing was played
    first_aborted: int | None = None
    engine: str = ""  # that of the machine that played it

    @property
    def aborted(self) -> int:
        return self.tally[ABORTED] if self.tally else 0


@dataclass(frozen=True)
class Terms:
    """How every battle is played."""

    mode: str | None
    options: dict[str, str]
    policies: list[str]
    specialize: bool = False


class JobRunner:
    def __init__(self, games: Sequence[Game], terms: Terms) -> None:
        self.games, self.terms = list(games), terms
        self.engine = matchmaker_of(games[0]).engine(terms.mode).name
        self._projects: dict[int, Project] = {}
        self._changed = lru_cache(_CHANGES_KEPT)(self._with_change)
        self._lock = threading.RLock()
        self.train_for(terms.policies)

    def train_for(self, policies: Sequence[str]) -> None:
        """Trains here and now, if they need it. Workers that are started later get the same policy."""
        if any(
            read_policies(name, 1, self.engine).need_training
            for name in policies
            if "trained" in name.lower()
        ):
            for maker in map(matchmaker_of, self.games):
                maker.trained.weights(maker.mode(self.terms.mode))

    def weights(self) -> list[bytes | None]:
        """Those of each game's trained policy, where there is one."""
        return [maker.trained.ready(maker.mode(self.terms.mode)) for maker in map(matchmaker_of, self.games)]

    def __reduce__(self) -> tuple[Any, ...]:
        sources = [matchmaker_of(game).catalog["sources"] for game in self.games]
        # A worker may be faster than this machine, but must not fall back on the reference engine unasked.
        engine = "compiled" if self.engine == "compiled" else matchmaker_of(self.games[0]).asked_engine
        return _reopened, (
            sources,
            engine,
            self.terms,
            [found and pack_weights(found) for found in self.weights()],
        )

    def project(self, version: int = 0) -> Project:
        from cardwright_compiler import CompiledBuild

        if isinstance(build := matchmaker_of(self.games[version]).build, CompiledBuild):
            return build.project
        if version not in self._projects:
            self._projects[version] = cached_project(matchmaker_of(self.games[version]).catalog["sources"])
        return self._projects[version]

    def game(self, version: int = 0, change: str = "") -> Game:
        with self._lock:
            return self._changed(version, change) if change else self.games[version]

    def match(self, sides: Sequence[str], version: int = 0, change: str = "") -> Matchup:
        with self._lock:
            game = self.game(version, change)
            return matchmaker_of(game).match(sides, self.terms.mode, self.terms.options, None)

    def _with_change(self, version: int, change: str) -> Game:
        from cardwright_compiler import CompiledBuild

        build = CompiledBuild(self.project(version).with_cards(change))
        return Game(build, matchmaker_of(self.games[version]).asked_engine)

    def play(self, task: Task[Result], is_stopped: Callable[[], bool] = bool) -> Result:
        with until(is_stopped), self._lock if self.engine == "reference" else nullcontext():
            return task.run(self)
        raise Stopped("The run was stopped.")

    def counts(self, job: Job) -> Counts:
        try:
            match = self.match(job.sides, job.version, job.change)
        except UsageError:
            raise
        except CompileError as error:
            first = next(found for found in error.diagnostics if found.severity == "error")
            return Counts([], [], f"{first.message} {first.hint}")
        except Error as error:
            return Counts([], [], str(error))
        codes = read_policies(self.terms.policies, match.players, match.engine.name).codes
        with self._lock:
            special = match.specialized(codes) if self.terms.specialize else None
        general = machine_of(match.origin).playouts
        return _counted(job, match, Quicker(special, general) if special else general, codes)


def _counted(job: Job, match: Matchup, playouts: Playouts, codes: list[int]) -> Counts:
    """Plays in short chunks, between which the job can be stopped."""
    engine = match.engine.name
    chunk, tallies, aborted = _FIRST_CHUNK[engine], [], None
    for start, end in pairwise(job.first + job.battles * part // BATCHES for part in range(BATCHES + 1)):
        batch: list[int] = []
        while start < end:
            check_wanted()
            count, started = min(chunk, end - start), time.perf_counter()
            tally = playouts(job.seed, start, count, codes)
            if count == chunk:
                chunk = next_chunk(count, time.perf_counter() - started)
            if tally[ABORTED] and aborted is None:
                aborted = first_aborted(playouts, job.seed, range(start, start + count), codes)
            batch = added([batch, tally]) if batch else tally
            start += count
        if batch:
            tallies.append(batch)
    return Counts(
        added(tallies), [tally[: FIRST_WIN + match.teams] for tally in tallies], "", aborted, engine
    )


def slowest_engine(counts: Iterable[Counts]) -> str:
    return "reference" if any(found.engine == "reference" for found in counts) else "compiled"


def added(tallies: Sequence[list[int]]) -> list[int]:
    return [sum(column) for column in zip(*tallies, strict=True)]


def _reopened(
    sources: list[list[Source]], engine: str | None, terms: Terms, weights: list[bytes | None]
) -> JobRunner:
    from cardwright.toolkit import from_sources
    from cardwright_compiler import find_toolchain

    if engine == "compiled" and find_toolchain() is None:
        raise Error(
            f"The worker on {platform.node()} has no C compiler, or lacks Python's header files. "
            "Install gcc, clang or the package ziglang there, or give the far slower --engine reference."
        )
    games = [from_sources(listed, engine) for listed in sources]
    for maker, packed in zip(map(matchmaker_of, games), weights, strict=True):
        if found := packed and unpack_weights(packed):
            maker.trained.adopt(maker.mode(terms.mode), found)
    return JobRunner(games, terms)
