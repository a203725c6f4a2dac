"""Trains a small agent on random Final War armies, and has it play armies whose cards it never saw.

The agent scores each legal action by its verb and by the stats and fields of the creature that it is
about, and learns those weights by REINFORCE. Needs the extra "rl".
"""

import numpy as np
from numpy.typing import NDArray

import cardwright
from cardwright.adapters.batch import BatchEnv, Slots, Step

UNSEEN = ["Moonlit Horde", "Greenwood Host"]
ARMIES, BATTLES, LEARNING_RATE = 80, 64, 0.6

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


def against_random(army: str | list[str], seat: int, size: int) -> BatchEnv:
    """The army meets itself, so luck alone would give the agent half."""
    policies = [None if other == seat else "random" for other in range(2)]
    return BatchEnv(game, [army, army], size, policies=policies, portable=True)


def is_a_unit(card: str) -> bool:
    try:
        return "Unit" in game.start([card, card]).view(None)["pieces"][-1]["tags"]
    except cardwright.Error:
        return False


game = cardwright.load("finalwar")
unseen_cards = {piece["card"] for piece in game.start(UNSEEN).view(None)["pieces"]}
units = [card for card in game.cards if card not in unseen_cards and is_a_unit(card)]

layout = against_random(units[:1], 0, 1).slots
assert layout is not None
learnt = np.zeros((len(layout.verbs), len(layout.names["Creature"]) + 1))
squares = np.full_like(learnt, 400)  # This start damps the first steps of a rare feature.
# With so few battles, tags and abilities would only let it learn the training cards by heart.
is_used = [not name.startswith(("tag", "ability")) for name in layout.names["Creature"]] + [True]
for number in range(ARMIES):
    army, side = dice.choice(units, 4, replace=False).tolist(), number % 2
    slope = play(against_random(army, side, BATTLES), side, learnt, seed=number)[1] * is_used
    squares += slope**2
    learnt += LEARNING_RATE * slope / np.sqrt(squares)

results = np.concatenate(
    [play(against_random(name, side, 500), side, learnt, seed=1000)[0] for name in UNSEEN for side in (0, 1)]
)
print(f"With new armies it won {(results > 0).sum()} and lost {(results < 0).sum()} against random")
