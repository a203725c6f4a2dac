"""The values that may fill a slot: finds them among a line's words, and says how each is written."""

from __future__ import annotations

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from cardwright.contract.catalog import Mention, Shape
from cardwright.contract.layout import members
from cardwright.contract.names import fold, spoken

from ..model.inflection import plural
from ..model.phrases import Slot, SlotForm
from ..model.rules import Rules
from .words import Words, as_a_line, is_number, split

NAMING_FORMS = (SlotForm.NAME, SlotForm.CARD, SlotForm.TOKEN, SlotForm.OWN_NAME)
LIST_JOINS = ((",", "and"), (",", "or"), (",", "&"), (",",), ("&",), ("and",), ("or",))
_MOST_DIGITS = 12
_NUMERIC_FORMS = (SlotForm.NUMBER, SlotForm.SIGNED, SlotForm.RANGE)
_SPELT = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_NUMBER_WORDS = {word: number for number, word in enumerate(_SPELT.split())} | {"twenty": 20}
_UPWARDS = ("more", "higher", "greater", "above", "over")
_DOWNWARDS = ("less", "lower", "below", "under")

Value = int | Mention | None
Found = Iterator[tuple[int, Value]]
"""For each value that begins at some word: where it ends, and what it is."""


class Leaf(NamedTuple):
    """What one value slot accepts. `suffix` holds letters that the pattern joins to the value's last word."""

    form: str
    of: str
    low: int
    high: int
    allowed: int
    count: int  # type: ignore[assignment]
    single: bool
    is_plural: bool = False
    fits: str = ""
    suffix: str = ""


def leaf_of(slot: Slot) -> Leaf:
    single, is_plural = slot.type.shape == Shape.MEMBER, slot.spelt_as == "plural"
    return Leaf(
        slot.form, slot.of, slot.low, slot.high, slot.allowed, slot.count, single, is_plural, slot.fits
    )


@dataclass(frozen=True)
class Named:
    name: str
    kind: str
    is_part: bool


class Names:
    """The cards that a line may mention. They are indexed only if some line might."""

    def __init__(self, named: Iterable[Named] = ()) -> None:
        self._named = named

    @cached_property
    def by_words(self) -> dict[Words, list[Named]]:
        found = defaultdict(list)
        for named in self._named:
            words = split(named.name)
            for form in {words, as_a_line(words)} - {()}:
                found[form].append(named)
        plurals = {
            (*words[:-1], plural(words[-1])): alike for words, alike in found.items() if words[-1].isalpha()
        }
        # A card's own name wins over another's plural.
        return plurals | found

    @cached_property
    def longest(self) -> dict[str, int]:
        """The most words in a name, by its first word."""
        return {words[0]: len(words) for words in sorted(self.by_words, key=len)}

    def begin(self, words: Words) -> bool:
        """Whether these words begin with a name."""
        return any(words[:length] in self.by_words for length in range(1, self.longest.get(words[0], 0) + 1))

    def of_kind(self, kind: str) -> list[str]:
        return list(
            {named.name: 0 for alike in self.by_words.values() for named in alike if named.kind == kind}
        )


@dataclass(frozen=True)
class Context:
    """What a line is read against."""

    names: Names
    own_name: str = ""


