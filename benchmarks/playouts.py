"""Final War's playouts: against C, on two threads, with unused cards, and in memory."""

from __future__ import annotations

import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from baseline import compare
from invented import write_cards
from measuring import BENCH_CARDS, BENCH_SIDES, Disagreement, Row, peak_bytes, race

import cardwright

_BATTLES = 1_000_000
_OTHER_ARMIES = 3


def against_c(folder: Path) -> Iterator[Row]:
    program = folder / "columns"
    subprocess.run(["cc", "-O2", BENCH_CARDS.with_name("columns.c"), "-o", program], check=True)
    others = [write_cards(folder / f"army{seed}.cards", 6, seed) for seed in range(_OTHER_ARMIES)]
    ratios = [_ratios(program, cards) for cards in (BENCH_CARDS, *others)]
    for (first, *rest), build, target in zip(
        zip(*ratios, strict=True), ("general", "specialised"), (0.6, 1.5), strict=True
    ):
        yield Row(f"Speed against C, {build} build", f"{first:.2f}", f"at least {target}", first >= target)
        spread = f"{min(rest):.2f} to {max(rest):.2f}"
        yield Row(f"  with {len(rest)} random matchups", spread, f"at least {target}", min(rest) >= target)


def _ratios(program: Path, cards: Path) -> tuple[float, float]:
    game, units = cardwright.load(cards, engine="compiled"), compare.read_sides(cards)
    sides = [[unit.name for unit in side] for side in units]
    runs: dict[bool | None, compare.Run] = {}

    def run(specialize: bool | None) -> float:
        if specialize is None:
            runs[None] = compare.run_baseline(program, units, _BATTLES)
        else:
            found = game.simulate(sides, _BATTLES, seed=1, policy="random", threads=1, specialize=specialize)
            runs[specialize] = compare.Run([*found.wins, found.draws], found.seconds)
        return runs[specialize].seconds

    in_c, general, special = race(*(partial(run, build) for build in (None, False, True)), heats=5)
    if not compare.agree(runs[None], runs[False], _BATTLES) or runs[False].outcomes != runs[True].outcomes:
        raise Disagreement(f"{cards.name}: {[found.outcomes for found in runs.values()]}")
    return in_c / general, in_c / special


def _seconds(game: cardwright.Game, threads: int) -> float:
    return game.simulate(
        BENCH_SIDES, _BATTLES, seed=1, policy="random", threads=threads, specialize=False
    ).seconds


def scaling(folder: Path) -> Iterator[Row]:
    game = cardwright.load(BENCH_CARDS, engine="compiled")
    crowded = cardwright.load(
        [BENCH_CARDS, write_cards(folder / "unused.cards", 2000, 10)], engine="compiled"
    )
    one, two, unused = race(
        partial(_seconds, game, 1), partial(_seconds, game, 2), partial(_seconds, crowded, 1)
    )
    yield Row("Two threads against one", f"{one / two:.2f}", "at least 1.8", one / two >= 1.8)
    slowdown = unused / one - 1
    yield Row("Time with 2,000 unused cards", f"{slowdown:+.1%}", "within 5%", abs(slowdown) <= 0.05)


def memory(folder: Path) -> Iterator[Row]:
    def peak(battles: int) -> float:
        options = ("-n", battles, "--seed", 1, "--policy", "random", "--specialize")
        return peak_bytes("simulate", BENCH_CARDS, *BENCH_SIDES, *options) / 1e6

    peak(1)
    few, many = peak(10**6), peak(10**8)
    is_met = many < 150 and many <= few * 1.05
    yield Row(
        "Peak memory, 10^8 against 10^6 battles",
        f"{many:.0f} and {few:.0f} MB",
        "equal, under 150 MB",
        is_met,
    )
