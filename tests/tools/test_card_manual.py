"""The examples in the page on cards are clean, and the editor's grammar is current."""

import json
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("text", blocks("cards.md", "cards"), ids=lambda text: text.split()[1])
def test_a_card_file_has_no_mistakes_and_the_one_layout(cli, tmp_path, text):
    (tmp_path / "my.cards").write_text(text, "utf-8")
    assert cli("check", tmp_path, "--json").json["diagnostics"] == []
    assert cli("fmt", tmp_path, "--check").status == 0


def test_the_editor_colours_every_word_of_the_rules_language():
    grammar = json.loads((ROOT / "editors/vscode/syntaxes/rules.tmLanguage.json").read_text("utf-8"))
    patterns = [re.compile(rule["match"]) for rule in grammar["patterns"] if "match" in rule]
    words = set(re.findall(r'"([a-z]+)"', (ROOT / "grammar" / "rules.lark").read_text("utf-8")))
    assert {word for word in words if not any(pattern.fullmatch(word) for pattern in patterns)} == set()
