"""Fits a run to the length of a game's battles. It counts steps and not time, so a seed has one result."""

from __future__ import annotations

import statistics
from collections.abc import Sequence
from typing import Any, NamedTuple

from cardwright import Error
from cardwright.contract.errors import UsageError
from cardwright.contract.layout import SiteKind
from cardwright.toolkit import log_of, match_of

from ..batches.jobs import JobRunner
from .arena import Arena, Bout
from .usage import played_out

PROBES = 16
_STEPS_OF_A_CHOICE = 8
_SHARES = (1, 0.7, 0.5, 0.3, 0.2, 0.1, 0.05, 0.02)


class Probe(NamedTuple):
    """Gives the steps of one battle, or 0 if it is refused or aborts."""

    bout: Bout

    def run(self, runner: JobRunner) -> int:
        try:
            state = played_out(runner, self.bout)
        except UsageError:
            raise
        except Error:
            return 0
        if state.status == "aborted":
            return 0
        sites = match_of(state).layout["sites"]
        kinds = [sites[record.site]["kind"] for record in log_of(state)]
        return len(kinds) + _STEPS_OF_A_CHOICE * kinds.count(SiteKind.CHOICE)

    def restored(self, stored: Any) -> int:
        return int(stored)


def affordable_share(arena: Arena, bouts: Sequence[Bout], battles: int, steps: int) -> float:
    """Of so many battles like these, if all must fit in so many steps. It is a round figure."""
    lengths = list(filter(None, arena.results("Measuring battles", list(map(Probe, bouts)))))
    needed = battles * statistics.fmean(lengths or [0])
    return next((share for share in _SHARES if share * needed <= steps), _SHARES[-1])
