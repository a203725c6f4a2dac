"""How long card English takes to read."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path

from invented import card, write_sentences
from measuring import Row, command, race, timed
from waiting import check_growth

from cardwright_compiler import cached_project, gather

# Each is an opening, words to repeat, and an ending. Most can be bracketed in very many ways.
_TANGLES = [
    ("As an action, ", "deal 1 damage to each enemy and ", "heal 1."),
    ("As an action, deal 1 damage to an enemy ", "adjacent to an ally ", "with PR 4 or less."),
    ("As an action, deal 1 damage to ", "each enemy and each ally and ", "this."),
    ("When this hits, ", "if it is damaged and it is poisoned, ", "heal it by 1."),
    ("This gets +1 PR ", "for each ally with PR equal to the number of enemies ", "in play."),
    ("As an action, heal 1. ", "You may heal 1. If you do, heal it by 1. Otherwise, heal 2. ", "Heal 1."),
    ("When this dies, ", "deal 1 damge to each enemy, then ", "frobnicate it."),
]
_LENGTHS = (100, 200, 400, 700)  # in characters; a line may have 200 words and marks


def new_sentence(folder: Path) -> Iterator[Row]:
    seeds = count(100)

    def first_result() -> float:
        cards = write_sentences(folder / "new.cards", 1, next(seeds))
        return command("simulate", cards, "Recruit 0", "Gorgons", "-n", 1000, "--seed", 1)

    (seconds,) = race(first_result)
    yield Row("First result of a new sentence", f"{seconds:.2f} s", "under 1.5 s", seconds < 1.5)


def many_sentences(folder: Path) -> Iterator[Row]:
    yield check_growth(folder, write_sentences, "sentences", heats=1)


def tangled_lines(folder: Path) -> Iterator[Row]:
    project = cached_project(gather(["finalwar"]))

    def check(line: str) -> object:
        return project.with_cards("game finalwar\n" + card("Knot", line)).diagnostics

    check("Whenever this hits, it heals 1.")
    lines = [
        opening + middle * max(1, (length - len(opening + ending)) // len(middle)) + ending
        for opening, middle, ending in _TANGLES
        for length in _LENGTHS
    ]
    seconds = max(timed(partial(check, line)) for line in lines)
    yield Row(f"The slowest of {len(lines)} tangled lines", f"{seconds:.2f} s", "under 1 s", seconds < 1)
