"""Turns a forest of derivations into readings, cheapest first."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from cardwright.contract.catalog import SlotRole

from ..model.phrases import Sense, Slot, SlotForm
from ..model.rules import Rules
from ..model.wordings import Paraphrase
from .chart import Occurrence, TooTangled
from .earley import Forest
from .grammar import REST, Form, Rank
from .pool import Fill, Reading
from .values import Leaf, Value, Values, leaf_of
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


class Composer:
    """Where forms of several ranks cover the same words, the readings of the lower ones cost more."""

    def __init__(
        self,
        rules: Rules,
        values: Values,
        line: Wording,
        found: Mapping[Occurrence, Sequence[Value | Reading]],
        expand: Expand | None = None,
    ) -> None:
        self._rules, self._values, self._line, self._found, self._expand = rules, values, line, found, expand
        self._done: dict[int, list[_Sequence] | None] = {}
        self.has_cycle = False
        self.effort = 0  # how many pairs of parts have been joined

    def readings(self, forest: Forest) -> list[Costed]:
        meant = ((cost, parts[0].fill.value) for cost, parts in self._sequences(forest))
        return [Costed(cost, reading) for cost, reading in meant if isinstance(reading, Reading)]

    def _sequences(self, node: Forest | None) -> list[_Sequence]:
        """A finished symbol is one part, and half a form is several."""
        if node is None:
            return [(0, ())]
        if id(node) not in self._done:
            self._done[id(node)] = None
            ways = list(self._ways(node))
            self._done[id(node)] = _best(ways) if len(ways) > 1 else ways
        found = self._done[id(node)]
        self.has_cycle |= found is None
        return found or []

    def _ways(self, node: Forest) -> Iterator[_Sequence]:
        if node.value:
            typed, place = self._line.typed(node.start, node.end), self._line.offsets(node.start, node.end)
            if isinstance(leaf := node.value.symbol, Leaf) and leaf.suffix:
                typed = typed[: -len(leaf.suffix)]
            yield from ((0, (_Part(Fill(typed, value, *place)),)) for value in self._found[node.value])
        for form, before, last in node.ways:
            pairs = product(self._sequences(before), self._sequences(last) if last else [(0, (_WORD,))])
            joined = [(cost + more, left + right) for (cost, left), (more, right) in pairs]
            self.effort += len(joined)
            if self.effort > MOST_EFFORT:
                raise TooTangled
            if form is None:
                yield from joined
                continue
            for cost, parts in sorted(joined, key=lambda way: way[0])[:_MOST_KEPT]:
                yield from ((cost + more, (part,)) for more, part in self._applied(form, parts, node))

    def _applied(self, form: Form, parts: tuple[_Part, ...], node: Forest) -> Iterator[tuple[int, _Part]]:
        fills: dict[int, Fill] = {}
        for slot, part in zip(form.slots, parts, strict=True):
            if slot == REST:
                fills.update(part.rest)
            elif slot is not None:
                fills[slot] = part.fill
        # A form that adds no word leaves the credit to the one that it wraps.
        rank = max(form.rank, parts[0].rank) if len(parts) == 1 else form.rank
        text, (start, end) = self._line.typed(node.start, node.end), self._line.offsets(node.start, node.end)
        if form.is_rest:
            yield 0, _Part(_WORD.fill, rank, tuple(fills.items()))
        elif form.paraphrase and not form.paraphrase.meaning:
            yield 0, _Part(Fill(text, None, start, end))
        elif form.paraphrase and self._expand:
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
    for way in sorted(ways, key=lambda way: way[0]):
        meaning = tuple((part.fill.identity, *((n, f.identity) for n, f in part.rest)) for part in way[1])
        kept.setdefault(meaning, way)
    return list(kept.values())[:_MOST_KEPT]
