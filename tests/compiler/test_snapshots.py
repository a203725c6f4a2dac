"""Every diagnostic, as an author sees it. Set CARDWRIGHT_REFRESH=1 to rewrite them, then read the diff.

A case is `=== FILE: what it shows`, its source, `---`, and the messages. `=== and FILE` adds a file.
"""

import os
import re
from pathlib import Path

import pytest

import lantern
from cardwright_compiler.sheets.tables import read_sheet
from workbooks import xlsx

ROOT = Path(__file__).parents[2]
SNAPSHOTS = sorted((Path(__file__).parent / "snapshots").glob("*.txt"))
CASE = re.compile(r"^=== (\S+): ([^\n]*)\n(.*?)^---\n(.*?)(?=^=== \S+: |\Z)", re.MULTILINE | re.DOTALL)
CASES = [(path, *found.groups()) for path in SNAPSHOTS for found in CASE.finditer(path.read_text("utf-8"))]
REPORTING = re.compile(
    r'(?:(?:Rejected|Senseless|_located|\.error|\.warning|\.note)\(|(?:Diagnostic|diagnose)\(\s*"\w+",)\s*"([a-z-]+)",'
)


def written_out(source):
    """`{{500*text}}` stands for that many copies, and `{{0}}` for a zero byte."""
    return re.sub(r"\{\{(\d+)\*(.*?)\}\}", lambda m: m[2] * int(m[1]), source).replace("{{0}}", "\0")


def workbook(text):
    """A blank line stands between tabs, and each begins with its name."""
    tabs = (tab.splitlines() for tab in text.split("\n\n"))
    return xlsx({title: [row.split(",") for row in rows] for title, *rows in tabs})


def messages(cli, name, source):
    first, *others = re.split(r"^=== and (\S+)\n", written_out(source), flags=re.MULTILINE)
    files = {name: first, **dict(zip(others[::2], others[1::2], strict=True))}
    if name in ("my.csv", "my.xlsx"):
        sheets = read_sheet(first.encode() if name == "my.csv" else workbook(first), name)
        return "\n\n".join(map(str, lantern.base().edited([*lantern.base().sources, *sheets]).diagnostics))
    if not others and name.startswith("my."):
        return "\n\n".join(map(str, lantern.project(first, name).diagnostics))
    for file, text in files.items():
        Path(file).write_text(text, "utf-8")
    return (
        cli("test", ".", "--engine", "reference") if name == "failing.scenarios" else cli("check", ".")
    ).err


@pytest.mark.parametrize(
    ("path", "name", "title", "source", "expected"), CASES, ids=[case[2] for case in CASES]
)
def test_message(cli, tmp_path, monkeypatch, path, name, title, source, expected):
    monkeypatch.chdir(tmp_path)
    shown = re.sub(
        r"(The bundled games are|The choices are): finalwar.*?\.", r"\1: ....", messages(cli, name, source)
    )
    shown = "".join(f"{line.rstrip()}\n" for line in shown.strip().split("\n"))
    assert shown.strip()
    if os.environ.get("CARDWRIGHT_REFRESH"):
        head = f"=== {name}: {title}\n{source}---\n"
        path.write_text(path.read_text("utf-8").replace(head + expected, f"{head}{shown}\n"), "utf-8")
    else:
        assert shown.strip() == expected.strip()


def reported_codes():
    files = [path for folder in ("compiler", "runtime", "tools") for path in (ROOT / folder).rglob("*.py")]
    return {code for path in files for code in REPORTING.findall(path.read_text("utf-8"))}


def snapshot_codes():
    return {code for case in CASES for code in re.findall(r": (?:error|warning|note)\[([a-z-]+)\]", case[4])}


def test_the_manual_lists_every_code_and_no_other():
    listed = re.findall(r"^\| `([a-z-]+)`", (ROOT / "docs" / "errors.md").read_text("utf-8"), re.MULTILINE)
    assert set(listed) == reported_codes() | snapshot_codes()


def test_every_code_has_a_snapshot():
    only_in_an_editor = {"unreadable", "rules-have-errors"}
    only_in_check = {"illegal-army"}
    assert reported_codes() - snapshot_codes() == only_in_an_editor | only_in_check
