"""The IR of one mode: all that an engine needs."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from cardwright._layout import Layout

from .nodes import Function, Site, Variable

if TYPE_CHECKING:
    from ..check.model import Measure


@dataclass(frozen=True)
class Program:
    game: str
    mode: str
    sizes: dict[str, int]
    functions: dict[str, Function]
    variables: dict[str, Variable]
    sites: dict[Site, int]
    set_up: str
    play: str
    measures: list[Measure]
    layout: Layout
    players: int | None  # where every battle has the same number

    @property
    def roots(self) -> list[str]:
        return [self.set_up, self.play, *(measure.function for measure in self.measures)]


def extents(variable: Variable, sizes: dict[str, int]) -> list[int]:
    return [
        dimension if isinstance(dimension, int) else sizes[dimension] for dimension in variable.dimensions
    ]
