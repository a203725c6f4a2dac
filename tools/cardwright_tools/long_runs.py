"""A command's long run: it shows its progress, and after Ctrl-C goes on from where it stopped."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from . import terminal
from .batches import player
from .batches.jobs import JobRunner
from .batches.journal import Journal
from .valuing.arena import Arena


@contextmanager
def long_run(
    runner: JobRunner, journal: Journal, cluster: str | None, threads: int | None
) -> Iterator[Arena]:
    if journal.resumed:
        terminal.note("note: Resuming an earlier run.")
    try:
        with player(runner, cluster, threads) as play, terminal.ProgressBar("", 0) as bar:
            yield Arena(runner, lambda tasks: journal.play(tasks, play), bar.report)
    except KeyboardInterrupt:
        terminal.note(
            f"Stopped after {terminal.counted(journal.played, 'job')}. Run it again to go on from there."
        )
        raise
