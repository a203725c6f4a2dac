import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import ismcts, mcts

import cardwright
import small_games
from cardwright.adapters import openspiel
from embedding import OUTPOSTS, SIDES, SKIRMISH, edited

MATCHUPS = {
    "outposts": (OUTPOSTS, "reference", SIDES),
    "skirmish": (SKIRMISH, "compiled", ["2x Ash Hound + Firebolt", "Reef Sentry + Riptide"]),
    "finalwar": ("finalwar", "compiled", ["Treants + Forest Master Kiriol", "Giant Trolls + Gorgons"]),
}


@pytest.mark.parametrize("name", MATCHUPS)
def test_openspiels_own_test_passes(name):
    source, engine, sides = MATCHUPS[name]
    pyspiel.random_sim_test(openspiel.load(source, sides, engine=engine), 2, serialize=True, verbose=False)


def test_the_game_is_registered_and_its_name_survives_any_card_name(tmp_path):
    folder = edited(tmp_path / "a,b=(c);d", changes=[("Porter", "Porter, 50%; Jr=Sr")])
    game = openspiel.load(folder, ["North", "Porter, 50%; Jr=Sr"], options={"turns": 2}, engine="reference")
    state = pyspiel.load_game(str(game)).new_initial_state()
    while not state.is_terminal():
        state.apply_action(state.legal_actions()[-1])
    assert state.battle.view(None)["fields"]["turn"] == 2
    assert game.get_type().information == pyspiel.GameType.Information.IMPERFECT_INFORMATION


@pytest.mark.parametrize("blind", [False, True])
def test_openspiels_search_plays_a_game(blind):
    game, dice = openspiel.load(OUTPOSTS, SIDES, options={"turns": 8}), np.random.RandomState(1)
    rollouts = mcts.RandomRolloutEvaluator(1, dice)
    if blind:
        bot = ismcts.ISMCTSBot(game, rollouts, 2.0, 10, random_state=dice, use_observation_string=True)
    else:
        bot = mcts.MCTSBot(game, 2.0, 20, rollouts, random_state=dice)
    state = game.new_initial_state()
    while not state.is_terminal():
        searches = state.current_player() == 0
        state.apply_action(bot.step(state) if searches else dice.choice(state.legal_actions()))
    assert state.battle.status in ("won", "drawn") and state.returns() == state.battle.returns


def test_information_states_hide_the_rivals_draw():
    game = openspiel.load(OUTPOSTS, ["Briar + Lookout", "South"], engine="reference")
    states = [game.new_initial_state().child(action) for action in game.new_initial_state().legal_actions()]
    for read in ("information_state_string", "observation_string", "observation_tensor"):
        own, rival = ({str(getattr(state, read)(player)) for state in states} for player in (0, 1))
        assert (len(own), len(rival)) == (2, 1)


def test_an_aborted_battle_is_never_scored_as_a_draw(tmp_path):
    for source in small_games.project('if Player(0) agrees to "go": refuse "no way"').sources:
        (tmp_path / source["name"]).write_text(source["text"], "utf-8")
    state = openspiel.load(tmp_path, ["Ann", "Bob"], engine="reference").new_initial_state()
    state.apply_action(state.legal_actions()[0])
    with pytest.raises(cardwright.Error, match="no way"):
        state.returns()
