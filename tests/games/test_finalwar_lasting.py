"""Final War cards that give lasting abilities never run out of room. All the cards here are original."""

from random import Random

import pytest

import cardwright
from mangling import rounds

pytestmark = pytest.mark.slow

DRUMS = """game finalwar

card War Drummers
  Unit, Good
  PR 8, Health 5
  • When this hits, each ally gains +1 PR until the end of the next round.

army Drum Host
  4x War Drummers
  2x Treants
"""
TRIGGERS = [
    *("When this attacks", "When this hits", "When this misses", "When this is hit", "When this is slain"),
    *("When this is attacked", "When this takes damage", "When an ally is slain", "When this hits an enemy"),
    *("At the start of each round", "At the end of each round", "At the start of combat", "As an action"),
]
LIMITS = ["", "", "Once per round, ", "Twice per combat, "]
TARGETS = ["this", "each ally", "each enemy", "each creature", "a random ally", "an enemy of your choice"]
KEYWORDS = ["+1 PR", "-1 PR", "+2 PR", "First Strike", "Attack Twice", "Double Damage", "Regenerate"]
ENDINGS = ["until the end of the round", "until the end of the next round", "for the rest of the combat"]


def sentence(dice, may_quote=True):
    ability, roll = dice.choice(KEYWORDS), dice.random()
    if may_quote and roll < 0.25:
        ability = f'"{sentence(dice, may_quote=False)}"'
    elif roll < 0.4:
        ability = " and ".join(dice.sample(KEYWORDS, 2))
    when = f"{dice.choice(LIMITS)}{dice.choice(TRIGGERS).lower()}"
    # A gift to the slain could never act, and is refused.
    targets = [target for target in TARGETS if target != "this" or "this is slain" not in when]
    return f"{when}, {dice.choice(targets)} gains {ability} {dice.choice(ENDINGS)}"


def random_cards(dice, count):
    text = "game finalwar\n"
    for number in range(count):
        text += (
            f"card Random {number}\n  Unit, Good\n  PR {dice.randint(3, 9)}, Health {dice.randint(2, 6)}\n"
        )
        text += "".join(f"  • {sentence(dice)}.\n" for _ in range(dice.randint(1, 2)))
    return text


def loaded(path, text, engine="compiled"):
    path.write_text(text, "utf-8")
    return cardwright.load(path, engine=engine)


def counts(result):
    return result.wins, result.draws, result.aborted, result.measures


def test_drummers_never_abort(tmp_path):
    game = loaded(tmp_path / "drums.cards", DRUMS)
    assert game.simulate(["Drum Host", "Guild Company"], 5000, seed=1).aborted == 0


def test_an_addition_with_a_capacity_plays_the_same_battles(tmp_path):
    plain = loaded(tmp_path / "drums.cards", DRUMS, "reference")
    (tmp_path / "more.rules").write_text("game finalwar\ncapacity lasting 256\n")
    roomy = cardwright.load(tmp_path, engine="reference")
    found, expected = (game.simulate(["Drum Host", "Guild Company"], 2, seed=2) for game in (roomy, plain))
    assert counts(found) == counts(expected) and not found.aborted


def test_the_best_pr_of_drummers_is_found(tmp_path, cli):
    (tmp_path / "drums.cards").write_text(DRUMS, "utf-8")
    sweep = ["--vary", "War Drummers.PR=2..12 by 2", "-n", 2000, "--seed", 1]
    ran = cli("tune", tmp_path / "drums.cards", "Drum Host", "Guild Company", *sweep)
    assert "Nearest to 50%: War Drummers.PR = 6" in ran.out


def test_the_drum_host_wins_about_half_against_the_field(tmp_path, cli):
    (tmp_path / "drums.cards").write_text(DRUMS, "utf-8")
    found = cli(
        "balance", tmp_path / "drums.cards", "--armies", "--no-worth", "-n", 200, "--seed", 1, "--json"
    ).json
    [host] = [entrant for entrant in found["entrants"] if entrant["name"] == "Drum Host"]
    assert host["win_rate"] == pytest.approx(0.5, abs=0.06)
    assert found["aborted"] == 0


def test_random_sentences_never_abort_and_the_engines_agree(tmp_path):
    dice = Random(12)
    compiled = loaded(tmp_path / "random.cards", random_cards(dice, 60 + rounds(20) // 4))
    reference = cardwright.load(tmp_path / "random.cards", engine="reference")
    names = [name for name in compiled.cards if name.startswith("Random ")]
    for number in range(rounds(20)):
        sides = [dice.choices(names, k=6) for _ in range(2)]
        assert compiled.simulate(sides, 20, seed=number, specialize=False).aborted == 0, (number, sides)
        if number % 20 == 0:
            found, expected = (game.simulate(sides, 1, seed=number) for game in (compiled, reference))
            assert counts(found) == counts(expected)