class Values:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._members: dict[Leaf, dict[str, list[tuple[Words, int]]]] = {}

    def may_open(self, leaf: Leaf, word: str) -> bool:
        """Whether a value that is no card's name could begin with this word."""
        if leaf.form in _NUMERIC_FORMS:
            return is_number(word) or word in _NUMBER_WORDS or word in ("+", "-")
        if leaf.form in (SlotForm.MEMBER, SlotForm.LIST):
            return word in self._spellings(leaf)
        return leaf.form == SlotForm.WORD and word.isalpha()

    def later_words(self, leaf: Leaf) -> Iterator[str]:
        """The words but digits that may follow the first in a value that is no card's name."""
        if leaf.form in _NUMERIC_FORMS:
            yield from (*_NUMBER_WORDS, "+", "-", "to", "or", *_UPWARDS, *_DOWNWARDS)
        if leaf.form in (SlotForm.MEMBER, SlotForm.LIST):
            yield from (
                word for alike in self._spellings(leaf).values() for words, _ in alike for word in words
            )
            yield from (word for join in LIST_JOINS for word in join)

    def find(self, leaf: Leaf, words: Words, start: int, context: Context) -> Found:
        if leaf.form in (SlotForm.NUMBER, SlotForm.SIGNED):
            return _numbers(leaf, words, start)
        if leaf.form == SlotForm.RANGE:
            return _ranges(leaf, words, start)
        if leaf.form == SlotForm.MEMBER:
            return self._member(leaf, words, start)
        if leaf.form == SlotForm.LIST:
            return self._list(leaf, words, start, 0)
        if leaf.form == SlotForm.WORD:
            return iter([(start + 1, zlib.crc32(words[start].encode()) % (leaf.high + 1))])
        if leaf.form == SlotForm.OWN_NAME:
            return _own_name(words, start, context.own_name)
        return _mentions(leaf, words, start, context.names)

    def choices(self, leaf: Leaf) -> dict[str, int]:
        names = self._rules.domains[leaf.of].members
        allowed = leaf.allowed & ~self._foreign_types(leaf.fits) if leaf.fits else leaf.allowed
        return {spoken(name): number for number, name in enumerate(names) if allowed >> number & 1}

    def _foreign_types(self, kind: str) -> int:
        """The types that no piece of this kind has, and one that all of them have."""
        types = self._rules.card_types.values()
        has_one_type = sum(other.kind == kind for other in types) == 1
        return sum(
            {1 << other.tag for other in types if (other.kind != kind or has_one_type) and other.tag >= 0}
        )

    def _spellings(self, leaf: Leaf) -> dict[str, list[tuple[Words, int]]]:
        if leaf not in self._members:
            self._members[leaf] = {}
            for name, number in self.choices(leaf).items():
                spelt = split(name + leaf.suffix)
                for words in _plurals(spelt) if leaf.is_plural else [spelt]:
                    self._members[leaf].setdefault(words[0] if words else "", []).append((words, number))
        return self._members[leaf]

    def _member(self, leaf: Leaf, words: Words, start: int) -> Iterator[tuple[int, int]]:
        for spelt, number in self._spellings(leaf).get(words[start], ()) if start < len(words) else ():
            if words[start : start + len(spelt)] == spelt:
                yield start + len(spelt), number

    def _list(self, leaf: Leaf, words: Words, start: int, mask: int) -> Found:
        for end, number in self._member(leaf, words, start):
            if not mask >> number & 1:
                yield end, mask | 1 << number
                for join in LIST_JOINS:
                    if words[end : end + len(join)] == join:
                        yield from self._list(leaf, words, end + len(join), mask | 1 << number)

    def written(self, leaf: Leaf, value: int) -> str:
        """A value as a card would print it."""
        if leaf.form == SlotForm.SIGNED:
            return f"{value:+}"
        if leaf.form == SlotForm.RANGE:
            numbers = list(members(value))
            is_run = len(numbers) > 1 and numbers[-1] - numbers[0] == len(numbers) - 1
            return f"{numbers[0]}-{numbers[-1]}" if is_run else ", ".join(map(str, numbers))
        if leaf.form in (SlotForm.MEMBER, SlotForm.LIST):
            mask = value if leaf.form == SlotForm.LIST else 1 << value if value >= 0 else 0
            return " & ".join(name for name, number in self.choices(leaf).items() if mask >> number & 1)
        return str(value) if leaf.form == SlotForm.NUMBER else ""

    def expected(self, leaf: Leaf) -> str:
        """What may be typed, in a few words."""
        if leaf.form in (SlotForm.MEMBER, SlotForm.LIST):
            names = list(self.choices(leaf))
            listed = ", ".join(names[:16]) + (", ..." if len(names) > 16 else "")
            return (
                f"one of {listed}"
                if leaf.form == SlotForm.MEMBER
                else f'one or more of {listed}, joined by "&"'
            )
        if leaf.form == SlotForm.RANGE:
            high = max(leaf.low, (leaf.low + leaf.high) // 2)
            return f"a range within {leaf.low}-{leaf.high}, such as {leaf.low}-{high}, {high}+ or {high}"
        if leaf.form == SlotForm.OWN_NAME:
            return "words from this card's own name"
        if leaf.form in NAMING_FORMS:
            return f"the name of a {spoken(leaf.of)} card"
        if leaf.form == SlotForm.SIGNED:
            return "a number with its sign, such as +1 or -1"
        return f"a number from {leaf.low} to {leaf.high}"


def _plurals(words: Words) -> set[Words]:
    return {(*words[:-1], plural(words[-1])), (*words[:-1], words[-1] + "s")}


def _number_at(words: Words, position: int) -> int | None:
    if position < len(words) and words[position] in _NUMBER_WORDS:
        return _NUMBER_WORDS[words[position]]
    is_one = position < len(words) and is_number(words[position]) and len(words[position]) <= _MOST_DIGITS
    return int(words[position]) if is_one else None


def _numbers(leaf: Leaf, words: Words, start: int) -> Found:
    signed = words[start] in ("+", "-")
    number = _number_at(words, start + signed)
    if number is not None and (signed == (leaf.form == SlotForm.SIGNED) or (not signed and not number)):
        number = -number if words[start] == "-" else number
        if leaf.low <= number <= leaf.high:
            yield start + signed + 1, number


def _ranges(leaf: Leaf, words: Words, start: int) -> Found:
    if (low := _number_at(words, start)) is None:
        return
    mark = words[start + 1 : start + 2]
    ends = [(1, low), (2, leaf.high if mark == ("+",) else None)]
    ends.append((3, _number_at(words, start + 2) if mark in (("-",), ("to",)) else None))
    way = "".join(words[start + 2 : start + 3])
    if mark == ("or",) and way in _UPWARDS:
        ends.append((3, leaf.high))
    elif mark == ("or",) and way in _DOWNWARDS:
        ends, low = [(3, low)], leaf.low
    else:
        ends += _listed_faces(words, start, low)
    for length, high in ends:
        if high is not None and leaf.low <= low <= high <= min(leaf.high, 63):
            yield start + length, (2 << high) - (1 << low)


def _listed_faces(words: Words, start: int, low: int) -> list[tuple[int, int]]:
    """The length and the last number of "1, 2 or 3" or "11 or a 12", if the numbers run on."""
    position, last = start + 1, low
    while words[position : position + 1] == (",",) and _number_at(words, position + 1) == last + 1:
        position, last = position + 2, last + 1
    for link in (("or",), ("or", "a"), ("or", "an"), (",", "or")):
        after = position + len(link)
        if words[position:after] == link and _number_at(words, after) == last + 1:
            return [(after + 1 - start, last + 1)]
    return []


def _own_name(words: Words, start: int, name: str) -> Found:
    own = split(name)
    for end in range(start + 1, min(len(words), start + len(own)) + 1):
        part = words[start:end]
        if part[0].isalnum() and any(own[n : n + len(part)] == part for n in range(len(own))):
            yield end, None


def _mentions(leaf: Leaf, words: Words, start: int, names: Names) -> Found:
    if words[start] == '"' and start + 1 < len(words):
        for end, value in _bare_mentions(leaf, words, start + 1, names):
            if words[end : end + 1] == ('"',):
                yield end + 1, value
    yield from _bare_mentions(leaf, words, start, names)


def _bare_mentions(leaf: Leaf, words: Words, start: int, names: Names) -> Found:
    brings, is_token = leaf.form == SlotForm.CARD, leaf.form == SlotForm.TOKEN
    for end in range(start + 1, min(len(words), start + names.longest.get(words[start], 0)) + 1):
        # A name's plural is among the names, so an ending that the pattern adds need only be there.
        alike = names.by_words.get(words[start:end], ()) if words[end - 1].endswith(leaf.suffix) else ()
        for name in sorted({fold(n.name) for n in alike if n.kind == leaf.of and not (brings and n.is_part)}):
            spares = max(leaf.count, 1) if brings else 0
            yield (
                end,
                Mention(
                    name=name, kind=leaf.of, spares=spares, single=brings and leaf.single, token=is_token
                ),
            )
