"""Ratings, outliers and paired differences. Nothing here knows of cards or engines."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

Floats = NDArray[np.float64]

AVERAGE_RATING = 1500
_POINTS_PER_LOGIT = 400 / math.log(10)
_PRIOR_WEIGHT = 0.05  # keeps the rating finite for one that never loses
_FEWEST_PEERS = 4
_OUTLIER_SPREADS = 2.5
# Nearer than the first wins under 70% against a usual peer, and further than the second over 85%.
_NARROWEST_MARGIN, _WIDEST_MARGIN = 150, 300
_MAD_TO_SPREAD = 1.4826
_PARTS_OF_A_JACKKNIFE = 10
SIGNIFICANCE = 0.05


class Meeting(NamedTuple):
    first: int
    second: int
    score: float  # of the first seat, a draw counting half
    battles: int


def ratings(entrants: int, meetings: Sequence[Meeting]) -> tuple[Floats, Floats]:
    """Bradley-Terry ratings on the Elo scale, net of the first seat's edge, and their standard errors."""
    first, second = (np.array([meeting[n] for meeting in meetings]) for n in (0, 1))
    score, battles = (np.array([meeting[n] for meeting in meetings], dtype=float) for n in (2, 3))
    columns = ((first, 1.0), (second, -1.0), (np.full(len(meetings), entrants), 1.0))

    def logits(strengths: Floats) -> Floats:
        return np.asarray(strengths[first] - strengths[second] + strengths[entrants])

    def loss(strengths: Floats) -> tuple[float, Floats]:
        edge = logits(strengths)
        misfit = battles * special.expit(edge) - score
        slope = _PRIOR_WEIGHT * strengths
        for column, sign in columns:
            slope = slope + sign * np.bincount(column, misfit, entrants + 1)
        fit = (battles * np.logaddexp(0, edge) - score * edge).sum()
        return float(fit + _PRIOR_WEIGHT * strengths @ strengths / 2), slope

    def curvature(strengths: Floats) -> Floats:
        chance = special.expit(logits(strengths))
        matrix = _PRIOR_WEIGHT * np.eye(entrants + 1)
        for rows, row_sign in columns:
            for column, sign in columns:
                np.add.at(matrix, (rows, column), row_sign * sign * battles * chance * (1 - chance))
        return matrix

    strengths = optimize.minimize(
        loss, np.zeros(entrants + 1), jac=True, hess=curvature, method="trust-exact"
    ).x
    covariance = np.linalg.inv(curvature(strengths))[:entrants, :entrants]
    variance = np.diag(covariance) - 2 * covariance.mean(axis=1) + covariance.mean()
    centred = strengths[:entrants] - strengths[:entrants].mean()
    return AVERAGE_RATING + _POINTS_PER_LOGIT * centred, _POINTS_PER_LOGIT * np.sqrt(np.maximum(variance, 0))


def rating_sway(error: float, battles: int) -> float:
    """How far so many battles could move a rating that has this standard error, by one step of Newton's."""
    return battles * error**2 / _POINTS_PER_LOGIT


def sampling_reaches(entrants: int, meetings: Sequence[Meeting], unplayed_share: float) -> Floats:
    """What the draw of opponents adds to each rating's 95% interval, by a jackknife over the pairs.

    A formula on the residuals will not do. Where most matchups are one-sided there are next to none,
    and yet a rating rests on the one or two close opponents that happened to be drawn.
    """
    if not unplayed_share:
        return np.zeros(entrants)
    pairs = {pair: number for number, pair in enumerate(dict.fromkeys(frozenset(m[:2]) for m in meetings))}
    if (parts := min(_PARTS_OF_A_JACKKNIFE, len(pairs))) < 2:
        return np.zeros(entrants)
    kept = ([m for m in meetings if pairs[frozenset(m[:2])] % parts != part] for part in range(parts))
    variance = (parts - 1) * np.var([ratings(entrants, others)[0] for others in kept], axis=0)
    return np.asarray(special.stdtrit(parts - 1, 1 - SIGNIFICANCE / 2) * np.sqrt(unplayed_share * variance))


