"""Turns a forest of derivations into readings, cheapest first."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import NamedTuple

from cardwright.contract.catalog import SlotRole

from ..model.phrases import Sense, Slot, SlotForm
from ..model.rules import Rules
from ..model.wordings import Paraphrase
from .chart import Span, TooTangled
from .columns import Opening
from .earley import Forest
from .grammar import REST, Category, Form, Rank, Symbol
from .pool import Fill, Reading
from .values import Leaf, Values, leaf_of
from .words import Wording

_MOST_KEPT = 16
_OUTRANKED = 4
MOST_EFFORT = 8_000  # the longest printed cards take under 500

Fills = Mapping[int, Fill]
"""By slot. A slot that was left out has none."""


class Costed(NamedTuple):
    cost: int
    reading: Reading


Expand = Callable[[Paraphrase, Fills, Reading], Iterable[Costed]]
"""Gives what a wording means. The reading that it takes has the wording's text and place alone."""


@dataclass(slots=True)
class _Part:
    """What one symbol stands for. A rest stands for several fills, and a class of words for nothing."""

    fill: Fill
    rank: Rank = Rank.LIBRARY
    rest: tuple[tuple[int, Fill], ...] = ()


_Sequence = tuple[int, tuple[_Part, ...]]
_WORD = _Part(Fill("", None))
_JUST_A_WORD: list[_Sequence] = [(0, (_WORD,))]
_COST = itemgetter(0)

_Entry = dict[Symbol, dict[int, list[_Sequence]]]
"""What some words have been read as, by category and by each offset at which a line has had them."""
Phrasebook = dict[Hashable, _Entry]


class _Stretch(NamedTuple):
    """Some words of the line."""

    text: str
    start: int
    end: int
    entry: _Entry


class Composer:
    """Where forms of several ranks cover the same words, the readings of the lower ones cost more."""

    def __init__(
        self,
        blanks: Blanks,
        line: Wording,
        openings: Sequence[Opening],
        expand: Expand,
        phrasebook: Phrasebook | None,
    ) -> None:
        self._blanks, self._line, self._expand = blanks, line, expand
        self._openings, self._phrasebook = tuple(openings), phrasebook
        self._cuts: Sequence[int] = ()
        self._known: dict[Span, list[_Sequence]] = {}
        self._done: dict[Forest, list[_Sequence] | None] = {}
        self._stretches: dict[tuple[int, int], _Stretch] = {}
        self._cycles = 0
        self.effort = 0  # how many pairs of parts have been joined

    @property
    def has_cycle(self) -> bool:
        return self._cycles > 0

    def recalls(self, span: Span) -> bool:
        """Whether these words have been read as this before, in any line."""
        head, first, last = span
        _, offset, _, entry = self._stretches.get((first, last)) or self._stretch(first, last)
        if (by_offset := entry.get(head)) is None:
            return False
        if offset not in by_offset:
            old, found = next(reversed(by_offset.items()))
            by_offset[offset] = [
                (cost, (_Part(part.fill.moved(offset - old, {}), part.rank),)) for cost, (part,) in found
            ]
        self._known[span] = by_offset[offset]
        return True

    def _stretch(self, first: int, last: int) -> _Stretch:
        start, end = self._line.offsets(first, last)
        text, book = self._line.text[start:end], self._phrasebook
        entry = {} if book is None else book.setdefault((text, self._openings[first:last]), {})
        found = self._stretches[first, last] = _Stretch(" ".join(text.split()), start, end, entry)
        return found

    def readings(self, forest: Forest, cuts: Sequence[int]) -> list[Costed]:
        """`cuts` has the word at which each of the forest's tokens begins."""
        self._cuts = cuts
        meant = ((cost, parts[0].fill.value) for cost, parts in self._sequences(forest))
        return [Costed(cost, reading) for cost, reading in meant if isinstance(reading, Reading)]

    def _sequences(self, node: Forest) -> list[_Sequence]:
        """A finished symbol is one part, and half a form is several."""
        if node in self._done:
            found = self._done[node]
            self._cycles += found is None
            return found or []
        head, first, last = node.head, self._cuts[node.start], self._cuts[node.end]
        if head and (found := self._known.get((head, first, last))) is not None:
            return found
        self._done[node] = None
        ways = self._ways(node, first, last)
        found = self._done[node] = _best(ways) if len(ways) > 1 else ways
        # What is found within a cycle depends on where the cycle was entered.
        if head and not self._cycles and not (found and any(part.rest for _, (part,) in found)):
            stretch = self._stretches.get((first, last)) or self._stretch(first, last)
            stretch.entry[head] = {stretch.start: found}
        return found

    def _ways(self, node: Forest, first: int, last: int) -> list[_Sequence]:
        ways = self._leaves(node.value.symbol, first, last) if node.value else []
        for form, before, after in node.ways:
            lefts = self._sequences(before) if before else None
            joined = self._sequences(after) if after else _JUST_A_WORD
            if lefts is not None:
                joined = [(cost + more, left + right) for cost, left in lefts for more, right in joined]
            self.effort += len(joined)
            if self.effort > MOST_EFFORT and self._phrasebook is None:
                raise TooTangled
            if form is None:
                ways += joined
                continue
            stretch = self._stretches.get((first, last)) or self._stretch(first, last)
            for cost, parts in sorted(joined, key=_COST)[:_MOST_KEPT] if len(joined) > 1 else joined:
                ways += self._applied(form, cost, parts, stretch)
        return ways

    def _leaves(self, leaf: Leaf | Category, first: int, last: int) -> list[_Sequence]:
        typed, start, end, _ = self._stretch(first, last)
        if isinstance(leaf, Leaf) and leaf.suffix:
            typed = typed[: -len(leaf.suffix)]
        values = self._openings[first].values[leaf, last - first]
        return [(0, (_Part(Fill(typed, value, start, end)),)) for value in values]

    def _applied(self, form: Form, cost: int, parts: tuple[_Part, ...], stretch: _Stretch) -> list[_Sequence]:
        fills: dict[int, Fill] = {}
        for position, slot in enumerate(form.slots):
            if slot == REST:
                fills.update(parts[position].rest)
            elif slot is not None:
                fills[slot] = parts[position].fill
        # A form that adds no word leaves the credit to the one that it wraps.
        rank = parts[0].rank if len(parts) == 1 and parts[0].rank > form.rank else form.rank
        text, start, end, _ = stretch
        if form.is_rest:
            return [(cost, (_Part(_WORD.fill, rank, tuple(fills.items())),))]
        if wording := form.paraphrase:
            cost += wording.cost
            if not wording.meaning:
                return [(cost, (_Part(Fill(text, None, start, end)),))]
            meanings = self._expand(wording, fills, Reading(0, text, start, end, ()))
            return [(cost + more, (_Part(Fill(text, meant, start, end), rank),)) for more, meant in meanings]
        if form.phrase:
            bonus, absent = self._blanks[form.phrase]
            every = list(absent)
            for slot, fill in fills.items():
                every[slot] = fill
            reading = Reading(form.phrase, text, start, end, tuple(every))
            return [(cost - bonus, (_Part(Fill(text, reading, start, end), rank),))]
        if form.symbols[0] in ('"', "'") and isinstance(inner := fills[0].value, Reading):
            return [(cost, (_Part(Fill(text, inner.marked(inner.implied, True), start, end), rank),))]
        return [(cost, (_Part(fills[0], rank),))]


