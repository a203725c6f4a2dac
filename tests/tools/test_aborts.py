"""An aborted battle is no loss, win or draw in any report."""

import shutil
from pathlib import Path

import pytest

from running import duel_odds, fighter, write_cards

pytestmark = pytest.mark.slow

RULES = """game brawl
event echoes(who: Card)
keyword "Echo ({round_number: 1..50})":
  reminder "If it still stands after that round, the battle never ends."
  on round_ends if round == round_number: echoes(this)
  on echoes(this): echoes(this)
"""
LINE = "deep (echo.rules:"
ECHO = 'Bell ("Echo (3)")'


@pytest.fixture
def runaway(brawl):
    (brawl / "echo.rules").write_text(RULES)
    write_cards(brawl, fighter("Bell", 3, 3, "Echo (3)"), fighter("Fox", 3, 3), fighter("Elk", 4, 2))
    return brawl


def row(text, label):
    return next(line for line in text.splitlines() if line.strip().startswith(label))


@pytest.mark.parametrize("engine", ["compiled", "reference"])
def test_simulate_gives_a_range_and_names_the_card_and_line(cli, runaway, engine):
    write_cards(runaway, fighter("Bell", 5, 3, "Echo (3)"), fighter("Fox", 3, 3))
    arguments = ("simulate", runaway, "Bell", "Fox", "-n", 20, "--seed", 1, "--engine", engine)
    result, ran = cli(*arguments, "--json").json, cli(*arguments)
    won, aborted = result["wins"][0], result["aborted"]
    assert won and aborted
    assert f"  {won / 20:.2%} to {(won + aborted) / 20:.2%}  " in row(ran.out, "Bell")
    assert "rounds, in the battles that finished" in ran.out
    assert ECHO in ran.err and LINE in ran.err
    assert ECHO in result["abort_reason"]


def test_the_first_abort_is_found_however_rare(cli, runaway):
    write_cards(runaway, fighter("Bell", 3, 3, "Echo (14)"), fighter("Fox", 3, 3))
    same = ("simulate", runaway, "Bell", "Fox", "--seed", 1, "--json", "--no-specialize")
    first = cli(*same, "-n", 500_000).json["first_aborted"]
    assert first > 100
    assert [cli(*same, "-n", n).json["aborted"] for n in (first, first + 1)] == [0, 1]


def test_odds_give_a_range_and_name_the_card_and_line(cli, runaway):
    ran = cli("odds", runaway, "Bell", "Fox")
    # Bell wins by the third round only with three hits running, and Fox only with three against fewer.
    won, lost = 1 / 8, 7 / 64
    assert row(ran.out, "Bell").endswith(f"{won:.4%} to {1 - lost:.4%}")
    assert row(ran.out, "Draws").endswith(f"at most {1 - won - lost:.4%}")
    assert ECHO in ran.err and LINE in ran.err


def test_odds_name_the_cause_of_an_abort_too_rare_to_meet(cli, runaway):
    write_cards(runaway, fighter("Bell", 3, 1, "Echo (20)"), fighter("Fox", 3, 1))
    odds = cli("odds", runaway, "Bell", "Fox", "--json").json
    assert odds["aborted"] == pytest.approx(0.25**20)
    assert 'Bell ("Echo (20)")' in odds["abort_reason"]


@pytest.mark.parametrize("engine", ["compiled", "reference"])
def test_best_play_does_not_take_an_abort_for_a_draw(cli, brawl, engine):
    (brawl / "gamble.rules").write_text(
        'game brawl\nkeyword "Gamble":\n  reminder "It may risk all."\n  on round_ends:\n'
        '    this.owner chooses way from 0..1 to "gamble"\n    if way == 1: refuse "It went wrong."\n'
    )
    write_cards(brawl, fighter("Ox", 6, 3, "Gamble"), fighter("Fox", 1, 2))
    # Ox is sure to win if it never gambles, and nobody knows what a gamble is worth.
    ran = cli("odds", brawl, "Ox", "Fox", "--policy", "best", "--engine", engine)
    assert (ran.status, ran.out) == (1, "")
    assert "It went wrong" in ran.err and '(gamble.rules:6), in Ox ("Gamble")' in ran.err


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("while round > 0: this.damage = 0", 5),
        ("this.damage = 3 / (round - 1)", 5),
        ("hurt(this, -30)", None),
    ],
)
def test_the_card_is_named_whatever_the_fault(cli, brawl, code, line):
    (brawl / "flaw.rules").write_text(
        f'game brawl\nkeyword "Flaw":\n  reminder "It goes wrong."\n  on round_ends:\n    {code}\n'
        'keyword "Calm":\n  reminder "It does not."\n  on round_ends: this.damage = 0\n'
    )
    write_cards(brawl, fighter("Ox", 3, 3, "Flaw"), fighter("Fox", 3, 3, "Calm"))
    reason = cli("simulate", brawl, "Ox", "Fox", "-n", 2, "--json").json["abort_reason"]
    assert 'Ox ("Flaw")' in reason and "Fox" not in reason
    assert (f"flaw.rules:{line})" if line else "brawl.rules:") in reason


