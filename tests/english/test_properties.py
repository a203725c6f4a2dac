"""What holds for any line. CARDWRIGHT_FUZZ=N tries N times as many."""

import os
import random

import pytest

import cardwright
from generated_lines import random_line
from reading import card_text, meaning, read_back

SEEDS = range(30 * int(os.environ.get("CARDWRIGHT_FUZZ", "1")))
SIDES = ["Probe + Treants", "Gorgons + Giant Trolls"]


def story(line, folder):
    """Some whole battles, without the events that quote the line."""
    path = folder / "probe.cards"
    path.write_text(card_text(line), "utf-8")
    game, told = cardwright.load(path, engine="reference"), []
    for seed in range(3):
        state, dice = game.start(SIDES, seed=seed), random.Random(seed)
        while not state.is_over:
            state.apply(dice.choice(state.legal_actions()))
        told += [event.text for event in state.events() if line.rstrip(".") not in event.text]
    return told


@pytest.mark.parametrize("seed", SEEDS)
def test_wordings_of_one_meaning_and_their_read_back_mean_the_same(seed):
    dice = random.Random(seed)
    line = random_line(dice)
    wordings = [line.worded(dice) for _ in range(3)]
    meant = meaning(wordings[0])
    assert meant, wordings[0]
    for text in [*wordings[1:], read_back(wordings[0])]:
        assert meaning(text) == meant, text
    assert len({read_back(text) for text in wordings}) == 1


@pytest.mark.parametrize("seed", SEEDS)
def test_another_number_negation_or_side_is_another_meaning(seed):
    dice = random.Random(seed)
    line = random_line(dice)
    meanings = [meaning(found.worded(dice)) for found in (line, *line.changed())]
    assert all(meanings)
    assert len(set(meanings)) == len(meanings)


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS[::5])
def test_wordings_of_one_meaning_and_their_read_back_play_alike(seed, tmp_path):
    dice = random.Random(seed)
    line = random_line(dice)
    one, other = line.worded(dice), line.worded(dice)
    assert story(one, tmp_path) == story(other, tmp_path) == story(read_back(one), tmp_path)
