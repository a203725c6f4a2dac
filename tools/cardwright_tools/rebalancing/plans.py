"""The numbers that may be edited, how far, and a plan of such edits."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import takewhile

from cardwright.contract.names import spoken
from cardwright_compiler import CheckedCard, Rules

from ..batches.bouts import Variant
from ..edits import Dial, Edit, dials, rewritten
from ..valuing.traits import Pricing

_FACTORS = (0.2, 0.3, 0.4, 0.5, 0.65, 0.8, 0.9, 1.1, 1.25, 1.5, 2, 3)
_FINE_FACTOR = 1.15


@dataclass(frozen=True, eq=False)
class Knob:
    """A number that a card prints."""

    dial: Dial
    printed: int

    @property
    def card(self) -> str:
        return self.dial.card.name

    @property
    def stat(self) -> str:
        """Nothing for a number in the text."""
        return self.dial.opening.strip()

    @property
    def face(self) -> str:
        for face in self.dial.card.faces:
            if any(name.startswith(f"{self.card} ({face.name}).") for name in self.dial.names):
                return face.name
        return ""

    @property
    def what(self) -> str:
        """A name that `tune --vary` takes for it, after the card's."""
        own = list(takewhile(lambda name: ".#" not in name, self.dial.names)) or [self.dial.names[0]]
        name = own[:2][-1]
        return name.removeprefix(f"{self.card} ({self.face}).").removeprefix(f"{self.card}.")

    def values(self) -> list[int]:
        """From a fifth of it to three times, with the same sign. Only a bonus or penalty may be 0."""
        size, sign = abs(self.printed), -1 if self.printed < 0 else 1
        near = {size + step for step in (-2, -1, 1, 2)} if size * _FINE_FACTOR < size + 2 else set()
        sizes = near | {round(size * factor) for factor in _FACTORS}
        sizes = {new for new in sizes if new > 0} | (
            {0} if self.dial.number and self.dial.number.is_signed else set()
        )
        return sorted(sign * new for new in sizes - {size})

    def size_of(self, value: int) -> float:
        return abs(math.log((abs(value) + 1) / (abs(self.printed) + 1)))


def knobs(card: CheckedCard, rules: Rules) -> list[Knob]:
    return [Knob(dial, dial.value) for dial in dials(card, rules) if dial.value is not None]


Change = tuple[Knob, int]
Plan = dict[Knob, int]


def is_price(knob: Knob, pricing: Pricing) -> bool:
    return bool(knob.stat) and knob.what == spoken(pricing.cost or "")


def edits_of(plan: Plan, card: str) -> list[Edit]:
    return [knob.dial.set_to(value) for knob, value in plan.items() if knob.card == card]


def variant_of(plan: Plan) -> Variant:
    cards = {knob.card: knob.dial.card for knob in plan}
    return Variant(
        change="\n".join(rewritten(card.block, edits_of(plan, name)) for name, card in cards.items())
    )
