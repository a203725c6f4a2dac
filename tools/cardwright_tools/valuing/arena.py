"""Where the battles of a valuation are played, with its progress and its cancelling."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cardwright.contract.digests import digest
from cardwright.contract.tally import ABORTED, DRAWN, FIRST_WIN

from ..batches.bouts import Bouts, Variant
from ..batches.jobs import JobRunner, Result, Stopped, Task
from ..batches.local import Player, in_this_thread

Progress = Callable[[str, int, int], object]
"""Is told a stage, how much of it is done, and its size. If it gives False, the work raises `Stopped`."""

USUAL_BATTLES = {"compiled": 1000, "reference": 16}
"""The default `-n` of each engine."""

AS_PRINTED = Variant()


@dataclass(frozen=True)
class Effort:
    """A `share` of 4 means twice the usual number of armies, and twice the battles for each."""

    share: float = 1.0

    @staticmethod
    def of(battles: int) -> Effort:
        return Effort(battles / USUAL_BATTLES["compiled"])

    @property
    def battles(self) -> int:
        # Setting a matchup up costs several battles, and armies vary less than dice do.
        return max(1, round(8 * math.sqrt(self.share)))

    def trials(self, usual: int) -> int:
        return max(2, round(usual * math.sqrt(self.share)))

    def extra_trials(self, usual: int) -> int:
        """Those that only sharpen an answer, which a small run goes without."""
        return round(usual * min(self.share, math.sqrt(self.share)))


class Bout(NamedTuple):
    sides: tuple[str, ...]
    seat: int
    seed: int


class Score(NamedTuple):
    points: float  # a draw counts half
    finished: int
    aborted: int

    @property
    def mean(self) -> float:
        return self.points / self.finished


class Arena:
    def __init__(
        self,
        runner: JobRunner,
        play: Player | None = None,
        progress: Progress | None = None,
        threads: int | None = None,
    ) -> None:
        """`threads` is for work that `play` does not do. By default it is all the cores."""
        self.threads = threads
        self.runner, self._play, self._progress = runner, play or in_this_thread(runner), progress
        self._tallies: dict[tuple[int, int, Variant], dict[tuple[str, ...], list[int]]] = defaultdict(dict)

    def report(self, stage: str, done: int, total: int) -> None:
        if self._progress and self._progress(stage, done, total) is False:
            raise Stopped("The run was stopped.")

    def results(self, stage: str, tasks: Sequence[Task[Result]]) -> Iterator[Result]:
        for done, result in enumerate(self._play(tasks), 1):
            yield result
            self.report(stage, done, len(tasks))

    def scores(
        self, stage: str, bouts: Sequence[Bout], battles: int, variant: Variant = AS_PRINTED
    ) -> list[Score | None]:
        """None where the rules refuse the sides. No matchup is played twice on the same dice."""
        wanted: dict[int, dict[tuple[str, ...], None]] = defaultdict(dict)
        for sides, _, seed in bouts:
            if sides not in self._tallies[seed, battles, variant]:
                wanted[seed][sides] = None
        tasks = [Bouts(tuple(matchups), seed, battles, variant) for seed, matchups in wanted.items()]
        for task, tallies in zip(tasks, self.results(stage, tasks), strict=True):
            self._tallies[task.seed, battles, variant].update(zip(task.matchups, tallies, strict=True))
        return [_score(self._tallies[seed, battles, variant][sides], seat) for sides, seat, seed in bouts]


def _score(tally: list[int], seat: int) -> Score | None:
    if not tally:
        return None
    return Score(tally[FIRST_WIN + seat] + tally[DRAWN] / 2, sum(tally) - tally[ABORTED], tally[ABORTED])


def seed_of(*key: object) -> int:
    """Short enough to type after `--seed`."""
    return int.from_bytes(digest(ascii(key))[:4])
