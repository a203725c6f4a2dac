"""Invents Final War cards, from the keywords that the C baseline knows or from parts of sentences."""

from __future__ import annotations

import random
from pathlib import Path

# A card has at most one line of a group.
_LINE_GROUPS = [
    ["First Strike", "Attack Last"],
    ["Attack Twice", "Double Damage"],
    ["Regenerate", "Energy Drain"],
    ["Turn to Stone", "Poison (up to PR 9, 1-6)", "Reprisal (Acid)"],
    ["Enemy Bonus to Hit (1)", "Enemy Bonus to Hit (2)"],
]


def write_cards(path: Path, count: int, seed: int) -> Path:
    dice, blocks = random.Random(seed), ["game finalwar"]
    for number in range(count):
        lines = [f"• {dice.choice(group)}" for group in _LINE_GROUPS if dice.random() < 0.35]
        stats = f"PR {dice.randint(5, 10)}, Health {dice.randint(2, 5)}"
        blocks.append("\n  ".join([f"card Recruit {seed}-{number}", "Unit, Neutral", stats, *lines]))
    path.write_text("\n\n".join(blocks) + "\n", encoding="utf-8")
    return path


# A sentence takes one of each. With its number, there are over a million.
_SENTENCE_PARTS = [
    ["", "Once per round, ", "Twice per combat, "],
    [
        *("at the start of each round, ", "at the end of each round, ", "when the fight begins, "),
        *("when this hits, ", "whenever this takes damage, ", "as an action, ", "when another ally dies, "),
    ],
    ["", "", "if this is damaged, ", "if there are no Chaotic enemies, ", "if you control a Hero, "],
    ["deal {n} damage to {whom}", "heal {whom} by {n}", "give {whom} +{n} PR until the end of the round"],
    ["", "", ", then heal 1", " and draw a card"],
]
_WHOM = [
    ["each", "a random", "target"],
    ["", "damaged", "poisoned"],
    ["", "Undead", "Good", "Elf", "Chaotic"],
    ["enemy", "ally", "friendly Unit", "enemy Hero"],
]


def sentence(dice: random.Random) -> str:
    whom = " ".join(word for words in _WHOM if (word := dice.choice(words)))
    text = "".join(dice.choice(part) for part in _SENTENCE_PARTS).format(n=dice.randint(1, 4), whom=whom)
    return f"{text[0].upper()}{text[1:]}."


def card(name: str, line: str) -> str:
    return f"card {name}\n  Unit, Neutral\n  PR 6, Health 3\n  • {line}\n"


def write_sentences(path: Path, count: int, seed: int) -> Path:
    """Cards that each have a sentence, and hardly ever the same one."""
    dice = random.Random(seed)
    blocks = [card(f"Recruit {number}", sentence(dice)) for number in range(count)]
    path.write_text("\n".join(["game finalwar\n", *blocks]), encoding="utf-8")
    return path
