"""What each card adds to an army, learnt from all the armies that have played.

One army plays too few battles to show what one swap did, but the same card is in many armies.
"""

from __future__ import annotations

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence

from ..armies import Army, Pick
from ..armies.meetings import Record
from ..armies.pool import Pool

_RIDGE = 6.0  # A card's merit is pulled to 0 as hard as if it had made no difference in this many armies.
_SWEEPS = 6
_FADING = 0.8  # of an army's say with each generation, since later armies are more like the next

_Feature = tuple[str, ...]


class Merits:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._merits: dict[_Feature, float] = defaultdict(float)
        self._evidence: dict[_Feature, float] = defaultdict(float)
        self._rows_with: dict[_Feature, list[tuple[int, float]]] = defaultdict(list)
        self._errors: list[float] = []
        self._says: list[float] = []
        self._generations: list[range] = []

    def of(self, pick: Pick) -> float:
        return self._merits.get(pick[:2], 0.0)

    def doubt(self, pick: Pick) -> float:
        return 1 / math.sqrt(_RIDGE + self._evidence.get(pick[:2], 0.0))

    def learn(self, armies: Sequence[Army], records: Sequence[Record]) -> list[float]:
        """They met the same opponents. It gives the likely strength of each, on a scale of log odds."""
        first = len(self._errors)
        self._says = [say * _FADING for say in self._says] + [1.0] * len(armies)
        self._generations.append(range(first, first + len(armies)))
        seen, noises = [], []
        for row, (army, record) in enumerate(zip(armies, records, strict=True), first):
            # An army must gain nothing by aborting the battles that it would lose.
            won, lost = record.points + 0.5, record.battles - record.points + 0.5
            seen.append(math.log(won / lost) if record.battles else -math.log(1000))
            noises.append(1 / won + 1 / lost)
            features = self._features(army)
            self._errors.append(seen[-1] - sum(self._merits[name] * size for name, size in features.items()))
            for name, size in features.items():
                self._rows_with[name].append((row, size))
        for _ in range(_SWEEPS):
            self._sweep()
        errors = self._errors[first:]
        # What the cards do not explain is the army's own, as far as it is more than the dice explain.
        unexplained = statistics.fmean(error**2 for error in errors)
        luck = min(0.8, statistics.median(noises) / unexplained) if unexplained else 0
        return [strength - luck * error for strength, error in zip(seen, errors, strict=True)]

    def _features(self, army: Army) -> dict[_Feature, float]:
        features = Counter[_Feature](pick[:2] for pick in army.picks)
        features.update(("", self._pool.facts(pick).family, pick.section) for pick in army.picks)
        return dict(features)

    def _sweep(self) -> None:
        """One pass of ridge regression by coordinates. Each generation has a level of its own."""
        errors, says = self._errors, self._says
        for rows in self._generations:
            level = statistics.fmean(errors[row] for row in rows)
            for row in rows:
                errors[row] -= level
        for name, sizes in self._rows_with.items():
            evidence = self._evidence[name] = sum(says[row] * size * size for row, size in sizes)
            pull = sum(says[row] * size * errors[row] for row, size in sizes) - _RIDGE * self._merits[name]
            step = pull / (evidence + _RIDGE)
            self._merits[name] += step
            for row, size in sizes:
                errors[row] -= step * size
