"""Any bytes in a source file give a result or a located error. CARDWRIGHT_FUZZ=N runs N times as long."""

import io
import os
import re
import zipfile
from functools import cache
from pathlib import Path

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import lantern
from cardwright import CompileError, Game
from cardwright.toolkit import matchmaker_of
from cardwright_compiler.decoding import decode
from cardwright_compiler.diagnostics import Report, SourceFile
from cardwright_compiler.host.builds import CompiledBuild, cached_project
from cardwright_compiler.host.gathering import gather
from cardwright_compiler.scenarios.reader import read_scenarios
from cardwright_compiler.sheets.tables import read_sheet
from cardwright_compiler.sources import heading_of
from cardwright_tools.editing.completion import suggestions
from cardwright_tools.editing.layout import formatted
from cardwright_tools.exporting.data import as_cards
from cardwright_tools.exporting.sheet import as_csv
from mangling import mangled_bytes, rounds

HARDCARDS = Path(__file__).parents[1] / "fixtures" / "hardcards"
CARDS = (lantern.FOLDER / "lantern.cards").read_text("utf-8")
PIECE = re.compile(r"\w+|\n *| +|.")
ODD = [
    *"\t\n\r\"'#{}[]<>()|•-*:,.;+=\\0é龍²٣ß\u0301\u200b\u00a0\x1f",
    "9" * 30,
    "9" * 5000,
    "\n  ",
    "\n    ",
    "",
]


# Compiling rules raises the recursion limit, which Hypothesis remarks on.
pytestmark = pytest.mark.filterwarnings("ignore:The recursion limit")


def fuzz(examples):
    is_short = "CARDWRIGHT_FUZZ" not in os.environ
    checks = list(HealthCheck)
    return settings(
        max_examples=rounds(examples),
        derandomize=is_short,
        database=None,
        deadline=None,
        suppress_health_check=checks,
    )


@st.composite
def edited(draw, text, more_words=""):
    """A text with a few words, marks or lines replaced, added, moved or dropped."""
    dice = draw(st.randoms(use_true_random=True))
    known = PIECE.findall(text + more_words)
    for _ in range(dice.choice((1, 1, 1, 2, 3, 8))):
        pieces = text.splitlines(keepends=True) if dice.random() < 0.25 else PIECE.findall(text)
        at, roll = dice.randrange(len(pieces) + 1), dice.random()
        new = draw(st.text(max_size=4)) if roll < 0.05 else dice.choice(ODD if roll < 0.3 else pieces or ODD)
        if roll > 0.5 and pieces[at : at + 1] and pieces[at].isidentifier():
            new = dice.choice([word for word in known if word.isidentifier()])
        pieces[at : at + dice.choice((0, 1, 1, 1, 3))] = [new]
        text = "".join(pieces)
    return text


def files_like(text, more_words=""):
    encoded = edited(text, more_words).map(lambda changed: changed.encode("utf-8", "replace"))
    dice = st.randoms(use_true_random=True)
    damaged = st.builds(mangled_bytes, st.sampled_from([text.encode(), text.encode("utf-16")]), dice)
    return st.integers(0, 9).flatmap(lambda n: st.binary() if n == 9 else damaged if n == 8 else encoded)


def assert_located(diagnostics, texts):
    for found in diagnostics:
        assert found.message and found.line >= 1 and found.column >= 1 and str(found)
        assert found.hint or found.severity == "note"
        if found.file in texts:
            assert found.line <= texts[found.file].count("\n") + 2


def source_of(data, name):
    try:
        source = {"name": name, "text": decode(data, name), "bundled": False}
    except CompileError as error:
        return assert_located(error.diagnostics, {})
    heading_of(source)
    return source


def checked(base, *sources):
    project = base.edited(sources)
    assert_located(project.diagnostics, {source["name"]: source["text"] for source in sources})
    assert project.has_errors == any(found.severity == "error" for found in project.diagnostics)
    return project


