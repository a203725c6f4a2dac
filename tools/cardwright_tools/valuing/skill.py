"""Checks the main findings under a stronger policy.

Its battles are dear, so a strong card is tried only where it mattered most, and any other card in the
closest battles. The usual policy plays the same armies on fresh dice, for comparison.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from cardwright import Error

from ..armies import Pick
from ..batches.jobs import Stopped
from . import samples
from .arena import Arena, seed_of
from .contexts import Trial
from .experts import TRAINED, find_expert
from .norms import LEAST_MARGIN
from .samples import Estimate, Sample, estimate
from .usage import Usage
from .valuation import Valuation

_ADVICE = "To check what depends on skill, run cardwright train first, or give --check-with."
_MOST_CHECKED = 8
_FIRST_TRIALS, _FIRST_QUICK_TRIALS, _MOST_TRIALS = 16, 64, 256


@dataclass(frozen=True)
class Check:
    """The worths are in the armies that were chosen for it."""

    verdict: str  # "holds", "depends" or "unsettled"
    usual_play: float
    skilled: Estimate


@dataclass
class Checks:
    policy: str | None = None
    reason: str = ""  # why the findings were not checked
    score: Estimate | None = None  # of that policy against the usual one
    of: dict[Pick, Check] = field(default_factory=dict)


def check(valuation: Valuation, usage: Usage, findings: Mapping[Pick, str], policy: str | None) -> Checks:
    """`findings` has a verdict for each card, the most important first."""
    runner = valuation.arena.runner
    if not findings:
        return Checks()
    if not usage.choices:
        return Checks(reason="The players make no choices, so nothing depends on skill.")
    main = dict(list(findings.items())[:_MOST_CHECKED])
    if policy is not None:
        return _checks(valuation, main, policy, valuation.arena)
    if any(name not in ("standard", "random") for name in runner.terms.policies):
        return Checks(reason="The policy is already a strong one.")
    if runner.engine == "reference" and not runner.weights()[0]:
        return Checks(reason=f"The reference engine is too slow to train a stronger policy. {_ADVICE}")
    try:
        expert = find_expert(valuation)
    except Stopped:
        raise
    except Error as error:  # Training takes the mode's default options, which may refuse these cards.
        return Checks(reason=f"No stronger policy could be trained. {error}")
    if not expert.is_stronger:
        return Checks(reason=f"No policy was found that is surely stronger. {_ADVICE}", score=expert.score)
    return replace(_checks(valuation, main, TRAINED, expert.arena), score=expert.score)


def _checks(valuation: Valuation, findings: dict[Pick, str], policy: str, skilled_arena: Arena) -> Checks:
    arena, effort, is_quick = valuation.arena, valuation.effort, not policy.startswith("search")
    chosen = {pick: _telling(valuation.samples[pick], verdict) for pick, verdict in findings.items()}
    start, end = 0, effort.trials(_FIRST_QUICK_TRIALS) if is_quick else _FIRST_TRIALS
    usual: dict[Pick, Sample] = {}
    skilled: dict[Pick, Sample] = {}
    checks, open_ones = Checks(policy), list(findings)
    while open_ones:
        trials = {pick: chosen[pick][start:end] for pick in open_ones}
        samples.play(arena, "Skill", trials, effort.battles, valuation.variant, usual)
        variant = valuation.variant._replace(policies=(policy,))
        samples.play(
            skilled_arena, f"Under {policy}", trials, effort.battles if is_quick else 1, variant, skilled
        )
        for pick in open_ones:
            checks.of[pick] = _judged(valuation, pick, findings[pick], usual[pick], skilled[pick])
        open_ones = [p for p in open_ones if checks.of[p].verdict == "unsettled"]
        if end >= effort.trials(_MOST_TRIALS):
            break
        start, end = end, 2 * end
    return checks


def _telling(sample: Sample, verdict: str) -> list[Trial]:
    def interest(number: int) -> float:
        return sample.gains[number] if verdict == "strong" else -abs(sample.scores[number] - 0.5)

    trials = (sample.trials[n] for n in sorted(range(len(sample.trials)), key=interest, reverse=True))
    return [_on_fresh_dice(trial) for trial in trials]


def _on_fresh_dice(trial: Trial) -> Trial:
    seed = seed_of(trial.holding.seed, "skill")
    return trial._replace(
        holding=trial.holding._replace(seed=seed), lacking=trial.lacking._replace(seed=seed)
    )


def _judged(valuation: Valuation, pick: Pick, verdict: str, usual: Sample, skilled: Sample) -> Check:
    sign = 1 if verdict == "strong" else -1
    lost = estimate([sign * (old - new) for old, new in samples.paired(usual, skilled)])
    gap = max(abs(valuation.gap(pick)), LEAST_MARGIN)
    if verdict == "strong":  # These armies magnify its worth, and so its lead.
        gap *= max(1, usual.worth.mean / max(valuation.worths[pick].mean, gap))
    return Check(skill_verdict(lost, gap), usual.worth.mean, skilled.worth)


def skill_verdict(lost: Estimate, gap: float) -> str:
    """`lost` is how much of a card's gap from its peers goes under the stronger policy."""
    # Several findings are each looked at several times, so it takes more to call one in question.
    if lost.mean > lost.reach(0.01) and lost.mean >= gap / 2:
        return "depends"
    return "holds" if lost.interval[1] < gap else "unsettled"
