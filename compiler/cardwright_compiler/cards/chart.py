"""Finds which forms can cover which words of a line, so that the parser tries only those that lead somewhere.

A set of positions is a mask, with bit n for the place before word n.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardwright.contract.layout import members

from .grammar import Branch, Category, Form, Grammar, Symbol
from .values import Leaf
from .words import Words

_MOST_JOINTS = 6_000


class Occurrence(NamedTuple):
    """A value among a line's words, or a hole in a wording's meaning.

    `guess` is more than 0 where the words are only taken for a value.
    """

    symbol: Leaf | Category
    start: int
    end: int
    guess: int = 0


class Stuck(NamedTuple):
    """The first word that no reading gets past, and the words and slots that could begin there."""

    position: int
    expected: frozenset[str] = frozenset()
    slots: frozenset[Category | Leaf] = frozenset()


class TooTangled(Exception):
    """The words can be put together in more ways than are worth following."""


class Chart:
    def __init__(self, grammar: Grammar, words: Words, values: Sequence[Occurrence]) -> None:
        self._grammar, self._length = grammar, len(words)
        # For each position: where each symbol, and each form, that begins there can end.
        self._ends: list[dict[Symbol, int]] = [{word: 2 << n} for n, word in enumerate(words)]
        self._ends.append({})
        self._forms: list[dict[Category, dict[Form, int]]] = [{} for _ in self._ends]
        self._rests: dict[tuple[Category, int], int] = {}
        for symbol, start, end, _ in values:
            self._ends[start][symbol] = self._ends[start].get(symbol, 0) | 1 << end
        for start in reversed(range(len(words))):
            self._fill(start)

    def ends(self, symbol: Symbol, start: int) -> int:
        if not isinstance(symbol, Category) or symbol not in self._grammar.rests:
            return self._ends[start].get(symbol, 0)
        if (symbol, start) not in self._rests:
            self._rests[symbol, start] = 0
            for form, mask in self._completed(self._grammar.rests[symbol], 1 << start):
                self._note(form, start, mask)
                self._rests[symbol, start] |= mask
        return self._rests[symbol, start]

    def covers(self, symbol: Symbol) -> bool:
        return bool(self.ends(symbol, 0) >> self._length & 1)

    def _fill(self, start: int) -> None:
        here, onward = self._ends[start], self._grammar.root.onward
        agenda = list(here.items())
        for symbol, reached in agenda:
            for form, mask in self._completed(onward[symbol], reached) if symbol in onward else ():
                self._note(form, start, mask)
                if fresh := mask & ~here.get(form.head, 0):
                    here[form.head] = here.get(form.head, 0) | fresh
                    agenda.append((form.head, fresh))

    def _note(self, form: Form, start: int, mask: int) -> None:
        forms = self._forms[start].setdefault(form.head, {})
        forms[form] = forms.get(form, 0) | mask

    def _completed(self, first: Branch, reached: int) -> list[tuple[Form, int]]:
        found, pending = [], [(first, reached)]
        for branch, mask in pending:
            found += [(form, mask) for form in branch.forms]
            if not branch.onward and not branch.rests:
                continue
            positions, further = list(members(mask)), dict[Symbol, int]()
            for position in positions:
                here = self._ends[position]
                for symbol in here.keys() & branch.onward.keys():
                    further[symbol] = further.get(symbol, 0) | here[symbol]
            pending += [(branch.onward[symbol], ends) for symbol, ends in further.items()]
            for rest, after in branch.rests.items():
                if ends := self._advance(mask, rest):
                    pending.append((after, ends))
        return found

    def _advance(self, mask: int, symbol: Symbol) -> int:
        reached = 0
        for position in members(mask):
            reached |= self.ends(symbol, position)
        return reached

    def useful(self, start: Category) -> tuple[list[list[Form]], set[tuple[Symbol, int, int]]]:
        """The forms that begin at each position in some reading of the whole line, and the spans in them."""
        forms: list[dict[Form, None]] = [{} for _ in self._ends]
        wanted: dict[tuple[Symbol, int], int] = defaultdict(int)
        pending, joints = [(start, 0, 1 << self._length)], 0
        for head, position, mask in pending:
            for form, ends in self._forms[position].get(head, {}).items():
                if not ends & mask:
                    continue
                forms[position][form] = None
                for symbol, first, lasts in self._parts(form, position, ends & mask):
                    joints += lasts.bit_count()
                    if fresh := lasts & ~wanted[symbol, first]:
                        wanted[symbol, first] |= fresh
                        pending += [(symbol, first, fresh)] if isinstance(symbol, Category) else []
            if joints > _MOST_JOINTS:
                raise TooTangled
        spans = {(symbol, first, last) for (symbol, first), mask in wanted.items() for last in members(mask)}
        # In a fixed order, which the hashes of words would not give.
        return [sorted(found, key=self._grammar.order.__getitem__) for found in forms], spans

    def _parts(self, form: Form, start: int, ends: int) -> Iterator[tuple[Symbol, int, int]]:
        starts = [1 << start]
        for symbol in form.symbols[:-1]:
            starts.append(self._advance(starts[-1], symbol))
        for symbol, mask in zip(reversed(form.symbols), reversed(starts), strict=True):
            before = 0
            for position in members(mask):
                if lasts := self.ends(symbol, position) & ends:
                    before |= 1 << position
                    yield symbol, position, lasts
            ends = before

    def stuck(self, start: Category, holders: Sequence[str]) -> Stuck:
        """Where reading stops. If it gets past every word, this tells what could follow them."""
        wanted: list[dict[Symbol, None]] = [{} for _ in self._ends]
        wanted[0][start] = None
        for position, symbols in enumerate(wanted):
            heads = [symbol for symbol in symbols if isinstance(symbol, Category)]
            for head in heads:
                for form in self._grammar.by_head.get(head, ()):
                    if not form.fits(holders):
                        continue
                    if (opening := form.symbols[0]) not in symbols:
                        symbols[opening] = None
                        heads += [opening] if isinstance(opening, Category) else []
                    mask = self.ends(opening, position)
                    for symbol in form.symbols[1:] if mask else ():
                        for reached in members(mask):
                            wanted[reached][symbol] = None
                        mask = self._advance(mask, symbol)
                    for reached in members(mask):
                        wanted[reached][""] = None
        last = max(position for position, symbols in enumerate(wanted) if symbols)
        words = frozenset(symbol for symbol in wanted[last] if isinstance(symbol, str) and symbol)
        return Stuck(last, words, frozenset(s for s in wanted[last] if not isinstance(s, str)))
