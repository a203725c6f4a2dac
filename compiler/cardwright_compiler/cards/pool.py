"""Checked cards and armies, with all that a tool may want to know of them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field

from cardwright.contract.catalog import Army, Card, Entry, Mention

from .tree import Block, Text


# These two are never changed. They are not frozen, since that makes them five times as slow to build.
@dataclass(slots=True)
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

    def moved(self, by: int, copies: dict[int, Reading]) -> Fill:
        """The same, further along its line. A reading that stands in two slots is still one reading."""
        if not self.end:
            return self
        if isinstance(value := self.value, Reading) and value.end:
            if id(value) not in copies:
                fills = tuple([fill.moved(by, copies) for fill in value.fills])
                start, end = value.start + by, value.end + by
                copies[id(value)] = Reading(
                    value.phrase, value.text, start, end, fills, value.implied, value.quoted
                )
            value = copies[id(value)]
        return Fill(self.text, value, self.start + by, self.end + by)


@dataclass(slots=True)
class Reading:
    """One use of a phrase. It has a fill for each of the phrase's slots."""

    phrase: int  # `Rules.phrases[phrase - 1]`
    text: str
    start: int
    end: int
    fills: tuple[Fill, ...]
    implied: bool = False  # a wording brought it in, and `text` is all of that wording
    quoted: bool = False
    phrases: int = field(init=False, repr=False, compare=False)  # a mask of its own and all within it
    _identity: Hashable = field(default=None, init=False, repr=False, compare=False)
    _within: tuple[Reading, ...] | None = field(default=None, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        phrases = 1 << self.phrase
        for fill in self.fills:
            if isinstance(inner := fill.source or fill.value, Reading):
                phrases |= inner.phrases
        self.phrases = phrases

    @property
    def identity(self) -> Hashable:
        """The same for readings that mean the same, however they were worded."""
        if self._identity is None:
            self._identity = self.phrase or self.text, *[fill.identity for fill in self.fills]
        return self._identity

    def with_inner(self, change: Callable[[int, Reading], Reading], among: int = -1) -> Reading:
        """A copy in which each phrase that fills a slot is changed, if it has any of a mask of phrases."""
        fills = None
        for number, fill in enumerate(self.fills):
            old = fill.value
            if isinstance(old, Reading) and old.phrases & among and (new := change(number, old)) is not old:
                fills = fills or list(self.fills)
                fills[number] = Fill(fill.text, new, fill.start, fill.end)
        return self.with_fills(fills) if fills else self

    def with_fills(self, fills: Iterable[Fill]) -> Reading:
        return Reading(self.phrase, self.text, self.start, self.end, tuple(fills), self.implied, self.quoted)

    def with_fill(self, number: int, value: int | Reading) -> Reading:
        fill = value.as_fill() if isinstance(value, Reading) else Fill("", value)
        return self.with_fills((*self.fills[:number], fill, *self.fills[number + 1 :]))

    def as_fill(self) -> Fill:
        return Fill(self.text, self, self.start, self.end)

    def those(self, among: int) -> list[Reading]:
        """This reading and those within it, whose own phrase is in a mask."""
        found = [self] if among >> self.phrase & 1 else []
        for fill in self.fills:
            if isinstance(inner := fill.source or fill.value, Reading) and inner.phrases & among:
                found += inner.those(among)
        return found

    def walk(self) -> tuple[Reading, ...]:
        """This reading, and then all within it."""
        if self._within is None:
            within: tuple[Reading, ...] = ()
            for fill in self.fills:
                if isinstance(inner := fill.source or fill.value, Reading):
                    within += inner.walk()
            self._within = within
        return self, *self._within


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
