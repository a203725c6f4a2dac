"""All that `balance` says of a set's cards, as JSON data."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from ..armies import Pick
from . import examples, moves, pairs, skill, usage
from .arena import Arena, Effort
from .contexts import Contexts
from .traits import Pricing
from .valuation import Valuation

Findings = dict[str, Any]

NO_CARDS: Findings = {
    **dict.fromkeys(("cards", "yardsticks", "unvalued", "pairs"), ()),
    **dict.fromkeys(("spread", "card_abort_reason")),
    "skill_check": {"policy": None, "reason": "", "score": None, "interval": None},
}
_MOST_EXAMPLES = 12


def value_cards(
    arena: Arena,
    contexts: Contexts,
    pricing: Pricing,
    effort: Effort,
    tags: int = 0,
    check_with: str | None = None,
) -> Findings:
    """Of the author's cards that have one of these tags, if any is given. A second game is an old version."""
    wanted = contexts.cards(tags)
    valuation = Valuation(arena, contexts, pricing, effort, wanted)
    valuation.begin()
    used = usage.watch(valuation)
    valuation.sharpen(used.idle)
    verdicts = verdicts_of(valuation, used.idle)
    checks = skill.check(valuation, used, verdicts, check_with)
    rows = {pick: _row(valuation, used, pick) for pick in valuation.worths if pick in used.played}
    for rank, (pick, verdict) in enumerate(verdicts.items()):
        rows[pick] |= _named(valuation, pick, verdict, checks.of.get(pick), rank < _MOST_EXAMPLES)
    ranked = sorted(rows, key=lambda pick: (-rows[pick]["worth"], rows[pick]["name"]))
    aborting = [pick for pick in rows if valuation.samples[pick].aborted]
    findings: Findings = {
        "cards": [rows[pick] for pick in ranked if pick in wanted],
        "yardsticks": [rows[pick] for pick in ranked if pick not in wanted],
        "unvalued": [
            {"name": valuation.traits[pick].name, "reason": valuation.why_unvalued(pick)}
            for pick in wanted
            if pick not in rows
        ],
        "spread": valuation.spread,
        "pairs": [_pair(valuation, pair) for pair in pairs.strong_pairs(valuation)],
        "skill_check": {
            "policy": checks.policy,
            "reason": checks.reason,
            "score": checks.score and checks.score.mean,
            "interval": checks.score and list(checks.score.interval),
        },
        "card_abort_reason": valuation.abort_reason(aborting[0]) if aborting else None,
    }
    if len(arena.runner.games) > 1:
        compared = moves.moves(valuation, tags)
        findings["moved_cards"] = [move.name for move in compared if move.has_moved]
        findings["card_changes"] = list(map(_move, compared))
    return findings


def verdicts_of(valuation: Valuation, idle: frozenset[Pick]) -> dict[Pick, str]:
    """The outliers, the furthest out first, and then the "idle" cards, which are seldom played."""
    found = {}
    for pick in valuation.judged:
        verdict = valuation.verdict(pick)
        if verdict := "idle" if pick in idle and verdict != "strong" else verdict:
            found[pick] = verdict
    order = sorted(found, key=lambda pick: (found[pick] == "idle", -abs(valuation.gap(pick))))
    return {pick: found[pick] for pick in order}


def _row(valuation: Valuation, used: usage.Usage, pick: Pick) -> Findings:
    about, worth, norm = valuation.traits[pick], valuation.worths[pick], valuation.norms.get(pick)
    sample = valuation.samples[pick]
    return {
        "name": about.name,
        "type": about.card.type,
        "rarity": about.rarity,
        "cost": about.cost,
        "stats": about.stats,
        "lines": [line.text.typed for line in about.face.lines],
        "worth": worth.mean,
        "interval": list(worth.interval),
        "swapped": valuation.contexts.is_swapped(pick),
        "strong_with": valuation.traits[valuation.debts[pick]].name if pick in valuation.debts else None,
        "token": pick.card in valuation.tokens,
        "usual": norm and norm.usual,
        "usual_range": norm and [norm.floor, norm.ceiling],
        "score": norm and 0.5 + valuation.gap(pick),
        "played": used.played[pick],
        "seldom_played": pick in used.idle,
        "armies": worth.trials,
        "battles": sample.battles - sample.aborted,
        "aborted": sample.aborted,
        **dict.fromkeys(("outlier", "confidence", "skill", "example")),
    }


def _named(
    valuation: Valuation, pick: Pick, verdict: str, check: skill.Check | None, shown: bool
) -> Findings:
    found: Findings = {}
    if check:
        skilled = {"worth": check.skilled.mean, "interval": list(check.skilled.interval)}
        found["skill"] = {"verdict": check.verdict, "usual_play": check.usual_play, **skilled}
    if verdict == "idle":
        return found
    norm = valuation.norms[pick]
    bound = norm.ceiling if verdict == "strong" else norm.bound_of_weak
    example = _example(valuation, pick, verdict) if shown else None
    return found | {
        "outlier": verdict,
        "confidence": valuation.worths[pick].confidence(bound),
        "example": example and {**asdict(example), "sides": [*example.sides], "others": [*example.others]},
    }


def _example(valuation: Valuation, pick: Pick, verdict: str) -> examples.Example | None:
    sample, traits = valuation.samples[pick], valuation.traits
    if verdict == "strong":
        return examples.won_by(valuation.arena, pick, sample)
    peers = next(group for group in valuation.peers() if pick in group)
    peer = min(
        (other for other in peers if other != pick),
        key=lambda other: (
            traits[other].card.type != traits[pick].card.type,
            abs(valuation.worths[other].mean - valuation.norms[pick].usual),
        ),
    )
    return examples.lost_by(valuation.arena, pick, sample, traits[peer].name, valuation.samples[peer])


def _pair(valuation: Valuation, pair: pairs.Pair) -> Findings:
    return {
        "cards": [valuation.traits[pick].name for pick in pair.picks],
        "together": pair.together,
        "apart": pair.apart,
        "extra": pair.extra.mean,
        "interval": list(pair.extra.interval),
    }


def _move(move: moves.Move) -> Findings:
    return {
        "name": move.name,
        "edited": move.is_edited,
        "moved": move.has_moved,
        "old": move.old,
        "new": move.new,
        "change": move.change.mean,
        "interval": list(move.change.interval),
    }