def with_cards(*cards):
    return checked(
        lantern.base(), *(s for s in lantern.base().sources if s["name"].endswith(".rules")), *cards
    )


def laid_out(source):
    try:
        text = formatted(SourceFile(source["name"], source["text"]))
    except CompileError:
        return None
    assert formatted(SourceFile(source["name"], text)) == text
    return {**source, "text": text}


@pytest.mark.slow
@fuzz(150)
@given(files_like(CARDS, " ".join(text for phrase in lantern.base().rules.phrases for text in phrase.texts)))
def test_cards(data):
    if (source := source_of(data, "my.cards")) is None:
        return
    project, tidy = with_cards(source), laid_out(source)
    if not project.has_errors:
        meaning, cards = lantern.meaning(project.catalog), list(project.pool.cards.values())
        assert lantern.meaning(with_cards(tidy).catalog) == meaning
        assert (
            lantern.meaning(with_cards({**source, "text": as_cards("lantern", cards)}).catalog)[0]
            == meaning[0]
        )
        sheets = read_sheet(as_csv(project.rules, cards).encode(), "my.csv")
        assert lantern.meaning(with_cards(*sheets).catalog)[0] == meaning[0]


@fuzz(30)
@given(edited(CARDS), st.randoms(use_true_random=True))
def test_completion(text, dice):
    *above, typed = text[: dice.randrange(len(text) + 1)].split("\n")
    assert all(0 <= found.replaces <= len(typed) for found in suggestions(lantern.base(), above, typed))


@cache
def game_in(folder):
    return cached_project(gather([str(folder)]))


@pytest.mark.slow
@pytest.mark.parametrize(
    "path",
    [*sorted(HARDCARDS.glob("*.rules")), *sorted(lantern.FOLDER.glob("*.rules"))],
    ids=lambda p: f"{p.parent.name}/{p.name}",
)
def test_rules(path):
    base = game_in(path.parent)

    @fuzz(8)
    @given(files_like(path.read_text("utf-8")))
    def run(data):
        if (source := source_of(data, str(path))) is None:
            return
        project = checked(base, *(source if other["name"] == str(path) else other for other in base.sources))
        laid_out(source)
        if not project.has_errors:
            game = Game(CompiledBuild(project), "reference")
            assert all(matchmaker_of(game).engine(mode) for mode in game.modes)

    run()


@fuzz(60)
@given(files_like((HARDCARDS / "hardcards.scenarios").read_text("utf-8") + CARDS.partition("\n")[2]))
def test_scenarios(data):
    if source := source_of(data, "my.scenarios"):
        read_scenarios(SourceFile(source["name"], source["text"]), report := Report())
        assert_located(report.diagnostics, {source["name"]: source["text"]})
        laid_out(source)


SHEET = as_csv(lantern.base().rules, list(lantern.base().pool.cards.values()))


@cache
def workbook_parts():
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in (
        ["name", "type", "Cost", "text"],
        ["Bell", "Item", 2.0, "Heavy"],
        ["Awl", "Item", "=1+1", None],
    ):
        book.active.append(row)
    book.save(data)
    with zipfile.ZipFile(data) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist() if "theme" not in name}


@st.composite
def workbooks(draw):
    parts, data = workbook_parts(), io.BytesIO()
    changed = draw(st.sampled_from(["xl/worksheets/sheet1.xml", *parts]))
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, draw(edited(text)).encode("utf-8", "replace") if name == changed else text)
    return (
        mangled_bytes(data.getvalue(), draw(st.randoms(use_true_random=True)))
        if draw(st.booleans())
        else data.getvalue()
    )


@fuzz(120)
@given(files_like(SHEET) | files_like(SHEET.replace(",", ";")) | workbooks())
def test_sheets(data):
    try:
        sheets = read_sheet(data, "my.csv")
    except CompileError as error:
        assert_located(error.diagnostics, {})
    else:
        with_cards(*sheets)
