"""Runs Lark's Earley parser over one line, and takes the first two derivations from its forest.

Each line has a grammar of its own, and having Lark analyse it would cost more than the parse. So one parser
serves them all, and is told at each word which rules can begin there.
"""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from lark.common import LexerConf, ParserConf
from lark.exceptions import UnexpectedEOF, UnexpectedToken
from lark.grammar import NonTerminal, Rule, Terminal
from lark.parsers.earley import Parser
from lark.parsers.earley_forest import SymbolNode

from .grammar import REST, Category, Form, Productions, Symbol
from .values import Leaf
from .words import Words

_START = NonTerminal("line")


class Occurrence(NamedTuple):
    """A value among a line's words. `guess` is more than 0 where the words are only taken for one."""

    leaf: Leaf
    start: int
    end: int
    guess: int = 0


@dataclass(frozen=True, slots=True)
class Filled:
    slot: int
    start: int
    end: int
    filler: Derivation | Occurrence


@dataclass(frozen=True, slots=True)
class Derivation:
    """A phrase over some of a line's words. It holds no value, so lines of one shape share it."""

    phrase: int
    start: int
    end: int
    filled: tuple[Filled, ...]
    guess: int = 0


class Stuck(NamedTuple):
    """The first word that no reading gets past, and the words and slots that could begin there."""

    position: int
    expected: frozenset[str] = frozenset()
    slots: frozenset[Category | Leaf] = frozenset()


_Part = tuple[int, int, Derivation | Occurrence | None]


class _Word(Terminal):
    """These three compare by identity, which is quick, and keeps phrases with the same pattern apart."""

    __eq__, __hash__ = object.__eq__, object.__hash__


class _Slot(NonTerminal):
    __eq__, __hash__ = object.__eq__, object.__hash__


class _Rule(Rule):
    __eq__, __hash__ = object.__eq__, object.__hash__
    meaning: Form | Leaf | None = None


_ANY_WORD = _Word("")
_Predictions = dict[NonTerminal, list[Rule]]


class Earley:
    def __init__(self) -> None:
        self._parser = Parser(
            LexerConf([], None),  # type: ignore[arg-type]
            ParserConf([Rule(_START, [_ANY_WORD])], {}, [_START.name]),
            lambda terminal, word: terminal is _ANY_WORD or terminal.name == word,
            tree_class=None,
        )
        self._symbols: dict[Symbol, Any] = {}
        self._lock = threading.Lock()
        self._words: Words = ()
        self._predictions: list[_Predictions] = []
        self._position = 0
        self._rules: dict[tuple[Category, Form], list[_Rule]] = {}

    def derive(
        self, productions: Productions, start: Category, words: Words, values: Sequence[Occurrence]
    ) -> list[Derivation]:
        """One derivation, or two if the line is ambiguous. Those with the least guessing come first."""
        by_first = defaultdict(list)
        for rule in self._all_rules(productions, start):
            by_first[rule.expansion[0]].append(rule)
        predictions = self._value_rules(words, values)
        for word, found in zip(words, predictions, strict=False):
            begun: list[Any] = [self._symbols.get(word), *found]
            for symbol in begun:
                for rule in by_first.get(symbol, ()):
                    begun += [] if rule.origin in found else [rule.origin]
                    found[rule.origin].append(rule)
        try:
            root = self._parse(words, predictions)
        except (UnexpectedToken, UnexpectedEOF):
            return []
        forest = _Forest(values)
        read = [parts[0][2] for parts in forest.sequences(root) if isinstance(parts[0][2], Derivation)]
        # Phrases that wrap each other with no word of their own can be read in endless ways.
        return (read * 2)[:2] if forest.has_cycle else read

    def stuck(
        self, productions: Productions, start: Category, words: Words, values: Sequence[Occurrence]
    ) -> Stuck:
        """Where reading stops. If it gets past every word, this tells what could follow them."""
        rules, slots = self._all_rules(productions, start), dict[str, Category | Leaf]()
        for slot, symbol in list(self._symbols.items()):
            if not isinstance(slot, str):
                # No word matches this, so it only shows that the slot was expected.
                slots[name := f"slot {len(slots)}"] = slot
                rules.append(_Rule(symbol, [self._symbol(name)]))
        predictions = self._value_rules((*words, "no word"), values)
        for found in predictions:
            for rule in rules:
                found[rule.origin].append(rule)
        try:
            self._parse((*words, "no word"), predictions)
        except (UnexpectedToken, UnexpectedEOF) as error:
            expected = {str(name) for name in error.expected if name}
        begun = frozenset(slots[name] for name in expected if name in slots)
        return Stuck(self._position, frozenset(expected - set(slots)), begun)

    def _parse(self, words: Words, predictions: list[_Predictions]) -> Any:
        with self._lock:
            self._words, self._predictions = words, predictions
            self._parser.predictions = predictions[0]
            return self._parser.parse(self, _START.name)  # type: ignore[no-untyped-call]

    def lex(self, expected: object) -> Iterator[str]:
        """Lark asks for each word before it predicts what begins there."""
        for position, word in enumerate(self._words):
            self._position, self._parser.predictions = position, self._predictions[position]
            yield word
        self._parser.predictions = self._predictions[-1]

    def _all_rules(self, productions: Productions, start: Category) -> list[_Rule]:
        rules = [_Rule(_START, [self._symbol(start)])]
        for category, forms in productions.items():
            for form in forms:
                if (category, form) not in self._rules:
                    self._rules[category, form] = self._form_rules(category, form)
                rules += self._rules[category, form]
        return rules

    def _form_rules(self, category: Category, form: Form) -> list[_Rule]:
        origin = self._symbol(category)
        # Lark merges two rules that have the same single child, unless their origins differ.
        own = self._slot() if len(form.symbols) == 1 else origin
        rule = _Rule(own, [self._symbol(symbol) for symbol in form.within(category.kind)])
        rule.meaning = form
        return [rule] if own is origin else [rule, _Rule(origin, [own])]

    def _value_rules(self, words: Words, values: Sequence[Occurrence]) -> list[_Predictions]:
        predictions: list[_Predictions] = [defaultdict(list) for _ in range(len(words) + 1)]
        for value in values:
            rule = _Rule(self._symbol(value.leaf), [_ANY_WORD] * (value.end - value.start))
            rule.meaning = value.leaf
            predictions[value.start][rule.origin].append(rule)
        return predictions

    def _symbol(self, symbol: Symbol) -> Any:
        if symbol not in self._symbols:
            self._symbols[symbol] = self._word(symbol) if isinstance(symbol, str) else self._slot()
        return self._symbols[symbol]

    def _word(self, name: str) -> _Word:
        self._parser.TERMINALS.add(word := _Word(name))
        return word

    def _slot(self) -> _Slot:
        self._parser.NON_TERMINALS.add(slot := _Slot("slot"))
        return slot


