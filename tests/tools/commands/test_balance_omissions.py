"""Nothing falls out of a balance report unnamed."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from running import fighter, write_cards

QUICK = ("--engine", "reference", "--seed", 1)
KEG = """game finalwar
card Keg Haulers
  Mercenary Unit, Chaotic, Common
  PR 9, Health 1
  • Slain After Attacking
  • Fire Damage
"""
UNITS = ("--only", "Mercenary Unit", "--only", "Bandit Unit")
ARMIES = "army Herd\n  2x Ox\narmy Pack\n  2x Fox\narmy Pair\n  Fox\n  Elk\n"


@pytest.fixture
def capped(brawl):
    """A side may have 8 Health in all."""
    rules = brawl / "brawl.rules"
    cap = '    if (sum of c.Health for c in Card where c.owner == player) > 8: refuse "It is too heavy."\n'
    rules.write_text(rules.read_text().replace("  muster player:\n", "  muster player:\n" + cap))
    write_cards(brawl, fighter("Ox", 3, 4), fighter("Fox", 4, 2), fighter("Elk", 4, 3), ARMIES)
    return brawl


def test_an_army_that_became_illegal_heads_the_report(cli, capped):
    shutil.copytree(capped, "old")
    write_cards(capped, fighter("Ox", 3, 5), fighter("Fox", 4, 2), fighter("Elk", 4, 3), ARMIES)
    arguments = ("balance", capped, "--armies", "--against", "old", "-n", 4, "--no-worth", *QUICK)
    assert cli(*arguments, "--html", "report.html").out.splitlines()[1] == "  Herd: It is too heavy."
    page = Path("report.html").read_text("utf-8")
    assert page.index("Herd: It is too heavy.") < page.index('class="figures"')
    assert cli(*arguments, "--json").json["against"]["dropped_out"] == [
        {"name": "Herd", "reason": "It is too heavy."}
    ]
    undone = cli("balance", "old", "--armies", "--against", capped, "-n", 4, "--no-worth", "--json", *QUICK)
    assert undone.json["against"]["came_in"] == ["Herd"]


@pytest.mark.slow
def test_a_dearer_card_names_the_bundled_armies_that_it_breaks(cli, tmp_path, request):
    texts = (
        path.read_text("utf-8") for path in (request.config.rootpath / "cards_src/mythic").rglob("*.cards")
    )
    spartans = next(text for text in texts if "card Spartans\n" in text).partition("card Spartans\n")[2]
    dearer = re.sub(r"Cost \d+", "Cost 15", spartans.partition("\n\n")[0], count=1)
    (tmp_path / "dearer.cards").write_text(f"game mythic\ncard Spartans\n{dearer}\n", "utf-8")
    ran = cli("balance", tmp_path, "--armies", "--against", "mythic", "-n", 1, "--no-worth", "--json", *QUICK)
    assert {row["name"] for row in ran.json["against"]["dropped_out"]} == {
        "Athena",
        "Walls Athena",
        "Claws Athena",
    }


def test_a_card_or_army_that_cannot_play_is_named_with_the_reason(cli, capped):
    write_cards(capped, fighter("Ox", 3, 9), fighter("Fox", 4, 2), fighter("Elk", 4, 3), ARMIES)
    quick = ("-n", 2, "--no-worth", *QUICK)
    assert "  Ox: It is too heavy.\n" in cli("balance", capped, *quick).out
    left_out = cli("balance", capped, "--armies", "--json", *quick).json["left_out"]
    assert [(row["name"], row["reason"]) for row in left_out] == [
        ("Herd", "It is too heavy."),
        ("Ox", "It is in no army that plays."),
    ]
    write_cards(capped, fighter("Ox", 3, 9), fighter("Fox", 4, 2))
    assert "Ox: It is too heavy." in cli("balance", capped, "--cards", *quick).err


def test_a_refused_matchup_and_an_untried_stat_are_named(cli, brawl):
    armies = "army Herd\n  7x Ox\narmy Pack\n  6x Fox\narmy Stray\n  Fox\n"
    write_cards(brawl, fighter("Ox", 6, 1), fighter("Fox", 6, 1), armies)
    shown = cli("balance", brawl, "--armies", "-n", 1, *QUICK).out
    assert "Herd against Pack" in shown.partition("The rules refused these matchups:")[2]
    assert "Skill +1" in shown.partition("could not be measured:")[2]


@pytest.mark.slow
def test_a_change_in_draws_is_a_change(cli, tmp_path):
    (tmp_path / "keg.cards").write_text(KEG, "utf-8")
    ran = cli("balance", tmp_path, "--against", "finalwar", *UNITS, "-n", 16, "--no-worth", "--json", *QUICK)
    keg = ran.json["against"]["moved"][0]
    assert keg["name"] == "Keg Haulers"
    assert keg["old_draws"] > 0.25 > 0.05 > keg["new_draws"]


def test_a_keyword_that_turns_losses_into_draws_has_a_worth(cli, brawl):
    (brawl / "truce.rules").write_text(
        'game brawl\nkeyword "Truce":\n  reminder "A draw."\n  on round_ends: declare draw\n'
    )
    write_cards(brawl, fighter("Dove", 1, 2, "Truce"), fighter("Hawk", 6, 9))
    arguments = ("balance", brawl, "-n", 8, *QUICK)
    truce = next(row for row in cli(*arguments, "--json").json["worth"] if row["name"] == "Truce")
    assert (truce["win_rate"], truce["draw_rate"]) == (0, 1)
    assert "+100.0" in next(line for line in cli(*arguments).out.splitlines() if "Truce" in line)


@pytest.mark.slow
def test_a_folder_named_like_its_game_is_not_compared_with_itself(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("finalwar").mkdir()
    Path("finalwar/mine.cards").write_text(KEG, "utf-8")
    quick = (*UNITS, "-n", 16, "--no-worth", "--json", *QUICK)
    assert cli("balance", "finalwar", "--against", "finalwar", *quick).status == 2
    ran = cli("balance", "finalwar/mine.cards", "--against", "finalwar", *quick)
    assert ran.status == 2
    assert "compared with itself" in ran.err
    monkeypatch.chdir("finalwar")
    advised = shlex.split(ran.err.partition("cd finalwar and run: cardwright")[2].splitlines()[0])
    assert cli(*advised, *quick).json["against"]["moved"][0]["name"] == "Keg Haulers"


def test_a_file_is_not_compared_with_the_folder_that_it_brings_in(cli, brawl):
    ran = cli("balance", brawl / "brawl.cards", "--against", brawl, *QUICK)
    assert ran.status == 2
    assert "the same files" in ran.err


def test_the_page_replaces_no_source(cli, brawl):
    quick = ("-n", 2, "--no-worth", *QUICK)
    shutil.copytree(brawl, "old")
    Path("link.html").symlink_to("old/brawl.cards")
    Path("other.cards").write_text("mine")
    before = (brawl / "brawl.cards").read_bytes()
    assert cli("balance", brawl, "--html", brawl / "brawl.cards", "--force", *quick).status == 2
    assert cli("balance", brawl, "--against", "old", "--html", "link.html", "--force", *quick).status == 2
    assert "--force" in cli("balance", brawl, "--html", "other.cards", *quick).err
    assert (brawl / "brawl.cards").read_bytes() == Path("old/brawl.cards").read_bytes() == before
    assert Path("other.cards").read_text() == "mine"
    assert cli("balance", brawl, "--html", "other.cards", "--force", *quick).status == 0
    assert Path("other.cards").read_text("utf-8").startswith("<!doctype html>")


@pytest.mark.slow
def test_intervals_from_a_sample_of_opponents_cover_the_whole_fields_figures(cli, brawl):
    write_cards(brawl, *(fighter(f"Recruit {n}", 2 + n % 4, 2 + n // 10) for n in range(40)))
    same = ("balance", brawl, "--no-worth", "--seed", 1, "--json")
    whole = {row["name"]: row for row in cli(*same).json["entrants"]}
    sample = cli(*same, "--matchups", 480).json["entrants"]
    for figure, interval in (("win_rate", "interval"), ("rating", "rating_interval")):
        assert sum(row[interval][0] <= whole[row["name"]][figure] <= row[interval][1] for row in sample) >= 33
