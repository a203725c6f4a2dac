"""What the studio does to the author's files, with no server between."""

import codecs
from pathlib import Path

import pytest

from cardwright import Error
from cardwright_tools.studio.documents import arranging, importing
from cardwright_tools.studio.documents.desk import Desk
from cardwright_tools.studio.documents.entries import Entry
from cardwright_tools.studio.documents.listing import listing
from cardwright_tools.studio.documents.proofs import Proof
from cardwright_tools.studio.folder import Folder
from cardwright_tools.studio.routes import Asked
from cardwright_tools.studio.screens import card_editor, file_editor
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
    from PIL import Image

    for name in ("outside.png", "brawl/inside.png"):
        Image.new("RGB", (4, 4)).save(name)
    Path("brawl/link.png").symlink_to(Path("outside.png").resolve())
    studio = desk_of("brawl").studio
    for art in ("inside.png", "../outside.png", "link.png", Path("outside.png").resolve()):
        text = f'Fighter\nSkill 1, Health 1\nart "{art}"'
        shown = card_editor.preview(studio, Asked({"sort": "card", "name": "New", "text": text}))
        assert ("<image" in shown["pictures"][0]["svg"]) == (art == "inside.png") == (not shown["remarks"])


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
    assert refused.value.details["rows"][0].startswith("Row 2: ")
    assert cards.read_bytes() == before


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
