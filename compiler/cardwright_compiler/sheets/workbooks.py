"""Reads the visible tabs of an .xlsx or .ods workbook, with each cell as its author sees it."""

from __future__ import annotations

import importlib.util
import io
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from xml.etree import ElementTree

from cardwright import Error

from ..decoding import plain_lines
from .cells import UNCALCULATED, stat_value
from .columns import Role, Rows, header_row, heading, name_column, role_of
from .faults import bad_sheet

if TYPE_CHECKING:
    from odfdo import Element

MOST_CELLS = 2_000_000
MOST_UNPACKED_BYTES = 128 << 20
_SMALLER = "Save the sheet of cards alone, as CSV."


class _TooManyCells(Exception):
    pass


@dataclass
class _Tab:
    """Rows and columns count from 0."""

    title: str
    rows: Rows = field(default_factory=list)
    merged: list[tuple[range, range]] = field(default_factory=list)
    size: int = 0

    def get(self, row: int, column: int) -> str:
        return self.rows[row][column] if row < len(self.rows) and column < len(self.rows[row]) else ""

    def put(self, row: int, column: int, text: str) -> None:
        self.size += 1 + max(0, row - len(self.rows))
        if self.size + column > MOST_CELLS:
            raise _TooManyCells
        self.rows += ([] for _ in range(len(self.rows), row + 1))
        self.size += max(0, column - len(self.rows[row]))
        self.rows[row] += [""] * (column + 1 - len(self.rows[row]))
        self.rows[row][column] = text


def read_workbook(data: bytes, name: str) -> dict[str, Rows]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
                message = f"This workbook unpacks to more than the limit of {MOST_UNPACKED_BYTES >> 20} MB."
                raise bad_sheet(name, message, _SMALLER)
            library, read = ("odfdo", _ods) if "content.xml" in archive.namelist() else ("openpyxl", _xlsx)
        if importlib.util.find_spec(library) is None:
            raise Error(
                f'Reading {name} needs the extra "sheets", for {library}. '
                'In Cardwright\'s folder, run: pip install ".[sheets]"'
            )
        tabs, size = {}, 0
        with warnings.catch_warnings(action="ignore"):
            for tab in read(data):
                tabs[tab.title] = _unmerged(tab)
                if (size := size + tab.size) > MOST_CELLS:
                    raise _TooManyCells
        return tabs
    except Error:
        raise
    except _TooManyCells:
        raise bad_sheet(
            name, f"This workbook has more than the limit of {MOST_CELLS:,} cells.", _SMALLER
        ) from None
    except Exception:  # A damaged workbook can make its readers raise nearly anything.
        message = "This workbook is damaged, or has a password."
        raise bad_sheet(name, message, "Save it again, as .xlsx, .ods or CSV.") from None


def _unmerged(tab: _Tab) -> Rows:
    """A merged cell counts in each of its rows. A heading or a number counts in each of its columns too."""
    first = header_row(tab.rows)
    names = None if first is None else name_column(tab.rows[first])
    merged = [(range(rows.start, min(rows.stop, len(tab.rows))), columns) for rows, columns in tab.merged]
    for rows, columns in merged:
        for row in rows:
            for column in range(columns.start + (row == rows.start), min(columns.stop, len(tab.rows[row]))):
                tab.put(row, column, "")  # A covered cell may keep a text that nobody sees.
    own = [list(row) for row in tab.rows]
    for rows, columns in merged:
        text = tab.get(rows.start, columns.start)
        is_wide = (rows.start == first and names not in columns) or stat_value(text).lstrip("+-").isdigit()
        for row in rows if text else ():
            for column in columns if is_wide else columns[:1]:
                tab.put(row, column, text)
    for rows, columns in merged:
        if first is not None and rows.start > first and columns.start == names:
            _join_rows_of_one_card(tab, rows, own, tab.rows[first])
    return tab.rows


def _join_rows_of_one_card(tab: _Tab, rows: range, own: Rows, header: list[str]) -> None:
    """Beside a merged name, a row that is no face or part holds more of the row above."""
    above, roles = rows.start, {column: role_of(heading(title)) for column, title in enumerate(header)}
    for row in rows[1:]:
        if any(text and roles.get(column) in (Role.FACE, Role.PART) for column, text in enumerate(own[row])):
            above = row
            continue
        for column, text in enumerate(own[row]):
            if text and (roles.get(column) is Role.TEXT or text != tab.get(above, column)):
                tab.put(above, column, f"{tab.get(above, column)}\n{text}".lstrip("\n"))
        tab.rows[row] = []


