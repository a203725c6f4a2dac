"""A set with tags and stats of its own, and no rules file, through each command."""

import re
from pathlib import Path

import pytest

import cardwright

SET = """game finalwar

tags Faction: Goblin, Cove
stat Cost

card Goblin Boss
  Unit, Chaotic, Goblin
  PR 5, Health 2, Cost 3
  • Goblin allies have +1 PR.
  art "art\\new  _boss_.png"
  copies 3

card Cove Raider
  Unit, Neutral, Cove
  PR 4, Health 1
"""
SHEET = """name,type,tags,Faction,PR,Health,Cost,text,copies,art
Goblin Boss,Unit,Chaotic,Goblin,5,2,3,Goblin allies have +1 PR.,3,art\\new  _boss_.png
Cove Raider,Unit,Neutral,Cove,4,1,,,,
"""
SCENARIOS = """game finalwar

scenario A piece has its declared tags and stats
  given Goblin Boss + Cove Raider against Treants
  expect Goblin Boss is Goblin
  expect Cove Raider is not Goblin
  expect Goblin Boss has Cost 3
"""
SIDES = ["2x Goblin Boss", "Cove Raider"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("set.cards").write_text(SET, "utf-8")
    Path("set.csv").write_text(SHEET, "utf-8")


def test_a_file_and_a_sheet_turn_into_each_other(cli):
    exported, imported = (
        cli("export", "set.cards", "--format", "csv"),
        cli("import", "set.csv", "--game", "finalwar"),
    )
    assert (exported.out, exported.err, imported.out, imported.err) == (SHEET, "", SET, "")


def test_json_holds_the_declarations_copies_and_art(cli):
    found = cli("export", "set.cards").json
    assert (found["tags"], found["stats"]) == ({"Faction": ["Goblin", "Cove"]}, ["Cost"])
    cards = [(card["stats"].get("Cost"), card["copies"], card["art"]) for card in found["cards"]]
    assert cards == [(3, 3, "art\\new  _boss_.png"), (None, 1, "")]


@pytest.mark.parametrize(
    "text",
    [
        SET.replace("stat Cost", "tags Body: Slime\ntags Kin: Elf, Cove, Unused\nstat Cost, Text").replace(
            "Chaotic, Goblin", "Goblin, Slime, Chaotic, Elf"
        ),
        "game mythic\nstat Cost\ncard Omen\n  Art of War\n  Cost 2\n",
    ],
    ids=["other groups", "a stat that some kinds have"],
)
def test_a_trip_through_csv_loses_nothing(cli, text):
    Path("set.cards").write_text(text, "utf-8")
    assert cli("export", "set.cards", "--out", "out.csv").status == 0
    assert cli("import", "out.csv", "--game", text.split()[1], "--out", "back.cards").status == 0
    assert cli("export", "back.cards").json == cli("export", "set.cards").json


def test_the_printed_page_holds_each_copy(cli):
    Path("set.cards").write_text(f"{SET}card Draft\n  Unit, Good\n  PR 1, Health 1\n  copies 0\n", "utf-8")
    page = cli("export", "set.cards", "--format", "html").out
    assert re.findall("<h2>(.*?)</h2>", page) == [*["Goblin Boss"] * 3, "Cove Raider"]
    assert page.count("<dt>Cost</dt><dd>3</dd>") == 3


def test_fmt_keeps_declarations_together(cli):
    messy = SET.replace("\ntags Faction: Goblin, Cove\nstat ", "TAGS  Faction :Goblin ,Cove\nStat:  ")
    Path("set.cards").write_text(messy.replace("  art ", "  art   "), "utf-8")
    assert cli("fmt", "set.cards").status == 0
    assert Path("set.cards").read_text("utf-8") == SET


def test_scenarios_see_them(cli):
    Path("set.scenarios").write_text(SCENARIOS, "utf-8")
    ran = cli("test", "set.cards", "set.scenarios", "--engine", "reference")
    assert ran.status == 0, ran.out + ran.err


def test_a_line_about_a_declared_tag_plays_as_one_about_the_games_own(cli):
    def wins(text):
        Path("set.cards").write_text(text, "utf-8")
        ran = cli(
            "simulate",
            "set.cards",
            SIDES[0],
            "Gorgons",
            "-n",
            60,
            "--seed",
            1,
            "--engine",
            "reference",
            "--json",
        )
        return ran.json["wins"]

    strong = SET.replace("+1", "+6")
    as_elves = re.sub(r"Goblin( allies|\n)", r"Elf\1", strong)
    assert wins(strong) == wins(as_elves) != wins(strong.replace("Goblin allies", "Cove allies"))


@pytest.mark.parametrize("sources", [["set.cards"], ["finalwar", "set.csv"]])
def test_views_and_saved_games_hold_them(sources):
    state = cardwright.load(sources, engine="reference").start(SIDES, seed=1)
    state.save("game.cwsave")
    Path(sources[-1]).unlink()
    view = cardwright.resume("game.cwsave", engine="reference").view(0)
    boss = next(piece for piece in view["pieces"] if piece["card"] == "Goblin Boss")
    assert (view, boss["stats"]["Cost"], boss["tags"][-1]) == (state.view(0), 3, "Goblin")
