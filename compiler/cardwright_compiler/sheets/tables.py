"""Turns a spreadsheet file into sources, one for each table, which hold its cells as CSV."""

from __future__ import annotations

import csv
import io
from dataclasses import dataclass

from cardwright.contract.catalog import Source

from ..decoding import decode
from .columns import IGNORED, Rows, header_row
from .delimited import read_delimited
from .faults import bad_sheet
from .workbooks import read_workbook

HEADER_HINT = 'One of the first rows must name the columns: "name", "type", "tags", each stat, and "text".'
_FORMAT_2 = "cardwright table 2\n"


@dataclass(frozen=True)
class Table:
    rows: Rows
    is_plain: bool
    """Format 1, which saved games hold: only the plain headings count, and no cell has markup."""


def read_sheet(data: bytes, name: str) -> list[Source]:
    """A tab with no header gives a source with no rows, so that it can be named. Raises `Error`."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        message = "This workbook is in the old .xls format, or has a password."
        raise bad_sheet(name, message, "Save it as .xlsx.")
    if data.startswith(b"PK\x03\x04"):
        tabs = read_workbook(data, name)
    else:
        tabs = {"": read_delimited(decode(data, name), name)}
    tabs = {title: rows for title, rows in tabs.items() if not title.startswith(IGNORED)}
    tables = {title: rows for title, rows in tabs.items() if header_row(rows) is not None}
    if not tables:
        raise bad_sheet(name, 'This sheet has no header row with "name" and "type".', HEADER_HINT)
    unread = [title for title, rows in tabs.items() if title not in tables and _could_hold_a_card(rows)]
    return [
        *(_source(f"{name} [{title}]" if len(tables) > 1 else name, rows) for title, rows in tables.items()),
        *(_source(f"{name} [{title}]", []) for title in unread),
    ]


def table_of(source: Source) -> Table:
    try:
        rows = list(csv.reader(io.StringIO(source["text"].removeprefix(_FORMAT_2))))
    except csv.Error:
        rows = []
    return Table(rows, not source["text"].startswith(_FORMAT_2))


def _could_hold_a_card(rows: Rows) -> bool:
    return sum(bool(cell.strip()) for row in rows for cell in row) > 1


def _source(name: str, rows: Rows) -> Source:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return {"name": name, "text": _FORMAT_2 + text.getvalue(), "bundled": False}
