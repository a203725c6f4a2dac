"""Turns a forest of derivations into readings, cheapest first."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import NamedTuple

from cardwright.contract.catalog import SlotRole

from ..model.phrases import Sense, Slot, SlotForm
from ..model.rules import Rules
from ..model.wordings import Paraphrase
from .chart import Span, TooTangled
from .columns import Opening
from .earley import Forest
from .grammar import REST, Form, Rank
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


Expand = Callable[[Paraphrase, Fills, Reading], Iterator[Costed]]
"""Gives what a wording means. The reading that it takes has the wording's text and place alone."""


class _Part(NamedTuple):
    """What one symbol stands for. A rest stands for several fills, and a class of words for nothing."""

    fill: Fill
    rank: Rank = Rank.LIBRARY
    rest: tuple[tuple[int, Fill], ...] = ()


_Sequence = tuple[int, tuple[_Part, ...]]
_WORD = _Part(Fill("", None))
_JUST_A_WORD: list[_Sequence] = [(0, (_WORD,))]
_COST = itemgetter(0)

Phrasebook = dict[Hashable, dict[int, list[_Sequence]]]
"""What some words have been read as, for each offset at which a line has had them."""


class Composer:
    """Where forms of several ranks cover the same words, the readings of the lower ones cost more."""

    def __init__(
        self,
        rules: Rules,
        values: Values,
        line: Wording,
        openings: Sequence[Opening],
        expand: Expand,
        phrasebook: Phrasebook | None,
    ) -> None:
        self._rules, self._values, self._line, self._expand = rules, values, line, expand
        self._openings, self._phrasebook = tuple(openings), phrasebook
        self._cuts: Sequence[int] = ()
        self._known: dict[Span, list[_Sequence]] = {}
        self._done: dict[int, list[_Sequence] | None] = {}
        self._cycles = 0
        self.effort = 0  # how many pairs of parts have been joined

    @property
    def has_cycle(self) -> bool:
        return self._cycles > 0

    def recalls(self, span: Span) -> bool:
        """Whether these words have been read as this before, in any line."""
        if self._phrasebook is None or (by_offset := self._phrasebook.get(self._entry(span))) is None:
            return False
        if (offset := self._line.places[span[1]][0]) not in by_offset:
            first, found = next(iter(by_offset.items()))
            by_offset[offset] = [
                (cost, (_Part(part.fill.moved(offset - first, {}), part.rank),)) for cost, (part,) in found
            ]
        self._known[span] = by_offset[offset]
        return True

    def _entry(self, span: Span) -> Hashable:
        head, start, end = span
        places = self._line.places
        return head, self._line.text[places[start][0] : places[end - 1][1]], self._openings[start:end]

    def readings(self, forest: Forest, cuts: Sequence[int]) -> list[Costed]:
        """`cuts` has the word at which each of the forest's tokens begins."""
        self._cuts = cuts
        meant = ((cost, parts[0].fill.value) for cost, parts in self._sequences(forest))
        return [Costed(cost, reading) for cost, reading in meant if isinstance(reading, Reading)]

    def _sequences(self, node: Forest) -> list[_Sequence]:
        """A finished symbol is one part, and half a form is several."""
        if id(node) in self._done:
            found = self._done[id(node)]
            self._cycles += found is None
            return found or []
        start, end = self._cuts[node.start], self._cuts[node.end]
        if node.head and (node.head, start, end) in self._known:
            return self._known[node.head, start, end]
        self._done[id(node)] = None
        ways = self._ways(node, start, end)
        found = self._done[id(node)] = _best(ways) if len(ways) > 1 else ways
        # What is found within a cycle depends on where the cycle was entered.
        is_whole = node.head and not self._cycles and not any(part.rest for _, (part,) in found)
        if node.head and is_whole and self._phrasebook is not None:
            self._phrasebook[self._entry((node.head, start, end))] = {self._line.places[start][0]: found}
        return found

    def _ways(self, node: Forest, start: int, end: int) -> list[_Sequence]:
        ways: list[_Sequence] = []
        if node.value:
            typed, place = self._line.typed(start, end), self._line.offsets(start, end)
            if isinstance(leaf := node.value.symbol, Leaf) and leaf.suffix:
                typed = typed[: -len(leaf.suffix)]
            values = self._openings[start].values[leaf, end - start]
            ways += [(0, (_Part(Fill(typed, value, *place)),)) for value in values]
        for form, before, last in node.ways:
            lefts = self._sequences(before) if before else None
            joined = self._sequences(last) if last else _JUST_A_WORD
            if lefts is not None:
                joined = [(cost + more, left + right) for cost, left in lefts for more, right in joined]
            self.effort += len(joined)
            if self.effort > MOST_EFFORT and self._phrasebook is None:
                raise TooTangled
            if form is None:
                ways += joined
                continue
            for cost, parts in sorted(joined, key=_COST)[:_MOST_KEPT]:
                for more, part in self._applied(form, parts, start, end):
                    ways.append((cost + more, (part,)))
        return ways

    def _applied(
        self, form: Form, parts: tuple[_Part, ...], first: int, last: int
    ) -> Iterator[tuple[int, _Part]]:
        fills: dict[int, Fill] = {}
        for slot, part in zip(form.slots, parts, strict=True):
            if slot == REST:
                fills.update(part.rest)
            elif slot is not None:
                fills[slot] = part.fill
        # A form that adds no word leaves the credit to the one that it wraps.
        rank = max(form.rank, parts[0].rank) if len(parts) == 1 else form.rank
        text, (start, end) = self._line.typed(first, last), self._line.offsets(first, last)
        if form.is_rest:
            yield 0, _Part(_WORD.fill, rank, tuple(fills.items()))
        elif form.paraphrase and not form.paraphrase.meaning:
            yield form.paraphrase.cost, _Part(Fill(text, None, start, end))
        elif form.paraphrase:
            for cost, meant in self._expand(form.paraphrase, fills, Reading(0, text, start, end, ())):
                yield cost + form.paraphrase.cost, _Part(Fill(text, meant, start, end), rank)
        elif form.phrase:
            phrase = self._rules.phrases[form.phrase - 1]
            every = tuple(fills.get(number) or self._absent(slot) for number, slot in enumerate(phrase.slots))
            reading = Reading(form.phrase, text, start, end, every)
            yield -(Sense.SPECIFIC in phrase.clauses.means), _Part(reading.as_fill(), rank)
        elif form.symbols[0] in ('"', "'") and isinstance(inner := fills[0].value, Reading):
            yield 0, _Part(Fill(text, replace(inner, quoted=True), start, end), rank)
        else:
            yield 0, _Part(fills[0], rank)

    def _absent(self, slot: Slot) -> Fill:
        if slot.default is None or (slot.form != SlotForm.VOCABULARY and slot.role != SlotRole.VALUE):
            return Fill("", None)
        if slot.form == SlotForm.VOCABULARY:
            return Fill(str(slot.default), slot.default) if slot.role == SlotRole.VALUE else Fill("", None)
        return Fill(self._values.written(leaf_of(slot), slot.default), slot.default)


def _best(ways: list[_Sequence]) -> list[_Sequence]:
    """The cheapest of each meaning."""
    if all(len(parts) == 1 for _, parts in ways):
        top = max(parts[0].rank for _, parts in ways)
        # The price is paid once, and not again in each form that wraps these words.
        ways = [(cost + _OUTRANKED * (top - part.rank), (part._replace(rank=top),)) for cost, (part,) in ways]
    kept: dict[object, _Sequence] = {}
    for way in sorted(ways, key=_COST):
        meaning = tuple((part.fill.identity, *((n, f.identity) for n, f in part.rest)) for part in way[1])
        kept.setdefault(meaning, way)
    return list(kept.values())[:_MOST_KEPT]
