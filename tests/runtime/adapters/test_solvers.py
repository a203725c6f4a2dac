"""OpenSpiel's own solvers, with their defaults, on games whose values are plain to see."""

import copy
import pickle

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import cfr, expected_game_score, get_all_states, ismcts, mcts
from open_spiel.python.algorithms.value_iteration import value_iteration

import small_games
from cardwright.adapters import openspiel
from embedding import OUTPOSTS, SIDES

# Only a local remembers which door was opened, and the left one wins whatever the reply.
DOORS = """
let is_left = false
Player(0) chooses:
  "right": nothing
  "left": is_left = true
Player(1) chooses:
  "knock": nothing
  "wait": nothing
declare winner (Player(0) if is_left else Player(1))
"""
# The guesser sees the secret in a field, which is blank again by the time of the guess.
GLIMPSE = """
let hidden = 0
Player(0) secretly chooses:
  "hide 1": hidden = 1
  "hide 2": hidden = 2
total = SHOWN
Player(1) chooses:
  "look": nothing
  "blink": nothing
total = 0
Player(1) chooses guess from 1..2 to "guess"
declare winner (Player(1) if guess == hidden else Player(0))
"""


def spiel(folder, play, engine="reference"):
    for source in small_games.project(play).sources:
        (folder / source["name"]).write_text(source["text"], "utf-8")
    return openspiel.load(folder, ["Ann", "Bob"], engine=engine)


def test_value_iteration_tells_apart_states_that_differ_in_a_local(tmp_path):
    game = spiel(tmp_path, DOORS)
    values, start = value_iteration(game, -1, 0.01), game.new_initial_state()
    assert [values[str(state)] for state in (start, *map(start.child, start.legal_actions()))] == [1, -1, 1]


def test_one_position_has_one_string_however_it_is_reached(tmp_path):
    play = 'repeat 3 times:\n  Player(0) chooses n from 1..2 to "add"\n  total += n'
    states = get_all_states.get_all_states(spiel(tmp_path, play), to_string=str)
    assert len(states) == 1 + 2 + 3 + 4


@pytest.mark.parametrize(("shown", "value"), [("hidden", -1), ("0", 0)])
def test_cfr_recalls_what_a_player_saw_and_nothing_else(tmp_path, shown, value):
    game = spiel(tmp_path, GLIMPSE.replace("SHOWN", shown))
    solver = cfr.CFRSolver(game)
    for _ in range(50):
        solver.evaluate_and_update_policy()
    scores = expected_game_score.policy_value(game.new_initial_state(), [solver.average_policy()] * 2)
    assert list(scores) == pytest.approx([value, -value], abs=0.05)


def play_with_ismcts(game, simulations):
    dice = np.random.RandomState(1)
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, dice), 2.0, simulations, random_state=dice)
    state = game.new_initial_state()
    while not state.is_terminal():
        searches = state.current_player() == 0
        state.apply_action(bot.step(state) if searches else dice.choice(state.legal_actions()))
    return state


def test_ismcts_plays_with_its_defaults():
    state = play_with_ismcts(openspiel.load(OUTPOSTS, SIDES, options={"turns": 6}), 5)
    assert state.battle.status in ("won", "drawn")


@pytest.mark.slow
def test_ismcts_finishes_a_game_of_underworlds():
    state = play_with_ismcts(openspiel.load("underworlds", ["Champions", "Reavers"]), 2)
    assert state.battle.status in ("won", "drawn")


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])
def test_a_copy_plays_on_as_its_original_does(copied):
    game = openspiel.load(OUTPOSTS, SIDES, engine="reference")
    state = copied(game).new_initial_state()
    while len(state.history()) < 6 or state.is_chance_node():
        state.apply_action(state.legal_actions()[-1])
    guess = state.resample_from_infostate(0, pyspiel.UniformProbabilitySampler(1, 0.0, 1.0))
    assert guess.information_state_string(0) == state.information_state_string(0)
    for original in (state, guess):
        pair = [original, copied(original)]
        for each in pair:
            each.apply_action(each.legal_actions()[0])
        assert len({(str(each), each.information_state_string(0), *each.history()) for each in pair}) == 1
