"""Steps a thousand battles at once against the game's own policy. Needs the extra "rl"."""

from pathlib import Path

import numpy as np

import cardwright
from cardwright.adapters.batch import BatchEnv

game = cardwright.load(Path(__file__).parent.parent / "skirmish")
env = BatchEnv(game, ["Embers", "Tides"], 1000, policies=[None, "standard"])
dice, step = np.random.default_rng(1), env.reset(seed=1)
ended = won = 0
for _ in range(100):
    step = env.step((dice.random(step.masks.shape) * step.masks).argmax(axis=1))
    ended += step.terminated.sum()
    won += (step.rewards[:, 0] > 0).sum()
print(f"Random play won {won} of {ended} battles")
