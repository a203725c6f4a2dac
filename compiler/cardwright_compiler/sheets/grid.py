"""The cells of one table, and the way back from a fault to its row and column.

Each piece of a cell is a line of a file that exists only here, so the card checker needs to know no sheet.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from cardwright import Diagnostic
from cardwright.contract.catalog import Source

from ..cards.additions import IN_THIS_FILE
from ..cards.tree import Text
from ..diagnostics import SourceFile, Span
from ..model.rules import Rules
from .cells import unguarded
from .columns import Column, Role, column_name, columns, header_row, heading, plain_columns
from .markup import without_markup
from .tables import table_of


class Grid:
    """Rows and positions count from 0. The columns of stats and groups wait for `find_columns`."""

    def __init__(self, source: Source) -> None:
        table = table_of(source)
        self.is_plain, self._typed = table.is_plain, table.rows
        self.rows = table.rows if table.is_plain else [list(map(without_markup, row)) for row in table.rows]
        self.first = header_row(self.rows) or 0
        self.header = self.rows[self.first] if self.rows else []
        self.find_columns(None)
        self.settled: set[int] = set()  # the columns that need no remark, even if they are not read
        self.body = [row for row in range(self.first + 1, len(self.rows)) if not self._repeats_header(row)]
        self._file = SourceFile(source["name"], "")
        self._pieces: list[tuple[int, int, str]] = []  # for each line of the file: its row, position and text

    def find_columns(self, rules: Rules | None) -> None:
        self.columns = (plain_columns if self.is_plain else columns)(self.header, rules)

    def _repeats_header(self, row: int) -> bool:
        positions = (column.position for column in self.columns)
        return all(heading(self.cell(row, n)) == heading(self.header[n]) for n in positions)

    def title(self, position: int) -> str:
        return " ".join(self.cell(self.first, position).split())

    def cell(self, row: int, position: int) -> str:
        cell = self.rows[row][position] if position < len(self.rows[row]) else ""
        return unguarded(cell.rstrip() if "\n" in cell else cell.strip())

    def filled(self, position: int) -> Iterator[tuple[int, str]]:
        return ((row, cell) for row in self.body if (cell := self.cell(row, position)))

    def position(self, role: Role) -> int | None:
        return next((column.position for column in self.columns if column.role is role), None)

    def value(self, row: int, role: Role) -> str:
        position = self.position(role)
        return "" if position is None else self.cell(row, position).strip()

    def file_name(self, row: int, position: int) -> str:
        """A path such as `art\\nymph.png` only looks as if it had markup."""
        return unguarded(self._typed[row][position].strip()).replace("\n", " ")

    def text(self, row: int, position: int, text: str) -> Text:
        return self.exact_text(row, position, " ".join(text.split()))

    def exact_text(self, row: int, position: int, text: str) -> Text:
        self._pieces.append((row, position, text))
        return Text(text, (Span(self._file, len(self._pieces), 1, len(text)),))

    def span(self, row: int, position: int) -> Span:
        return self.text(row, position, "").span

    def placed(self, found: Diagnostic) -> Diagnostic:
        """With its row as the line and its column as the column, if it is about this table."""
        found = replace(found, related=tuple(map(self.placed, found.related)))
        if found.file != self._file.name or not self.rows:
            return found
        row, position, text = self._pieces[found.line - 1]
        title = f" ({self.title(position)})" if self.title(position) else ""
        message = f"Row {row + 1}, column {column_name(position + 1)}{title}: {found.message}"
        if found.code == "missing-stat":
            found = replace(found, hint=found.hint.replace("stats line", "row"))
        found = replace(found, hint=found.hint.replace(IN_THIS_FILE, "add a column with this heading:"))
        if Column(position, Role.TEXT) in self.columns and text not in message:
            message += f' The line is "{text}".'
        return replace(found, line=row + 1, column=position + 1, message=message, source="", length=1)
