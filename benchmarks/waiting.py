"""How long an author waits: for a check of many cards, for a first result, and for a new keyword."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

from invented import write_cards
from measuring import BENCH_CARDS, BENCH_SIDES, Row, command, race


def check_growth(folder: Path, write: Callable[[Path, int, int], Path], what: str, heats: int) -> Row:
    seeds = count(100)

    def check(cards: int) -> float:
        """The cards are new each time, so that no earlier result is reused."""
        return command("check", write(folder / "many.cards", cards, next(seeds)))

    few, many = race(lambda: check(1000), lambda: check(10_000), heats=heats)
    result, is_met = f"{many / few:.1f} times, {many:.1f} s", many <= 12 * few and many < 15
    return Row(f"check, 10,000 against 1,000 {what}", result, "at most 12, under 15 s", is_met)


def checking(folder: Path) -> Iterator[Row]:
    yield check_growth(folder, write_cards, "cards", heats=2)


def first_result(folder: Path) -> Iterator[Row]:
    (seconds,) = race(lambda: command("simulate", BENCH_CARDS, *BENCH_SIDES, "-n", 1000, "--seed", 1))
    yield Row("First result from a warm cache", f"{seconds:.2f} s", "under 0.5 s", seconds < 0.5)


def added_keyword(folder: Path) -> Iterator[Row]:
    rules = folder / "grit.rules"

    def result(source: object) -> float:
        return command("simulate", source, "Treants", "Gorgons", "-n", 1000, "--engine", "compiled")

    def rebuild() -> float:
        """The keyword is new each time, so that no earlier build of it is reused."""
        bonus = f"{random.randrange(10**6)} - 10"
        rules.write_text(f'game finalwar\nkeyword "Grit":\n  change rating(this): add {bonus}\n', "utf-8")
        return result(rules)

    result("finalwar")
    (seconds,) = race(rebuild, heats=2)
    yield Row("From adding one keyword to Final War to a compiled result", f"{seconds:.1f} s")
