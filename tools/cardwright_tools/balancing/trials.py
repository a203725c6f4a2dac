"""What a keyword or stat point is worth is found by experiment: change one card, and play it again."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from cardwright.contract.names import spoken
from cardwright_compiler import CheckedCard

from ..edits import Edit, rewritten, without_line
from .field import Field

_CARDS_TRIED = {"stat": 12, "keyword": 4}
# Shared among the cards tried, so that a rare keyword meets the few opponents that it may matter against.
_PAIRINGS = {"stat": 144, "keyword": 48}


@dataclass(frozen=True)
class Trial:
    sort: str  # a stat is raised by one, and a keyword is taken away
    name: str
    entrant: int
    change: str
    opponents: list[int]
    share_of_cards: float  # of those that could have been tried
    share_of_opponents: float

    @property
    def seatings(self) -> list[tuple[int, int]]:
        return [pair for other in self.opponents for pair in ((self.entrant, other), (other, self.entrant))]


def plan_trials(field: Field, seed: int) -> list[Trial]:
    opponents: dict[int, list[int]] = defaultdict(list)
    for one, other in field.pairs:
        opponents[one].append(other)
        opponents[other].append(one)
    candidates: dict[tuple[str, str], list[tuple[int, CheckedCard, list[Edit]]]] = defaultdict(list)
    for number, entrant in enumerate(field.entrants):
        for card in entrant.cards:
            for feature, edits in _experiments(card, field.cost).items():
                if feature[0] == "stat" or field.of_armies or feature[1] in entrant.keywords:
                    candidates[feature].append((number, card, edits))
    dice, trials = random.Random(seed), []
    has_own = any(entrant.own for entrant in field.entrants)
    for (sort, name), found in sorted(candidates.items(), key=lambda item: item[0]):
        if has_own and not any(field.entrants[number].own for number, *_ in found):
            continue
        tried = dice.sample(found, min(len(found), _CARDS_TRIED[sort]))
        for number, card, edits in tried:
            # An opponent that has the same card would change too.
            fair = [
                n for n in opponents[number] if all(card is not other for other in field.entrants[n].cards)
            ]
            chosen = dice.sample(fair, min(len(fair), _PAIRINGS[sort] // len(tried)))
            shares = len(tried) / len(found), len(chosen) / max(len(fair), 1) * (1 - field.unplayed_share)
            trials.append(Trial(sort, name, number, rewritten(card.block, edits), chosen, *shares))
    return trials


def _experiments(card: CheckedCard, cost: str | None) -> dict[tuple[str, str], list[Edit]]:
    found: dict[tuple[str, str], dict[Edit, None]] = defaultdict(dict)
    for prefix, part in _with_parts(card):
        for face in part.faces:
            for name, stat in face.stats.items():
                if isinstance(stat.shown, int) and name != cost:
                    edit = Edit(stat.text.span, f"{spoken(name)} {stat.value + 1}")
                    found["stat", prefix + spoken(name)][edit] = None
            for line in face.lines:
                if line.keyword:
                    found["keyword", line.keyword].update(dict.fromkeys(without_line(line)))
    return {feature: list(edits) for feature, edits in found.items()}


def _with_parts(card: CheckedCard) -> Iterator[tuple[str, CheckedCard]]:
    yield "", card
    yield from ((f"{part.type} ", part) for face in card.faces for part in face.parts)
