"""The auto-battler: random matchups, on both engines."""

import random
from pathlib import Path

import pytest

import cardwright

GAME = Path(__file__).parents[2] / "examples" / "autobattler"
ROW_LENGTH = 7


def matchups(cards, count):
    """Half of them draw on three cards alone, which piles up the copies of one effect."""
    dice = random.Random(14)
    for number in range(count):
        pool = dice.sample(sorted(cards), 3) if number % 2 else sorted(cards)
        yield [dice.choices(pool, k=dice.randint(1, ROW_LENGTH)) for _ in range(2)]


def story(game, sides, seed):
    state = game.start(sides, seed=seed)
    while not state.is_over:
        state.apply(state.legal_actions()[-1])
    return state.status, state.winner, state.events(None)


@pytest.fixture(scope="module")
def reference():
    return cardwright.load(GAME, engine="reference")


@pytest.fixture(scope="module")
def compiled():
    return cardwright.load(GAME, engine="compiled")


def test_its_default_mode_is_one_combat_among_at_least_forty_cards(reference):
    assert reference.modes[0] == "combat"
    assert len(reference.cards) >= 40


def test_random_matchups_end_on_the_reference_engine(reference):
    for sides in matchups(reference.cards, 20):
        assert reference.simulate(sides, 1, seed=1).aborted == 0, sides


@pytest.mark.slow
def test_two_thousand_random_matchups_end_with_no_abort(compiled):
    for sides in matchups(compiled.cards, 2000):
        assert compiled.simulate(sides, 10, seed=1, specialize=False).aborted == 0, sides


@pytest.mark.slow
def test_both_engines_tell_the_same_story(reference, compiled):
    for seed, sides in enumerate(matchups(reference.cards, 60)):
        assert story(compiled, sides, seed) == story(reference, sides, seed), sides
