"""Trains a small agent on some Final War armies, and has it play armies that it never saw.

The agent scores each legal action by its verb and by the features of the creature that it is about, and
learns those weights by REINFORCE. Needs the extra "rl".
"""

from itertools import permutations

import numpy as np
from numpy.typing import NDArray

import cardwright
from cardwright.adapters.batch import BatchEnv, Slots, Step

TRAINING = [
    "Treants + Rogues + Dawn Lancers + Gorgons",
    "Giant Trolls + Ancient Archers + Glade Dancers + Rogues",
]
UNSEEN = ["Moonfang Pack + Changelings + Old Greymaw", "The Weredrake + Queen Ysolwen + Forest Master Kiriol"]
ROUNDS, BATTLES, LEARNING_RATE = 60, 128, 0.05

Numbers = NDArray[np.float64]
dice = np.random.default_rng(1)


def options(step: Step, slots: Slots) -> tuple[NDArray[np.intp], NDArray[np.intp], Numbers]:
    """For every legal action: its row, its number, and its creature's features followed by a 1."""
    rows, actions = np.nonzero(step.masks)
    creatures = slots.action_slots["Creature"][actions]
    features = (
        step.observations[rows[:, None], slots.entries["Creature"][creatures]] * (creatures >= 0)[:, None]
    )
    return rows, actions, np.column_stack([np.log1p(features.clip(0)), np.ones(len(rows))])


def play(env: BatchEnv, seat: int, weights: Numbers, seed: int) -> tuple[Numbers, Numbers]:
    """One battle in each row. Gives the agent's returns, and the direction in which they would grow."""
    assert env.slots is not None
    step, returns, is_playing = env.reset(seed), np.zeros(env.size), np.ones(env.size, bool)
    lessons = []
    while is_playing.any():
        rows, actions, features = options(step, env.slots)
        verbs, starts = env.slots.action_verbs[actions], np.searchsorted(rows, range(env.size))
        scores = (features * weights[verbs]).sum(axis=1)
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[rows])
        chosen = np.lexsort((-(scores + dice.gumbel(size=len(rows))), rows))[starts]
        surprise = -odds / np.add.reduceat(odds, starts)[rows]
        surprise[chosen] += 1
        lessons.append((rows, verbs, features * (surprise * is_playing[rows])[:, None]))
        step = env.step(actions[chosen])
        returns += step.rewards[:, seat] * is_playing
        is_playing &= ~(step.terminated | step.truncated)
    gradient, advantage = np.zeros_like(weights), returns - returns.mean()
    for rows, verbs, slopes in lessons:
        gradient += np.eye(len(weights))[verbs].T @ (slopes * advantage[rows, None])
    return returns, gradient


def against_random(armies: list[str], size: int) -> list[tuple[BatchEnv, int]]:
    """The agent plays each army from each seat, so that luck alone would give it half."""
    return [
        (BatchEnv(game, sides, size, policies=policies, portable=True), policies.index(None))
        for sides in permutations(armies, 2)
        for policies in ([None, "random"], ["random", None])
    ]


game = cardwright.load("finalwar")
school = against_random(TRAINING, BATTLES)
layout = school[0][0].slots
assert layout is not None
learnt = np.zeros((len(layout.verbs), len(layout.names["Creature"]) + 1))
for number in range(ROUNDS):
    learnt += LEARNING_RATE * play(*school[number % len(school)], learnt, seed=number)[1]

results = np.concatenate([play(*table, learnt, seed=1000)[0] for table in against_random(UNSEEN, 500)])
print(f"With new armies it won {(results > 0).sum()} and lost {(results < 0).sum()} against random")
