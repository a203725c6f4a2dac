from pathlib import Path

import pytest

from wagers import charm, troop, write_wager

QUICK = ("--engine", "reference", "--seed", 1, "-n", 20)
PEERS = [troop(name, 2) for name in ("Birch", "Cedar", "Elm", "Fir")]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def edits(found):
    return [(edit["card"], edit["what"], edit["from"], edit["to"]) for edit in found["edits"]]


def test_one_edit_mends_a_card_and_the_file_differs_in_that_number_alone(cli):
    folder = write_wager(Path("wager"), ["# Mine\n", *PEERS, troop("Oak", 1, "Drilled (+5)")])
    before = (folder / "wager.cards").read_text("utf-8")
    found = cli("rebalance", folder, "--out", "out.cards", "--json", *QUICK).json
    assert edits(found) == [("Oak", "Drilled", 5, 1)]
    assert found["spread_after"] < found["spread_before"] / 2
    assert found["edits"][0]["interval"][1] < 0
    assert Path("out.cards").read_text("utf-8") == before.replace("(+5)", "(+1)")
    assert (folder / "wager.cards").read_text("utf-8") == before


def test_a_card_is_not_made_the_twin_of_another(cli):
    found = cli("rebalance", write_wager(Path("wager"), [*PEERS, troop("Oak", 8)]), "--json", *QUICK).json
    assert edits(found) == [("Oak", "Might", 8, 3)]


def test_a_set_that_is_together_gets_no_edit(cli):
    assert cli("rebalance", write_wager(Path("wager"), PEERS), *QUICK).out.startswith("No small edit")


def test_a_sheets_edited_cards_are_written_as_a_file_that_compiles(cli):
    write_wager(Path("wager"), PEERS)
    rows = "".join(f"Trick {n},Trick,2\n" for n in range(4))
    Path("mine.csv").write_text(f"name,type,Boost\n{rows}Comet,Trick,9\n")
    found = cli("rebalance", "mine.csv", "--game", "wager", "--out", "mine.cards", "--json", *QUICK).json
    assert edits(found) == [("Comet", "Boost", 9, 3)]
    assert charm("Comet", 3) in Path("mine.cards").read_text("utf-8")
    assert cli("check", "mine.cards", "--game", "wager").status == 0


def test_it_never_writes_over_its_source(cli):
    folder = write_wager(Path("wager"), PEERS)
    Path("link.cards").symlink_to("wager/wager.cards")
    Path("other.cards").write_text("mine")
    for out in ("wager/wager.cards", "link.cards"):
        assert "reads" in cli("rebalance", folder, "--out", out, "--force", *QUICK).err
    assert "--force" in cli("rebalance", folder, "--out", "other.cards", *QUICK).err
    assert ".cards file" in cli("rebalance", folder, "--out", "edited.csv", *QUICK).err
