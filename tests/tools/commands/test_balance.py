import shutil
import signal
from pathlib import Path

import pytest

from running import duel_odds, fighter, start, wait_until, write_cards

pytestmark = pytest.mark.slow

HOSTILE = '<img src=x onerror=alert(1)> "$x$" 龍'
PEERS = {
    "Ash": (3, 4),
    "Birch": (4, 3),
    "Cedar": (3, 4),
    "Elm": (4, 3),
    "Fir": (2, 6),
    "Oak": (3, 5),
    "Yew": (6, 2),
}
UNCHANGED = {
    "compared": 7,
    "moved": [],
    "added": [],
    "removed": [],
    "dropped_out": [],
    "came_in": [],
    "aborted": [],
    "abort_reason": None,
}


def field(**changes):
    return [fighter(name, *stats) for name, stats in {**PEERS, **changes}.items()]


@pytest.fixture
def balance(cli, brawl):
    write_cards(brawl, *field())
    return lambda *arguments: cli("balance", brawl, "--seed", 1, "--json", *arguments).json


def test_win_rates_and_the_first_players_edge_are_the_exact_ones(balance):
    report = balance("--no-worth", "-n", 4000)
    first = {(a, b): duel_odds(*PEERS[a], *PEERS[b]) for a in PEERS for b in PEERS if a != b}
    for entrant in report["entrants"]:
        name = entrant["name"]
        exact = sum(first[name, other] + 1 - first[other, name] for other in PEERS if other != name) / 12
        assert entrant["win_rate"] == pytest.approx(exact, abs=0.01)
        assert entrant["interval"][0] < entrant["win_rate"] < entrant["interval"][1]
    assert report["first_player"]["win_rate"] == pytest.approx(sum(first.values()) / 42, abs=0.005)
    assert report["entrants"][0]["name"] == "Oak"
    assert (report["sampled"], report["outliers"], report["battles"]) == (False, [], 42 * 4000)


def test_a_matchup_can_be_played_again_with_simulate(cli, balance):
    matchup = balance("--no-worth")["matchups"][5]
    again = cli("simulate", "brawl", *matchup["sides"], "-n", 1000, "--seed", matchup["seed"], "--json").json
    assert again["wins"] == matchup["wins"]


def test_a_planted_card_is_named(cli, brawl, balance):
    write_cards(brawl, *field(Titan=(3, 8), Twig=(3, 2)))
    verdicts = {row["name"]: row["outlier"] for row in balance()["entrants"] if row["outlier"]}
    assert verdicts == {"Titan": "strong", "Twig": "weak"}
    assert "Titan  too strong" in cli("balance", brawl).out


def test_a_card_planted_in_a_bundled_game_with_twice_its_peers_health_is_named(cli, tmp_path):
    (tmp_path / "planted.cards").write_text(
        "game finalwar\ncard Planted\n  Unit, Neutral, Rare\n  PR 7, Health 6\n"
    )
    report = cli("balance", tmp_path, "--only", "Rare", "--no-worth", "--seed", 1, "--json").json
    (planted,) = [row for row in report["entrants"] if row["own"]]
    assert "Planted" in report["outliers"]
    assert planted["outsized"] == {"Health": 3}


def test_a_card_is_judged_against_its_cost(brawl, balance):
    rules = brawl / "brawl.rules"
    rules.write_text(rules.read_text().replace("Health: 1..20", "Health: 1..20, Cost"))
    fair = [fighter(f"Fair {health}", 3, f"{health}, Cost {health}") for health in range(2, 10)]
    write_cards(brawl, *fair, fighter("Bargain", 3, "6, Cost 3"))
    assert balance("--engine", "reference", "-n", 40, "--no-worth")["outliers"] == ["Bargain"]


def test_worth_is_the_exact_gain_in_win_rate(brawl, balance):
    write_cards(brawl, fighter("Ox", 3, 2, "Heavy Blow (1)"), fighter("Fox", 4, 4))
    worth = {row["name"]: row for row in balance("-n", 40_000)["worth"]}
    # Blows of 2 against Health 4 are as good as blows of 1 against Health 2.
    heavy, plain = (duel_odds(3, 2, 4, health) + 1 - duel_odds(4, health, 3, 2) for health in (2, 4))
    assert worth["Heavy Blow"]["win_rate"] == pytest.approx((heavy - plain) / 2, abs=0.01)
    assert worth["Skill"]["interval"][0] > 0
    assert worth["Health"]["cards"] == 2


