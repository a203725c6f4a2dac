"""A job is some battles of one matchup. An arena holds all else that playing it needs, and can be pickled."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from cardwright import CompileError, Error, Game
from cardwright._catalog import Source
from cardwright._errors import UsageError
from cardwright._match import Match
from cardwright._policies import read_policies
from cardwright._results import FIRST_WIN

if TYPE_CHECKING:
    from cardwright_compiler.project import Project

BATCHES = 8
"""A job's battles are counted in this many parts, whose spread tells how sure a paired difference is."""

_CHANGES_KEPT = 16


class Job(NamedTuple):
    sides: tuple[str, ...]
    seed: int
    battles: int
    first: int = 0
    version: int = 0  # which of the arena's games
    change: str = ""  # cards that replace that game's


class Counts(NamedTuple):
    tally: list[int]  # as `cardwright._results` lays it out
    batches: list[list[int]]  # the start of each batch's tally: aborts, draws and wins
    refusal: str = ""  # why nothing was played


@dataclass(frozen=True)
class Terms:
    """How every battle is played."""

    mode: str | None
    options: dict[str, str]
    policies: list[str]
    specialize: bool = False


class Arena:
    def __init__(self, games: Sequence[Game], terms: Terms) -> None:
        self.games, self.terms = list(games), terms
        self.engine = games[0]._engine(terms.mode).name
        self._projects: dict[int, Project] = {}
        self._changed: dict[tuple[int, str], Game] = {}
        self._lock = threading.RLock()

    def __reduce__(self) -> tuple[Any, ...]:
        sources = [game._catalog["sources"] for game in self.games]
        return _reopened, (sources, self.games[0]._engine_name, self.terms)

    def project(self, version: int = 0) -> Project:
        from cardwright_compiler.project import Project

        if version not in self._projects:
            self._projects[version] = Project(self.games[version]._catalog["sources"])
        return self._projects[version]

    def match(self, sides: Sequence[str], version: int = 0, change: str = "") -> Match:
        with self._lock:
            return self._game(version, change)._match(sides, self.terms.mode, self.terms.options, None)

    def _game(self, version: int, change: str) -> Game:
        if change and (version, change) not in self._changed:
            from cardwright_compiler.builds import CompiledBuild

            if len(self._changed) >= _CHANGES_KEPT:
                del self._changed[next(iter(self._changed))]
            build = CompiledBuild(self.project(version).with_cards(change))
            self._changed[version, change] = Game(build, self.games[version]._engine_name)
        return self._changed[version, change] if change else self.games[version]

    def play(self, job: Job, is_stopped: Callable[[], bool] = bool) -> Counts:
        if self.engine == "reference":
            with self._lock:
                return self._play(job, is_stopped)
        return self._play(job, is_stopped)

    def _play(self, job: Job, is_stopped: Callable[[], bool]) -> Counts:
        try:
            match = self.match(job.sides, job.version, job.change)
        except UsageError:
            raise
        except CompileError as error:
            first = next(found for found in error.diagnostics if found.severity == "error")
            return Counts([], [], f"{first.message} {first.hint}")
        except Error as error:
            return Counts([], [], str(error))
        codes = read_policies(self.terms.policies, match.players, match.origin._engine_name).codes
        with self._lock:
            special = match.game._build.specialized(match, codes) if self.terms.specialize else None
        playouts, tallies = special or match.origin._playouts, []
        for start, end in pairwise(job.battles * part // BATCHES for part in range(BATCHES + 1)):
            if is_stopped():
                return Counts([], [], "The run was stopped.")
            if end > start:
                tallies.append(playouts(job.seed, job.first + start, end - start, codes))
        return Counts(added(tallies), [tally[: FIRST_WIN + match.teams] for tally in tallies])


def added(tallies: Sequence[list[int]]) -> list[int]:
    return [sum(column) for column in zip(*tallies, strict=True)]


def _reopened(sources: list[list[Source]], engine: str | None, terms: Terms) -> Arena:
    from cardwright._loader import from_sources

    return Arena([from_sources(listed, engine) for listed in sources], terms)
