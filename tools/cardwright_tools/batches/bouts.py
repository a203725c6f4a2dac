"""Many matchups with a few battles each, as one task."""

from __future__ import annotations

from typing import Any, NamedTuple

from cardwright import Error
from cardwright.contract.errors import UsageError
from cardwright.toolkit import check_wanted

from .jobs import JobRunner


class Variant(NamedTuple):
    """Which cards play, and how."""

    version: int = 0
    change: str = ""
    policies: tuple[str, ...] = ()  # if not the runner's


class Bouts(NamedTuple):
    """Gives the start of each matchup's tally: aborts, draws and wins. It is empty if the rules refuse."""

    matchups: tuple[tuple[str, ...], ...]
    seed: int
    battles: int
    variant: Variant = Variant()

    def run(self, runner: JobRunner) -> list[list[int]]:
        game, terms = runner.game(self.variant.version, self.variant.change), runner.terms
        tallies: list[list[int]] = []
        for sides in self.matchups:
            check_wanted()
            try:
                played = game.simulate(
                    sides,
                    self.battles,
                    seed=self.seed,
                    policy=self.variant.policies or terms.policies,
                    threads=1,
                    mode=terms.mode,
                    options=terms.options,
                    specialize=False,
                )
            except UsageError:
                raise
            except Error:
                tallies.append([])
            else:
                tallies.append([played.aborted, played.draws, *played.wins])
        return tallies

    def restored(self, stored: Any) -> list[list[int]]:
        return list(stored)
