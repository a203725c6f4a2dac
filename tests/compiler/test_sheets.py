"""A sheet is read as its author sees it, and nothing in it is dropped in silence."""

import csv
import io
import re
import zipfile
from pathlib import Path

import pytest

import cardwright
import lantern
from cardwright.toolkit import match_of
from cardwright_compiler.host.builds import cached_project
from cardwright_compiler.sheets.markup import escaped, without_markup
from cardwright_compiler.sheets.tables import read_sheet
from workbooks import ods, xlsx

FIXTURES = Path(__file__).parents[1] / "fixtures" / "sheets"
HEADER, ELK, OWL = ["Name", "Type", "Might", "Health"], ["Elk", "Creature", 3, 2], ["Owl", "Creature", 1, 1]
BOTH = ["First Strike", "Regenerate"]
any_workbook = pytest.mark.parametrize("workbook", [xlsx, ods])


def project(data):
    return lantern.base().edited([*lantern.base().sources, *read_sheet(data, "my.csv")])


def with_columns(headings, cells):
    text = io.StringIO()
    csv.writer(text).writerows([[*HEADER, *headings], [*ELK, *cells]])
    return text.getvalue().encode()


def cards(data):
    """The tags and lines of each card."""
    found = project(data)
    assert not found.has_errors, "\n".join(map(str, found.diagnostics))
    own = (card for card in found.pool.cards.values() if not card.block.name.span.file.bundled)
    return {card.name: [*card.common.tags, *(line.text.typed for line in card.common.lines)] for card in own}


def codes(data):
    return [found.code for found in project(data).diagnostics]


@pytest.mark.parametrize(
    ("headings", "cells", "read"),
    [
        (["Description"], ["First Strike"], ["First Strike"]),
        (["Ability 1", "Ability #2"], BOTH, BOTH),
        (["Text", "Text"], BOTH, BOTH),
        (["Rules Text", "Effect"], BOTH, BOTH),
        (["Text", "Description"], BOTH, BOTH),
        (["Text", "Description"], ["Regenerate", "A proud beast."], ["Regenerate"]),
        (["Nature", "Rank"], ["Wild", "Elder"], ["Wild", "Elder"]),
        (["Tags", "Nature"], ["Wild, Elder", "Wild"], ["Wild", "Elder"]),
        (["Keywords"], ["Wild, Poison (up to Might 4, 1-3)"], ["Wild", "Poison (up to Might 4, 1-3)"]),
        (["Keywords"], ["Immune to: Fire, Acid"], ["Immune to: Fire, Acid"]),
        (["Wild?", "Tame?", "First Strike", "Regenerate"], ["x", "", "TRUE", "no"], ["Wild", "First Strike"]),
        (["Title", "# Ideas", "Frame"], ["the Bold", "Regenerate", "Creature"], []),
        (["Notes"], ["Too strong, perhaps, Wild, or so I think"], []),
    ],
)
def test_a_column_is_read_by_its_usual_headings(headings, cells, read):
    assert cards(with_columns(headings, cells)) == {"Elk": read}


@pytest.mark.parametrize("title", ["Gimmick", "Notes", "Fähigkeit", ""])
@pytest.mark.parametrize(
    ("cell", "needed"),
    [
        ("First Strike", "text"),
        ("<b>Regenerate</b><br>It is very old.", "text"),
        ("First Strike, Regenerate", "text"),
        ("When this is hurt, roar.", "text"),
        ("Wild / Furry", "tags"),
    ],
)
def test_an_unread_column_of_lines_or_tags_is_an_error_whose_hint_works(title, cell, needed):
    (found,) = project(with_columns([title], [cell])).diagnostics
    assert (found.severity, found.code, found.line, found.column) == ("error", "unread-column", 2, 5)
    assert f'"{needed}"' in found.hint
    assert codes(with_columns([f"# {title}"], [cell])) == []


@pytest.mark.parametrize("title", ["Description", "Ability 2", "Keywords"])
def test_a_misspelt_ability_is_an_error(title):
    assert codes(with_columns([title], ["Frist Strike"])) == ["unknown-phrase"]


@pytest.mark.parametrize(
    "cell",
    [
        "<b>First Strike</b><br>Regenerate",
        "<STRONG>First</STRONG>&nbsp;Strike <BR /> <i>Regenerate</i>",
        "First Strike\\nRegenerate",
        "**First Strike**\\r\\n*Regenerate*",
        "__First Strike__\n***Regenerate***",
        "* First Strike<br>* **Regenerate**",
        "[b]First Strike[/b][br]Regenerate",
        '<p><span style="color: red">First Strike</span></p><p>Regenerate</p>',
        "<ul><li>First Strike</li><li>Regenerate</li></ul>",
    ],
)
def test_markup_is_layout(cell):
    assert cards(with_columns(["<b>Text</b>"], [cell])) == {"Elk": BOTH}


def test_a_line_break_within_a_sentence_is_layout():
    cell = "When this is hurt,<br>choose one:<br>• roar<br>• heal each ally<br>Regenerate"
    lines = ["When this is hurt, choose one: • roar • heal each ally", "Regenerate"]
    assert cards(with_columns(["Text"], [cell])) == {"Elk": lines}


