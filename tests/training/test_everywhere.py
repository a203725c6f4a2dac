"""The policy trained, in each tool that takes a policy. Only it ever plays the Sphinx, which always wins."""

import io

import pytest

import cardwright
from cardwright_compiler import cache_folder
from cardwright_tools.valuing import experts
from serving import Served
from studios import Running
from wagers import charm, troop, write_wager

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("policies")]

TROOPS = [troop(name, 1) for name in ("Ash", "Birch", "Cedar", "Elm")]
TRICKS = [charm(f"Trick {n}", 1) for n in range(4)]
ARMY = "army Riddlers\n  Ash\n  Sphinx\n  Trick 0\n"
SIDES = ["Ash", "Ash + Sphinx"]


@pytest.fixture
def wager(tmp_path):
    return write_wager(tmp_path / "wager", [*TROOPS, *TRICKS, charm("Sphinx", 9, "Riddle"), ARMY])


@pytest.fixture
def taught(wager, cli):
    assert cli("train", wager, "--seconds", 0.5).status == 0
    return wager


def sphinx_of(report):
    return next(card for card in report["cards"] if card["name"] == "Sphinx")


@pytest.mark.parametrize("seed", range(4))
def test_a_short_training_does_not_throw_away_what_it_has_learnt(wager, seed):
    game = cardwright.load(wager)
    game.train(seed=seed, seconds=0.5)
    assert game.simulate(SIDES, 200, seed=1, policy="trained").wins == [0, 200]


def test_explain_play_and_serve_take_it(cli, taught, monkeypatch):
    served = Served(cardwright.load(taught), "compiled")
    for policy, is_played in (("trained", True), ("standard", False)):
        assert (
            "play Sphinx" in cli("explain", taught, *SIDES, "--seed", 1, "--policy", policy).out
        ) == is_played
        monkeypatch.setattr("sys.stdin", io.StringIO(""))
        assert (
            "Sphinx: Boost" in cli("play", taught, *SIDES, "--seed", 1, "--policy", policy).out
        ) == is_played
        state = served("start", sides=SIDES, seed=1)["state"]
        action = served("suggest", state=state, policy=policy)
        assert (served("describe", state=state, action=action) == "play Sphinx") == is_played
    assert served("simulate", sides=SIDES, battles=50, seed=1, policy="trained")["wins"] == [0, 50]


def test_the_studio_plays_by_it(taught, policies, tmp_path, monkeypatch):
    (cache := tmp_path / "cache").mkdir(0o700)
    (cache / "modules").symlink_to(cache_folder("modules"))
    (cache / "policies").symlink_to(policies)
    monkeypatch.setenv("CARDWRIGHT_CACHE", str(cache))
    studio = Running(taught)
    try:
        for policy, is_played in (("trained", True), ("standard", False)):
            shown = studio.post("play/start", sides=SIDES, seed="1", policy=policy)["game"]
            assert ("Sphinx" in str(shown | {"sides": None})) == is_played
            studio.post("play/leave")
    finally:
        studio.kill()


def test_balance_values_cards_under_it(cli, taught):
    sphinx = sphinx_of(cli("balance", taught, "--policy", "trained", "-n", 50, "--seed", 1, "--json").json)
    assert (sphinx["outlier"], sphinx["seldom_played"]) == ("strong", False)


def test_balance_trains_a_policy_to_check_its_findings_and_does_not_keep_it(cli, wager, policies):
    report = cli("balance", wager, "-n", 50, "--seed", 1, "--json").json
    check, sphinx = report["skill_check"], sphinx_of(report)
    assert (check["policy"], sphinx["played"], sphinx["skill"]["verdict"]) == ("trained", 0, "depends")
    assert check["interval"][0] > 0.5
    assert list(policies.glob("*.weights")) == []
    assert report == cli("balance", wager, "-n", 50, "--seed", 1, "--json", "--threads", 1).json


def test_a_kept_policy_spares_balance_that_training(cli, taught, monkeypatch):
    monkeypatch.setattr(experts, "_briefly_trained", None)
    assert cli("balance", taught, "-n", 50, "--seed", 1, "--json").json["skill_check"]["policy"] == "trained"


def test_no_finding_is_checked_by_a_policy_that_is_not_stronger(cli, tmp_path):
    """With no Riddle, the advice is perfect."""
    wager = write_wager(tmp_path / "wager", [*TROOPS, *TRICKS, troop("Oak", 7)])
    report = cli("balance", wager, "-n", 50, "--seed", 1, "--json").json
    assert [card["skill"] for card in report["cards"] if card["outlier"]] == [None]
    assert report["skill_check"]["policy"] is None
    assert "surely stronger" in report["skill_check"]["reason"]