def widened(
    interval: tuple[float, float], sample: Sequence[Sequence[tuple[int, int]]], unplayed_share: float
) -> tuple[float, float]:
    """Widens an interval for the dice by the error of having played only a sample of the pairs.

    `sample` has, for each pair that played, a count and a number of battles for each seating.
    """
    counts, battles = np.array([np.sum(seatings, axis=0, dtype=float) for seatings in sample]).T
    if not unplayed_share or not battles.sum():
        return interval
    if len(sample) < 2:
        return 0.0, 1.0
    rate, freedom = float(counts.sum() / battles.sum()), len(sample) - 1
    variance = unplayed_share * ((counts - rate * battles) ** 2).sum() * len(sample) / freedom
    reach = float(special.stdtrit(freedom, 1 - SIGNIFICANCE / 2) * math.sqrt(variance) / battles.sum())
    low, high = (math.hypot(end - rate, reach) for end in interval)
    return max(0.0, rate - low), min(1.0, rate + high)


def reach_of_sampling(groups: Sequence[Sequence[float]], share: float, shares: Sequence[float]) -> float:
    """What drawing some groups, and then some values in each, adds to the 95% interval of their mean.

    `share` is the part of all the groups that was drawn, and `shares` the part of each group's values.
    """

    def part(values: Sequence[float], drawn: float) -> float:
        if drawn >= 1:
            return 0.0
        if len(values) < 2:
            return 1.0
        quantile = float(special.stdtrit(len(values) - 1, 1 - SIGNIFICANCE / 2))
        return quantile**2 * (1 - drawn) * float(np.var(values, ddof=1)) / len(values)

    within = sum(map(part, groups, shares)) / len(groups) ** 2
    return math.sqrt(part([float(np.mean(group)) for group in groups], share) + share * within)


def expected_ratings(
    rated: Floats, groupings: Sequence[Sequence[str]], costs: Sequence[int | None]
) -> Floats:
    """What each one's groups and cost would lead one to expect. An outlier cannot bend the fit."""
    columns = [np.ones(len(rated))]
    for labels in groupings:
        common = [label for label, count in Counter(labels).items() if _FEWEST_PEERS <= count < len(rated)]
        columns += [np.array([label == wanted for label in labels], dtype=float) for wanted in common]
    priced = np.array([cost is not None for cost in costs])
    if priced.sum() >= _FEWEST_PEERS:
        logarithms = np.log1p([max(cost or 0, 0) for cost in costs])
        columns += [np.where(priced, logarithms - logarithms[priced].mean(), 0), 1.0 - priced]
    design, middle = np.column_stack(columns), np.median(rated)

    def misfit(weights: Floats) -> Floats:
        return np.concatenate([design @ weights + middle - rated, 0.01 * weights])

    weights = optimize.least_squares(misfit, np.zeros(len(columns)), loss="soft_l1", f_scale=50).x
    return np.asarray(design @ weights + middle)


def outlier_margin(gaps: Floats) -> float:
    """How far from its expected rating one must be, given how far the others are."""
    spread = _MAD_TO_SPREAD * float(np.median(np.abs(gaps)))
    margin = _OUTLIER_SPREADS * spread if len(gaps) >= _FEWEST_PEERS else 0
    return min(_WIDEST_MARGIN, max(_NARROWEST_MARGIN, margin))


@dataclass
class Difference:
    """Between two versions that played on the same dice, batch by batch. Dice that they share cancel out."""

    gain: float = 0
    battles: int = 0
    _variance: float = 0.0
    _instability: float = 0.0

    def add(self, gains: Sequence[float], battles: int) -> None:
        self.gain += sum(gains)
        self.battles += battles
        count, mean = len(gains), sum(gains) / len(gains)
        # One batch shows no spread, and equal gains only seem to have none.
        spread = sum((gain - mean) ** 2 for gain in gains) * count / max(1, count - 1)
        variance = spread or abs(sum(gains))
        self._variance += variance
        self._instability += variance**2 / max(1, count - 1)

    @property
    def change(self) -> float:
        return self.gain / max(self.battles, 1)

    @property
    def _freedom(self) -> float:
        return self._variance**2 / self._instability  # Welch and Satterthwaite

    @property
    def interval(self) -> tuple[float, float]:
        if not self._variance:
            return self.change, self.change
        reach = (
            float(special.stdtrit(self._freedom, 1 - SIGNIFICANCE / 2))
            * math.sqrt(self._variance)
            / self.battles
        )
        return self.change - reach, self.change + reach

    @property
    def p_value(self) -> float:
        if not self._variance:
            return 1.0
        return 2 * float(special.stdtr(self._freedom, -abs(self.gain) / math.sqrt(self._variance)))


def really_moved(p_values: Sequence[float]) -> list[bool]:
    """Holm's method: the chance of naming any that did not move is at most `SIGNIFICANCE`."""
    moved = [False] * len(p_values)
    for rank, number in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        if p_values[number] * (len(p_values) - rank) > SIGNIFICANCE:
            break
        moved[number] = True
    return moved