class _Forest:
    def __init__(self, values: Sequence[Occurrence]) -> None:
        self._values = {value[:3]: value for value in values}
        self._done: dict[int, list[tuple[_Part, ...]] | None] = {}
        self.has_cycle = False

    def sequences(self, node: Any) -> list[tuple[_Part, ...]]:
        """Up to two ways to read a node. A finished symbol is one part, and half a rule is several."""
        if node is None:
            return [()]
        if id(node) not in self._done:
            self._done[id(node)] = None
            ways = list(self._ways(node))
            self._done[id(node)] = sorted(dict.fromkeys(ways), key=_guesses)[:2] if len(ways) > 1 else ways
        found = self._done[id(node)]
        self.has_cycle |= found is None
        return found or []

    def _ways(self, node: SymbolNode) -> Iterator[tuple[_Part, ...]]:
        for family in node:
            meaning = None if node.is_intermediate else family.rule.meaning
            if isinstance(meaning, Leaf):
                yield ((node.start, node.end, self._values[meaning, node.start, node.end]),)
                continue
            is_word = not isinstance(family.right, SymbolNode)
            for left in self.sequences(family.left):
                for right in [((node.end - 1, node.end, None),)] if is_word else self.sequences(family.right):
                    yield (_applied(meaning, left + right),) if meaning else left + right


def _guesses(parts: tuple[_Part, ...]) -> int:
    return sum(filler.guess for _, _, filler in parts if filler)


def _applied(form: Form, parts: tuple[_Part, ...]) -> _Part:
    start, end = parts[0][0], parts[-1][1]
    filled: tuple[Filled, ...] = ()
    for slot, (first, last, filler) in zip(form.slots, parts, strict=True):
        if slot == REST and isinstance(filler, Derivation):
            filled += filler.filled
        elif slot is not None and filler:
            filled += (Filled(slot, first, last, filler),)
    if not form.phrase:
        return start, end, filled[0].filler
    return start, end, Derivation(form.phrase, start, end, filled, _guesses(parts))
