"""Finds the values that begin at each word of a line. The same word with the same values is one opening."""

from __future__ import annotations

from collections.abc import Hashable, Iterable

from ..model.phrases import SlotForm
from .columns import ByLength, Opening
from .grammar import Grammar
from .values import Context, Leaf, Values
from .words import Words, is_number, split


class Lexicon:
    def __init__(self, grammar: Grammar, values: Values) -> None:
        self._grammar, self._values = grammar, values
        self._later_words = frozenset(word for leaf in grammar.leaves for word in values.later_words(leaf))
        self._own_names = [leaf for leaf in grammar.naming if leaf.form == SlotForm.OWN_NAME]
        self._openers: dict[str, list[Leaf]] = {}
        self._by_run: dict[Words, Opening] = {}
        self._openings: dict[Hashable, Opening] = {}

    def openings(self, words: Words, context: Context) -> list[Opening]:
        own, names = split(context.own_name), context.names
        found, end, longest = [], len(words), names.longest
        for start in reversed(range(len(words))):
            word = words[start]
            # No value but a card's name reaches past a word that can be no part of one.
            if (opening := self._by_run.get(run := words[start:end])) is None:
                opening = self._by_run[run] = self._opening(
                    word, self._found(self._leaves(word), run, context)
                )
            may_name = word == '"' or (word in longest and names.begin(words[start:]))
            if may_name or word in own:
                leaves = self._grammar.naming if may_name else self._own_names
                if named := self._found(leaves, words[start:], context):
                    opening = self._opening(word, opening.values | named)
            found.append(opening)
            if word not in self._later_words and not (word.isdigit() and is_number(word)):
                end = start
        return found[::-1]

    def _leaves(self, word: str) -> list[Leaf]:
        if word not in self._openers:
            self._openers[word] = [leaf for leaf in self._grammar.leaves if self._values.may_open(leaf, word)]
        return self._openers[word]

    def _found(self, leaves: Iterable[Leaf], words: Words, context: Context) -> ByLength:
        found: ByLength = {}
        for leaf in leaves:
            for length, value in self._values.find(leaf, words, 0, context):
                if value not in (values := found.setdefault((leaf, length), [])):
                    values.append(value)
        return found

    def _opening(self, word: str, values: ByLength) -> Opening:
        return self._openings.setdefault((word, *values, str(list(values.values()))), Opening(word, values))
