"""Looks into the columns whose headings say too little, so that no tag or card line is dropped."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from cardwright.contract.names import nearest

from ..diagnostics import Rejected, Report
from .cells import tick
from .columns import IGNORED, Column, Role, column_name, heading
from .grid import Grid
from .phrases import Phrases


def settle_columns(grid: Grid, phrases: Phrases) -> None:
    """Some columns are known only by their cells."""
    texts = [column for column in grid.columns if column.role is Role.TEXT]
    descriptions = [column for column in texts if "description" in heading(grid.title(column.position))]
    # Beside another column of card text, a description may be prose.
    for column in descriptions if descriptions != texts else ():
        cells = grid.filled(column.position)
        found = (phrases.in_cell(cell, grid.value(row, Role.NAME)) for row, cell in cells)
        if all(phrases.is_doubtful(text) for known in found for text in known.values()):
            grid.columns.remove(column)
    for position in _unread(grid):
        title = grid.title(position).rstrip("?:")
        is_known = phrases.is_tag(title) or phrases.is_line(title)
        if is_known and all(tick(cell) is not None for _, cell in grid.filled(position)):
            grid.columns.append(Column(position, Role.TICKS))


def report_unread_columns(grid: Grid, phrases: Phrases, stats: Iterable[str], report: Report) -> None:
    harmless = {}
    for position in _unread(grid):
        with report:
            if not grid.is_plain:
                _check_nothing_is_lost(grid, position, phrases, report)
            harmless[position] = grid.title(position)
    if harmless:
        read = {column.stat or column.role.value for column in grid.columns}
        missing = [name for name in ("tags", "text", *stats) if name not in read]
        close = ((title, nearest(title, missing)) for title in harmless.values() if title)
        hint = " ".join(f'Did you mean "{meant}" for "{title}"?' for title, meant in close if meant)
        names = ", ".join(f'"{title}"' if title else column_name(n + 1) for n, title in harmless.items())
        span = grid.span(grid.first, min(harmless))
        report.note("extra-columns", span, f"These columns are not read: {names}.", hint)


def _unread(grid: Grid) -> list[int]:
    read = {column.position for column in grid.columns} | grid.settled
    titles = {n: grid.title(n) for n in range(len(grid.header)) if n not in read}
    return [
        n for n, title in titles.items() if not title.startswith(IGNORED) and (title or any(grid.filled(n)))
    ]


def _check_nothing_is_lost(grid: Grid, position: int, phrases: Phrases, report: Report) -> None:
    doubtful = None
    for text, loss in _losses(grid, position, phrases):
        if not phrases.is_doubtful(text):
            raise loss
        doubtful = doubtful or loss.diagnostic
    if doubtful:
        report.add(replace(doubtful, severity="warning"))


def _losses(grid: Grid, position: int, phrases: Phrases) -> Iterator[tuple[str, Rejected]]:
    title = grid.title(position)
    for row, cell in grid.filled(position):
        name = grid.value(row, Role.NAME)
        lost = phrases.in_cell(cell, name)
        for column in grid.columns if lost else ():
            for words in phrases.in_cell(grid.cell(row, column.position), name):
                lost.pop(words, None)
        if lost:
            text = min(lost.values(), key=phrases.is_doubtful)
            needed = "tags" if all(map(phrases.is_tag, lost.values())) else "text"
            hint = f'Head the column "{needed}". Several may have that heading.'
        elif title and phrases.is_line(text := f"{title} {cell}", name):
            hint = f'Write "{text}" in a column headed "text".'
        else:
            continue
        sort = "tag" if phrases.is_tag(text) else "card line"
        message = f'This column is not read, but "{text}" is a {sort}.'
        ignored = f"{IGNORED} {title}".strip()
        hint += f' To leave it out, head it "{ignored}".'
        yield text, Rejected("unread-column", grid.span(row, position), message, hint)
