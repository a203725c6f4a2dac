import signal
import subprocess

import pytest

from cardwright_compiler.host.gathering import bundled_games
from running import fighter, start, write_cards


def test_every_mistake_is_reported_in_one_run(cli, brawl):
    write_cards(brawl, fighter("Troll", 3, 3, "Mendd"), fighter("Imp", 9, 1))
    (brawl / "more.scenarios").write_text("scenario Typo\n  expcet a draw\n")
    ran = cli("check", brawl, "--json")
    assert (ran.status, ran.err, ran.json["cards"]) == (1, "", 2)
    found = [(fault["file"], fault["line"], fault["code"]) for fault in ran.json["diagnostics"]]
    assert found == [
        ("brawl/brawl.cards", 6, "unknown-phrase"),
        ("brawl/brawl.cards", 10, "bad-stat"),
        ("brawl/more.scenarios", 2, "syntax"),
    ]
    assert cli("check", brawl).out == "2 cards, 0 armies: 3 errors\n"


def test_a_mistake_in_the_rules_is_a_diagnostic_too(cli, brawl):
    (brawl / "more.rules").write_text('game brawl\nkeyword "Odd":\n  on round_end: nothing\n')
    ran = cli("check", brawl, "--json")
    assert ran.status == 1
    assert [(fault["line"], fault["hint"]) for fault in ran.json["diagnostics"]] == [
        (3, 'Did you mean "round_ends"?')
    ]


def test_several_games_are_checked_in_one_call(cli, brawl, request):
    assert (
        cli("check", brawl, request.config.rootpath / "examples/skirmish", "--json").json["cards"] == 2 + 12
    )


def test_explain_shows_each_phrase_and_slot(cli, request):
    skirmish = request.config.rootpath / "examples/skirmish"
    lines = cli("check", skirmish, "--explain", "--json").json["lines"]
    (line,) = [line for line in lines if line["card"] == "Cinder Giant"]
    assert [slot["text"].lower() for slot in line["slots"]] == [
        "when this is played",
        "deal 1 damage to each enemy",
    ]
    shown = cli("check", skirmish, "--explain").out
    patterns = (
        "deal {points: amount} [{sort: damage_sort} ]damage to {victims: target} | "
        "deal [{sort: damage_sort} ]damage equal to {points: amount} to {victims: target}"
    )
    assert f'effect "{patterns}"' in shown
    assert "n = 1" in shown


def test_ir_prints_the_procedures(cli, brawl):
    assert "attack_with" in cli("check", brawl, "--ir").out


def test_watch_checks_again_after_each_edit(brawl):
    with start("check", brawl, "--watch") as process:
        try:
            assert process.stdout.readline() == "2 cards, 0 armies: no mistakes\n"
            write_cards(brawl / "..", fighter("Troll", 3, 3, "Mendd"))
            (brawl / "../brawl.cards").replace(brawl / "brawl.cards")
            assert process.stdout.readline() == "1 card, 0 armies: 1 error\n"
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 130


def test_an_army_that_no_mode_accepts_is_an_error_and_needs_no_build(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(subprocess, "Popen", None)
    (tmp_path / "mine.cards").write_text(
        "game finalwar\narmy My Horde\n  7x Gorgons\narmy My Guard\n  3x Treants\n"
    )
    ran = cli("check", tmp_path, "--json")
    (fault,) = ran.json["diagnostics"]
    assert (ran.status, fault["code"], fault["line"]) == (1, "illegal-army", 2)
    assert "My Horde" in fault["message"] and "six columns" in fault["message"]


def test_a_part_a_supply_and_an_army_for_another_mode_or_seat_are_no_mistakes(cli, brawl):
    rules = brawl / "brawl.rules"
    muster = """  muster player:
    let size = count(every c in Card where c.owner == player)
    if size != (5 if big else 2 if player == Player(0) else 3): refuse "That is the wrong size."
"""
    modes = 'option big: flag = false\nmode war like battle:\n  set big = true\n  supply army "Scenery"\n'
    rules.write_text(rules.read_text().replace("  muster player:\n", muster) + modes)
    armies = {
        "Part": "Ox",
        "Scenery": "Ox",
        "First": "Part\n  Ox",
        "Second": "3x Ox",
        "Host": "5x Ox",
        "Odd": "4x Ox",
    }
    write_cards(brawl, fighter("Ox", 3, 3), *(f"army {name}\n  {rows}\n" for name, rows in armies.items()))
    faults = cli("check", brawl, "--json").json["diagnostics"]
    assert [fault["message"].partition(".")[0] for fault in faults] == ["No mode accepts the army Odd"]


@pytest.mark.parametrize("game", bundled_games())
def test_every_bundled_army_has_a_use(cli, game):
    assert cli("check", game, "--json").json["diagnostics"] == []
