"""Finds the readings of one card line: the trees of phrases that its words could mean."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from cardwright.contract.catalog import SlotRole

from ..model.phrases import LINE, SlotForm
from ..model.rules import Rules
from .chart import Chart, Occurrence, Stuck, TooTangled
from .composing import MOST_EFFORT, Composer, Costed
from .earley import Earley, Forest
from .grammar import Category, Grammar
from .pool import Reading
from .templates import Holes, Templates
from .values import Context, Leaf, Value, Values
from .words import Wording, Words, split, wording

MOST_WORDS = 200

Found = dict[Occurrence, list[Value | Reading]]


@dataclass(frozen=True, eq=False)
class Parsed:
    """A line's readings, cheapest first. They are for no kind of holder yet, and still have pronouns."""

    readings: Sequence[Costed] = ()
    is_endless: bool = False  # phrases wrap each other with no word of their own
    is_tangled: bool = False
    effort: int = 0


class _Unfit(Exception):
    """A phrase is not declared for the kind that holds it."""


class LineParser:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.core = Grammar(rules, is_core=True)
        self.values = Values(rules)
        self.earley = Earley()
        self.effort = 0  # a measure of all parsing so far that is the same on any machine, cached or not
        self.templates = Templates(rules, self.values, self._read_meaning)
        self._parsed: dict[tuple[object, ...], Parsed] = {}
        self._wordings: dict[str, Wording] = {}
        self._forests: dict[tuple[object, ...], Forest | None] = {}
        self._openers: dict[tuple[Grammar, str], list[Leaf]] = {}

    @cached_property
    def english(self) -> Grammar:
        """It is built only once a line is not in the words of the phrases themselves."""
        return Grammar(self.rules, is_core=False) if self.rules.wordings.paraphrases else self.core

    def wording(self, text: str) -> Wording:
        if text not in self._wordings:
            self._wordings[text] = wording(text, self.rules.wordings.icons)
        return self._wordings[text]

    def parse(self, line: Wording, grammar: Grammar, context: Context, start: str = LINE) -> Parsed:
        if not 0 < len(line.words) <= MOST_WORDS:
            return Parsed()
        named = self._named(grammar, line.words, context)
        key = (line.text, grammar, start, str(named))
        if key not in self._parsed:
            found = self._plain(grammar, line.words, context) | named
            self._parsed[key] = self._composed(line, grammar, Category(start), found, context)
        self.effort += self._parsed[key].effort
        return self._parsed[key]

    def occurrences(self, grammar: Grammar, words: Words, context: Context) -> Found:
        return self._plain(grammar, words, context) | self._named(grammar, words, context)

    def stuck(self, grammar: Grammar, words: Words, holders: Sequence[str], context: Context) -> Stuck:
        chart = Chart(grammar, words, list(self.occurrences(grammar, words, context)))
        return chart.stuck(Category(LINE), holders)

    def for_kind(self, reading: Reading, kind: str) -> Reading | None:
        """The reading with the phrases that are declared for this holder, if there are such."""
        try:
            return self._for_kind(reading, kind)
        except _Unfit:
            return None

    def _for_kind(self, reading: Reading, kind: str) -> Reading:
        alike = self.core.copies.get(reading.phrase, {})  # a gap has none
        if not (number := alike.get(kind) or alike.get(None)):
            raise _Unfit
        slots = self.rules.phrases[number - 1].slots

        def inner(position: int, found: Reading) -> Reading:
            slot = slots[position]
            is_given = slot.form == SlotForm.KEYWORD and slot.role != SlotRole.INCLUDED
            return self._for_kind(found, slot.of if is_given else kind)

        return (reading if number == reading.phrase else replace(reading, phrase=number)).with_inner(inner)

    def _composed(
        self, line: Wording, grammar: Grammar, start: Category, found: Found, context: Context
    ) -> Parsed:
        # Lines that differ only in their values have one shape, and share one run of the parser.
        words = tuple(word if word in grammar.words else "" for word in line.words)
        shape = (grammar, start, words, *found)
        expand = partial(self.templates.expand, context=context)
        composer = Composer(self.rules, self.values, line, found, expand)
        try:
            if shape not in self._forests:
                self._forests[shape] = self.earley.derive(grammar, start, words, list(found))
            if (forest := self._forests[shape]) is None:
                return Parsed()
            readings = composer.readings(forest)
        except TooTangled:
            return Parsed(is_tangled=True, effort=MOST_EFFORT)
        return Parsed(readings, composer.has_cycle and grammar is self.core, effort=composer.effort)

    def _read_meaning(self, text: str, start: Category, holes: Holes, context: Context) -> list[Costed]:
        line = wording(text, self.rules.wordings.icons)
        found = self.occurrences(self.core, line.words, replace(context, own_name=""))
        for position, word in enumerate(line.words):
            if word in holes:
                categories, hole = holes[word]
                found |= {Occurrence(category, position, position + 1): [hole] for category in categories}
        return list(self._composed(line, self.core, start, found, context).readings)

    def _plain(self, grammar: Grammar, words: Words, context: Context) -> Found:
        found: Found = {}
        for start, word in enumerate(words):
            if (grammar, word) not in self._openers:
                self._openers[grammar, word] = [f for f in grammar.leaves if self.values.may_open(f, word)]
            for leaf in self._openers[grammar, word]:
                self._add(found, leaf, words, start, context)
        return found

    def _named(self, grammar: Grammar, words: Words, context: Context) -> Found:
        found: Found = {}
        own = split(context.own_name)
        for start, word in enumerate(words):
            for leaf in grammar.naming if word in own or word in context.names.longest or word == '"' else ():
                self._add(found, leaf, words, start, context)
        return found

    def _add(self, found: Found, leaf: Leaf, words: Words, start: int, context: Context) -> None:
        for end, value in self.values.find(leaf, words, start, context):
            if value not in (values := found.setdefault(Occurrence(leaf, start, end), [])):
                values.append(value)
