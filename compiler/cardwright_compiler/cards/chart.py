"""Finds which forms can cover which words of a line, so that the parser tries only those that lead somewhere.

A set of positions is a mask, with bit n for the place before word n.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from cardwright.contract.layout import members

from .columns import LAST_COLUMN, Column, Opening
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


Span = tuple[Symbol, int, int]


class Useful(NamedTuple):
    """What some reading of the whole line has in it."""

    forms: dict[int, set[Form]]  # by where they begin
    spans: list[Span]  # of words and of values
    known: list[Span]  # of categories that were not looked into


class _Rest(NamedTuple):
    lengths: int
    forms: dict[Form, int]
    looked_at: int


def openings_of(words: Words, values: Iterable[Occurrence]) -> list[Opening]:
    """For a chart that is not asked what its values are."""
    openings = [Opening(word) for word in words]
    for symbol, start, end, _ in values:
        openings[start].values[symbol, end - start] = []
    return openings


class Chart:
    def __init__(self, grammar: Grammar, openings: Sequence[Opening]) -> None:
        self._grammar, self._openings, self._length = grammar, openings, len(openings)
        self._columns = columns = [LAST_COLUMN] * (len(openings) + 1)
        self._rests: dict[tuple[Category, int], _Rest] = {}
        self._looked_at = 0
        for start in reversed(range(len(openings))):
            columns[start] = openings[start].recalled(columns, start) or self._column(start)

    @property
    def weight(self) -> int:
        """How many stretches of words some symbol covers, counted for each symbol."""
        return sum([column.weight for column in self._columns])

    def ends(self, symbol: Symbol, start: int) -> int:
        if lengths := self._columns[start].lengths.get(symbol):
            return lengths << start
        if isinstance(symbol, Category) and symbol in self._grammar.rests:
            return self._rest(symbol, start).lengths << start
        return 0

    def covers(self, symbol: Symbol) -> bool:
        return bool(self.ends(symbol, 0) >> self._length & 1)

    def _column(self, start: int) -> Column:
        opening, onward = self._openings[start], self._grammar.root.onward
        here: dict[Symbol, int] = {opening.word: 2}
        for value, length in opening.values:
            here[value] = here.get(value, 0) | 1 << length
        forms: dict[Category, dict[Form, int]] = {}
        agenda, self._looked_at = list(here.items()), 0
        for symbol, reached in agenda:
            for form, ends in self._completed(onward[symbol], reached << start) if symbol in onward else ():
                alike = forms.setdefault(form.head, {})
                alike[form] = alike.get(form, 0) | ends >> start
                if fresh := ends >> start & ~here.get(form.head, 0):
                    here[form.head] = here.get(form.head, 0) | fresh
                    agenda.append((form.head, fresh))
        # Numbers and tags that no form spells out leave the words before them the same to do.
        usable = frozenset(item for item in here.items() if item[0] in self._grammar.later_symbols)
        likeness = self._grammar.likenesses.setdefault(usable, object())
        looked_at = ((n - start, self._columns[n]) for n in _places(self._looked_at))
        return opening.remembered(here, forms, likeness, looked_at)

    def _rest(self, symbol: Category, start: int) -> _Rest:
        if (symbol, start) not in self._rests:
            before, self._looked_at = self._looked_at, 0
            lengths, forms = 0, dict[Form, int]()
            for form, ends in self._completed(self._grammar.rests[symbol], 1 << start):
                forms[form] = forms.get(form, 0) | ends >> start
                lengths |= ends >> start
            self._rests[symbol, start], self._looked_at = _Rest(lengths, forms, self._looked_at), before
        rest = self._rests[symbol, start]
        self._looked_at |= rest.looked_at
        return rest

    def _completed(self, first: Branch, reached: int) -> list[tuple[Form, int]]:
        found, pending = [], [(first, reached)]
        for branch, mask in pending:
            for form in branch.forms:
                found.append((form, mask))
            if onward := branch.onward:
                self._looked_at |= mask
                further: dict[Symbol, int] = {}
                for position in _places(mask):
                    here = self._columns[position].lengths
                    for symbol in here.keys() & onward.keys():
                        further[symbol] = further.get(symbol, 0) | here[symbol] << position
                for symbol, ends in further.items():
                    pending.append((onward[symbol], ends))
            for rest, after in branch.rests.items():
                if ends := self._advance(mask, rest):
                    pending.append((after, ends))
        return found

    def _advance(self, mask: int, symbol: Symbol) -> int:
        reached = 0
        for position in _places(mask):
            lengths = self._columns[position].lengths.get(symbol)
            reached |= lengths << position if lengths else self.ends(symbol, position)
        return reached

    def useful(self, start: Category, is_known: Callable[[Span], bool] | None = None) -> Useful:
        useful, joints = Useful({}, [], []), 0
        pending: list[tuple[Symbol, int, int]] = [(start, 0, 1 << self._length)]
        wanted: dict[tuple[Symbol, int], int] = {(start, 0): 1 << self._length}
        for head, position, mask in pending:
            values = self._openings[position].values
            if type(head) is not Category:
                for end in _places(mask):
                    useful.spans.append((head, position, end))
                continue
            for end in _places(mask):
                if values and (head, end - position) in values:
                    useful.spans.append((head, position, end))
                elif is_known and is_known((head, position, end)):
                    useful.known.append((head, position, end))
                    mask ^= 1 << end
            if not mask:
                continue
            for form, lengths in self._forms(head, position).items():
                if not (ends := lengths << position & mask):
                    continue
                useful.forms.setdefault(position, set()).add(form)
                for symbol, first, lasts in self._parts(form, position, ends):
                    joints += lasts.bit_count()
                    if fresh := lasts & ~(before := wanted.get((symbol, first), 0)):
                        wanted[symbol, first] = before | fresh
                        pending.append((symbol, first, fresh))
            if joints > _MOST_JOINTS and not is_known:
                raise TooTangled
        return useful

    def _forms(self, head: Category, start: int) -> dict[Form, int]:
        if head in self._grammar.rests:
            return self._rest(head, start).forms
        return self._columns[start].forms.get(head, {})

    def _parts(self, form: Form, start: int, ends: int) -> list[tuple[Symbol, int, int]]:
        if len(form.symbols) == 1:
            return [(form.symbols[0], start, ends)]
        starts, parts = [1 << start], []
        for symbol in form.symbols[:-1]:
            starts.append(self._advance(starts[-1], symbol))
        for symbol in reversed(form.symbols):
            before = 0
            for position in _places(starts.pop()):
                if lasts := self.ends(symbol, position) & ends:
                    before |= 1 << position
                    parts.append((symbol, position, lasts))
            ends = before
        return parts

    def stuck(self, start: Category, holders: Sequence[str]) -> Stuck:
        """Where reading stops. If it gets past every word, this tells what could follow them."""
        wanted: list[dict[Symbol, None]] = [{} for _ in self._columns]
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
                        for reached in _places(mask):
                            wanted[reached][symbol] = None
                        mask = self._advance(mask, symbol)
                    for reached in _places(mask):
                        wanted[reached][""] = None
        last = max(position for position, symbols in enumerate(wanted) if symbols)
        words = frozenset(symbol for symbol in wanted[last] if isinstance(symbol, str) and symbol)
        return Stuck(last, words, frozenset(s for s in wanted[last] if not isinstance(s, str)))


@lru_cache(1 << 14)
def _places(mask: int) -> tuple[int, ...]:
    return tuple(members(mask))
