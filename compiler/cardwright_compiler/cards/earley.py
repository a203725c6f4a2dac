"""Runs Lark's Earley parser over one line, and gives the forest of its derivations.

Having Lark analyse a game's whole grammar would cost more than all of its parses. So one parser serves every
line, and is told at each word which rules can begin there. Words that have been read before are one token.
"""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lark.common import LexerConf, ParserConf
from lark.grammar import NonTerminal, Rule, Terminal
from lark.parsers.earley import Parser
from lark.parsers.earley_forest import SymbolNode

from .chart import Chart, Occurrence, Useful, openings_of
from .grammar import Category, Form, Grammar, Symbol
from .words import Words

_START = NonTerminal("line")


class Way(NamedTuple):
    """A form's last symbol, and the symbols before it. `form` is given only where the form is complete."""

    form: Form | None
    before: Forest | None
    last: Forest | None  # nothing for a word


@dataclass(eq=False, slots=True)
class Forest:
    """Every way to derive some words. It holds no value, so lines of one shape share it."""

    start: int
    end: int
    ways: list[Way] = field(default_factory=list)
    value: Occurrence | None = None
    head: Category | None = None  # nothing for half a form, or a value


class Sketch(NamedTuple):
    """All that the parser is told of a line, so lines with one sketch have one forest."""

    start: Category
    tokens: Words
    forms: tuple[frozenset[Form], ...]  # those that may begin at each token
    values: frozenset[Occurrence]


def sketched(start: Category, useful: Useful) -> tuple[Sketch, list[int]]:
    """Also gives the word at which each token begins, and then the line's length."""
    spans = useful.spans + useful.known
    cuts = sorted({first for _, first, _ in spans} | {last for _, _, last in spans})
    number = {cut: n for n, cut in enumerate(cuts)}
    tokens, values = [""] * (len(cuts) - 1), []
    for symbol, first, last in spans:
        if isinstance(symbol, str):
            tokens[number[first]] = symbol
        else:
            values.append(Occurrence(symbol, number[first], number[last]))
    forms = tuple([frozenset(useful.forms.get(cut, ())) for cut in cuts])
    return Sketch(start, tuple(tokens), forms, frozenset(values)), cuts


class _Word(Terminal):
    """These three compare by identity, which is quick, and keeps phrases with the same pattern apart."""

    __eq__, __hash__ = object.__eq__, object.__hash__


class _Slot(NonTerminal):
    __eq__, __hash__ = object.__eq__, object.__hash__
    head: Category | None = None


class _Rule(Rule):
    __eq__, __hash__ = object.__eq__, object.__hash__
    meaning: Form | Occurrence | None = None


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
        self._rules: dict[Form, list[_Rule]] = {}
        self._forests: dict[Sketch, Forest] = {}

    def derive(
        self, grammar: Grammar, start: Category, words: Words, values: Sequence[Occurrence]
    ) -> Forest | None:
        """The forest with a token for each word, in which the values are the ones given."""
        chart = Chart(grammar, openings_of(words, values))
        if not chart.covers(start):
            return None
        useful = chart.useful(start)
        forms = tuple(frozenset(useful.forms.get(n, ())) for n in range(len(words) + 1))
        spans = set(useful.spans)
        return self.forest(
            grammar, Sketch(start, words, forms, frozenset(v for v in values if v[:3] in spans))
        )

    def forest(self, grammar: Grammar, sketch: Sketch) -> Forest:
        if (found := self._forests.get(sketch)) is None:
            with self._lock:
                found = self._forests[sketch] = self._parsed(grammar, sketch)
        return found

    def _parsed(self, grammar: Grammar, sketch: Sketch) -> Forest:
        self._words, self._predictions = sketch.tokens, [defaultdict(list) for _ in sketch.forms]
        self._predictions[0][_START].append(_Rule(_START, [self._symbol(sketch.start)]))
        for forms, found in zip(sketch.forms, self._predictions, strict=True):
            for rule in (rule for form in forms for rule in self._form_rules(form, grammar.order[form])):
                found[rule.origin].append(rule)
        for value in sketch.values:
            rule = _Rule(self._symbol(value.symbol), [_ANY_WORD] * (value.end - value.start))
            rule.meaning = value
            self._predictions[value.start][rule.origin].append(rule)
        self._parser.predictions = self._predictions[0]
        return _forest(self._parser.parse(self, _START.name))  # type: ignore[no-untyped-call]

    def lex(self, expected: object) -> Iterator[str]:
        """Lark asks for each word before it predicts what begins there."""
        for position, word in enumerate(self._words):
            self._parser.predictions = self._predictions[position]
            yield word
        self._parser.predictions = self._predictions[-1]

    def _form_rules(self, form: Form, order: int) -> list[_Rule]:
        if form not in self._rules:
            origin = self._symbol(form.head)
            # Lark merges two rules that have the same single child, unless their origins differ.
            own = self._slot() if len(form.symbols) == 1 else origin
            rule = _Rule(own, [self._symbol(symbol) for symbol in form.symbols], order)
            rule.meaning = form
            self._rules[form] = [rule] if own is origin else [rule, _Rule(origin, [own], order)]
        return self._rules[form]

    def _symbol(self, symbol: Symbol) -> Any:
        if symbol not in self._symbols:
            self._symbols[symbol] = self._word(symbol) if isinstance(symbol, str) else self._slot(symbol)
        return self._symbols[symbol]

    def _word(self, name: str) -> _Word:
        self._parser.TERMINALS.add(word := _Word(name))
        return word

    def _slot(self, symbol: Symbol | None = None) -> _Slot:
        self._parser.NON_TERMINALS.add(slot := _Slot("slot"))
        slot.head = symbol if isinstance(symbol, Category) else None
        return slot


def _forest(root: SymbolNode) -> Forest:
    made: dict[int, Forest] = {}
    pending: list[SymbolNode] = []

    def of(node: object) -> Forest | None:
        if not isinstance(node, SymbolNode):
            return None
        if id(node) not in made:
            made[id(node)] = Forest(node.start, node.end, head=getattr(node.s, "head", None))
            pending.append(node)
        return made[id(node)]

    of(root)
    for node in pending:
        # In the order of the rules, whatever else the line has and whatever was read before it.
        for family in sorted(node, key=lambda way: (way.rule.order, getattr(way.left, "end", 0))):
            meaning = None if node.is_intermediate else family.rule.meaning
            if isinstance(meaning, Occurrence):
                made[id(node)].value = meaning
            else:
                made[id(node)].ways.append(Way(meaning, of(family.left), of(family.right)))
    return made[id(root)]
