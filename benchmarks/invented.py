"""Invents Final War cards from the keywords that the C baseline knows."""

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
