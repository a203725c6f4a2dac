"""The limits on a game as a whole, which keep its checking quick and its battles small."""

from __future__ import annotations

from collections.abc import Iterable
from math import prod

from cardwright.contract.abilities import words_of_set
from cardwright.contract.catalog import Shape

from ..diagnostics import Report, Span
from ..ir.build import MOST_MEMBERS
from ..ir.types import Type
from ..model.rules import RoutineSort
from ..syntax import declarations as d
from ..syntax.modules import Declarations
from .checker import Checker

MOST_DECLARATIONS = 5000
MOST_STATE_WORDS = 500_000
MOST_TABLE_WORDS = 4_000_000


def has_too_many_declarations(declared: Declarations, report: Report) -> bool:
    found = [
        *declared.of(d.Routine),
        *declared.of(d.Phrase),
        *declared.of(d.Handler),
        *declared.of(d.Constant),
    ]
    if len(found) > MOST_DECLARATIONS:
        message = f"A game can have {MOST_DECLARATIONS:,} routines, phrases, handlers and constants."
        report.error("limit", found[MOST_DECLARATIONS].span, message, "Join or remove some.")
    return len(found) > MOST_DECLARATIONS


def check_sizes(checker: Checker) -> None:
    rules = checker.rules

    def words(of_type: Type, dimensions: Iterable[str | int]) -> int:
        width = words_of_set(rules.domains[of_type.of].size) if of_type.shape == Shape.SET else 1
        return width * prod(n if isinstance(n, int) else rules.domains[n].size for n in dimensions)

    def limit(parts: list[tuple[int, Span]], most: int, what: str, hint: str) -> None:
        if (total := sum(size for size, _ in parts)) > most:
            message = f"The game's {what} would hold {total:,} numbers, and the limit is {most:,}."
            checker.report.error("limit", max(parts, key=lambda part: part[0])[1], message, hint)

    fields = [
        *rules.fields.values(),
        *(stat for kind in rules.kinds.values() for stat in kind.stats.values()),
    ]
    stored = [(words(found.variable.type, found.variable.dimensions), found.span) for found in fields]
    limit(stored, MOST_STATE_WORDS, "fields and stats", "This is the largest. Give it fewer cells.")
    tables = [
        (
            words(
                found.result,
                (
                    of_type.of or min(MOST_MEMBERS, of_type.high - of_type.low + 1)
                    for _, of_type in found.parameters
                ),
            ),
            found.span,
        )
        for overloads in rules.routines.values()
        for found in overloads
        if found.sort == RoutineSort.TABLE
    ]
    limit(tables, MOST_TABLE_WORDS, "tables", 'This is the largest. Declare it as a "function".')