class Blanks(dict[int, tuple[int, tuple[Fill, ...]]]):
    """For each phrase: whether it is specific, and what stands in each of its slots that is left out."""

    def __init__(self, rules: Rules, values: Values) -> None:
        self._rules, self._values = rules, values

    def __missing__(self, number: int) -> tuple[int, tuple[Fill, ...]]:
        phrase = self._rules.phrases[number - 1]
        self[number] = Sense.SPECIFIC in phrase.clauses.means, tuple(map(self._absent, phrase.slots))
        return self[number]

    def _absent(self, slot: Slot) -> Fill:
        if slot.default is None or (slot.form != SlotForm.VOCABULARY and slot.role != SlotRole.VALUE):
            return Fill("", None)
        if slot.form == SlotForm.VOCABULARY:
            return Fill(str(slot.default), slot.default) if slot.role == SlotRole.VALUE else Fill("", None)
        return Fill(self._values.written(leaf_of(slot), slot.default), slot.default)


def _best(ways: list[_Sequence]) -> list[_Sequence]:
    """The cheapest of each meaning."""
    if all(len(parts) == 1 for _, parts in ways) and len(ranks := {parts[0].rank for _, parts in ways}) > 1:
        top = max(ranks)
        # The price is paid once, and not again in each form that wraps these words.
        ways = [(cost + _OUTRANKED * (top - p.rank), (_Part(p.fill, top, p.rest),)) for cost, (p,) in ways]
    kept: dict[object, _Sequence] = {}
    for way in sorted(ways, key=_COST):
        meaning: list[Hashable] = []
        for part in way[1]:
            meaning += (part.fill.identity, part.rest and tuple([(n, f.identity) for n, f in part.rest]))
        kept.setdefault(tuple(meaning), way)
    return list(kept.values())[:_MOST_KEPT]
