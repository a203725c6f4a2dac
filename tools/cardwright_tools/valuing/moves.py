"""Which cards are worth more or less than in an old version. Both play the same armies on the same dice."""

from __future__ import annotations

from dataclasses import dataclass

from ..armies import Pick
from ..balancing.statistics import really_moved
from ..batches.bouts import Variant
from . import samples
from .samples import Estimate, estimate
from .traits import likeness, traits_of
from .valuation import Valuation

_OLD = Variant(version=1)
_TRIALS_IN_ALL, _FEWEST_TRIALS = 6000, 32
_MOST_TRIALS = {True: 768, False: 192}
# Any edit moves every other card a little.
_LEAST_MOVE_OF_AN_UNEDITED_CARD = 0.02


@dataclass(frozen=True)
class Move:
    name: str
    is_edited: bool
    old: float
    new: float
    change: Estimate
    has_moved: bool


def moves(valuation: Valuation, tags: int = 0) -> list[Move]:
    """Of the set's cards, and of any others that differ, if they have one of these tags."""
    arena, effort, new = valuation.arena, valuation.effort, valuation.traits
    old = traits_of(arena.runner.project(_OLD.version), list(new), valuation.pricing)
    edited = {pick: likeness(about.card) != likeness(new[pick].card) for pick, about in old.items()}
    picks = [p for p in old if p in valuation.wanted or (edited[p] and (new[p].face.mask & tags or not tags))]
    added = frozenset(pick.card for pick in new if pick not in old)
    contexts = valuation.contexts
    if added:
        contexts = contexts.reseeded(contexts.seed, added)
    trials = {}
    for done, pick in enumerate(picks):
        arena.report("Armies of both versions", done, len(picks))
        alike = sum(edited[other] == edited[pick] for other in picks)
        count = min(max(_TRIALS_IN_ALL // alike, _FEWEST_TRIALS), _MOST_TRIALS[edited[pick]])
        trials[pick] = contexts.trials(pick, range(effort.trials(count)))
    now = samples.play(arena, "The new version", trials, effort.battles)
    before = samples.play(arena, "The old version", trials, effort.battles, _OLD)
    paired = {pick: pairs for pick in picks if len(pairs := samples.paired(before[pick], now[pick])) > 1}
    changes: dict[Pick, Estimate] = {}
    for pick, pairs in paired.items():
        slack = before[pick].worth.slack + now[pick].worth.slack
        changes[pick] = estimate([new_gain - old_gain for old_gain, new_gain in pairs], slack)
    are_real = really_moved([2 * (1 - change.confidence(0)) for change in changes.values()])
    found = []
    for (pick, change), is_real in zip(changes.items(), are_real, strict=True):
        was = sum(gain for gain, _ in paired[pick]) / change.trials
        has_moved = is_real and (edited[pick] or abs(change.mean) >= _LEAST_MOVE_OF_AN_UNEDITED_CARD)
        found.append(Move(new[pick].name, edited[pick], was, was + change.mean, change, has_moved))
    return sorted(found, key=lambda move: (not move.has_moved, -abs(move.change.mean), move.name))
