"""Writes workbooks for tests. Each takes rows by tab, areas to merge on the first tab, and tabs to hide."""

import io

import odfdo
import openpyxl


def xlsx(tabs, merged=(), hidden=()):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in tabs.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    for area in merged:
        book.worksheets[0].merge_cells(area)
    book.save(data)
    return data.getvalue()


def ods(tabs, merged=(), hidden=()):
    document, data = odfdo.Document("spreadsheet"), io.BytesIO()
    document.body.clear()
    for title, rows in tabs.items():
        table = odfdo.Table(title)
        for y, row in enumerate(rows):
            for x, value in enumerate(row):
                is_formula = str(value).startswith("=")
                table.set_cell((x, y), odfdo.Cell(formula=f"of:{value}") if is_formula else odfdo.Cell(value))
        document.body.append(table)
    for area in merged:
        document.body.tables[0].set_span(area)
    for title in hidden:
        document.set_table_displayed(title, False)
    document.save(data)
    return data.getvalue()
