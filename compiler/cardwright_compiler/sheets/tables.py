"""Reads a spreadsheet, however it was saved, into plain CSV text with the same rows and columns."""

from __future__ import annotations

import csv
import importlib.util
import io
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from cardwright import CompileError, Diagnostic, Error
from cardwright._catalog import Source
from cardwright._names import fold_word

from ..decoding import decode, plain_lines

MOST_CELLS = 2_000_000
MOST_UNPACKED_BYTES = 128 << 20
_ROWS_ABOVE_HEADER = 50
_DELIMITERS = ",;\t|"
_SYNONYMS = {
    "card name": "name",
    "card type": "type",
    "card text": "text",
    "tag": "tags",
    "flavour": "flavor",
}
_HEADER_HINT = 'One of the first rows must name the columns: "name", "type", "tags", each stat, and "text".'

Rows = list[list[str]]


def read_sheet(data: bytes, name: str) -> list[Source]:
    """One source for each table of cards in the file. Raises `Error`."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise _fault(
            name, 1, 1, "This workbook is in the old .xls format, or has a password.", "Save it as .xlsx."
        )
    tables = (
        _workbook(data, name)
        if data.startswith(b"PK\x03\x04")
        else {"": _delimited(decode(data, name), name)}
    )
    tables = {title: rows for title, rows in tables.items() if header_row(rows) is not None}
    if not tables:
        raise _fault(name, 1, 1, 'This sheet has no header row with "name" and "type".', _HEADER_HINT)
    return [
        {"name": f"{name} [{title}]" if len(tables) > 1 else name, "text": _as_text(rows), "bundled": False}
        for title, rows in tables.items()
    ]


def rows_of(source: Source) -> Rows:
    try:
        return list(csv.reader(io.StringIO(source["text"])))
    except csv.Error:
        return []


def heading(cell: str) -> str:
    folded = fold_word(cell).strip(" :*\"'")
    return _SYNONYMS.get(folded, folded)


def header_row(rows: Rows) -> int | None:
    return next(
        (n for n, row in enumerate(rows[:_ROWS_ABOVE_HEADER]) if {"name", "type"} <= set(map(heading, row))),
        None,
    )


def column_name(column: int) -> str:
    """As a spreadsheet shows it, for a column that counts from 1."""
    return (column_name((column - 1) // 26) if column > 26 else "") + chr(ord("A") + (column - 1) % 26)


def _fault(name: str, row: int, column: int, message: str, hint: str) -> CompileError:
    return CompileError([Diagnostic("error", "bad-sheet", name, row, column, message, hint)])


def _as_text(rows: Rows) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _delimited(text: str, name: str) -> Rows:
    for delimiter in _DELIMITERS:
        options: dict[str, Any] = {"delimiter": delimiter, "skipinitialspace": delimiter != "\t"}
        rows, is_whole = _split(text, strict=True, **options)
        if not is_whole:
            # Quotes in card text are often left undoubled. That is safe unless a cell swallows a row.
            loose, _ = _split(text, **options)
            if len(loose) == len(text.removesuffix("\n").split("\n")):
                rows, is_whole = loose, True
        if header_row(rows) is None:
            continue
        if not is_whole:
            message = f"Row {len(rows) + 1} has a quote that is never closed, or a cell that is too long."
            raise _fault(name, len(rows) + 1, 1, message, 'Close it. Inside a quoted cell, write " as "".')
        return rows
    return []


def _split(text: str, **options: Any) -> tuple[Rows, bool]:
    rows: Rows = []
    try:
        rows.extend(csv.reader(io.StringIO(text), **options))
    except csv.Error:
        return rows, False
    return rows, True


def _workbook(data: bytes, name: str) -> dict[str, Rows]:
    if importlib.util.find_spec("openpyxl") is None:
        raise Error(
            f'Reading {name} needs the extra "sheets", for openpyxl. '
            'In Cardwright\'s folder, run: pip install ".[sheets]"'
        )
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
                message = f"This workbook unpacks to more than the limit of {MOST_UNPACKED_BYTES >> 20} MB."
                raise _fault(name, 1, 1, message, "Save the sheet of cards alone, as CSV.")
        values, formulas = dict(_worksheets(data, name, True)), dict(_worksheets(data, name, False))
    except Error:
        raise
    except Exception:  # A damaged workbook can make its readers raise nearly anything.
        raise _fault(name, 1, 1, "This workbook is damaged.", "Save it again, as .xlsx or CSV.") from None
    return {title: _shown(cells, formulas[title], name) for title, cells in values.items()}


def _worksheets(data: bytes, name: str, computed: bool) -> Iterator[tuple[str, list[list[Any]]]]:
    import openpyxl

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        count = 0
        for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=computed).worksheets:
            # The size that a file claims for a sheet is often wrong.
            sheet.reset_dimensions()
            rows = []
            for row in sheet.iter_rows() if sheet.sheet_state == "visible" else ():
                if (count := count + len(row) + 1) > MOST_CELLS:
                    message = f"This workbook has more than the limit of {MOST_CELLS:,} cells."
                    raise _fault(name, 1, 1, message, "Save the sheet of cards alone, as CSV.")
                rows.append(list(row))
            yield sheet.title, rows


def _shown(cells: list[list[Any]], formulas: list[list[Any]], name: str) -> Rows:
    rows = [[_cell_text(cell.value) for cell in row] for row in cells]
    for row, (computed, typed) in enumerate(zip(cells, formulas, strict=False)):
        for column, (result, formula) in enumerate(zip(computed, typed, strict=False)):
            # An empty text is stored with the type "str". A formula that never ran has no type.
            if formula.data_type == "f" and result.value is None and result.data_type == "n":
                rows[row][column] = "#UNCALCULATED"
    return rows


def _cell_text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else plain_lines(str(value).replace("_x000D_", ""))
