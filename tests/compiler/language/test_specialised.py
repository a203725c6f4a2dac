"""Small games on which a specialised build once differed from the reference engine."""

import pytest

from random_games.agreement import optimising_changes_nothing
from small_games import project

CASES = {
    "an option keeps its default": ("if lucky: declare winner Player(0)", "option lucky: flag = true"),
    "a small recursive procedure": (
        "dig(roll d6)\nif total > 3: declare winner Player(0)",
        "to dig(n: number):\n  total += 1\n  if n > 1: dig(n - 1)",
    ),
    "a loop up to the largest number": ("for n in 2147483646..2147483647: total += roll d6", ""),
}


@pytest.mark.parametrize("case", CASES)
def test_case(case):
    optimising_changes_nothing(project(*CASES[case]), ["Ann", "Bob"], 6)
