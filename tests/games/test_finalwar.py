"""Final War as it is shipped: its scenarios, its cards and its standard policy."""

from pathlib import Path

import pytest

import cardwright
from cardwright_compiler.host.builds import cached_project
from cardwright_compiler.host.gathering import gather

EXTENSION = Path(__file__).parents[2] / "examples" / "finalwar_extension"
ARMIES = ["Greenwood Host", "Guild Company", "Moonlit Horde", "Border Garrison", "Barrow Legion"]


@pytest.fixture(scope="module")
def game():
    return cardwright.load("finalwar")


@pytest.mark.slow
@pytest.mark.parametrize("source", ["finalwar", EXTENSION], ids=["bundled", "extension"])
def test_scenarios_run_every_rule_and_need_every_handler(cli, source):
    ran = cli("test", source, "--engine", "reference", "--coverage", "--mutate")
    assert ran.status == 0, ran.out
    assert "No scenario" not in ran.out + ran.err


@pytest.mark.slow
def test_scenarios_tell_the_same_story_on_both_engines(cli):
    ran = cli("test", "finalwar", "--json")
    assert ran.status == 0, ran.out
    assert ran.json["passed"] >= 290


def test_the_cards_draw_no_warning(cli):
    assert cli("check", "finalwar", "--json").json["diagnostics"] == []


def test_every_keyword_and_card_type_is_on_a_shipped_card():
    project = cached_project(gather(["finalwar"]))
    cards = project.pool.cards.values()
    used = {reading.phrase for card in cards for line in card.lines for reading in line.reading.walk()}
    keywords = [phrase for phrase in project.rules.phrases if phrase.vocabulary == "keyword"]
    assert [phrase.texts[0] for phrase in keywords if phrase.number not in used] == []
    assert len({card["type"] for card in project.catalog["cards"]}) == len(project.rules.card_types)


@pytest.mark.slow
@pytest.mark.parametrize("army", ARMIES)
def test_standard_clearly_beats_random_in_a_mirror_match(game, army):
    for seat, policies in enumerate([["standard", "random"], ["random", "standard"]]):
        result = game.simulate([army, army], battles=4000, seed=1, policy=policies, specialize=False)
        assert result.aborted == 0
        assert result.wins[seat] > 1.5 * result.wins[1 - seat]


def test_standard_finishes_the_wounded_and_heals_the_badly_hurt():
    game = cardwright.load("finalwar", engine="reference")

    def first_choice(sides, position):
        state = game.start(sides, seed=1, position=f"initiative is Player 1\n{position}")
        state.playout(policy="standard")
        return next(event.fields["choice"] for event in state.events() if event.kind == "choice")

    assert first_choice(["Rogues", "2x Gorgons"], "Gorgons #2 has damage 2") == "attack Gorgons #2"
    assert "Dark Healing" in first_choice(["Changelings", "Treants"], "Changelings has damage 2")
    assert first_choice(["Changelings", "Treants"], "Changelings has damage 1") == "attack Treants"


def test_a_player_picked_by_a_comparison_is_a_plain_number_and_survives_a_snapshot():
    game = cardwright.load("finalwar", engine="reference")
    state = game.start(["Border Garrison", "Barrow Legion"], seed=0)
    assert type(state.player) is int
    assert game.restore(state.to_bytes()).legal_actions() == state.legal_actions()
