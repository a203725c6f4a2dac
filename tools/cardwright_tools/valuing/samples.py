"""Paired results, one for each trial, and what they say together."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from scipy import special

from ..batches.bouts import Variant
from .arena import AS_PRINTED, Arena, Bout
from .contexts import Trial

Key = TypeVar("Key")


class Estimate(NamedTuple):
    mean: float
    error: float
    trials: int
    slack: float = 0.0  # how far aborted battles could move it

    def reach(self, risk: float = 0.05) -> float:
        if self.trials < 2:
            return 2.0
        return float(special.stdtrit(self.trials - 1, 1 - risk / 2)) * self.error + self.slack

    @property
    def interval(self) -> tuple[float, float]:
        reach = self.reach()
        return max(-1.0, self.mean - reach), min(1.0, self.mean + reach)

    def confidence(self, bound: float) -> float:
        """That the truth is on the same side of `bound` as the mean."""
        if self.trials < 2:
            return 0.5
        return float(special.stdtr(self.trials - 1, max(0, abs(self.mean - bound) - self.slack) / self.error))


def estimate(values: Sequence[float], slack: float = 0.0) -> Estimate:
    """Each value has its own armies and dice, so their spread covers both."""
    count = len(values)
    if count < 2:
        return Estimate(sum(values), 1.0, count, slack)
    mean = math.fsum(values) / count
    variance = math.fsum((value - mean) ** 2 for value in values) / (count - 1)
    # Values that are all alike only show that an army in which they differ is rare.
    return Estimate(mean, math.sqrt(variance / count + (0.5 / count) ** 2), count, slack)


@dataclass
class Sample:
    trials: list[Trial] = field(default_factory=list)
    gains: list[float] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)  # of the army that lacks the card
    battles: int = 0
    aborted: int = 0
    aborting: Bout | None = None

    @property
    def worth(self) -> Estimate:
        return estimate(self.gains, 2 * self.aborted_share)

    @property
    def aborted_share(self) -> float:
        return self.aborted / max(self.battles, 1)


def paired(old: Sample, new: Sample) -> list[tuple[float, float]]:
    """The gains of both, in each context that both have."""
    gains = {trial.number: gain for trial, gain in zip(old.trials, old.gains, strict=True)}
    return [
        (gains[t.number], gain) for t, gain in zip(new.trials, new.gains, strict=True) if t.number in gains
    ]


def play(
    arena: Arena,
    stage: str,
    trials: Mapping[Key, Sequence[Trial]],
    battles: int,
    variant: Variant = AS_PRINTED,
    samples: dict[Key, Sample] | None = None,
) -> dict[Key, Sample]:
    """Adds to `samples`, if they are given. Aborted battles count in no score."""
    samples = {} if samples is None else samples
    bouts = [
        bout for listed in trials.values() for trial in listed for bout in (trial.holding, trial.lacking)
    ]
    scores = iter(arena.scores(stage, bouts, battles, variant))
    for key, listed in trials.items():
        sample = samples.setdefault(key, Sample())
        for trial in listed:
            holding, lacking = next(scores), next(scores)
            if holding is None or lacking is None:
                continue
            sample.battles += 2 * battles
            sample.aborted += holding.aborted + lacking.aborted
            if not sample.aborting and sample.aborted:
                sample.aborting = trial.holding if holding.aborted else trial.lacking
            if holding.finished and lacking.finished:
                sample.trials.append(trial)
                sample.gains.append(holding.mean - lacking.mean)
                sample.scores.append(lacking.mean)
    return samples
