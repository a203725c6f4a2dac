"""The tutorial game, and the tutorial's excerpts from it."""

import re
from pathlib import Path

import pytest

import cardwright

ROOT = Path(__file__).parent.parent.parent
GAME = ROOT / "examples" / "skirmish"


@pytest.fixture(scope="module")
def game():
    return cardwright.load(GAME)


def test_the_tutorial_quotes_the_game_as_it_is():
    excerpts = re.findall(
        r"```(\w+)\n(.*?)```", (ROOT / "docs" / "tutorial-game.md").read_text("utf-8"), re.S
    )
    assert excerpts
    for suffix, excerpt in excerpts:
        assert any(excerpt in path.read_text("utf-8") for path in GAME.glob(f"*.{suffix}")), excerpt


def test_the_scenarios_pass_and_notice_every_handler(cli):
    ran = cli("test", GAME, "--coverage", "--mutate", "--json")
    assert (ran.status, ran.json["failed"]) == (0, 0)
    assert ran.json["not_run"] == ran.json["not_missed"] == []
    assert ran.json["passed"] == (GAME / "skirmish.scenarios").read_text("utf-8").count("\nscenario ")


@pytest.mark.parametrize("policy", ["random", "standard"])
@pytest.mark.parametrize(
    "sides",
    [["Embers", "Tides"], ["20x Tide Priest"] * 2, ["Spark Runner + 19x Fan the Flames", "20x Riptide"]],
)
def test_every_battle_ends_in_a_result(game, sides, policy):
    result = game.simulate(sides, 500, seed=1, policy=policy)
    assert sum(result.wins) + result.draws == 500
