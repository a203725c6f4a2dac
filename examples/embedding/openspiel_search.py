"""OpenSpiel's own tree search plays against its random bot. Needs the extra "rl"."""

from pathlib import Path

import numpy as np
from open_spiel.python.algorithms import evaluate_bots, mcts
from open_spiel.python.bots.uniform_random import UniformRandomBot

from cardwright.adapters import openspiel

game = openspiel.load(Path(__file__).parent.parent / "skirmish", ["Embers", "Tides"])
dice = np.random.RandomState(1)
searcher = mcts.MCTSBot(game, 2.0, 20, mcts.RandomRolloutEvaluator(1, dice), random_state=dice)
print(
    "returns",
    evaluate_bots.evaluate_bots(game.new_initial_state(), [searcher, UniformRandomBot(1, dice)], dice),
)
