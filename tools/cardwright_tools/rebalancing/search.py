"""Looks for few small edits that bring a set together.

Each pass values the set and gives one edit to each card that is far from usual.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from .. import legality
from ..armies import Pick
from ..valuing import usage
from ..valuing.arena import Arena, Effort
from ..valuing.contexts import Contexts
from ..valuing.findings import verdicts_of
from ..valuing.norms import LEAST_MARGIN
from ..valuing.traits import Pricing, likeness
from ..valuing.valuation import Valuation
from .plans import Change, Knob, Plan, is_price, knobs, variant_of
from .race import Race

_MOST_PASSES = 6
_TRIALS_OF_A_SET, _FEWEST_TRIALS, _MOST_TRIALS, _EXTRA_TRIALS = 4000, 48, 128, 3000
_LESSER_EDITS_A_PASS = 2
_SPREAD_WANTED = 0.4  # under a half, since fresh dice are less kind


@dataclass(frozen=True)
class Brief:
    """What is to be rebalanced, and with how much."""

    arena: Arena
    pricing: Pricing
    effort: Effort
    most_edits: int = 8
    tags: int = 0  # If there are any, a card needs one to be judged.
    fixed_files: frozenset[str] = frozenset()  # Their cards play, and are not edited.

    def valuation(self, plan: Plan, seed: int) -> Valuation:
        variant = variant_of(plan)
        contexts = Contexts.of(self.arena.runner, seed, variant.change)
        files = {c.name: c.block.name.span.file.name for c in self.arena.runner.project().pool.cards.values()}
        wanted = [pick for pick in contexts.cards(self.tags) if files[pick.card] not in self.fixed_files]
        return Valuation(self.arena, contexts, self.pricing, self.effort, wanted, variant)


class Search:
    def __init__(self, brief: Brief, seed: int) -> None:
        self._brief, self._seed, self._project = brief, seed, brief.arena.runner.project()
        cards = {card.name: card for card in self._project.pool.cards.values()}
        self._knobs = cache(lambda name: knobs(cards[name], self._project.rules))
        self.plan: Plan = {}
        self.causes: dict[Knob, Pick] = {}
        self.stubborn: dict[Pick, str] = {}
        """Why no edit was found for a card."""

    def run(self) -> None:
        first_spread, idle = None, None
        for _ in range(_MOST_PASSES):
            valuation = self._brief.valuation(self.plan, self._seed)
            each = _TRIALS_OF_A_SET // max(1, len(valuation.wanted))
            valuation.begin(min(max(each, _FEWEST_TRIALS), _MOST_TRIALS))
            idle = usage.watch(valuation).idle if idle is None else idle
            valuation.sharpen(idle, _EXTRA_TRIALS)
            if (spread := valuation.spread) is None:
                return
            first_spread = first_spread or spread
            outliers = [pick for pick, verdict in verdicts_of(valuation, idle).items() if verdict != "idle"]
            if sum(self._mend(valuation, pick) for pick in outliers):
                continue
            if spread <= _SPREAD_WANTED * first_spread or not self._mend_lesser_faults(valuation, idle):
                return

    def _mend_lesser_faults(self, valuation: Valuation, idle: frozenset[Pick]) -> bool:
        mended = 0
        for pick in sorted(valuation.judged, key=lambda pick: -abs(valuation.gap(pick))):
            gap = valuation.gap(pick)
            is_clear = abs(gap) > max(LEAST_MARGIN, valuation.worths[pick].reach(0.1))
            if mended < _LESSER_EDITS_A_PASS and is_clear and (gap > 0 or pick not in idle):
                mended += self._mend(valuation, pick)
        return mended > 0

    def _mend(self, valuation: Valuation, pick: Pick) -> bool:
        if pick in self.stubborn:
            return False
        changes = [
            change for change in self._candidates(valuation, pick) if self._is_allowed(valuation, *change)
        ]
        if best := Race(valuation, self.plan, pick).winner(changes):
            self.plan[best[0]], self.causes[best[0]] = best[1], pick
            return True
        if not self._knobs(pick.card):
            self.stubborn[pick] = "It has no number to change. Give it other text."
        elif len(self.plan) < self._brief.most_edits:
            self.stubborn[pick] = "No small change to a number mends it. Give it other text."
        return False

    def _candidates(self, valuation: Valuation, pick: Pick) -> Iterator[Change]:
        about = valuation.traits[pick]
        for knob in self._knobs(pick.card):
            if is_price(knob, self._brief.pricing) and not valuation.norms[pick].per_cost:
                continue
            has_room = knob in self.plan or len(self.plan) < self._brief.most_edits
            if has_room and knob.face in ("", about.face.name):
                values = (value for value in knob.values() if value != self.plan.get(knob))
                values = (value for value in values if value or self._may_fall_silent(knob))
                yield from ((knob, value) for value in values if _is_in_keeping(valuation, pick, knob, value))

    def _may_fall_silent(self, knob: Knob) -> bool:
        """A bonus may become 0 once it has been cut, if the card has another line that does something."""
        lines = {id(line.text) for line in knob.dial.card.lines}
        silent = {id(other.dial.line) for other, value in self.plan.items() if not value}
        return knob in self.plan and bool(lines - silent - {id(knob.dial.line)})

    def _is_allowed(self, valuation: Valuation, knob: Knob, value: int) -> bool:
        """The card must compile, stay unlike every other, and leave the listed armies legal."""
        runner, change = self._brief.arena.runner, variant_of({**self.plan, knob: value}).change
        project = self._project.with_cards(change)
        if project.has_errors:
            return False
        cards = {card.name: card for card in project.pool.cards.values()}
        edited = cards.pop(knob.card)
        alike = likeness(edited, with_tags=False)
        if any(
            likeness(card, with_tags=False) == alike for card in cards.values() if card.type == edited.type
        ):
            return False
        builder = valuation.contexts.builders[0]
        return not any(
            legality.refusal(runner.game(0, change), [army.side], builder.judge.mode, runner.terms.options)
            for army in builder.models
            if army.places(knob.card)
        )


def _is_in_keeping(valuation: Valuation, pick: Pick, knob: Knob, value: int) -> bool:
    """A stat stays in the range that such cards print, or one step past it, so as to look right."""
    kind = valuation.traits[pick].card.kind
    peers = [
        valuation.traits[other] for other in valuation.worths if valuation.traits[other].card.kind == kind
    ]
    printed = [peer.stats[knob.stat] for peer in peers if knob.stat in peer.stats]
    return not printed or min(*printed, knob.printed - 1) <= value <= max(*printed, knob.printed + 1)
