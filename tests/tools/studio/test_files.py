"""What the studio does to the author's files, with no server between."""

import codecs
import io
import shutil
from pathlib import Path

import openpyxl
import pytest
from PIL import Image

from cardwright import Error
from cardwright_tools import starters
from cardwright_tools.studio.documents import arranging, art, importing
from cardwright_tools.studio.documents.desk import Desk
from cardwright_tools.studio.documents.entries import Entry
from cardwright_tools.studio.documents.listing import listing
from cardwright_tools.studio.documents.proofs import Proof
from cardwright_tools.studio.faults import fault_of
from cardwright_tools.studio.folder import Folder
from cardwright_tools.studio.jobs import studies
from cardwright_tools.studio.routes import Asked
from cardwright_tools.studio.screens import card_editor, file_editor, gallery
from cardwright_tools.studio.studio import Studio


def desk_of(source, sheet_game=None):
    return Studio(Folder(str(source), sheet_game), "reference").part(Desk)


def edit(desk, name, old, new):
    entry = desk.get(name).entry
    assert old in entry.body
    desk.save_entry(Entry.new(entry.sort, name, entry.body.replace(old, new)), 0, [entry.body], False)


def own_names(desk):
    return [row["name"] for row in listing(desk.studio)["entries"] if row["own"]]


@pytest.mark.parametrize(
    ("mark", "encoding", "end", "indent"),
    [
        (b"", "utf-8", "\n", "  "),
        (codecs.BOM_UTF8, "utf-8", "\r\n", "\t"),
        (codecs.BOM_UTF16_BE, "utf-16-be", "\r\n", "    "),
        (codecs.BOM_UTF16_LE, "utf-16-le", "\r", "  "),
        (b"", "cp1252", "\r\n", "  "),
    ],
)
def test_an_edit_changes_only_its_own_bytes(cards, mark, encoding, end, indent):
    def saved(text):
        return mark + text.replace("  ", indent).replace("\n", end).encode(encoding)

    text = cards.read_text("utf-8").replace("  # Too much?", "# Café?").rstrip()
    cards.write_bytes(saved(text))
    edit(desk := desk_of("brawl"), "Hammer Guard", "Blow (1)", 'Blow (2)\nflavor "Olé"')
    assert cards.read_bytes() == saved(text.replace("Blow (1)", 'Blow (2)\n  flavor "Olé"'))
    arranging.delete(desk, desk.get("Wardens"))
    desk.history.undo()
    desk.history.undo()
    assert cards.read_bytes() == saved(text)


def test_mixed_line_ends_stay_as_they_are(cards):
    before = cards.read_bytes().replace(b"Fighter\n", b"Fighter\r\n")
    cards.write_bytes(before)
    edit(desk_of("brawl"), "Moss Walker", "Health 3", "Health 5")
    assert cards.read_bytes() == before.replace(b"Health 3", b"Health 5")


@pytest.mark.parametrize(
    "typed", ["", "card Moss Walker\n  Fighter", "   deep\nshallow\n\n# last", "a\n\n\ngame x", "# Too much?"]
)
def test_whatever_is_typed_stays_within_its_card(cards, typed):
    desk = desk_of("brawl")
    others = [desk.get(name).entry.lines for name in ("Moss Walker", "Wardens")]
    edit(desk, "Hammer Guard", desk.get("Hammer Guard").entry.body, typed)
    assert desk.get("Hammer Guard").entry.body == typed
    assert [found.entry.lines for found in desk.own_entries()[1:]] == others


def test_undo_keeps_another_editors_change_or_refuses(cards):
    before = cards.read_text("utf-8")
    arranging.delete(desk := desk_of("brawl"), desk.get("Moss Walker"))
    cards.write_text(cards.read_text("utf-8").replace("front", "back"), "utf-8")
    desk.history.undo()
    assert cards.read_text("utf-8") == before.replace("front", "back")
    cards.write_text(changed := before.replace("Skill 4", "Skill 1"), "utf-8")
    with pytest.raises(Error, match="Another editor"):
        desk.history.redo()
    assert cards.read_text("utf-8") == changed


def test_two_cards_of_one_name_are_told_apart(cards):
    cards.write_text(cards.read_text("utf-8").replace("Moss Walker", "Hammer Guard"), "utf-8")
    desk = desk_of("brawl")
    assert [(one["name"], one["nth"]) for one in listing(desk.studio)["problems"]] == [("Hammer Guard", 1)]
    arranging.rename(desk, desk.get("Hammer Guard", 1), "Other")
    assert "Mend" in desk.get("Other").entry.body
    assert desk.get("Wardens").entry.body == "Hammer Guard"


