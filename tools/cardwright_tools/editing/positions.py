"""Converts between the compiler's lines and columns and the protocol's positions.

The compiler also ends a line at a form feed or U+2028, and drops byte-order marks. The protocol does neither.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from itertools import accumulate

from lsprotocol import types as lsp

from cardwright_compiler import LINE_END, plain_lines

_COMPILER_LINE_END = re.compile(f"{LINE_END.pattern}|\n")
_PROTOCOL_LINE_END = re.compile(r"\r\n|\r|\n")


class Positions:
    def __init__(self, text: str, units: Callable[[str], int]) -> None:
        """`units` gives the length of a text as the editor counts it."""
        self._text, self._units = text, units
        self._lines = _extents(text, _COMPILER_LINE_END)
        self._protocol_lines = _extents(text, _PROTOCOL_LINE_END)

    def range(self, line: int, column: int, length: int) -> lsp.Range:
        """Lines and columns count from 1."""
        start, end = self._lines[min(line, len(self._lines)) - 1]
        offsets = [*(n for n in range(start, end) if self._text[n] != "\ufeff"), end]
        first, last = (offsets[min(n - 1, len(offsets) - 1)] for n in (column, column + length))
        return lsp.Range(self._position(first), self._position(last))

    def whole(self) -> lsp.Range:
        return lsp.Range(lsp.Position(0, 0), self._position(len(self._text)))

    def before(self, position: lsp.Position) -> list[str]:
        """The compiler's lines, up to this position."""
        start, end = self._protocol_lines[min(position.line, len(self._protocol_lines) - 1)]
        ends = list(accumulate(map(self._units, self._text[start:end])))
        return plain_lines(self._text[: start + bisect_right(ends, position.character)]).split("\n")

    def _position(self, offset: int) -> lsp.Position:
        line = bisect_left(self._protocol_lines, offset, key=lambda extent: extent[1])
        return lsp.Position(line, self._units(self._text[self._protocol_lines[line][0] : offset]))


def _extents(text: str, line_end: re.Pattern[str]) -> list[tuple[int, int]]:
    edges = [0, *(edge for found in line_end.finditer(text) for edge in found.span()), len(text)]
    return list(zip(edges[::2], edges[1::2], strict=True))
