"""Finds the readings of one card line: the trees of phrases that its words could mean."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from ..model.phrases import LINE
from ..model.rules import Rules
from .chart import Chart, Occurrence, Stuck, TooTangled
from .columns import Opening
from .composing import MOST_EFFORT, Blanks, Composer, Costed, Phrasebook
from .earley import Earley, sketched
from .grammar import Category, Grammar
from .lexicon import Lexicon
from .pool import Reading
from .senses import is_given, mask_of
from .templates import Holes, Templates
from .values import Context, Values
from .words import Wording, Words, wording

MOST_WORDS = 200
_LIGHT = 700  # the weight of a chart; few printed lines have more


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
        self._blanks = Blanks(rules, self.values)
        self.earley = Earley()
        self.effort = 0  # a measure of all parsing so far that is the same on any machine, cached or not
        self.templates = Templates(rules, self.values, self._read_meaning)
        self._parsed: dict[tuple[object, ...], Parsed] = {}
        self._wordings: dict[str, Wording] = {}
        self._lexicons: dict[Grammar, Lexicon] = {}
        self._phrasebook: Phrasebook = {}
        self._to_change: dict[str, int] = {}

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
        openings = self._lexicon(grammar).openings(line.words, context)
        key = (line.text, start, *openings)
        if (parsed := self._parsed.get(key)) is None:
            parsed = self._parsed[key] = self._composed(line, grammar, Category(start), openings, context)
        self.effort += parsed.effort
        return parsed

    def occurrences(self, grammar: Grammar, words: Words, context: Context) -> list[Occurrence]:
        return [
            Occurrence(symbol, start, start + length)
            for start, opening in enumerate(self._lexicon(grammar).openings(words, context))
            for symbol, length in opening.values
        ]

    def stuck(self, grammar: Grammar, words: Words, holders: Sequence[str], context: Context) -> Stuck:
        return Chart(grammar, self._lexicon(grammar).openings(words, context)).stuck(Category(LINE), holders)

    def longest_opening(self, category: str, words: Words, context: Context) -> int:
        """The most words at the start of a line that are of this category."""
        chart = Chart(self.english, self._lexicon(self.english).openings(words[:MOST_WORDS], context))
        return max(0, chart.ends(Category(category), 0).bit_length() - 1)

    def for_kind(self, reading: Reading, kind: str) -> Reading | None:
        """The reading with the phrases that are declared for this holder, if there are such."""
        try:
            return self._for_kind(reading, kind)
        except _Unfit:
            return None

    def _for_kind(self, reading: Reading, kind: str) -> Reading:
        if not reading.phrases & (unsettled := self._unsettled(kind)):
            return reading
        alike = self.core.copies.get(reading.phrase, {})  # a gap has none
        if not (number := alike.get(kind) or alike.get(None)):
            raise _Unfit
        slots = self.rules.phrases[number - 1].slots

        def inner(position: int, found: Reading) -> Reading:
            slot = slots[position]
            return self._for_kind(found, slot.of if is_given(slot) else kind)

        fitted = reading if number == reading.phrase else replace(reading, phrase=number)
        return fitted.with_inner(inner, -1 if unsettled >> reading.phrase & 1 else unsettled)

    def _unsettled(self, kind: str) -> int:
        """A mask of the phrases that are not this kind's own, or that give a line to some other kind."""
        if kind not in self._to_change:
            self._to_change[kind] = 1 | mask_of(
                phrase
                for phrase in self.rules.phrases
                if phrase.number != ((alike := self.core.copies[phrase.number]).get(kind) or alike.get(None))
                or any(is_given(slot) and slot.of != kind for slot in phrase.slots)
            )
        return self._to_change[kind]

    def _lexicon(self, grammar: Grammar) -> Lexicon:
        if grammar not in self._lexicons:
            self._lexicons[grammar] = Lexicon(grammar, self.values)
        return self._lexicons[grammar]

    def _composed(
        self, line: Wording, grammar: Grammar, start: Category, openings: Sequence[Opening], context: Context
    ) -> Parsed:
        chart = Chart(grammar, openings)
        if not chart.covers(start):
            return Parsed()
        # A line that might be too tangled is read afresh, so that earlier lines cannot decide whether it is.
        is_light = (weight := chart.weight) <= _LIGHT
        expand = partial(self.templates.expand, context=context)
        composer = Composer(self._blanks, line, openings, expand, self._phrasebook if is_light else None)
        try:
            sketch, cuts = sketched(start, chart.useful(start, composer.recalls if is_light else None))
            readings = composer.readings(self.earley.forest(grammar, sketch), cuts)
        except TooTangled:
            return Parsed(is_tangled=True, effort=MOST_EFFORT)
        is_endless = composer.has_cycle and grammar is self.core
        return Parsed(readings, is_endless, effort=weight if is_light else composer.effort)

    def _read_meaning(self, text: str, start: Category, holes: Holes, context: Context) -> list[Costed]:
        line = wording(text, self.rules.wordings.icons)
        openings = self._lexicon(self.core).openings(line.words, replace(context, own_name=""))
        for position, word in enumerate(line.words):
            if word in holes:
                categories, hole = holes[word]
                openings[position] = Opening(word, {(category, 1): [hole] for category in categories})
        return list(self._composed(line, self.core, start, openings, context).readings)