def test_nothing_outside_the_folder_is_read_or_written(cards):
    (outside := Path("outside.cards")).write_text("game brawl\n# secret\n")
    studio = desk_of("brawl").studio
    (cards.parent / "link.cards").symlink_to(outside.resolve())
    for file in ("../outside.cards", str(outside.resolve()), "link.cards", "notes.txt", "a\0.cards"):
        for route in (file_editor.read, file_editor.check, file_editor.save):
            with pytest.raises(Error, match=r"outside|is not a \.cards"):
                route(studio, Asked({"file": file, "text": "new"}))
    assert "secret" not in str(listing(studio))
    assert outside.read_text() == "game brawl\n# secret\n"


def test_art_outside_the_folder_is_not_shown(cards):
    for name in ("outside.png", "brawl/inside.png"):
        Image.new("RGB", (4, 4)).save(name)
    Path("brawl/link.png").symlink_to(Path("outside.png").resolve())
    studio = desk_of("brawl").studio
    for name in ("inside.png", "../outside.png", "link.png", Path("outside.png").resolve()):
        text = f'Fighter\nSkill 1, Health 1\nart "{name}"'
        shown = card_editor.preview(studio, Asked({"sort": "card", "name": "New", "text": text}))
        assert ("<image" in shown["pictures"][0]["svg"]) == (name == "inside.png") == (not shown["remarks"])


def test_a_fix_is_placed_as_a_browser_counts(cards):
    entry = Entry.new("card", "New", "Fighter\nSkill 1, Health 1\n• Heavy Blwo\n  (1)")
    [mark] = Proof(desk_of("brawl").studio.project(), entry).marks
    place = {"start": {"row": 2, "column": 2}, "end": {"row": 3, "column": 5}}
    assert mark["fixes"][0] == {"label": "Heavy Blow (1)", "text": "Heavy Blow (1)", **place}


def test_a_sheet_with_a_bad_cell_changes_nothing(cards):
    before = cards.read_bytes()
    with pytest.raises(Error) as refused:
        importing.bring_in(
            desk_of("brawl"), "new.csv", b"name,type,Skill,Health\nWolves,Fighter,lots,2\n", False
        )
    assert refused.value.details["rows"][0].startswith("Row 2, column C (Skill): ")
    with pytest.raises(Error, match=r"Mend new\.csv") as refused:
        importing.bring_in(desk_of("brawl"), "new.csv", b"Called,Kind\nWolves,Fighter\n", False)
    assert "must name the columns" in refused.value.details["rows"][0]
    assert cards.read_bytes() == before


def test_a_workbook_says_what_was_left_out_and_an_unread_line_comes_in_as_typed(cards):
    book = openpyxl.Workbook()
    book.active.append(["name", "type", "Skill", "Health", "text", "Artist", "flavor", "copies"])
    book.active.append(["Wolves", "Fighter", 4, 2, "Juggles; Mend", "Jo", "Grr", 3])
    book.create_sheet("Second wave").append(["Bears", "Fighter"])
    book.save("new.xlsx")
    brought = importing.bring_in(desk := desk_of("brawl"), "new.xlsx", Path("new.xlsx").read_bytes(), False)
    assert brought.names == brought.faulty == ["Wolves"]
    column, tab = brought.remarks
    assert 'not read: "Artist"' in column and tab.startswith("Tab “Second wave”: ")
    body = 'Fighter\nSkill 4, Health 2\n• Juggles\n• Mend\nflavor "Grr"\ncopies 3'
    assert desk.get("Wolves").entry.body == body


def test_a_mistake_is_told_with_its_line_and_sends_nobody_to_a_terminal(cards):
    edit(desk := desk_of("brawl"), "Moss Walker", "Mend", "Juggles on Tuesdays")
    [problem] = listing(desk.studio)["problems"]
    [mark] = Proof(desk.studio.project(), desk.get("Moss Walker").entry).marks
    assert problem["hint"] == mark["hint"]
    assert "What cards can say" in mark["hint"] and "cardwright" not in mark["hint"]
    with pytest.raises(Error) as refused:
        desk.studio.game().start(["Wardens", "Wardens"])
    assert "• Juggles on Tuesdays" in fault_of(refused.value)["message"]


