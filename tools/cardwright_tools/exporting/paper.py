"""Where cards and cut marks go on a sheet of paper. Lengths are in points, from its top left corner."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from ..printing import HEIGHT, WIDTH

PAPERS = {"a4": (595.276, 841.89), "letter": (612.0, 792.0)}
BLEED = 9
"""An eighth of an inch."""
_LEAST_MARGIN = 18
_MARK_GAP, _MARK_LENGTH = 1, 12


@dataclass(frozen=True)
class Paper:
    """The grid is centred, so that backs fall behind their fronts."""

    width: float
    height: float
    bleed: int

    @classmethod
    def named(cls, name: str, bleed: int) -> Paper:
        """Upright, unless it holds more cards on its side."""
        width, height = PAPERS[name]
        return max(cls(width, height, bleed), cls(height, width, bleed), key=lambda paper: paper.room)

    @property
    def columns(self) -> list[float]:
        return self._starts(self.width, WIDTH)

    @property
    def rows(self) -> list[float]:
        return self._starts(self.height, HEIGHT)

    @property
    def room(self) -> int:
        return len(self.columns) * len(self.rows)

    def places(self, is_reverse: bool = False) -> list[tuple[float, float]]:
        columns = self.columns[::-1] if is_reverse else self.columns
        return [(x, y) for y in self.rows for x in columns]

    def cut_marks(self) -> Iterator[tuple[float, float, float, float]]:
        """Lines in the margins, in line with each edge of each card."""
        for x in sorted({edge for start in self.columns for edge in (start, start + WIDTH)}):
            yield from ((x, near, x, far) for near, far in self._margins(self.rows[0], self.height))
        for y in sorted({edge for start in self.rows for edge in (start, start + HEIGHT)}):
            yield from ((near, y, far, y) for near, far in self._margins(self.columns[0], self.width))

    def _margins(self, first_edge: float, length: float) -> list[tuple[float, float]]:
        near = first_edge - self.bleed - _MARK_GAP
        return [(near, near - _MARK_LENGTH), (length - near, length - near + _MARK_LENGTH)]

    def _starts(self, length: float, card: float) -> list[float]:
        pitch = card + 2 * self.bleed
        count = int((length - 2 * _LEAST_MARGIN) // pitch)
        return [round((length - count * pitch) / 2 + self.bleed, 2) + n * pitch for n in range(count)]