def test_a_source_does_not_differ_from_itself(cli, brawl, balance):
    assert balance("--against", brawl)["against"] == UNCHANGED
    assert "no change in any of 7 win rates" in cli("balance", brawl, "--against", brawl).out


def test_an_edit_moves_its_card_and_a_new_card_moves_nothing(brawl, balance):
    shutil.copytree(brawl, "old")
    write_cards(brawl, *field(Newcomer=(6, 9)))
    assert balance("--against", "old")["against"] == {**UNCHANGED, "added": ["Newcomer"]}
    write_cards(brawl, *field(Elm=(4, 4)))
    elm, *others = balance("--against", "old")["against"]["moved"]
    assert elm["name"] == "Elm"
    assert 0 < elm["interval"][0] < elm["new"] - elm["old"] < elm["interval"][1]
    assert all(other["change"] < 0 for other in others)


def test_a_large_pool_is_sampled_and_the_report_says_so(cli, brawl, balance):
    write_cards(brawl, *(fighter(f"Recruit {number}", 3, 2 + number % 3) for number in range(40)))
    report = balance("--matchups", 320, "--no-worth")
    assert (report["sampled"], len(report["matchups"])) == (True, 320)
    assert [row["stats"]["Health"] for row in report["entrants"]] == [4] * 13 + [3] * 13 + [2] * 14
    assert "This is a sample" in cli("balance", brawl, "--matchups", 320, "--no-worth").out


def test_armies_play_when_asked(brawl, balance):
    write_cards(brawl, *field(), "army Grove\n  3x Oak\narmy Copse\n  Ash\n  Elm\n")
    assert [row["name"] for row in balance("--armies")["entrants"]] == ["Grove", "Copse"]


def test_an_interrupted_run_resumes_with_its_seed_and_counts(cli, brawl, tmp_path, monkeypatch):
    write_cards(brawl, *field())
    monkeypatch.setenv("CARDWRIGHT_CACHE", str(tmp_path / "cache"))
    arguments = ("balance", brawl, "--engine", "reference", "-n", 100, "--no-worth", "--json")
    with start(*arguments) as process:
        try:
            wait_until(
                lambda: any(path.read_bytes().count(b"\n") > 2 for path in tmp_path.glob("cache/journals/*"))
            )
        finally:
            process.send_signal(signal.SIGINT)
        assert "Run it again" in process.communicate()[1]
    (journal,) = tmp_path.glob("cache/journals/*")
    journal.write_bytes(journal.read_bytes()[:-9])
    resumed = cli(*arguments)
    assert "Resuming" in resumed.err
    assert not journal.exists()
    assert cli(*arguments, "--seed", resumed.json["seed"]).json == resumed.json


def test_a_failed_run_leaves_the_old_page(cli, brawl):
    write_cards(brawl, fighter("Hermit", 3, 3))
    Path("report.html").write_text("old")
    assert "two or more" in cli("balance", brawl, "--html", "report.html").err
    assert Path("report.html").read_text() == "old"


def test_the_page_draws_sorts_and_keeps_markup_as_text(brawl, balance, open_page):
    shutil.copytree(brawl, "old")
    write_cards(brawl, *field(Elm=(4, 4)), fighter(HOSTILE, 3, 9))
    report = balance("--html", "report.html", "--against", "old")
    page = open_page("report.html")
    assert page.locator("img").count() == 0
    assert f"{HOSTILE} is too strong" in page.inner_text("#outliers")
    assert page.locator("#heat td[title]").count() == 8 * 7
    assert page.locator("#plot svg text", has_text=HOSTILE[:30]).count() == 1
    assert page.locator("#moved tbody tr").first.inner_text().startswith("Elm")
    names = page.locator("#entrants tbody td:first-child")
    assert names.all_inner_texts() == [row["name"] for row in report["entrants"]]
    page.click("#entrants th:has-text('Skill')")
    assert names.first.inner_text() == "Yew"
    page.click("#entrants th:has-text('Skill')")
    assert names.first.inner_text() == "Fir"
