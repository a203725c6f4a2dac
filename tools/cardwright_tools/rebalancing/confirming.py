"""Tests a plan in armies and on dice that the search never saw, and drops edits that do not help there."""

from __future__ import annotations

import statistics
from dataclasses import dataclass
from itertools import count

from cardwright import Error

from ..armies import Pick
from ..valuing import samples, usage
from ..valuing.arena import seed_of
from ..valuing.findings import Findings, verdicts_of
from ..valuing.samples import Estimate, estimate
from ..valuing.valuation import Valuation
from .plans import Knob, Plan, is_price, variant_of
from .search import Brief, Search

_TRIALS_OF_A_SET, _FEWEST_TRIALS, _MOST_TRIALS = 10_000, 64, 384
_TRIALS_OF_AN_EDITED_CARD = 384


@dataclass(frozen=True)
class Proposal:
    plan: Plan
    findings: Findings  # JSON data


def rebalance(brief: Brief, seed: int) -> Proposal:
    search = Search(brief, seed)
    search.run()
    plan = search.plan
    for attempt in count():
        fresh, edited = seed_of(seed, "fresh", attempt), {search.causes[knob] for knob in plan}
        before = _valued(brief, {}, fresh, edited)
        after = _valued(brief, plan, fresh, edited) if plan else before
        judged = [pick for pick in before.norms if pick in after.norms]
        if not set(judged) & set(before.wanted):
            reasons = {before.why_unvalued(pick) for pick in before.wanted if pick not in before.worths}
            raise Error(" ".join(["rebalance needs two cards of a kind to compare.", *sorted(reasons)[:1]]))
        spreads = [statistics.pstdev(map(valuation.gap, judged)) for valuation in (before, after)]
        effects = {knob: _effect(brief, plan, knob, after, search.causes[knob]) for knob in plan}
        helpful = {knob: plan[knob] for knob in plan if _helps(effects[knob], after, search.causes[knob])}
        if len(helpful) == len(plan) and (not plan or spreads[1] < spreads[0]):
            break
        plan = helpful if len(helpful) < len(plan) else {}
    verdicts = verdicts_of(after, usage.watch(after).idle)
    runner, causes = brief.arena.runner, search.causes
    findings = {
        "game": runner.games[0].name,
        "mode": after.contexts.builders[0].judge.mode,
        "policy": runner.terms.policies,
        "seed": seed,
        "edits": [_edit(knob, plan[knob], effects[knob], causes[knob], before, after) for knob in plan],
        "spread_before": spreads[0],
        "spread_after": spreads[1],
        "cards": [
            {
                "name": before.traits[pick].name,
                "before": 0.5 + before.gap(pick),
                "after": 0.5 + after.gap(pick),
            }
            for pick in judged
        ],
        "unmended": [
            {
                "name": after.traits[pick].name,
                "outlier": verdict,
                "reason": search.stubborn.get(pick, "It needs more edits."),
            }
            for pick in judged
            if (verdict := verdicts.get(pick) or _stubborn_verdict(search, after, pick)) not in (None, "idle")
        ],
    }
    return Proposal(plan, findings)


def _stubborn_verdict(search: Search, after: Valuation, pick: Pick) -> str | None:
    """The search spent more battles on such a card, so here it need only look as far out."""
    norm, worth = after.norms[pick], after.worths[pick].mean
    if pick not in search.stubborn or norm.floor <= worth <= norm.ceiling:
        return None
    return "strong" if worth > norm.ceiling else "weak"


def _valued(brief: Brief, plan: Plan, seed: int, edited: set[Pick]) -> Valuation:
    valuation = brief.valuation(plan, seed)
    each = min(max(_TRIALS_OF_A_SET // max(1, len(valuation.wanted)), _FEWEST_TRIALS), _MOST_TRIALS)
    valuation.begin(each)
    if edited and each < _TRIALS_OF_AN_EDITED_CARD:
        valuation.extend(dict.fromkeys(sorted(edited), brief.effort.trials(_TRIALS_OF_AN_EDITED_CARD - each)))
    return valuation


def _effect(brief: Brief, plan: Plan, knob: Knob, after: Valuation, pick: Pick) -> Estimate | None:
    """What this edit does to its card's score, once the others are made."""
    if pick not in after.norms:
        return None
    if is_price(knob, brief.pricing):
        return Estimate(
            after.norms[pick].per_cost * (knob.printed - plan[knob]), 0, after.worths[pick].trials
        )
    others = variant_of({other: value for other, value in plan.items() if other is not knob})
    made = after.samples[pick]
    unmade = samples.play(brief.arena, "Each edit", {pick: made.trials}, brief.effort.battles, others)[pick]
    return estimate([new - old for old, new in samples.paired(unmade, made)])


def _helps(effect: Estimate | None, after: Valuation, pick: Pick) -> bool:
    return effect is not None and abs(after.gap(pick)) < abs(after.gap(pick) - effect.mean)


def _edit(
    knob: Knob, value: int, effect: Estimate | None, pick: Pick, before: Valuation, after: Valuation
) -> Findings:
    assert effect is not None
    return {
        "card": f"{knob.card} ({knob.face})" if knob.face else knob.card,
        "what": knob.what,
        "from": knob.printed,
        "to": value,
        "line": f"{knob.what} {knob.printed}" if knob.stat else knob.dial.line_with(knob.printed),
        "new_line": f"{knob.what} {value}" if knob.stat else knob.dial.line_with(value),
        "effect": effect.mean,
        "interval": list(effect.interval),
        "worth_before": before.worths[pick].mean if pick in before.worths else None,
        "worth_after": after.worths[pick].mean,
        "usual": after.norms[pick].usual,
    }
