"""The examples in the manual's pages on cards, spreadsheets and editors work as they stand."""

import csv
import json
import re
import shlex
from pathlib import Path

import openpyxl
import pytest

ROOT = Path(__file__).parents[2]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("text", blocks("cards.md", "cards"), ids=lambda text: text.split()[1])
def test_a_card_file_has_no_mistakes_and_the_one_layout(cli, tmp_path, text):
    (tmp_path / "my.cards").write_text(text, "utf-8")
    assert cli("check", tmp_path, "--json").json["diagnostics"] == []
    assert cli("fmt", tmp_path, "--check").status == 0


def test_a_sheet_goes_through_each_command(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    book = openpyxl.Workbook()
    for row in csv.reader(blocks("spreadsheets.md", "csv")[0].splitlines()):
        book.active.append(row)
    book.save("units.xlsx")
    for line in blocks("spreadsheets.md", "sh")[0].splitlines():
        assert cli(*shlex.split(line, comments=True)[1:]).status == 0, line
    assert "Marsh Wolves" in Path("units.html").read_text("utf-8")


def test_the_editor_colours_every_word_of_the_rules_language():
    grammar = json.loads((ROOT / "editors/vscode/syntaxes/rules.tmLanguage.json").read_text("utf-8"))
    patterns = [re.compile(rule["match"]) for rule in grammar["patterns"] if "match" in rule]
    words = set(re.findall(r'"([a-z]+)"', (ROOT / "grammar" / "rules.lark").read_text("utf-8")))
    assert {word for word in words if not any(pattern.fullmatch(word) for pattern in patterns)} == set()
