"""Trains a small agent on random Final War armies, and has it play armies whose cards it never saw.

The agent scores each legal action by its verb and by the stats and fields of the creature that it is
about, and learns those weights by REINFORCE. Needs the extra "rl".
"""

from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

import cardwright
from cardwright.adapters.batch import BatchEnv, Slots, Step

ARMIES, BATTLES, LEARNING_RATE, TEST_ARMIES = 80, 64, 0.6, 20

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


def against_random(army: list[str], seat: int, size: int) -> BatchEnv:
    """The army meets itself, so luck alone would give the agent half."""
    policies = [None if other == seat else "random" for other in range(2)]
    return BatchEnv(game, [army, army], size, policies=policies, portable=True)


def is_a_unit(card: str) -> bool:
    try:
        return "Unit" in game.start([card, card]).view(None)["pieces"][-1]["tags"]
    except cardwright.Error:
        return False


def random_army(cards: list[str]) -> list[str]:
    """Any five of them that the rules accept as a side."""
    while True:
        army: list[str] = dice.choice(cards, 5, replace=False).tolist()
        with suppress(cardwright.Error):
            game.start([army, army])
            return army


game = cardwright.load("finalwar")
shuffled = dice.permutation(sorted(game.cards)).tolist()
unseen, seen = shuffled[: len(shuffled) // 3], shuffled[len(shuffled) // 3 :]
test_armies = {
    sort: [random_army(cards) for _ in range(TEST_ARMIES)]
    for sort, cards in (("Units", list(filter(is_a_unit, unseen))), ("cards of every type", unseen))
}
training_cards = [list(filter(is_a_unit, seen)), seen]

layout = against_random(random_army(seen), 0, 1).slots
assert layout is not None
learnt = np.zeros((len(layout.verbs), len(layout.names["Creature"]) + 1))
squares = np.full_like(learnt, 400)  # This start damps the first steps of a rare feature.
# With so few battles, tags and abilities would only let it learn the training cards by heart.
is_used = [not name.startswith(("tag", "ability")) for name in layout.names["Creature"]] + [True]
for number in range(ARMIES):
    army, side = random_army(training_cards[number // 2 % 2]), number % 2
    slope = play(against_random(army, side, BATTLES), side, learnt, seed=number)[1] * is_used
    squares += slope**2
    learnt += LEARNING_RATE * slope / np.sqrt(squares)

for sort, armies in test_armies.items():
    results = np.concatenate(
        [
            play(against_random(army, side, 50), side, learnt, seed=1000 + number)[0]
            for number, army in enumerate(armies)
            for side in (0, 1)
        ]
    )
    print(f"With unseen {sort} it won {(results > 0).sum()} and lost {(results < 0).sum()} against random")