def test_odds_name_a_rare_battle_that_goes_round_for_ever(cli, brawl):
    (brawl / "spin.rules").write_text(
        'game brawl\nkeyword "Spin":\n  reminder "It rolls for ever."\n  on round_ends if round == 8:\n'
        '    while true:\n      let pips = this rolls d6 for "nothing"\n      this.damage = pips / 7\n'
    )
    write_cards(brawl, fighter("Top", 3, 1, "Spin"), fighter("Fox", 3, 1))
    odds = cli("odds", brawl, "Top", "Fox", "--json", "--engine", "compiled").json
    assert odds["aborted"] == pytest.approx(0.25**8)
    assert 'Top ("Spin")' in odds["abort_reason"]


def test_tune_gives_no_answer_that_aborts_could_change(cli, runaway):
    arguments = ("tune", runaway, "Bell", "Fox", "--vary", "Bell.Skill=2,3,6", "-n", 200, "--seed", 1)
    ran, result = cli(*arguments), cli(*arguments, "--json").json
    assert ran.status == 1
    assert "Nearest" not in ran.out and "Every value" not in ran.out
    assert ECHO in ran.err and LINE in ran.err
    assert result["nearest"] == []
    assert [point["win_rate"] for point in result["points"]] == [None, None, 1]


def test_tune_answers_where_aborts_cannot_change_it(cli, runaway):
    varied = ("--vary", "Bell.Skill=3,6", "--target", 100)
    ran = cli("tune", runaway, "Bell", "Fox", *varied, "-n", 200, "--seed", 1)
    assert ran.status == 0
    assert "Nearest to 100%: Bell.Skill = 6\n" in ran.out
    assert ECHO in ran.err


def test_balance_gives_no_report_that_aborts_could_change(cli, runaway):
    ran = cli("balance", runaway, "-n", 100, "--seed", 1, "--html", "report.html")
    assert (ran.status, ran.out) == (1, "")
    assert ECHO in ran.err and LINE in ran.err
    assert not Path("report.html").exists()


def test_balance_leaves_a_few_aborts_out_of_every_figure(cli, runaway):
    write_cards(runaway, fighter("Bell", 3, 3, "Echo (13)"), fighter("Fox", 3, 3))
    report = cli("balance", runaway, "-n", 50_000, "--no-worth", "--seed", 1, "--json").json
    assert report["aborted"] > 0
    assert "Bell" in report["abort_reason"]
    assert sum(entrant["win_rate"] for entrant in report["entrants"]) == pytest.approx(1, abs=1e-12)
    assert report["first_player"]["win_rate"] == pytest.approx(duel_odds(3, 3, 3, 3), abs=0.01)


def test_a_worth_whose_trial_aborts_is_named_and_not_given(cli, runaway):
    # As printed, one of them has fallen by the end of the second round.
    write_cards(runaway, fighter("Bell", 6, 2, "Echo (2)"), fighter("Fox", 3, 2))
    arguments = ("balance", runaway, "-n", 100, "--seed", 1)
    report = cli(*arguments, "--json", "--html", "report.html").json
    assert "Health" not in [found["name"] for found in report["worth"]]
    assert LINE in {found["name"]: found["reason"] for found in report["unmeasured"]}["Health"]
    assert LINE in row(cli(*arguments).out, "Health +1")
    assert LINE in Path("report.html").read_text("utf-8")


def test_aborts_in_the_old_version_are_not_its_losses(cli, runaway):
    shutil.copytree(runaway, "old")
    write_cards(runaway, fighter("Bell", 3, 3), fighter("Fox", 3, 3), fighter("Elk", 4, 2))
    arguments = ("balance", runaway, "--against", "old", "-n", 200, "--no-worth", "--seed", 1)
    against = cli(*arguments, "--json").json["against"]
    assert (against["moved"], against["compared"], len(against["aborted"])) == ([], 2, 4)
    assert ECHO in cli(*arguments).out