def _xlsx(data: bytes) -> Iterator[_Tab]:
    from openpyxl import load_workbook

    # A program that cannot calculate stores no result, or else stores 0 and sets this flag.
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        books = (archive.read(name) for name in archive.namelist() if name == "xl/workbook.xml")
        has_placeholders = any(b'fullCalcOnLoad="1"' in book for book in books)
    results, formulas = (
        load_workbook(io.BytesIO(data), read_only=True, data_only=data_only).worksheets
        for data_only in (True, False)
    )
    for sheet, typed in zip(results, formulas, strict=True):
        if sheet.sheet_state != "visible":
            continue
        tab = _Tab(sheet.title, merged=list(_xlsx_merges(sheet)))
        for row, cells in enumerate(zip(_xlsx_rows(sheet), _xlsx_rows(typed), strict=True)):
            for column, (result, formula) in enumerate(zip(*cells, strict=True)):
                # An empty text is stored with the type "str". A formula that never ran has no type.
                is_missing = result.value is None or (result.value == 0 and has_placeholders)
                if formula.data_type == "f" and result.data_type == "n" and is_missing:
                    tab.put(row, column, UNCALCULATED)
                elif result.value is not None:
                    tab.put(row, column, _text(result.value))
        yield tab


def _xlsx_rows(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # The size that a file claims for a sheet is often wrong.
    size = 0
    for row in sheet.iter_rows():
        if (size := size + len(row) + 1) > MOST_CELLS:
            raise _TooManyCells
        yield row


def _xlsx_merges(sheet: Any) -> Iterator[tuple[range, range]]:
    """openpyxl lists them only in its full mode, which fills in each cell of a range of any size."""
    from openpyxl.worksheet.cell_range import CellRange

    with sheet._get_source() as source:
        for _, element in ElementTree.iterparse(source):
            if element.tag.endswith("}mergeCell"):
                area = CellRange(element.attrib["ref"])
                yield range(area.min_row - 1, area.max_row), range(area.min_col - 1, area.max_col)
            element.clear()


def _ods(data: bytes) -> Iterator[_Tab]:
    from odfdo import Document

    document = Document(io.BytesIO(data))
    for number, table in enumerate(document.body.tables):
        if not document.get_table_displayed(number):
            continue
        tab = _Tab(table.name or "")
        # The library's own iterators copy each repeat, and a sheet ends in a million empty rows.
        for rows, row in _repeated(table.get_elements(".//table:table-row"), "rows"):
            for columns, cell in _repeated(row.children, "columns"):
                if cell.tag != "table:table-cell" or not (text := _ods_text(cell)):
                    continue
                height = cell.get_attribute_integer("table:number-rows-spanned") or 1
                width = cell.get_attribute_integer("table:number-columns-spanned") or 1
                for y, x in ((y, x) for y in rows for x in columns):
                    tab.put(y, x, text)
                    if height > 1 or width > 1:
                        tab.merged.append((range(y, y + height), range(x, x + width)))
        yield tab


def _repeated(elements: list[Element], what: str) -> Iterator[tuple[range, Element]]:
    start = 0
    for element in elements:
        count = max(1, element.get_attribute_integer(f"table:number-{what}-repeated") or 1)
        yield range(start, start + count), element
        start += count


def _ods_text(cell: Element) -> str:
    sort = cell.get_attribute_string("office:value-type")
    if sort in ("float", "currency"):
        return _text(float(cell.get_attribute_string("office:value") or ""))
    if sort == "boolean":
        return _text(cell.get_attribute("office:boolean-value"))
    paragraphs = [child.inner_text for child in cell.children if child.tag == "text:p"]
    if cell.get_attribute("table:formula") and not sort and not paragraphs:
        return UNCALCULATED
    return _text("\n".join(paragraphs))


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.15g}"  # A spreadsheet shows no more digits than this.
    return "" if value is None else plain_lines(str(value).replace("_x000D_", ""))
