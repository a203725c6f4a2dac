"""Runs Lark's Earley parser over one line, and takes the first two derivations from its forest.

The rules are handed to Lark as objects, since reading them from text would cost more than the parse.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from lark.common import LexerConf, ParserConf
from lark.exceptions import UnexpectedEOF, UnexpectedToken
from lark.grammar import NonTerminal, Rule, Terminal
from lark.parsers.earley import Parser
from lark.parsers.earley_forest import SymbolNode

from .grammar import Category, Form, Productions, Symbol
from .values import Leaf
from .words import Words

_ANY_WORD = "any word"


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


def derive(
    productions: Productions, start: Category, words: Words, values: Sequence[Occurrence]
) -> list[Derivation] | Stuck:
    """One derivation, or two if the line is ambiguous. Those with the least guessing come first."""
    if not productions:
        return Stuck(0)
    symbols: dict[object, NonTerminal] = {}

    def named(meaning: object) -> NonTerminal:
        return symbols.get(meaning) or symbols.setdefault(meaning, NonTerminal(str(len(symbols))))

    def translated(symbol: Symbol) -> Terminal | NonTerminal:
        return Terminal(symbol) if isinstance(symbol, str) else named(symbol)

    rules = []
    # Lark merges rules that have the same children, so each form and value has a symbol of its own.
    for category, forms in productions.items():
        for form in forms:
            own = named((form, category.kind))
            rules += [
                Rule(named(category), [own]),
                Rule(own, list(map(translated, form.within(category.kind)))),
            ]
    for value in values:
        spelling = [Terminal(f"word {value.start}"), *[Terminal(_ANY_WORD)] * (value.end - value.start - 1)]
        rules += [Rule(named(value.leaf), [named(value)]), Rule(named(value), spelling)]
    # No word matches these. They define the slots that nothing fills, and show which were expected.
    slots = {f"slot {symbol.name}": s for s, symbol in symbols.items() if isinstance(s, Category | Leaf)}
    rules += [Rule(named(slot), [Terminal(name)]) for name, slot in slots.items()]

    accepted = [{word, f"word {position}", _ANY_WORD} for position, word in enumerate(words)]
    parser = Parser(
        LexerConf([], None),  # type: ignore[arg-type]
        ParserConf(rules, {}, [named(start).name]),
        lambda terminal, position: terminal.name in accepted[position],
        tree_class=None,
    )
    try:
        root = parser.parse(_Positions(len(words)), named(start).name)  # type: ignore[no-untyped-call]
    except (UnexpectedToken, UnexpectedEOF) as error:
        position = error.token if isinstance(error, UnexpectedToken) else len(words)
        expected = {str(name) for name in error.expected}
        begun = frozenset(slots[name] for name in expected if name in slots)
        return Stuck(position, frozenset(name for name in expected if " " not in name), begun)
    forest = _Forest({symbol.name: meaning for meaning, symbol in symbols.items()})
    found = [parts[0][2] for parts in forest.sequences(root) if isinstance(parts[0][2], Derivation)]
    # Phrases that wrap each other with no word of their own can be read in endless ways.
    return (found * 2)[:2] if forest.has_cycle else found


class _Positions:
    def __init__(self, count: int) -> None:
        self._count = count

    def lex(self, expected: object) -> Iterator[int]:
        return iter(range(self._count))


class _Forest:
    def __init__(self, meanings: Mapping[str, object]) -> None:
        self._meanings = meanings
        self._done: dict[int, list[tuple[_Part, ...]] | None] = {}
        self.has_cycle = False

    def sequences(self, node: Any) -> list[tuple[_Part, ...]]:
        """Up to two ways to read a node. A finished symbol is one part, and half a rule is several."""
        if not isinstance(node, SymbolNode):
            return [()] if node is None else [((node.token, node.token + 1, None),)]
        if id(node) not in self._done:
            self._done[id(node)] = None
            ways = dict.fromkeys(self._ways(node))
            self._done[id(node)] = sorted(ways, key=_guesses)[:2]
        found = self._done[id(node)]
        self.has_cycle |= found is None
        return found or []

    def _ways(self, node: SymbolNode) -> Iterator[tuple[_Part, ...]]:
        meaning = None if node.is_intermediate else self._meanings[node.s.name]
        if isinstance(meaning, Occurrence):
            yield ((node.start, node.end, meaning),)
            return
        form = meaning[0] if type(meaning) is tuple else None
        for family in node.children:
            for left in self.sequences(family.left):
                for right in self.sequences(family.right):
                    yield (_applied(form, left + right),) if form else left + right


def _guesses(parts: tuple[_Part, ...]) -> int:
    return sum(filler.guess for _, _, filler in parts if filler)


def _applied(form: Form, parts: tuple[_Part, ...]) -> _Part:
    start, end = parts[0][0], parts[-1][1]
    filled = tuple(
        Filled(slot, first, last, filler)
        for slot, (first, last, filler) in zip(form.slots, parts, strict=True)
        if slot is not None and filler
    )
    if not form.phrase:
        return start, end, filled[0].filler
    return start, end, Derivation(form.phrase, start, end, filled, _guesses(parts))
