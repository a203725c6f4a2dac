"""Reads one card line into the phrases that it is made of, or says that it has no reading or several."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product

from cardwright.contract.catalog import SlotRole

from ..model.phrases import Slot, SlotForm
from ..model.rules import Rules
from .earley import Derivation, Earley, Filled, Occurrence
from .grammar import LINE, Category, Grammar, Productions, reachable
from .pool import Fill, Reading
from .values import NAMING_FORMS, Context, Leaf, Value, Values, leaf_of
from .words import Wording, Words, wording

MOST_WORDS = 200


@dataclass(frozen=True)
class Parsed:
    """A line's readings: none, one, or two of many. Card-time slots are still empty."""

    wording: Wording
    readings: tuple[Reading, ...]


class LineParser:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.grammar = Grammar(rules)
        self.values = Values(rules)
        self.earley = Earley()
        self._by_text: dict[tuple[str, str], Parsed] = {}
        self._by_words: dict[tuple[Words, str], tuple[Productions, list[Leaf]]] = {}
        self._by_shape: dict[tuple[Words, str, tuple[Occurrence, ...]], list[Derivation]] = {}

    def parse(self, text: str, kind: str, context: Context) -> Parsed:
        if known := self._by_text.get((text, kind)):
            return known
        line = wording(text)
        if not 0 < len(line.words) <= MOST_WORDS:
            return Parsed(line, ())
        # Lines that differ only in their values have one shape, and share one run of the parser.
        words = tuple(word if word in self.grammar.words else "" for word in line.words)
        productions, leaves = self.productions(words, kind)
        values = self.occurrences(leaves, line.words, context)
        shape = (words, kind, tuple(values))
        if shape not in self._by_shape:
            self._by_shape[shape] = self.earley.derive(productions, Category(LINE, kind), words, list(values))
        readings = (r for found in self._by_shape[shape] for r in self._readings(found, line, values))
        parsed = Parsed(line, tuple(islice(readings, 2)))
        if not any(leaf.form in NAMING_FORMS for leaf in leaves):
            self._by_text[text, kind] = parsed
        return parsed

    def productions(self, words: Words, kind: str) -> tuple[Productions, list[Leaf]]:
        if (words, kind) not in self._by_words:
            start = Category(LINE, kind)
            productions = reachable(self.grammar.fitting(words), start)
            self._by_words[words, kind] = productions, leaves_of(productions)
        return self._by_words[words, kind]

    def occurrences(
        self, leaves: list[Leaf], words: Words, context: Context
    ) -> dict[Occurrence, list[Value]]:
        found: dict[Occurrence, list[Value]] = {}
        for leaf in leaves:
            for start in range(len(words)):
                for end, value in self.values.find(leaf, words, start, context):
                    if value not in (values := found.setdefault(Occurrence(leaf, start, end), [])):
                        values.append(value)
        return found

    def _readings(
        self, found: Derivation, line: Wording, values: dict[Occurrence, list[Value]]
    ) -> list[Reading]:
        def fills(filled: Filled) -> Iterator[Fill]:
            filler, typed = filled.filler, line.typed(filled.start, filled.end)
            ways = values[filler] if isinstance(filler, Occurrence) else self._readings(filler, line, values)
            if isinstance(filler, Occurrence) and filler.leaf.suffix:
                typed = typed[: -len(filler.leaf.suffix)]
            return (Fill(typed, value, *line.offsets(filled.start, filled.end)) for value in ways)

        by_slot = {filled.slot: list(fills(filled)) for filled in found.filled}
        slots = self.rules.phrases[found.phrase - 1].slots
        choices = product(*(by_slot.get(number) or [self._absent(slot)] for number, slot in enumerate(slots)))
        text, (start, end) = line.typed(found.start, found.end), line.offsets(found.start, found.end)
        return [Reading(found.phrase, text, start, end, chosen) for chosen in islice(choices, 2)]

    def _absent(self, slot: Slot) -> Fill:
        if slot.default is None or (slot.form != SlotForm.VOCABULARY and slot.role != SlotRole.VALUE):
            return Fill("", None)
        if slot.form == SlotForm.VOCABULARY:
            return Fill(str(slot.default), slot.default) if slot.role == SlotRole.VALUE else Fill("", None)
        return Fill(self.values.written(leaf_of(slot), slot.default), slot.default)


def leaves_of(productions: Productions) -> list[Leaf]:
    symbols = (symbol for forms in productions.values() for form in forms for symbol in form.symbols)
    return list(dict.fromkeys(symbol for symbol in symbols if isinstance(symbol, Leaf)))
