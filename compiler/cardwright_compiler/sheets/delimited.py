"""Reads CSV and TSV text, whatever its delimiter."""

from __future__ import annotations

import csv
import io
import re

from .columns import Rows, header_row
from .faults import bad_sheet

_DELIMITERS = ",;\t|"


def read_delimited(text: str, name: str) -> Rows:
    """No rows, if no delimiter gives a header."""
    for delimiter in _DELIMITERS:
        rows: Rows = []
        lines = io.StringIO(_requoted(text, delimiter))
        try:
            rows.extend(csv.reader(lines, delimiter=delimiter, strict=True))
        except csv.Error:
            if header_row(rows) is not None:
                message = f"Row {len(rows) + 1} has a quote that is never closed, or a cell that is too long."
                hint = 'Close it. Inside a quoted cell, write " as "".'
                raise bad_sheet(name, message, hint, len(rows) + 1) from None
        if header_row(rows) is not None:
            return rows
    return []


def _requoted(text: str, delimiter: str) -> str:
    """Many programs save a cell such as `"Mad" Jack` as it stands, where CSV would double its quotes."""
    ends = f"{re.escape(delimiter)}\n"
    cell = rf'(?<![^{ends}]) *+(?:(?P<quoted>"(?:[^"]++|"")*+") *+(?![^{ends}])|(?P<bare>"[^{ends}]*+))'

    def requote(found: re.Match[str]) -> str:
        if found["quoted"] or found["bare"].count('"') % 2:
            return found["quoted"] or found["bare"]
        return '"' + found["bare"].replace('"', '""') + '"'

    return re.sub(cell, requote, text)
