"""The types of the IR. Every value is an integer: a set is a bit mask, and `none` is -1."""

from __future__ import annotations

from dataclasses import dataclass, replace

from cardwright.contract.abilities import CURSOR_MASK
from cardwright.contract.catalog import Shape, ValueType

SMALLEST = -(2**31)
LARGEST = 2**31 - 1


@dataclass(frozen=True, slots=True)
class Type:
    shape: Shape
    of: str = ""  # the domain; it is empty for the literals `none` and `[]`
    maybe: bool = False
    low: int = SMALLEST
    high: int = LARGEST

    @property
    def member(self) -> Type:
        """The type of one member of this set, pool or zone."""
        if self.of == "number":
            return between(0, 15 if self.shape == Shape.POOL else 63)
        return member_of(self.of)

    @property
    def or_none(self) -> Type:
        return replace(self, maybe=True)

    @property
    def present(self) -> Type:
        return replace(self, maybe=False)

    def described(self) -> ValueType:
        return {"shape": self.shape, "of": self.of}

    def __str__(self) -> str:
        if self.shape == Shape.MEMBER:
            return "none" if not self.of else f"maybe {self.of}" if self.maybe else self.of
        if self.shape == Shape.NUMBER and (self.low, self.high) != (SMALLEST, LARGEST):
            return f"{self.low}..{self.high}"
        return f"{self.shape} of {self.of}" if self.of else self.shape


def between(low: int, high: int) -> Type:
    return Type(Shape.NUMBER, low=max(low, SMALLEST), high=min(high, LARGEST))


def member_of(domain: str) -> Type:
    return Type(Shape.MEMBER, domain)


def set_of(domain: str) -> Type:
    return Type(Shape.SET, domain)


NUMBER = Type(Shape.NUMBER)
FLAG = Type(Shape.FLAG, low=0, high=1)
WORD = Type(Shape.WORD)
VOID = Type(Shape.VOID)
NONE = Type(Shape.MEMBER, maybe=True)
PLAYER = member_of("Player")
TAGS = set_of("Tag")
NODE = member_of("phrases")
LASTING_SLOT = member_of("lasting").or_none
HOLDER = between(0, 2**22 - 1)
"""The piece that has an ability, in a phrase that fits any kind. `model.holders` says what else it tells."""

CURSOR_FIELD = between(0, CURSOR_MASK)
