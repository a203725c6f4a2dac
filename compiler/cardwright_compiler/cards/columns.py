"""What can begin at one word. Lengths are masks, with bit n for n words, so lines can share them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .grammar import Category, Form, Symbol
from .pool import Reading
from .values import Leaf, Value

ByLength = dict[tuple[Leaf | Category, int], list[Value | Reading]]


class Column(NamedTuple):
    """How long each symbol, and each form, that begins at a word can be.

    Earlier words see only `lengths`, and columns with the same `likeness` have the same.
    """

    lengths: dict[Symbol, int]
    forms: dict[Category, dict[Form, int]]
    likeness: object
    weight: int  # the bits in `lengths`


LAST_COLUMN = Column({}, {}, object(), 0)


class _Question(NamedTuple):
    """Asks for the likeness of the column so many words on."""

    distance: int
    answers: dict[object, _Question | Column]


@dataclass(eq=False, slots=True)
class Opening:
    """A word, and the values that begin with it, by their symbol and length.

    It remembers each column that it has had, under the later columns that were looked at to work that out.
    """

    word: str
    values: ByLength = field(default_factory=dict)
    _columns: dict[object, _Question | Column] = field(default_factory=dict)
    _likenesses: dict[Hashable, object] = field(default_factory=dict)

    def recalled(self, columns: Sequence[Column], position: int) -> Column | None:
        found = self._columns.get(None)
        while isinstance(found, _Question):
            found = found.answers.get(columns[position + found.distance].likeness)
        return found

    def remembered(
        self,
        lengths: dict[Symbol, int],
        forms: dict[Category, dict[Form, int]],
        looked_at: Iterable[tuple[int, Column]],
    ) -> Column:
        """The columns come nearest first, since those before one decide whether it is looked at."""
        likeness = self._likenesses.setdefault(frozenset(lengths.items()), object())
        column = Column(lengths, forms, likeness, sum(map(int.bit_count, lengths.values())))
        answers, answer = self._columns, None
        for distance, later in looked_at:
            question = answers.setdefault(answer, _Question(distance, {}))
            assert isinstance(question, _Question)
            answers, answer = question.answers, later.likeness
        answers[answer] = column
        return column