@pytest.mark.parametrize(
    "text", ["<b>x</b>", "*a* _b_", "a\\nb", "\\*", "R&amp;D", "[b]", "2 * 3 * 4", "a_b_c"]
)
def test_text_that_looks_like_markup_can_be_exported(text):
    assert without_markup(escaped(text)) == text


@pytest.mark.parametrize("delimiter", "\t,;")
@pytest.mark.parametrize("name", ['"Mad" Jack', 'Jack "the Hat"', '"Mad" Jack "the Hat"'])
def test_quotes_in_a_name_are_kept(name, delimiter):
    rows = [[*HEADER, "Text"], [name, *ELK[1:], '"First Strike\nRegenerate"'], ['"""Wise"" Owl"', *OWL[1:]]]
    text = "\n".join(delimiter.join(map(str, row)) for row in rows)
    assert cards(text.encode()) == {name: BOTH, '"Wise" Owl': []}


@any_workbook
def test_a_merged_cell_counts_in_each_row(workbook):
    rows = [[*HEADER, "Text"], [*ELK, "Regenerate"], ["Owl", None, 1, 1]]
    assert cards(workbook({"A": rows}, ["B2:B3", "E2:E3"])) == {"Elk": ["Regenerate"], "Owl": ["Regenerate"]}


@any_workbook
def test_a_merged_heading_counts_in_each_column(workbook):
    rows = [[*HEADER, "Abilities", None], [*ELK, *BOTH], [*OWL, "Regenerate"]]
    assert cards(workbook({"A": rows}, ["E1:F1", "E3:F3"])) == {"Elk": BOTH, "Owl": ["Regenerate"]}


@any_workbook
def test_a_header_may_stand_under_group_headings(workbook):
    rows = [["Name", "Type", "Stats", None], [None, None, "Might", "Health"], ELK]
    assert cards(workbook({"A": rows}, ["A1:A2", "B1:B2", "C1:D1"])) == {"Elk": []}


@any_workbook
def test_rows_beside_a_merged_name_are_one_card(workbook):
    rows = [[*HEADER, "Text"], [*ELK, BOTH[0]], [None, "Creature", None, None, BOTH[1]], OWL]
    assert cards(workbook({"A": rows}, ["A2:A3", "C2:C3"])) == {"Elk": BOTH, "Owl": []}


@any_workbook
def test_a_visible_tab_is_read_or_named(workbook):
    tabs = {
        "Core": [HEADER, ELK],
        "More": [["Title", *HEADER[1:]], OWL],
        "Odd": [["Beast", *HEADER[1:]], ["Cat", *OWL[1:]]],
        "Cut": [HEADER, ["Bat", *OWL[1:]]],
        "# Sums": [["Cards", 2]],
    }
    data = workbook(tabs, hidden=["Cut"])
    assert cards(data) == {"Elk": [], "Owl": []}
    assert [(found.code, found.file) for found in project(data).diagnostics] == [
        ("unread-tab", "my.csv [Odd]")
    ]


@any_workbook
@pytest.mark.parametrize("value", ["#REF!", "#N/A", "#NAME?", "#DIV/0!", "Err:502", "#¡VALOR!", '="E"&"lk"'])
@pytest.mark.parametrize("column", [0, 2, 4])
def test_an_error_value_is_an_error(workbook, value, column):
    row = [*ELK, "Proud"]
    row[column] = value
    (found,) = project(workbook({"A": [[*HEADER, "Flavor"], row]})).diagnostics
    assert (found.code, found.line, found.column) == ("bad-cell", 2, column + 1)


def test_a_zero_that_stands_for_a_result_is_an_error():
    data = io.BytesIO()
    book = zipfile.ZipFile(io.BytesIO(xlsx({"A": [HEADER, ["Elk", "Creature", "=1+1", 2]]})))
    with zipfile.ZipFile(data, "w") as archive:
        for name in book.namelist():
            archive.writestr(name, re.sub(rb"</f><v ?(/>|></v>)", b"</f><v>0</v>", book.read(name)))
        assert b"<v>0</v>" in archive.read("xl/worksheets/sheet1.xml")
    assert codes(data.getvalue()) == ["bad-cell"]


@pytest.mark.parametrize("name", ["libreoffice.ods", "libreoffice.xlsx"])
def test_a_workbook_that_libreoffice_saved(name):
    """It has formulas, a comment, a merged cell, a cell of two lines, repeated cells and a hidden tab."""
    data = (FIXTURES / name).read_bytes()
    assert cards(data) == {"Café Elk": BOTH, "Owl": BOTH, "Bat": []}
    stats = project(data).pool.cards["bat"].common.stats
    assert {name: stat.value for name, stat in stats.items()} == {"Might": 3, "Health": 3}


def test_a_saved_game_keeps_the_reading_of_its_sheet():
    """This one is of table format 1, which reads neither its Description nor its Gimmick."""
    state = cardwright.resume(FIXTURES / "format-1.cwsave", engine="reference")
    assert state.is_over
    assert not cached_project(match_of(state).catalog["sources"]).pool.cards["elk"].common.lines
