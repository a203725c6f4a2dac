"""No command writes over what it reads, nor over another source file without --force."""

import os
from pathlib import Path

import pytest

import cardwright

SIDES = ["Hammer Guard", "Moss Walker"]
BATTLE = [*SIDES, "--seed", 1, "--engine", "reference"]
SHEET = "name,type,Skill,Health\nElk,Fighter,3,2\n"
WRITERS = {
    "export": ["export", "brawl", "--format", "csv", "--out"],
    "export a file": ["export", "brawl/brawl.cards", "--format", "csv", "--out"],
    "import": ["import", "new.csv", "--game", "brawl", "--out"],
    "replay": ["explain", "brawl", *BATTLE, "--html"],
    "save": ["explain", "brawl", *BATTLE, "--save"],
}


@pytest.fixture(autouse=True)
def files(brawl):
    Path("new.csv").write_text(SHEET)


def another_name(way, path):
    if way == "detour":
        return Path("brawl", "..", path).absolute()
    if way == "linked folder":
        Path("link").symlink_to(Path(path).parent)
        return Path("link", Path(path).name)
    (os.symlink if way == "symlink" else os.link)(path, "link.txt")
    return Path("link.txt")


@pytest.mark.parametrize("way", ["detour", "linked folder", "symlink", "hard link"])
@pytest.mark.parametrize("command", WRITERS)
def test_not_even_force_writes_over_what_is_read(cli, command, way):
    before = Path("brawl/brawl.rules").read_bytes()
    name = another_name(way, "brawl/brawl.rules")
    ran = cli(*WRITERS[command], name, "--force")
    assert (ran.status, name.read_bytes(), Path("brawl/brawl.rules").read_bytes()) == (2, before, before)
    assert "this command reads" in ran.err


@pytest.mark.parametrize("name", ["mine.cards", "mine.RULES", "mine.scenarios", "mine.csv", "link.txt"])
@pytest.mark.parametrize("command", WRITERS)
def test_another_source_file_is_replaced_only_by_force(cli, command, name):
    Path("link.txt").symlink_to("mine.cards")
    Path(name).write_text("# mine")
    ran = cli(*WRITERS[command], name)
    assert (ran.status, Path(name).read_text()) == (2, "# mine")
    assert "--force" in ran.err
    assert cli(*WRITERS[command], name, "--force").status == 0
    assert Path(name).read_text("utf-8") != "# mine"


@pytest.mark.parametrize(("command", "name"), [("import", "new.cards"), ("export", "all.csv")])
def test_writing_the_same_again_needs_no_force(cli, command, name):
    assert [cli(*WRITERS[command], name).status for _ in range(2)] == [0, 0]


def test_importing_the_same_cards_into_their_game_again_changes_nothing(cli):
    assert [cli(*WRITERS["import"], "brawl/new.cards").status for _ in range(2)] == [0, 0]


def test_a_build_does_not_follow_a_link_to_a_source(cli):
    before = Path("brawl/brawl.cards").read_bytes()
    Path("built").mkdir()
    Path("built/cardwright-game.json").symlink_to("../brawl/brawl.cards")
    assert cli("build", "brawl", "--out", "built", "--force").status == 2
    assert Path("brawl/brawl.cards").read_bytes() == before


def test_a_report_is_replaced_without_force(cli):
    Path("cards.json").write_text("old")
    assert cli("export", "brawl", "--out", "cards.json").status == 0
    assert "Hammer Guard" in Path("cards.json").read_text("utf-8")


def test_a_sheet_and_a_saved_game_are_read_too(cli):
    assert cli(*WRITERS["import"], "new.csv", "--force").status == 2
    assert Path("new.csv").read_text() == SHEET
    assert cli(*WRITERS["save"], "a.cwsave").status == 0
    before = Path("a.cwsave").read_bytes()
    assert cli("explain", "a.cwsave", "--engine", "reference", "--html", "a.cwsave").status == 2
    assert Path("a.cwsave").read_bytes() == before


@pytest.mark.parametrize("way", ["detour", "symlink", "hard link"])
def test_a_state_is_not_saved_over_a_source(way):
    before = Path("brawl/brawl.cards").read_bytes()
    state = cardwright.load("brawl", engine="reference").start(SIDES, seed=1)
    for name in (another_name(way, "brawl/brawl.cards"), "new.csv"):
        with pytest.raises(cardwright.Error, match="is a source file"):
            state.save(name)
    assert (Path("brawl/brawl.cards").read_bytes(), Path("new.csv").read_text()) == (before, SHEET)


@pytest.mark.parametrize(
    "arguments",
    [
        ["x.pdf", "--format", "html"],
        ["x.txt"],
        ["x.xlsx", "--format", "csv"],
        ["x.csv", "--json"],
        ["x.cards"],
    ],
)
def test_export_writes_no_file_that_its_ending_belies(cli, arguments):
    assert cli("export", "brawl", "--out", *arguments).status == 2
    assert not Path(arguments[0]).exists()


@pytest.mark.parametrize(("name", "start"), [("x.HTM", "<!"), ("x.csv", "name"), ("x", "{")])
def test_the_format_of_an_export_follows_its_ending(cli, name, start):
    assert cli("export", "brawl", "--out", name).status == 0
    assert Path(name).read_text("utf-8-sig").startswith(start)
