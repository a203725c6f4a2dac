"""Checked cards and armies, with all that a tool may want to know of them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field

from cardwright.contract.catalog import Army, Card, Entry, Mention, Node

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
        if type(inner) is Reading:
            return inner._identity or inner.identity
        return str(inner) if type(inner) is dict else inner

    def moved(self, by: int, copies: dict[int, Reading]) -> Fill:
        """The same, further along its line. A reading that stands in two slots is still one reading."""
        if not self.end:
            return self
        if type(value := self.value) is Reading and value.end:
            value = copies.get(id(value)) or copies.setdefault(id(value), value.moved(by, copies))
        return Fill(self.text, value, self.start + by, self.end + by)


@dataclass(slots=True, init=False)
class Reading:
    """One use of a phrase. It has a fill for each of the phrase's slots."""

    phrase: int  # `Rules.phrases[phrase - 1]`
    text: str
    start: int
    end: int
    fills: tuple[Fill, ...]
    implied: bool = False  # a wording brought it in, and `text` is all of that wording
    quoted: bool = False
    # These hold wherever in a line the words stand, so a moved copy keeps them.
    phrases: int = field(init=False, repr=False, compare=False)  # a mask of its own and all within it
    is_in_shape: bool = field(init=False, repr=False, compare=False)  # no rewrite applies within it
    node: Node | None = field(init=False, repr=False, compare=False)  # as the catalog has it
    _identity: Hashable = field(init=False, repr=False, compare=False)

    def __init__(
        self,
        phrase: int,
        text: str,
        start: int,
        end: int,
        fills: tuple[Fill, ...],
        implied: bool = False,
        quoted: bool = False,
    ) -> None:
        self.phrase, self.text, self.fills = phrase, text, fills
        self.start, self.end = start, end
        self.implied, self.quoted = implied, quoted
        self.is_in_shape, self.node, self._identity = False, None, None
        phrases = 1 << phrase
        for fill in fills:
            if type(inner := fill.source or fill.value) is Reading:
                phrases |= inner.phrases
        self.phrases = phrases

    @property
    def identity(self) -> Hashable:
        """The same for readings that mean the same, however they were worded."""
        if self._identity is None:
            parts: list[Hashable] = [self.phrase or self.text]
            for fill in self.fills:
                inner = fill.source or fill.value
                parts.append(inner if inner is None or type(inner) is int else fill.identity)
            self._identity = tuple(parts)
        return self._identity

    def moved(self, by: int, copies: dict[int, Reading]) -> Reading:
        copy = self.marked(self.implied, self.quoted)
        copy.start, copy.end = self.start + by, self.end + by
        fills = []
        for fill in self.fills:
            fills.append(fill.moved(by, copies) if fill.end else fill)
        copy.fills = tuple(fills)
        return copy

    def marked(self, implied: bool, quoted: bool) -> Reading:
        """A copy that keeps what has been worked out."""
        copy = object.__new__(Reading)
        copy.phrase, copy.text, copy.fills = self.phrase, self.text, self.fills
        copy.start, copy.end, copy.phrases = self.start, self.end, self.phrases
        copy.implied, copy.quoted = implied, quoted
        copy.is_in_shape, copy.node, copy._identity = self.is_in_shape, self.node, self._identity
        return copy

    def with_inner(self, change: Callable[[int, Reading], Reading], among: int = -1) -> Reading:
        """A copy in which each phrase that fills a slot is changed, if it has any of a mask of phrases."""
        fills, number = None, 0
        for fill in self.fills:
            old = fill.value
            if type(old) is Reading and old.phrases & among and (new := change(number, old)) is not old:
                fills = fills or list(self.fills)
                fills[number] = Fill(fill.text, new, fill.start, fill.end)
            number += 1  # noqa: SIM113 - this is the hottest loop in reading a line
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
        found, pending = [], [self] if self.phrases & among else []
        while pending:
            reading = pending.pop()
            if among >> reading.phrase & 1:
                found.append(reading)
            for fill in reversed(reading.fills):
                if type(inner := fill.source or fill.value) is Reading and inner.phrases & among:
                    pending.append(inner)
        return found

    def walk(self) -> list[Reading]:
        """This reading, and then all within it."""
        return self.those(-1)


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
