"""A card's edits race on the same armies and dice, and each heat gives more battles to fewer of them."""

from __future__ import annotations

import statistics
from collections.abc import Mapping, Sequence

from ..armies import Pick
from ..valuing import samples
from ..valuing.valuation import Valuation
from .plans import Change, Plan, is_price, variant_of

_HEATS = ((48, 5), (128, 2), (320, 1))  # the trials of each, and how many go on
_PACERS = 3
_PRICE_OF_SIZE = 0.02  # in worth, for an edit by a factor of e
_LEAST_GAP, _LEAST_GAIN = 0.03, 0.015


class Race:
    """Taming one card makes every other count for more, so a few usual cards run beside it as pacers."""

    def __init__(self, valuation: Valuation, plan: Plan, pick: Pick) -> None:
        self._valuation, self._plan, self._pick = valuation, plan, pick
        self._norm, edited = valuation.norms[pick], {knob.card for knob in plan} | {pick.card}
        peers = next(group for group in valuation.peers() if pick in group)
        self._pacers = sorted(
            (peer for peer in peers if peer.card != pick.card),
            key=lambda peer: (peer.card in edited, abs(valuation.gap(peer)) + self._unlikeness(peer)),
        )[:_PACERS]

    def _unlikeness(self, peer: Pick) -> float:
        return abs(self._valuation.norms[peer].usual - self._norm.usual) / 2

    def winner(self, changes: Sequence[Change]) -> Change | None:
        """None unless it clearly brings the card nearer to the usual."""
        for heat, (trials, kept) in enumerate(_HEATS):
            if not changes:
                return None
            numbers = range(self._valuation.effort.trials(trials))
            usual = self._usual(self._plan, numbers)
            worth = self._worth(self._plan, numbers)
            if worth is None:
                return None
            gaps = {}
            for knob, value in changes:
                plan = {**self._plan, knob: value}
                if is_price(knob, self._valuation.pricing):
                    rise = value - self._plan.get(knob, knob.printed)
                    gaps[knob, value] = worth - usual - self._norm.per_cost * rise
                elif (new := self._worth(plan, numbers)) is not None:
                    gaps[knob, value] = new - (self._usual(plan, numbers) if heat else usual)
            changes, gap = _best(gaps)[:kept], abs(worth - usual)
        return next((c for c in changes if gap > _LEAST_GAP and abs(gaps[c]) < gap - _LEAST_GAIN), None)

    def _sample(self, pick: Pick, plan: Plan, numbers: range) -> samples.Sample:
        valuation = self._valuation
        stage, trials = f"Edits of {self._pick.name}", {pick: valuation.contexts.trials(pick, numbers)}
        return samples.play(valuation.arena, stage, trials, valuation.effort.battles, variant_of(plan))[pick]

    def _worth(self, plan: Plan, numbers: range) -> float | None:
        """None if the edit makes most of its armies illegal, or makes battles abort."""
        sample, before = self._sample(self._pick, plan, numbers), self._valuation.samples[self._pick]
        is_legal = len(sample.gains) > len(self._valuation.contexts.trials(self._pick, numbers)) / 2
        return sample.worth.mean if is_legal and sample.aborted_share <= 2 * before.aborted_share else None

    def _usual(self, plan: Plan, numbers: range) -> float:
        valuation = self._valuation
        paces = ((self._sample(pacer, plan, numbers), valuation.norms[pacer]) for pacer in self._pacers)
        shifts = [sample.worth.mean - norm.usual for sample, norm in paces if sample.gains]
        return self._norm.usual + statistics.fmean(shifts or [0])


def _best(gaps: Mapping[Change, float]) -> list[Change]:
    return sorted(gaps, key=lambda change: abs(gaps[change]) + _PRICE_OF_SIZE * change[0].size_of(change[1]))
