"""`import`, `export`, and a spreadsheet as a SOURCE."""

import csv
import io
import re
import shutil

import openpyxl
import pytest

import lantern

ROWS = [
    ["name", "type", "tags", "Might", "Health", "text"],
    ["Café Wolf", "Creature", "Wild, Elder", 7, 2, "First Strike; Poison (up to Might 4, 1-3)"],
    ["Kilop, Horselord", "Pack Leader", "", 1, 9, "Regenerate\n+1 Might"],
]
CARDS = """game lantern

card Café Wolf
  Creature, Wild, Elder
  Might 7, Health 2
  • First Strike
  • Poison (up to Might 4, 1-3)

card Kilop, Horselord
  Pack Leader
  Might 1, Health 9
  • Regenerate
  • +1 Might
"""
HOSTILE = ["=1+1", "+cmd", "-2", "@sum", "'=x", '<script>alert("x")</script>', 'a;b,"c"', "龍"]


@pytest.fixture(autouse=True)
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(lantern.FOLDER, "full")
    shutil.copytree(lantern.FOLDER, "bare", ignore=shutil.ignore_patterns("*.cards"))


def delimited(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def workbook(**sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes for the printer"])
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


SHEETS = {
    "plain.csv": delimited(ROWS),
    "semicolons.csv": delimited(ROWS, "cp1252", delimiter=";"),
    "marked.CSV": delimited(ROWS, "utf-8-sig", quoting=csv.QUOTE_ALL),
    "unicode.tsv": delimited(ROWS, "utf-16", delimiter="\t"),
    "titled.csv": delimited([["sep=,"], ["Beasts; by name, type"], [], *ROWS[:2], [], [""] * 6, ROWS[2]]),
    "shouting.csv": delimited([[f" {cell.upper()} " for cell in ROWS[0]], *ROWS[1:]]),
    "decimals.csv": delimited([[float(c) if isinstance(c, int) else c for c in row] for row in ROWS]),
    "scientific.csv": delimited([[f"{c:.2E}" if isinstance(c, int) else c for c in row] for row in ROWS]),
    "reversed.csv": delimited([row[::-1] for row in ROWS]),
    "shifted.csv": delimited([["", *row, ""] for row in ROWS]),
    "book.xlsx": workbook(Cards=[["Beasts"], [], *ROWS]),
    "books.xlsx": workbook(First=ROWS[:2], Second=ROWS[::2]),
}


@pytest.mark.parametrize("name", SHEETS)
def test_a_sheet_imports_however_it_was_saved(cli, tmp_path, name):
    (tmp_path / name).write_bytes(SHEETS[name])
    ran = cli("import", name, "--game", "bare")
    assert (ran.status, ran.out, ran.err) == (0, CARDS, "")


def test_a_sheet_is_a_source(cli, tmp_path):
    (tmp_path / "new.csv").write_bytes(SHEETS["plain.csv"])
    sides = ["Café Wolf", "Marsh Hound", "-n", 3, "--engine", "reference"]
    assert cli("simulate", "new.csv", *sides, "--game", "full", "--json").json["battles"] == 3
    ran = cli("check", "new.csv")
    assert ran.status == 2
    assert "--game" in ran.err


@pytest.mark.parametrize(
    ("name", "data", "place"),
    [
        (
            "a.csv",
            delimited([["Title"], *ROWS, ["Elk", "Creature", "", "many", 1]]),
            "Row 5, column D (Might)",
        ),
        ("a.csv", delimited([*ROWS, ["Elk", "Creature", "", "1.000", 1]]), "Row 4, column D (Might)"),
        ("a.xlsx", workbook(Cards=[*ROWS, ["Elk", "Creature", "", 1, "=1+1"]]), "Row 4, column E (Health)"),
        ("a.csv", b'name,type,notes\nElk,Item,"open\nOwl,Item,\n', "Row 2 has a quote that is never closed"),
        ("a.csv", b"card,kind\nElk,Item\n", "no header row"),
        ("a.xlsx", SHEETS["book.xlsx"][:900], "damaged"),
    ],
    ids=["word", "thousand", "formula", "quote", "header", "cut short"],
)
def test_a_failed_import_says_where_and_writes_nothing(cli, tmp_path, name, data, place):
    (tmp_path / name).write_bytes(data)
    (tmp_path / "mine.cards").write_text("mine")
    ran = cli("import", name, "--game", "bare", "--out", "mine.cards")
    assert (ran.status, ran.out, (tmp_path / "mine.cards").read_text()) == (1, "", "mine")
    assert place in ran.err


def test_export_does_not_overwrite_its_source(cli, tmp_path):
    before = (tmp_path / "full/lantern.cards").read_bytes()
    assert cli("export", "full/lantern.cards", "--out", "full/lantern.cards").status == 2
    assert (tmp_path / "full/lantern.cards").read_bytes() == before


def test_json_holds_cards_as_typed(cli):
    found = cli("export", "full", "--format", "json").json
    troll, moth = found["cards"][1:3]
    assert (found["game"], troll["type"], troll["tags"]) == ("lantern", "Pack Leader", ["Wild", "Elder"])
    assert troll["stats"] == {"Might": 5, "Health": 6, "Reach": "endless", "Breath": "Deep Cold"}
    assert (troll["text"][:2], troll["faces"]) == (["Regenerate", "Immune to: Fire & Acid"], [])
    assert [(face["name"], face["stats"]["Health"]) for face in moth["faces"]] == [("Young", 1), ("Elder", 3)]
    assert found["armies"][0]["cards"][0] == {
        "name": "Marsh Hound",
        "count": 2,
        "face": "",
        "section": "main",
    }


def add_hostile_cards(tmp_path):
    lines = ("-1 Might", "+2 Might", "When this is healed, roar; roar")
    cards = "".join(lantern.creature(*lines, name=name) + f'  flavor "{name}"\n' for name in HOSTILE)
    (tmp_path / "full/more.cards").write_text(cards, "utf-8")


def test_csv_imports_back_to_the_same_cards_and_holds_no_formula(cli, tmp_path):
    add_hostile_cards(tmp_path)
    sheet = cli("export", "full", "--format", "csv").out
    assert not [
        cell for row in csv.reader(io.StringIO(sheet)) for cell in row if re.match(r"\s*[=+\-@]", cell)
    ]
    (tmp_path / "all.csv").write_text(sheet, "utf-8")
    assert cli("import", "all.csv", "--game", "bare", "--out", "bare/all.cards").status == 0
    assert cli("export", "bare").json["cards"] == cli("export", "full").json["cards"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["finalwar", "heroes3", "underworlds", "mythic"])
def test_a_bundled_game_survives_a_trip_through_csv(cli, name):
    assert cli("export", name, "--out", "all.csv").status == 0
    assert cli("export", "all.csv", "--game", name).json["cards"] == cli("export", name).json["cards"]


@pytest.mark.slow
def test_printed_cards_are_poker_size_and_keep_markup_as_text(cli, tmp_path, open_page):
    add_hostile_cards(tmp_path)
    assert cli("export", "full", "--out", "cards.html").status == 0
    page = open_page("cards.html")
    assert page.locator(".card h2").all_inner_texts()[-len(HOSTILE) :] == HOSTILE
    assert "A hit poisons on 1-3." in page.locator(".card").first.inner_text()
    box = page.locator(".card").first.bounding_box()
    assert (box["width"] / 96, box["height"] / 96) == (2.5, 3.5)
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 2


@pytest.mark.slow
@pytest.mark.parametrize("name", ["finalwar", "heroes3", "underworlds", "mythic"])
def test_no_bundled_card_overflows_its_frame(cli, open_page, name):
    exported = cli("export", name, "--out", "cards.html")
    assert (exported.status, exported.err) == (0, "Wrote cards.html\n")
    script = """all => all.filter(text => {
        const box = text.getBBox();
        return box.x < 6 || box.x + box.width > 174 || box.y < 6 || box.y + box.height > 246;
    }).map(text => text.textContent)"""
    page = open_page("cards.html")
    assert page.locator(".card").count() > 9
    assert page.locator(".card text").evaluate_all(script) == []
