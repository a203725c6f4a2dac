"""The IR of one mode: all that an engine needs."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from cardwright.contract.layout import Layout

from .graphs import has_a_cycle
from .nodes import Function, Level, Site, Variable
from .types import Type
from .walk import callees


@dataclass(frozen=True)
class Measure:
    name: str
    type: Type
    low: int
    high: int
    function: str


@dataclass(frozen=True)
class Program:
    game: str
    mode: str
    sizes: dict[str, int]
    kinds: frozenset[str]
    labels: dict[str, list[str]]  # what the members of some domains are called, for people
    functions: dict[str, Function]
    variables: dict[str, Variable]
    sites: dict[Site, int]
    set_up: str | None  # a single matchup starts from a state that is compiled in
    play: str
    measures: list[Measure]
    layout: Layout
    players: int | None  # where every battle has the same number
    level: Level = Level.LOWERED
    direct_play: str | None = None  # the copy of `play` that neither pauses nor logs
    fill_tables: str | None = None
    fill_memos: str | None = None
    survey: str | None = None  # it answers the layout's questions
    rewind_facts: str | None = None  # for when a playout has put the state back
    next_suffix: int = 1  # for the locals and labels that inlining renames

    @property
    def played(self) -> list[str]:
        """The functions that a battle enters by."""
        entries = [self.set_up, self.survey, self.play, *(measure.function for measure in self.measures)]
        return [name for name in entries if name]

    @property
    def is_recursive(self) -> bool:
        return has_a_cycle({name: callees(function) for name, function in self.functions.items()})

    @property
    def roots(self) -> list[str]:
        return [
            *self.played,
            *filter(None, (self.fill_tables, self.fill_memos, self.rewind_facts, self.direct_play)),
        ]


Observer = Callable[[str, Program], None]
"""It is shown a program after each pass, with that pass's name."""


def ignore_pass(step: str, program: Program) -> None:
    """The observer of an ordinary build."""


def extents(variable: Variable, sizes: dict[str, int]) -> list[int]:
    return [
        dimension if isinstance(dimension, int) else sizes[dimension] for dimension in variable.dimensions
    ]
