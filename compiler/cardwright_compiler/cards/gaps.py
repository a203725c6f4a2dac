"""Finds the words of a refused line that were not understood."""

from __future__ import annotations

from ..model.phrases import LINE, SlotForm
from .chart import Chart, Occurrence, Stuck, openings_of
from .grammar import Category
from .interpreter import Setting
from .lines import LineParser
from .values import Leaf
from .words import Words

_CLAUSE_ENDS = (
    ",",
    ".",
    ";",
    ":",
    "•",
    "(",
    ")",
    '"',
    "and",
    "but",
    "then",
    "if",
    "unless",
    "until",
    "while",
)
_MOST_ENDS = 8
_FEW_WORDS = 3


class Gaps:
    def __init__(self, parser: LineParser) -> None:
        self._parser = parser

    def stuck(self, words: Words, setting: Setting) -> Stuck:
        """A slot that takes any word, such as a counter's name, has not understood that word."""
        found = self._values(words, setting)
        stuck = self._chart(words, found).stuck(Category(LINE), setting.holders)
        sure = [value for value in found if value.end != stuck.position or not _takes_any_word(value)]
        if len(sure) == len(found):
            return stuck
        return self._chart(words, sure).stuck(Category(LINE), setting.holders)

    def end(self, words: Words, start: int, setting: Setting) -> int:
        """Where the words that stop a reading end. With others in their place, the rest would be read."""
        found = [value for value in self._values(words, setting) if not _takes_any_word(value)]
        for end in _ends(words, start):
            kept = [value for value in found if value.end <= start or value.start >= end]
            # A phrase of any sort may stand for a few words, or for a whole clause.
            firsts = [start] if end - start <= _FEW_WORDS else []
            firsts += [start, _clause_start(words, start)] if words[end] in _CLAUSE_ENDS else []
            names = ("trigger", *self._parser.rules.vocabularies)
            others = [Occurrence(Category(name), first, end) for first in firsts for name in names]
            if self._parses(words, [*kept, *others]) or self._parses(
                without := (*words[:start], *words[end:]), self._values(without, setting)
            ):
                return end
        return len(words)

    def _parses(self, words: Words, values: list[Occurrence]) -> bool:
        return bool(words) and self._chart(words, values).covers(Category(LINE))

    def _chart(self, words: Words, values: list[Occurrence]) -> Chart:
        return Chart(self._parser.english, openings_of(words, values))

    def _values(self, words: Words, setting: Setting) -> list[Occurrence]:
        return list(self._parser.occurrences(self._parser.english, words, setting.context))


def _takes_any_word(value: Occurrence) -> bool:
    return isinstance(value.symbol, Leaf) and value.symbol.form == SlotForm.WORD


def _ends(words: Words, start: int) -> list[int]:
    ends = range(start + 1, len(words))
    return [end for end in ends if end - start <= _FEW_WORDS or words[end] in _CLAUSE_ENDS][:_MOST_ENDS]


def _clause_start(words: Words, position: int) -> int:
    return max((n + 1 for n in range(position) if words[n] in _CLAUSE_ENDS), default=0)
