"""Checks the main findings under a stronger policy.

Such battles are dear, so a strong card is tried only where it mattered most, and any other card in the
closest battles. The usual policy plays the same armies on fresh dice, for comparison.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..armies import Pick
from . import samples
from .arena import seed_of
from .contexts import Trial
from .norms import LEAST_MARGIN
from .samples import Estimate, Sample, estimate
from .usage import Usage
from .valuation import Valuation

SEARCH = "search:64"
_ADVICE = "For a better check of what depends on skill, run cardwright train first."
_MOST_CHECKED = 8
_FIRST_TRIALS, _FIRST_QUICK_TRIALS, _MOST_TRIALS = 16, 64, 256
# A searched battle takes about choices × records × playouts steps. This is some ten seconds of one core.
_STEPS_OF_SEARCH, _STEPS_TO_SET_UP = 200_000_000, 400_000


@dataclass(frozen=True)
class Check:
    """The worths are in the armies that were chosen for it."""

    verdict: str  # "holds", "depends" or "unsettled"
    usual_play: float
    skilled: Estimate


@dataclass
class Checks:
    policy: str | None = None
    reason: str = ""  # why some finding was not checked
    of: dict[Pick, Check] = field(default_factory=dict)


def check(valuation: Valuation, usage: Usage, findings: Mapping[Pick, str], policy: str | None) -> Checks:
    """`findings` has a verdict for each card, the most important first."""
    runner = valuation.arena.runner
    if not findings:
        return Checks()
    if not usage.choices:
        return Checks(reason="The players make no choices, so nothing depends on skill.")
    if policy is None and any(name not in ("standard", "random") for name in runner.terms.policies):
        return Checks(reason="The policy is already a strong one.")
    if policy is None and runner.weights()[0]:
        policy = "trained"
    if policy is None and runner.engine == "reference":
        return Checks(reason=f"Search needs the compiled engine. {_ADVICE}")
    if policy is None:
        steps = 2 * usage.choices * usage.records * int(SEARCH.partition(":")[2]) + _STEPS_TO_SET_UP
        affordable = round(valuation.effort.extra_trials(_STEPS_OF_SEARCH) / steps)
        most = min(_MOST_CHECKED, affordable // _FIRST_TRIALS)
        checks = _checks(valuation, dict(list(findings.items())[:most]), SEARCH, affordable // 2)
        if most < min(len(findings), _MOST_CHECKED):
            checks.reason = f"Search is too slow here to check them all. {_ADVICE}"
        else:
            checks.reason = f"So shallow a search finds only gross misplays. {_ADVICE}"
        return checks
    return _checks(valuation, dict(list(findings.items())[:_MOST_CHECKED]), policy, None)


def _checks(valuation: Valuation, findings: dict[Pick, str], policy: str, affordable: int | None) -> Checks:
    arena, effort, is_quick = valuation.arena, valuation.effort, not policy.startswith("search")
    chosen = {pick: _telling(valuation.samples[pick], verdict) for pick, verdict in findings.items()}
    start, end = 0, effort.trials(_FIRST_QUICK_TRIALS) if is_quick else _FIRST_TRIALS
    usual: dict[Pick, Sample] = {}
    skilled: dict[Pick, Sample] = {}
    checks, open_ones = Checks(policy if findings else None), list(findings)
    while open_ones:
        trials = {pick: chosen[pick][start:end] for pick in open_ones}
        samples.play(arena, "Skill", trials, effort.battles, valuation.variant, usual)
        variant = valuation.variant._replace(policies=(policy,))
        samples.play(arena, f"Under {policy}", trials, effort.battles if is_quick else 1, variant, skilled)
        for pick in open_ones:
            checks.of[pick] = _judged(valuation, pick, findings[pick], usual[pick], skilled[pick])
        open_ones = [p for p in open_ones if checks.of[p].verdict == "unsettled"]
        if end >= effort.trials(_MOST_TRIALS):
            break
        if affordable is not None:
            affordable -= (end - start) * len(trials)
            del open_ones[max(0, affordable) // end :]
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
