"""Lays a scene out as lines for a terminal."""

from __future__ import annotations

import itertools
import shutil
import textwrap
from collections import Counter

from ..terminal import plain, width
from .scene import Area, Board, Cell, Figure, Group, Scene

_INDENT = "  "
_LEAST_COLUMN_WIDTH = 18


def draw(scene: Scene, with_lines: bool = False) -> list[str]:
    """`with_lines` adds the text of each card that is drawn in full."""
    room, lines = _room(), []
    for board in scene.boards:
        lines += [*_board(board), *_key(board, room, with_lines), ""]
    for area in scene.areas:
        lines += _area(area, room, with_lines)
    return lines


def boards(scene: Scene) -> list[str]:
    return [line for board in scene.boards for line in _board(board)]


def card(figure: Figure) -> list[str]:
    return _figure(figure, "", _room(), "", with_lines=True)


def _room() -> int:
    return max(40, min(shutil.get_terminal_size((100, 24)).columns, 140)) - 1


def _wrapped(text: str, room: int, indent: str = "") -> list[str]:
    return textwrap.wrap(plain(text), room, initial_indent=indent, subsequent_indent=indent + 2 * _INDENT)


def _pad(text: str, columns: int, centred: bool = False) -> str:
    spare = max(0, columns - width(text))
    before = spare // 2 if centred else 0
    return " " * before + text + " " * (spare - before)


def _token(figure: Figure) -> str:
    return figure.label if figure.owner is None else f"{figure.owner + 1}:{figure.label}"


def _content(cell: Cell) -> str:
    """An empty cell shows its name, which is how a choice speaks of it."""
    figures = sorted(cell.figures, key=lambda figure: figure.owner is None)
    text = _token(figures[0]) if figures else cell.name
    if len(figures) > 1:
        text += "+"
    return f"{text}*" if cell.marks else text


def _board(board: Board) -> list[str]:
    rows = [[_content(cell) for cell in row] for row in board.rows]
    inside = max(7 if board.hexagonal else 5, *(width(text) for row in rows for text in row)) | 1
    texts = ["|" + "|".join(_pad(text, inside, centred=True) for text in row) + "|" for row in rows]
    if not board.hexagonal:
        rule = "+" + ("-" * inside + "+") * len(rows[0])
        return [rule, *itertools.chain.from_iterable((text, rule) for text in texts)]
    # Each line of slopes closes the row above it and opens the row below.
    half = (inside + 1) // 2
    slopes = [[" "] * (2 * half * max(map(len, rows)) + half + 1) for _ in range(len(rows) + 1)]
    for number, row in enumerate(rows):
        for centre in range(half + number % 2 * half, number % 2 * half + 2 * half * len(row), 2 * half):
            left, right = centre - (half + 1) // 2, centre + half // 2
            slopes[number][left], slopes[number][right] = "/", "\\"
            slopes[number + 1][left], slopes[number + 1][right] = "\\", "/"
    lines = ["".join(slopes[0]).rstrip()]
    for number, text in enumerate(texts):
        lines += [" " * half * (number % 2) + text, "".join(slopes[number + 1]).rstrip()]
    return lines


def _key(board: Board, room: int, with_lines: bool) -> list[str]:
    cells = [cell for row in board.rows for cell in row]
    standing = [(figure, cell.name) for cell in cells for figure in cell.figures]
    lines = []
    for figure, name in sorted(standing, key=lambda found: (found[0].owner is None, found[0].owner)):
        lines += _figure(figure, f"{_pad(_token(figure), 6)} {name:3} ", room, _INDENT, with_lines)
    marked: dict[str, list[str]] = {}
    for cell in cells:
        for mark in cell.marks:
            marked.setdefault(mark, []).append(cell.name)
    for mark, names in marked.items():
        lines += _wrapped(f"* {mark} ({', '.join(names)})", room, _INDENT)
    return lines


def _figure(figure: Figure, prefix: str, room: int, indent: str, with_lines: bool) -> list[str]:
    stats = f": {', '.join(figure.stats)}" if figure.stats else ""
    marks = f" [{', '.join(figure.marks)}]" if figure.marks else ""
    lines = _wrapped(f"{prefix}{figure.name}{stats}{marks}", room, indent)
    for line in figure.lines if with_lines else []:
        lines += _wrapped(f"- {line}", room, indent + _INDENT)
    return lines


def _area(area: Area, room: int, with_lines: bool) -> list[str]:
    if not area.marks and not area.groups:
        return []
    lines = _wrapped(f"{area.title}: {', '.join(area.marks)}".removesuffix(": "), room)
    columns = [group for group in area.groups if group.layout == "column"]
    abreast = max(1, room // (_LEAST_COLUMN_WIDTH + 3))
    for first in range(0, len(columns), abreast):
        lines += _columns(
            columns[first : first + abreast], room // min(abreast, len(columns)) - 4, with_lines
        )
    for group in area.groups:
        if group.layout != "column":
            lines += _group(group, room, with_lines)
    return lines


def _columns(groups: list[Group], room: int, with_lines: bool) -> list[str]:
    blocks = []
    for group in groups:
        block = [group.title]
        for figure in group.figures:
            block += textwrap.wrap(plain(figure.name), room)
            details = [", ".join(figure.stats), f"[{', '.join(figure.marks)}]" if figure.marks else ""]
            for detail in details + [f"- {line}" for line in figure.lines if with_lines]:
                block += textwrap.wrap(plain(detail), room, initial_indent=" ", subsequent_indent=" ")
        blocks.append(block)
    widths = [max(map(width, block)) for block in blocks]
    return [
        (_INDENT + " ".join(f"| {_pad(text, most)}" for text, most in zip(row, widths, strict=True))).rstrip()
        for row in itertools.zip_longest(*blocks, fillvalue="")
    ]


def _group(group: Group, room: int, with_lines: bool) -> list[str]:
    if group.layout == "count":
        return _wrapped(f"{group.title}: {len(group.figures)}", room, _INDENT)
    has_details = any(found.stats or found.marks or (with_lines and found.lines) for found in group.figures)
    if group.layout == "names" or not has_details:
        names = Counter(f"{f.name} [{', '.join(f.marks)}]" if f.marks else f.card for f in group.figures)
        listed = ", ".join(name if copies == 1 else f"{copies}x {name}" for name, copies in names.items())
        return _wrapped(f"{group.title}: {listed}", room, _INDENT)
    lines = [f"{_INDENT}{plain(group.title)}:"]
    for figure in group.figures:
        lines += _figure(figure, "", room, 2 * _INDENT, with_lines)
    return lines
