"""What can begin at one word. Lengths are masks, with bit n for n words, so lines can share them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from .grammar import Category, Form, Symbol
from .pool import Reading
from .values import Leaf, Value

ByLength = dict[tuple[Leaf | Category, int], list[Value | Reading]]


@dataclass(slots=True)
class Column:
    """How long each symbol, and each form, that begins at a word can be.

    Earlier words see only `lengths`, and columns with the same `likeness` have the same for every
    symbol that a form can have after its first.
    """

    lengths: dict[Symbol, int]
    forms: dict[Category, dict[Form, int]]
    likeness: object
    weight: int  # the bits in `lengths`


LAST_COLUMN = Column({}, {}, object(), 0)


@dataclass(slots=True)
class _Question:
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

    def recalled(self, columns: Sequence[Column], position: int) -> Column | None:
        found = self._columns.get(None)
        while type(found) is _Question:
            found = found.answers.get(columns[position + found.distance].likeness)
        return found  # type: ignore[return-value]

    def remembered(
        self,
        lengths: dict[Symbol, int],
        forms: dict[Category, dict[Form, int]],
        likeness: object,
        looked_at: Iterable[tuple[int, Column]],
    ) -> Column:
        """The columns come nearest first, since those before one decide whether it is looked at."""
        column = Column(lengths, forms, likeness, sum(map(int.bit_count, lengths.values())))
        answers, answer = self._columns, None
        for distance, later in looked_at:
            question = answers.setdefault(answer, _Question(distance, {}))
            assert isinstance(question, _Question)
            answers, answer = question.answers, later.likeness
        answers[answer] = column
        return column
