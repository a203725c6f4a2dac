import json
import os
import pty
import signal

import pytest
from scipy.stats import binomtest

from cardwright_tools.rates import interval
from running import duel_odds, fighter, start, write_cards


@pytest.fixture
def duel(brawl):
    write_cards(brawl, fighter("Ox", 3, 3), fighter("Fox", 5, 2))
    return brawl, "Ox", "Fox"


def test_odds_are_those_worked_out_without_cardwright(cli, duel):
    odds = cli("odds", *duel, "--json", "--engine", "reference").json
    assert odds["wins"][0] == pytest.approx(duel_odds(3, 3, 5, 2), abs=1e-9)
    assert sum(odds["measures"]["rounds"].values()) == pytest.approx(1)
    assert f"{duel_odds(3, 3, 5, 2):.4%}" in cli("odds", *duel, "--engine", "reference").out


def test_a_drawn_seed_is_reported_and_repeats_the_run(cli, duel):
    arguments = ("simulate", *duel, "-n", 200, "--engine", "reference")
    first = cli(*arguments, "--json").json
    assert first["seed"] < 2**53
    assert sum(first["wins"]) + first["draws"] == first["battles"] == 200
    shown = cli(*arguments, "--seed", first["seed"]).out
    assert shown.splitlines()[1].split()[:3] == ["Ox", str(first["wins"][0]), f"{first['wins'][0] / 200:.2%}"]
    assert "rounds:" in shown
    assert f"seed {first['seed']}" in shown


def test_aborted_battles_are_counted_apart_and_the_first_is_named(cli, duel):
    (duel[0] / "rain.rules").write_text('game brawl\non round_ends if round == 4: refuse "It rains."\n')
    same = (*duel, "--seed", 1, "--engine", "reference")
    ran = cli("simulate", *same, "-n", 200, "--json")
    assert ran.json["aborted"] == 200 - sum(ran.json["wins"]) > 0
    first = int(ran.err.split()[-1])
    assert "It rains" in cli("explain", *same, "--battle", first).out
    assert cli("simulate", *same, "-n", first, "--json").json["aborted"] == 0


@pytest.mark.parametrize(("count", "battles"), [(0, 10), (10, 10), (611, 1000), (1, 10**6)])
def test_the_interval_is_wilsons(count, battles):
    assert interval(count, battles) == pytest.approx(
        binomtest(count, battles).proportion_ci(method="wilson"), abs=1e-7
    )


@pytest.mark.slow
def test_a_long_run_shows_a_bar_and_ctrl_c_reports_exactly_what_was_played(cli, duel):
    arguments = ("simulate", *duel, "--seed", 1, "--json", "--no-specialize")
    screen, terminal = pty.openpty()
    with start(*arguments, "-n", 10**15, "--threads", 1, stderr=terminal, TERM="xterm") as process:
        os.close(terminal)
        shown = b""
        try:
            while b"0%" not in shown:
                shown += os.read(screen, 4096)
        finally:
            process.send_signal(signal.SIGINT)
        while b" battles." not in shown:
            shown += os.read(screen, 4096)
        partial = json.loads(process.stdout.read())
    os.close(screen)
    assert process.returncode == 130
    assert f"Stopped after {partial['battles']:,} of" in shown.decode()
    assert cli(*arguments, "-n", partial["battles"]).json["wins"] == partial["wins"]


@pytest.mark.parametrize("typed", ["1200", "1,200", "1_200", "1.2e3"])
def test_the_number_of_battles_may_be_written_as_people_write_it(cli, duel, typed):
    assert cli("simulate", *duel, "-n", typed, "--json").json["battles"] == 1200
