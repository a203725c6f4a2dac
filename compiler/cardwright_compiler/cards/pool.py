"""Checked cards and armies, with all that a tool may want to know of them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field, replace

from cardwright.contract.catalog import Army, Card, Entry, Mention

from .tree import Block, Text


@dataclass(frozen=True, slots=True)
class Fill:
    """What stands in one slot. `start` and `end` are offsets in the text of the line that was parsed."""

    text: str  # as typed, or the default as it would be typed
    value: int | Reading | Mention | None
    start: int = 0
    end: int = 0
    source: Reading | None = None  # the phrase of a fixed vocabulary that gave the value

    @property
    def identity(self) -> Hashable:
        inner = self.source or self.value
        return (
            inner.identity if isinstance(inner, Reading) else str(inner) if isinstance(inner, dict) else inner
        )


@dataclass(frozen=True, slots=True)
class Reading:
    """One use of a phrase. It has a fill for each of the phrase's slots."""

    phrase: int  # `Rules.phrases[phrase - 1]`
    text: str
    start: int
    end: int
    fills: tuple[Fill, ...]
    implied: bool = False  # a wording brought it in, and `text` is all of that wording
    quoted: bool = False
    _identity: Hashable = field(default=None, init=False, repr=False, compare=False)

    @property
    def identity(self) -> Hashable:
        """The same for readings that mean the same, however they were worded."""
        if self._identity is None:
            identity = self.phrase or self.text, *(fill.identity for fill in self.fills)
            object.__setattr__(self, "_identity", identity)
        return self._identity

    def with_inner(self, change: Callable[[int, Reading], Reading]) -> Reading:
        """A copy in which each phrase that fills a slot is changed."""
        fills = list(self.fills)
        for number, fill in enumerate(fills):
            if isinstance(fill.value, Reading) and (inner := change(number, fill.value)) is not fill.value:
                fills[number] = Fill(fill.text, inner, fill.start, fill.end)
        if all(new is old for new, old in zip(fills, self.fills, strict=True)):
            return self
        return Reading(self.phrase, self.text, self.start, self.end, tuple(fills), self.implied, self.quoted)

    def with_fill(self, number: int, value: int | Reading) -> Reading:
        fill = value.as_fill() if isinstance(value, Reading) else Fill("", value)
        return replace(self, fills=(*self.fills[:number], fill, *self.fills[number + 1 :]))

    def as_fill(self) -> Fill:
        return Fill(self.text, self, self.start, self.end)

    def walk(self) -> Iterator[Reading]:
        yield self
        for fill in self.fills:
            if isinstance(inner := fill.source or fill.value, Reading):
                yield from inner.walk()


@dataclass(frozen=True, slots=True)
class CardLine:
    """A bullet as it is understood on one face."""

    text: Text
    reading: Reading
    holder: str  # the kind that `this` is
    lent: bool
    keyword: str  # the name of its keyword, or nothing for a sentence
    labels: tuple[str, ...]
    reminder: str


@dataclass(frozen=True, slots=True)
class Stat:
    value: int
    shown: int | str  # the word, if one was typed
    text: Text


@dataclass(frozen=True, slots=True)
class Face:
    """A side of a card, with all that it inherits. A card with no `face` block has one, with no name."""

    name: str
    tags: tuple[str, ...]  # as the game spells them, without the type
    mask: int
    stats: dict[str, Stat]  # those that were typed, by their names in the rules
    lines: tuple[CardLine, ...]
    parts: tuple[CheckedCard, ...]
    flavor: str
    keywords: frozenset[str]  # folded, with the implied ones
    art: str = ""  # the name of a picture's file, as typed


@dataclass(frozen=True, slots=True)
class CheckedCard:
    """A card or a part of one. If it has errors, it holds what could be understood."""

    name: str
    type: str  # for a part, the word that opens its block
    kind: str
    block: Block
    faces: tuple[Face, ...]
    common: Face  # what stands above the first `face` block
    described: Card
    copies: int = 1  # how many to print

    @property
    def bundled(self) -> bool:
        return self.block.name.span.file.bundled

    @property
    def lines(self) -> list[CardLine]:
        """Each bullet once, without those of parts."""
        return list({id(line.text): line for face in self.faces for line in face.lines}.values())


@dataclass(frozen=True, slots=True)
class CheckedArmy:
    name: str
    block: Block
    entries: list[Entry]  # a card's number is its position in `CardPool.cards`

    @property
    def described(self) -> Army:
        return {"name": self.name, "entries": self.entries}


@dataclass(frozen=True)
class CardPool:
    """Both tables are by folded name. A card that replaces another takes its position."""

    cards: dict[str, CheckedCard] = field(default_factory=dict)
    armies: dict[str, CheckedArmy] = field(default_factory=dict)
