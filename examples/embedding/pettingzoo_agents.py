"""Two agents that pick among the legal actions at random. Needs the extra "rl"."""

from pathlib import Path

import cardwright
from cardwright.adapters.pettingzoo import Env

env = Env(cardwright.load(Path(__file__).parent.parent / "skirmish"), ["Embers", "Tides"])
env.reset(seed=1)
for agent in env.agent_iter():
    seen, reward, terminated, truncated, _ = env.last()
    if terminated or truncated:
        print(agent, "scores", reward)
        env.step(None)
    else:
        env.step(env.action_space(agent).sample(seen["action_mask"]))
