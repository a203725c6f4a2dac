"""Final War's duels, against values that were worked out without the compiler."""

import json
import math
import random
from pathlib import Path

import pytest

import cardwright
from games.finalwar.duel_model import duel_odds

DUELS = json.loads((Path(__file__).parent / "finalwar" / "duels.json").read_text(encoding="utf-8"))
each_duel = pytest.mark.parametrize("duel", DUELS, ids=[duel["id"] for duel in DUELS])

# At most one line of a group goes on a card, which keeps every card legal.
LINE_GROUPS = [
    ["First Strike", "Attack Last", "Camouflage"],
    ["Attack Twice", "Attack Thrice", "Attack Thrice in 1st Round", "Attack Twice vs Undead"],
    ["Double Damage", "Triple Damage in 1st Round", "Triple Damage vs Chaotic"],
    ["Automatic Hit in 1st Round", "Automatic Hit (Undead, Ethereal)", "Backstab (+2)", "Backstab (+6)"],
    ["Enemy Bonus to Hit (3)", "Fearful (1-2)", "Hit & Run (11+)", "Slain After Attacking"],
    [
        *("Fire Damage", "Acid Damage", "Reprisal (Fire)", "Reprisal (Acid)", "Reprisal (Poison)"),
        *("Vulnerable to Fire & Acid (take double)", "Vulnerable to Fire (+1 from Fire Damage)"),
        *("Immune to: Reprisal", "Immune to: Poison, Fear"),
    ],
    ["Poison (up to PR 9, 1-6)", "Deadly Poison (up to PR 7, 1-4)", "Deadly Poison (up to PR 4)"],
    ["Paralyze (up to PR 8)", "Turn to Stone", "Fear (up to PR 8)"],
    ["Energy Drain", "Invulnerable", "Regenerate"],
    ["Resurrect (1-7)"],
]
BODIES = ["Neutral", "Good", "Chaotic", "Chaotic, Undead", "Neutral, Ethereal", "Neutral, Elemental"]


def expected(duel):
    return duel["win_a"], duel["win_b"], duel["draw"]


def load_cards(folder, text):
    path = folder / "duel.cards"
    path.write_text(text, encoding="utf-8")
    return cardwright.load(path)


def random_card(name, dice):
    lines = [dice.choice(group) for group in LINE_GROUPS if dice.random() < 0.4]
    head = [f"Bandit Unit, {dice.choice(BODIES)}", f"PR {dice.randint(1, 12)}, Health {dice.randint(1, 5)}"]
    return "\n  ".join([f"card {name}", *head, *(f"• {line}" for line in lines)]) + "\n"


@pytest.fixture(scope="module")
def duellists(tmp_path_factory):
    """One game with the cards of every duel, each under its duel's id."""
    blocks = [f"card {duel['id']} {block}" for duel in DUELS for block in duel["cards"].split("\ncard ")[1:]]
    return load_cards(tmp_path_factory.mktemp("duels"), "\n".join(["game finalwar\n", *blocks]))


def sides_of(duel):
    return [[f"{duel['id']} {duel[side]}"] for side in "ab"]


@each_duel
def test_the_model_gives_the_known_odds(duel):
    assert duel_odds(*duel["cards"].split("\ncard ")[1:]) == pytest.approx(expected(duel), abs=1e-9)


@pytest.mark.slow
@each_duel
def test_odds_are_exact(duellists, duel):
    odds = duellists.odds(sides_of(duel))
    assert (*odds.wins, odds.draws) == pytest.approx(expected(duel), abs=1e-9)


@pytest.mark.slow
@each_duel
def test_simulation_is_within_sampling_error(duellists, duel):
    battles = 100_000
    result = duellists.simulate(sides_of(duel), battles=battles, seed=1, specialize=False)
    for count, chance in zip((*result.wins, result.draws), expected(duel), strict=True):
        assert abs(count - battles * chance) <= 4.5 * math.sqrt(battles * chance * (1 - chance)) + 1


@pytest.mark.slow
def test_random_duels_of_passive_keywords_match_the_model(tmp_path):
    dice = random.Random(2016)
    cards = [random_card(f"Duellist {number}", dice) for number in range(120)]
    game = load_cards(tmp_path, "\n".join(["game finalwar\n", *cards]))
    for number in range(0, len(cards), 2):
        odds = game.odds([f"Duellist {number}", f"Duellist {number + 1}"])
        pair = cards[number : number + 2]
        assert (*odds.wins, odds.draws) == pytest.approx(duel_odds(*pair), abs=1e-9), "".join(pair)