@pytest.mark.parametrize(
    ("sort", "typed", "mended"),
    [
        ("card", "Figter\nSkill 1, Health 1", "Fighter\nSkill 1, Health 1"),
        ("card", "Fighter\nSkill 1, Helth 12", "Fighter\nSkill 1, Health 12"),
        ("card", "Fighter\nSkill 1, Health 1\nMend", "Fighter\nSkill 1, Health 1\n• Mend"),
        (
            "card",
            "Fighter\nSkill 1, Health 1\n- Mend\nHeavy Blow (1)",
            "Fighter\nSkill 1, Health 1\n- Mend\n• Heavy Blow (1)",
        ),
        ("army", "Hammer Guard\n2x Mos Walker", "Hammer Guard\n2x Moss Walker"),
        ("army", "MossWalker", "Moss Walker"),
    ],
)
def test_a_slip_outside_the_card_lines_has_a_fix(cards, sort, typed, mended):
    marks = Proof(desk_of("brawl").studio.project(), Entry.new(sort, "New", typed)).marks
    [fix] = (fix for mark in marks for fix in mark["fixes"])
    rows, row = typed.split("\n"), fix["start"]["row"]
    rows[row] = rows[row][: fix["start"]["column"]] + fix["text"] + rows[row][fix["end"]["column"] :]
    assert "\n".join(rows) == mended


def test_deleting_a_card_names_the_armies_that_list_it(cards):
    desk = desk_of("brawl")
    assert arranging.delete(desk, desk.get("Moss Walker")) == []
    assert arranging.delete(desk, desk.get("Hammer Guard")) == ["Wardens"]


def test_chosen_art_stays_in_the_folder_and_replaces_no_other_picture(cards):
    def picture(colour):
        Image.new("RGB", (4, 4), colour).save(data := io.BytesIO(), "PNG")
        return data.getvalue()

    folder = Folder("brawl")
    names = [art.keep(folder, '../"Imp".rules', picture(colour)) for colour in ("red", "blue", "red")]
    assert names == ["art/Imp.png", "art/Imp 2.png", "art/Imp.png"]
    assert Path("brawl/art/Imp.png").read_bytes() == picture("red")
    with pytest.raises(Error, match=r"notes\.png cannot be read as a PNG"):
        art.keep(folder, "notes.png", b"Dear diary")
    Path("brawl/art").rename("outside")
    Path("brawl/art").symlink_to(Path("outside").resolve())
    with pytest.raises(Error, match="outside the set's folder"):
        art.keep(folder, "new.png", picture("red"))
    assert len(list(Path("outside").iterdir())) == 2


def test_a_card_keeps_its_colour_when_the_cards_before_it_go(tmp_path):
    def pictured():
        return card_editor.preview(
            desk.studio, Asked({"sort": "card", "name": "Zap", "text": "Trick\nCost 1"})
        )

    folder = shutil.copytree(starters.examples()["skirmish"], tmp_path / "set")
    desk = desk_of(folder)
    before = pictured()
    (folder / "skirmish.cards").write_text("game skirmish\ncard Pop\n  Trick\n  Cost 1\n")
    assert pictured() == before


def test_an_armys_copies_are_counted_together_within_each_section():
    listed = studies.listed('Imp + 2x "A + B" + Imp + deck: Imp + Orc + 3x Imp')
    assert listed["tallied"] == ["2x Imp", '2x "A + B"', "deck:", "4x Imp", "Orc"]
    assert listed["lines"] == ["Imp", '2x "A + B"', "Imp", "deck:", "Imp", "Orc", "3x Imp"]


def test_a_file_and_a_sheet_are_sources_too(cards):
    desk = desk_of(cards)
    assert own_names(desk) == ["Hammer Guard", "Moss Walker", "Wardens"]
    assert arranging.copy(desk, desk.get("Wardens")) == own_names(desk)[-1] == "Wardens 2"
    Path("wolves.csv").write_text("name,type,Skill,Health\nWolves,Fighter,4,2\n")
    desk = desk_of("wolves.csv", "brawl")
    assert own_names(desk) == ["Wolves"]
    with pytest.raises(Error, match="in your spreadsheet"):
        edit(desk, "Wolves", "Skill 4", "Skill 5")


@pytest.mark.slow
def test_an_edit_of_a_bundled_card_becomes_the_authors_own_version(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    desk = desk_of("finalwar")
    assert (own_names(desk), list(tmp_path.iterdir())) == ([], [])
    edit(desk, "Treants", "PR ", "PR 1")
    assert own_names(desk) == ["Treants"]
    assert (
        Path("my-finalwar/my-finalwar.cards").read_text("utf-8").startswith("game finalwar\n\ncard Treants\n")
    )


@pytest.mark.slow
def test_a_first_card_for_a_bundled_game_is_all_that_the_folder_holds(tmp_path):
    desk = desk_of(tmp_path)
    about = {one["name"]: one["about"] for one in gallery.choices(desk.studio, Asked({}))["games"]}
    assert "Final War" in about["finalwar"] and all(about.values())
    first = gallery.start(desk.studio, Asked({"game": "finalwar"}))["name"]
    assert [path.suffix for path in tmp_path.iterdir()] == [".cards"]
    assert desk.get(first).entry.body.startswith("Unit, ")
    assert listing(desk.studio)["problems"] == []
