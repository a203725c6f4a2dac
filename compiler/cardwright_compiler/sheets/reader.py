"""Turns the rows of a sheet into card blocks, and their faults back into rows and columns.

Each piece of a cell is a line of a file that exists only here, so the card checker needs to know no sheet.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from cardwright import Diagnostic
from cardwright._catalog import Source
from cardwright._names import fold, fold_word, nearest, spoken

from ..cards.tree import Block, Bullet, Flavor, Item, Row, Text
from ..check.model import Rules
from ..diagnostics import Rejected, Report, SourceFile, Span
from .cells import split_lines, stat_value, unguarded
from .tables import column_name, header_row, heading, rows_of

COLUMNS = ("name", "type", "tags", "text", "flavor", "face", "part")
_TAG = re.compile(r"[^,;/|\n]+")


@dataclass
class _Card:
    name: Text
    type: Text | None = None
    common: list[Item] = field(default_factory=list)
    faces: dict[str, tuple[Text, list[Item]]] = field(default_factory=dict)
    broken: bool = False

    def block(self) -> Block:
        faces = [Row(opening, tuple(items)) for opening, items in self.faces.values()]
        items = (Row(self.type), *self.common, *faces) if self.type and not self.broken else ()
        return Block("card", self.name, items, self.name.span.line, self.broken)


class Sheet:
    def __init__(self, source: Source, rules: Rules) -> None:
        self.name = source["name"]
        self._file = SourceFile(self.name, "")
        self._rows = rows_of(source)
        self._first = header_row(self._rows) or 0
        self._header = self._rows[self._first] if self._rows else []
        self._stats = {fold_word(name): spoken(name) for kind in rules.kinds.values() for name in kind.stats}
        self._cells = [(1, 1, "")]  # for each line of the file: its row, column and text
        self._columns: dict[str, int] = {}

    def blocks(self, report: Report) -> list[Block]:
        self._read_header(report)
        cards: list[_Card] = []
        for row in range(self._first + 1, len(self._rows)):
            is_repeated_header = list(map(heading, self._rows[row])) == list(map(heading, self._header))
            if not is_repeated_header and any(self._cell(row, column) for column in self._columns):
                with report:
                    self._read_row(row, cards)
        return [card.block() for card in cards]

    def placed(self, found: Diagnostic) -> Diagnostic:
        """With its row as the line and its column as the column, if it is about this sheet."""
        found = replace(found, related=tuple(map(self.placed, found.related)))
        if found.file != self.name:
            return found
        row, column, text = self._cells[found.line - 1]
        title = " ".join(self._header[column - 1].split()) if column <= len(self._header) else ""
        message = f"Row {row}, column {column_name(column)}{f' ({title})' if title else ''}: {found.message}"
        if found.code == "missing-stat":
            found = replace(found, hint=found.hint.replace("stats line", "row"))
        if heading(title) == "text" and text not in message:
            message += f' The line is "{text}".'
        return replace(found, line=row, column=column, message=message, source="", length=1)

    def _text(self, row: int, column: int, text: str) -> Text:
        text = " ".join(text.split())
        self._cells.append((row + 1, column + 1, text))
        return Text(text, (Span(self._file, len(self._cells), 1, len(text)),))

    def _cell(self, row: int, column: str) -> str:
        cells, position = self._rows[row], self._columns.get(column)
        cell = cells[position] if position is not None and position < len(cells) else ""
        return unguarded(cell.strip() if column != "text" or "\n" not in cell else cell.rstrip())

    def _in(self, row: int, column: str, text: str) -> Text:
        return self._text(row, self._columns.get(column, 0), text)

    def _read_header(self, report: Report) -> None:
        extra = {}
        for position, title in enumerate(self._header):
            column = heading(title)
            if column in self._columns:
                span, first = (
                    self._text(self._first, n, title).span for n in (position, self._columns[column])
                )
                message = "Two columns have this heading."
                report.error("bad-sheet", span, message, "Rename one.", [(first, "the first is here")])
            elif column in COLUMNS or column in self._stats:
                self._columns[column] = position
            elif column or any(
                "".join(row[position : position + 1]).strip() for row in self._rows[self._first :]
            ):
                extra[position] = " ".join(title.split())
        if extra:
            missing = [
                name for name in (*COLUMNS[:4], *self._stats.values()) if fold(name) not in self._columns
            ]
            close = ((title, nearest(title, missing)) for title in extra.values() if title)
            hint = " ".join(f'Did you mean "{meant}" for "{title}"?' for title, meant in close if meant)
            names = ", ".join(f'"{title}"' if title else column_name(n + 1) for n, title in extra.items())
            span = self._text(self._first, min(extra), "").span
            report.note("extra-columns", span, f"These columns are not read: {names}.", hint)

    def _read_row(self, row: int, cards: list[_Card]) -> None:
        name, face, part = (self._cell(row, column) for column in ("name", "face", "part"))
        goes_on = bool(cards and (face or part)) and fold(name) in ("", fold(cards[-1].name.raw))
        if not goes_on and not name:
            span = self._in(row, "name", "").span
            raise Rejected("missing-name", span, "This card has no name.", "Name it, or clear the row.")
        if not goes_on:
            cards.append(_Card(self._in(row, "name", name)))
        card, was_broken = cards[-1], cards[-1].broken
        card.broken = True
        self._check_width(row)
        self._read_type(row, card)
        items = list(self._items(row))
        if face and fold(face) not in card.faces:
            card.faces[fold(face)] = (self._in(row, "face", f"face {face}"), [])
        side = card.faces[fold(face)][1] if face else card.common
        side += [Row(self._in(row, "part", part), tuple(items))] if part else items
        card.broken = was_broken

    def _check_width(self, row: int) -> None:
        for position in range(len(self._header), len(self._rows[row])):
            if self._rows[row][position].strip():
                hint = "Put quotes around a cell with a comma in it, or give the column a heading."
                span = self._text(row, position, "").span
                raise Rejected("bad-sheet", span, "This row has more cells than the header.", hint)

    def _read_type(self, row: int, card: _Card) -> None:
        typed = self._in(row, "type", self._cell(row, "type"))
        if not typed.raw and not card.type:
            raise Rejected(
                "missing-type", typed.span, f"{card.name.typed} has no type.", "Fill in this cell."
            )
        if typed.raw and card.type and fold(typed.raw) != fold(card.type.raw):
            message = f"{card.name.typed} already has the type {card.type.typed}."
            raise Rejected("second-type", typed.span, message, "A card has one type. Clear this cell.")
        card.type = card.type or typed

    def _items(self, row: int) -> Iterator[Item]:
        for tag in _TAG.findall(self._cell(row, "tags")):
            if stat_value(tag):
                yield Row(self._in(row, "tags", tag))
        for column in self._stats:
            if column not in COLUMNS and (value := stat_value(self._cell(row, column))):
                text = self._in(row, column, f"{self._stats[column]} {value}")
                if "," in value or ";" in value:
                    message = f'{self._stats[column]} cannot be "{value}".'
                    raise Rejected("bad-stat", text.span, message, "Write one whole number, or one word.")
                yield Row(text)
        if stat_value(self._cell(row, "text")):
            yield from (Bullet(self._in(row, "text", line)) for line in split_lines(self._cell(row, "text")))
        if flavor := self._cell(row, "flavor"):
            yield Flavor(self._in(row, "flavor", f'"{flavor}"'))
