"""A command's long run: it shows its progress, and after Ctrl-C goes on from where it stopped."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from cardwright import Game

from . import options, terminal
from .batches import player
from .batches.jobs import JobRunner, Terms
from .batches.journal import Journal
from .valuing.arena import Arena


class LongRun:
    def __init__(
        self, games: Sequence[Game], mode: str | None, settings: list[str] | None, policy: list[str] | None
    ) -> None:
        self.engine = options.engine_in_use(games[0], mode)
        self.runner = JobRunner(
            games, Terms(mode, options.read_settings(settings), options.read_policy(policy))
        )
        self._journal: Journal | None = None

    @contextmanager
    def playing(
        self, plan: object, seed: int | None, cluster: str | None, threads: int | None
    ) -> Iterator[tuple[Arena, int]]:
        """Gives the seed too, which may be that of the run that it resumes. `plan` tells runs apart."""
        self._journal = journal = Journal(self.runner, seed, plan)
        if journal.resumed:
            terminal.note("note: Resuming an earlier run.")
        try:
            with player(self.runner, cluster, threads) as play, terminal.ProgressBar("", 0) as bar:
                arena = Arena(self.runner, lambda tasks: journal.play(tasks, play), bar.report, threads)
                yield arena, journal.seed
        except KeyboardInterrupt:
            terminal.note(
                f"Stopped after {terminal.counted(journal.played, 'job')}. Run it again to go on from there."
            )
            raise

    def finish(self) -> None:
        """Until this is called, the same command goes on from the results so far."""
        if self._journal:
            self._journal.discard()
