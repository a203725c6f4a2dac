"""A card's worth as it is typed, beside its worth before the edit."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any

from cardwright import Error
from cardwright_compiler import Project

from ...batches.jobs import Stopped
from .worker import SEED, Bench, Result

if TYPE_CHECKING:
    from ...valuing.appraisal import Appraisal

_ROUNDS_TO_FIND_A_BATTLE = 4


def worth(bench: Bench, card: str, text: str, before: str | None) -> Iterator[Result]:
    """Both versions are tried in the same armies, on the same dice."""
    earlier = _rounds_if_sound(bench, card, before) if before is not None else iter(())
    result: Result = {"before": None}
    for appraisal in _rounds(bench, card, text):
        result = {**result, "now": _described(appraisal, text)}
        yield result
        if old := next(earlier, None):
            result = {**result, "before": _described(old, before or "")}
            yield result


def decided_by(bench: Bench, card: str, change: str) -> Iterator[Result]:
    """Finds a battle that is won with the card, and not without it."""
    armies = 0
    for appraisal in islice(_rounds(bench, card, change), _ROUNDS_TO_FIND_A_BATTLE):
        if appraisal.example:
            yield {"battles": battles_of(asdict(appraisal.example), change)}
            return
        armies = appraisal.armies
    raise Error(
        f"In {armies} armies, no battle was found that {card} turns into a win. Try making it stronger."
    )


def battles_of(example: dict[str, Any], change: str = "") -> list[Result]:
    """An `Example` as two replays."""
    player, same = f"Player {example['seat'] + 1}", {"seed": example["seed"], "change": change}
    other = "Without it" if example["won"] else f"With {example['instead']} instead"
    own, others = ("wins", "does not win") if example["won"] else ("does not win", "wins")
    return [
        {"label": f"With it, {player} {own}", "sides": example["sides"], **same},
        {"label": f"{other}, {player} {others}", "sides": example["others"], **same},
    ]


def _described(appraisal: Appraisal, change: str) -> Result:
    found = asdict(appraisal)
    example = found.pop("example")
    return {**found, "replays": battles_of(example, change) if example else []}


@lru_cache(16)
def _kept_rounds(project: Project, card: str, text: str, terms: str) -> list[Appraisal]:
    """So that the version before an edit is not played again at each key."""
    return []


def _rounds(bench: Bench, card: str, text: str) -> Iterator[Appraisal]:
    from ...valuing.appraisal import appraise  # It is slow to load, and the server has no use for it.

    kept = _kept_rounds(bench.project, card, text, repr(bench.terms))
    yield from kept
    rounds = appraise(bench.game(text), card, SEED, bench.terms, bench.progress)
    for appraisal in islice(rounds, len(kept), None):
        kept.append(appraisal)
        yield appraisal


def _rounds_if_sound(bench: Bench, card: str, text: str) -> Iterator[Appraisal]:
    try:
        yield from _rounds(bench, card, text)
    except Stopped:
        raise
    except Error:
        return
