"""What a card would usually be worth, given its peers, and how far from that is too far."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from .samples import Estimate

Floats = NDArray[np.float64]

FEWEST_PEERS = 4
LEAST_MARGIN = 0.04
_WIDEST_MARGIN = 0.12  # or the usual worth itself, if that is more
_OUTLIER_SPREADS = 2.5
_MAD_TO_SPREAD = 1.4826
_LEAST_USUAL_WORTH = 0.01
_SIGNIFICANCE = 0.05
_PASSES = 3


class Peer(NamedTuple):
    worth: float
    type: str
    cost: int | None = None
    rarity: str = ""
    rank: int | None = None


@dataclass(frozen=True)
class Norm:
    usual: float
    margin: float
    per_cost: float = 0.0

    @property
    def ceiling(self) -> float:
        return self.usual + self.margin

    @property
    def floor(self) -> float:
        """Where peers are worth less than the margin, a card that is worth next to nothing is still weak."""
        if self.usual < _LEAST_USUAL_WORTH:
            return self.usual - self.margin
        return max(self.usual - self.margin, self.usual / 4)

    def verdict(self, worth: Estimate) -> str | None:
        low, high = worth.interval
        if low > self.ceiling:
            return "strong"
        return "weak" if worth.mean < self.floor and high < self.bound_of_weak else None

    @property
    def bound_of_weak(self) -> float:
        return self.floor if self.floor == self.usual - self.margin else self.usual / 2

    def is_in_doubt(self, worth: Estimate) -> bool:
        low, high = worth.interval
        return not self.verdict(worth) and (high > self.ceiling or low < self.floor)


def norms(peers: Sequence[Peer]) -> list[Norm]:
    """Every step takes a median, so that a few broken cards cannot make themselves usual."""
    worths = np.array([peer.worth for peer in peers])
    effects, per_cost = np.zeros((4, len(peers))), 0.0

    def unexplained(by: int | None) -> Floats:
        rest = worths - effects.sum(axis=0) + (0 if by is None else effects[by])
        return np.asarray(rest - np.median(rest))

    for _ in range(_PASSES):
        per_cost, effects[0] = _trend(unexplained(0), [peer.cost for peer in peers])
        _, effects[1] = _trend(unexplained(1), [peer.rank for peer in peers])
        effects[2] = _offsets(unexplained(2), [peer.type for peer in peers], FEWEST_PEERS - 1)
        effects[3] = _offsets(unexplained(3), [peer.rarity for peer in peers], FEWEST_PEERS)
    gaps = unexplained(None)
    spread = _MAD_TO_SPREAD * float(np.median(np.abs(gaps)))
    return [Norm(usual, _margin(usual, spread), per_cost) for usual in map(float, worths - gaps)]


def _margin(usual: float, spread: float) -> float:
    return min(max(_OUTLIER_SPREADS * spread, LEAST_MARGIN, usual / 3), max(_WIDEST_MARGIN, usual))


def _trend(gaps: Floats, levels: Sequence[int | None]) -> tuple[float, Floats]:
    """A slope, and its effect on each. There is none unless the set shows that worth rises with the level."""
    known = np.array([level is not None for level in levels])
    values = np.array([level or 0 for level in levels], dtype=float)
    commonest = max(Counter(values[known]).values(), default=0)
    if known.sum() - commonest < FEWEST_PEERS - 1 or np.ptp(gaps[known]) == 0:
        return 0.0, np.zeros(len(gaps))
    if stats.kendalltau(values[known], gaps[known], alternative="greater").pvalue > _SIGNIFICANCE:
        return 0.0, np.zeros(len(gaps))
    slope = max(0.0, float(stats.siegelslopes(gaps[known], values[known]).slope))
    return slope, np.where(known, slope * (values - np.median(values[known])), 0)


def _offsets(gaps: Floats, labels: Sequence[str], fewest: int) -> Floats:
    """Each group's median, taken with two usual cards, since two of a small group may both be broken."""
    found = np.zeros(len(gaps))
    for label, count in Counter(labels).items():
        if fewest <= count < len(gaps):
            group = np.array([other == label for other in labels])
            found[group] = np.median([*gaps[group], 0, 0])
    return found
