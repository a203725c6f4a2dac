"""The small examples against OpenSpiel's own games, and the duel of spells."""

import random
from pathlib import Path

import pyspiel
import pytest
from open_spiel.python import policy
from open_spiel.python.algorithms import cfr, expected_game_score

import cardwright
from cardwright.adapters import openspiel

ROOT = Path(__file__).parents[2]
DUEL = ROOT / "tests/fixtures/duel"
ENGINES = ["reference", pytest.param("compiled", marks=pytest.mark.slow)]
THEIRS = {
    "kuhn": "kuhn_poker",
    "leduc": "leduc_poker",
    "goofspiel": "turn_based_simultaneous_game(game=goofspiel(num_cards=4))",
}


def mean_returns(game, strategy):
    return list(expected_game_score.policy_value(game.new_initial_state(), [strategy] * 2))


@pytest.mark.parametrize("name", ["kuhn", "leduc", pytest.param("goofspiel", marks=pytest.mark.slow)])
def test_random_play_returns_what_it_does_in_openspiel(name):
    theirs = pyspiel.load_game(THEIRS[name])
    odds = cardwright.load(ROOT / "examples" / name).odds([], policy="random")
    assert odds.returns == pytest.approx(mean_returns(theirs, policy.UniformRandomPolicy(theirs)), abs=1e-12)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["kuhn", "leduc"])
def test_there_are_as_many_information_states_as_in_openspiel(name):
    games = openspiel.load(ROOT / "examples" / name), pyspiel.load_game(THEIRS[name])
    ours, theirs = (len(policy.TabularPolicy(game).state_lookup) for game in games)
    assert ours == theirs


@pytest.mark.slow
def test_cfr_finds_the_value_of_kuhn():
    def solved(game):
        solver = cfr.CFRPlusSolver(game)
        for _ in range(150):
            solver.evaluate_and_update_policy()
        return mean_returns(game, solver.average_policy())[0]

    ours = solved(openspiel.load(ROOT / "examples/kuhn"))
    assert ours == pytest.approx(solved(pyspiel.load_game("kuhn_poker")), abs=1e-9)
    assert ours == pytest.approx(-1 / 18, abs=1e-3)


@pytest.mark.parametrize(("name", "games"), [("connect_four", 20), ("pig", 3)])
def test_random_games_go_as_in_openspiel(name, games):
    ours, dice = cardwright.load(ROOT / "examples" / name, engine="reference"), random.Random(1)
    for _ in range(games):
        state, theirs = ours.start([], chance="manual"), pyspiel.load_game(name).new_initial_state()
        while not theirs.is_terminal():
            open_to_them = theirs.legal_actions()
            position = dice.randrange(len(open_to_them))
            if len(open_to_them) > 1:
                assert (state.player, len(state.legal_actions())) == (
                    theirs.current_player(),
                    len(open_to_them),
                )
                state.apply(state.legal_actions()[position])
            theirs.apply_action(open_to_them[position])
        assert state.is_over and state.returns == theirs.returns()


def choose(state, words):
    state.apply(next(action for action in state.legal_actions() if words in state.describe(action)))


@pytest.mark.parametrize("engine", ENGINES)
def test_a_save_holds_a_spell_and_its_counter_while_they_wait(engine, tmp_path):
    state = cardwright.load(DUEL, engine=engine).start(["Bolt + Denial", "Denial"], seed=1)
    choose(state, "Bolt")
    choose(state, "Denial")
    state.save(tmp_path / "duel.cwsave")
    state = cardwright.resume(tmp_path / "duel.cwsave", engine=engine)
    assert [row["fields"]["spell"] for row in state.view(0)["records"]["Pending"]] == ["Bolt", "Denial #2"]
    choose(state, "Denial")
    while "pass" in map(state.describe, state.legal_actions()):
        choose(state, "pass")
    choose(state, "wager 3")
    choose(state, "wager 1")
    assert (state.returns, state.winner) == ([5, -5], 0)


GAMBLE = """define game gamble
die d6: 1..6
state won: 0..9
mode once:
  players 2
  takes no sides
  score player: 0..9 = won if player == Player(0) else 0
  play:
    Player(0) chooses:
      "take 1" preferring 1: won = 1
      "gamble": won = 9 if roll d6 > 4 else 0
"""


@pytest.mark.parametrize("engine", ENGINES)
def test_the_best_policy_and_search_play_for_the_score_and_not_the_win(engine, tmp_path):
    (tmp_path / "gamble.rules").write_text(GAMBLE)
    game = cardwright.load(tmp_path, engine=engine)
    assert game.odds([], policy="best").returns == pytest.approx([3, 0])
    assert game.simulate([], battles=10, seed=1).returns == [1, 0]
    if engine == "compiled":
        assert game.simulate([], battles=600, seed=1, policy="search:200").returns[0] > 2.3
