"""Pairs of cards that are far stronger together.

The valuation's trials hint at them: a card gains more when the other is in its army. The best hints are then
tested in fresh armies, with both cards, with each alone and with neither.
"""

from __future__ import annotations

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import special

from ..armies import Army, Pick, swaps, with_card
from .arena import Bout, seed_of
from .contexts import Contexts
from .samples import Estimate, estimate
from .valuation import Valuation

_MOST_TESTED, _MOST_FOR_A_CARD = 8, 3
_TRIALS = 128
_FEWEST_TRIALS = 8
_LEAST_EXTRA = 0.04
_LEAST_HINT = 2.0  # in standard errors
_LEAST_CONTRAST = 4  # about the number of armies that hold the other card
_RISK = 0.05

Two = tuple[Pick, Pick]


@dataclass(frozen=True)
class Pair:
    picks: Two
    together: float
    apart: float
    extra: Estimate


def strong_pairs(valuation: Valuation) -> list[Pair]:
    hinted = _hinted(valuation)
    contexts = valuation.contexts.reseeded(seed_of(valuation.contexts.seed, "pairs"))
    found = []
    for two in hinted:
        numbers = range(valuation.effort.trials(_TRIALS))
        bouts = [bout for number in numbers for bout in _four_ways(valuation.contexts, contexts, two, number)]
        scores = valuation.arena.scores("Pairs", bouts, valuation.effort.battles, valuation.variant)
        fours = [scores[start : start + 4] for start in range(0, len(scores), 4)]
        means = [[score.mean for score in four if score and not score.aborted] for four in fours]
        if len(means := [four for four in means if len(four) == 4]) >= _FEWEST_TRIALS:
            pair = measured(two, means)
            if pair.extra.mean - pair.extra.reach(2 * _RISK / len(hinted)) > _LEAST_EXTRA:
                found.append(pair)
    return sorted(found, key=lambda pair: -pair.extra.mean)


def measured(two: Two, scores: list[list[float]]) -> Pair:
    """Each row has the scores with both, with the first, with the second and with neither."""
    both, first, second, neither = np.array(scores).T
    added = first.mean() + second.mean() - neither.mean()
    # Any two cards help a losing army more than their sum, since it is odds that they multiply.
    odds = special.logit(np.clip([first.mean(), second.mean(), neither.mean()], 0.01, 0.99))
    apart = max(added, float(special.expit(odds[0] + odds[1] - odds[2])))
    extra = estimate(list(map(float, both - first - second + neither - (apart - added))))
    return Pair(two, float(both.mean() - neither.mean()), float(apart - neither.mean()), extra)


def _lifts(valuation: Valuation, pick: Pick) -> Iterator[tuple[Pick, float, float]]:
    """For each other card: how much more this one gains beside it, and the inverse of its variance.

    Armies are compared within their shapes, since a large army holds more cards and needs each less.
    """
    sample, valued = valuation.samples[pick], {other[:2]: other for other in valuation.worths}
    shapes: dict[str, list[tuple[Army, float]]] = defaultdict(list)
    for trial, gain in zip(sample.trials, sample.gains, strict=True):
        shapes[trial.army.model].append((trial.army, gain))
    surplus: dict[Pick, float] = defaultdict(float)
    contrast: dict[Pick, float] = defaultdict(float)
    for armies in shapes.values():
        mean, beside = sum(gain for _, gain in armies) / len(armies), Counter[Pick]()
        for army, gain in armies:
            for key in {other[:2] for other in army.picks if other.card != pick.card} & valued.keys():
                surplus[valued[key]] += gain - mean
                beside[valued[key]] += 1
        for other, count in beside.items():
            contrast[other] += count * (1 - count / len(armies))
    variance = valuation.worths[pick].error ** 2 * len(sample.gains)
    for other, size in contrast.items():
        if size >= _LEAST_CONTRAST:
            yield other, surplus[other] / size, size / variance


def _hinted(valuation: Valuation) -> list[Two]:
    hints: dict[Two, list[tuple[float, float]]] = defaultdict(list)
    wanted = set(valuation.wanted)
    for pick in valuation.worths:
        for other, lift, weight in _lifts(valuation, pick):
            if pick in wanted or other in wanted:
                hints[min(pick, other), max(pick, other)].append((lift, weight))
    least = {}
    for two, found in hints.items():
        weights = sum(weight for _, weight in found)
        pooled = sum(lift * weight for lift, weight in found) / weights, weights
        least[two] = max(lift - _LEAST_HINT / math.sqrt(weight) for lift, weight in (*found, pooled))
    chosen: list[Two] = []
    uses: Counter[Pick] = Counter()
    for two in sorted(least, key=lambda two: (-least[two], two)):
        if (
            least[two] > _LEAST_EXTRA / 4
            and len(chosen) < _MOST_TESTED
            and max(uses[two[0]], uses[two[1]]) < _MOST_FOR_A_CARD
        ):
            chosen.append(two)
            uses.update(two)
    return chosen


def _four_ways(valued_in: Contexts, contexts: Contexts, two: Two, number: int) -> list[Bout]:
    """Nothing, unless all four armies are legal."""
    first, second = two if number % 4 < 2 else two[::-1]
    if (trial := contexts.trial(first, number)) is None:
        return []
    builder, dice = contexts.builders[trial.holding.seat], random.Random(trial.holding.seed)
    both = trial.army if trial.army.places(second.card) else with_card(builder, trial.army, second, dice)
    if both is None or any(len(both.places(pick.card)) != 1 for pick in two):
        return []
    stand_ins: dict[Pick, Pick] = {}
    for pick in filter(valued_in.is_swapped, two):
        (place,) = both.places(pick.card)
        if not (others := swaps(builder, both, place, dice, 1)):
            return []
        stand_ins[both.picks[place]] = others[0].picks[place]

    def lacking(*gone: Pick) -> Army:
        names = {pick.card for pick in gone}
        left = (stand_ins.get(pick) if pick.card in names else pick for pick in both.picks)
        return both.of(filter(None, left))

    armies = [both, lacking(two[1]), lacking(two[0]), lacking(*two)]
    return (
        [contexts.bout(number, army) for army in armies]
        if all(map(builder.judge.accepts, armies[1:]))
        else []
    )
