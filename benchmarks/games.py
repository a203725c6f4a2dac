"""Each bundled game: its build, its state, and the speed of its playouts, search and odds."""

from __future__ import annotations

import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from measuring import BENCH_CARDS, BENCH_SIDES, Disagreement, Row, command, race, timed

import cardwright
from cardwright.toolkit import machine_of
from cardwright_compiler.host.modules import core_module

MATCHUPS = {
    "finalwar": ["Greenwood Host", "Moonlit Horde"],
    "heroes3": [
        "Halberdiers (Few) + Marksmen (Few) + Griffins (Few) + Crusaders (Few) + Zealots (Few)",
        "Skeletons (Few) + Zombies (Few) + Wraiths (Few) + Vampires (Few) + Liches (Few)",
    ],
    "mythic": ["Athena", "Hades"],
    "underworlds": ["Champions", "Reavers"],
}
_SECONDS_OF_PLAY = 0.4
_COUNTED_BATTLES = 200


def cold_builds(folder: Path) -> Iterator[Row]:
    """This must come first, while the cache is empty."""
    yield Row("Cold build of the core, which all games share", f"{timed(core_module):.1f} s")
    for name, sides in MATCHUPS.items():
        seconds = command("simulate", name, *sides, "-n", 1, "--seed", 1, "--engine", "compiled")
        yield Row(f"{name}: cold build", f"{seconds:.1f} s")


def speeds(folder: Path) -> Iterator[Row]:
    for name, sides in MATCHUPS.items():
        game = cardwright.load(name, engine="compiled")
        decisions, size = _survey(game, sides)
        seconds = _seconds_a_battle(game, sides)
        yield Row(f"{name}: random battles a second, one thread", f"{1 / seconds:,.0f}")
        yield Row(f"{name}: time a decision", f"{seconds / decisions * 1e9:,.0f} ns")
        yield Row(f"{name}: state size", f"{size:,} bytes")


def _survey(game: cardwright.Game, sides: list[str]) -> tuple[float, int]:
    """The decisions in an average random battle, and the most bytes that a paused one takes."""
    dice, decisions, size = random.Random(1), 0, 0
    for battle in range(_COUNTED_BATTLES):
        state = game.start(sides, seed=1, battle=battle)
        while not state.is_over:
            decisions, size = decisions + 1, max(size, len(machine_of(state).dump()))
            state.apply(dice.choice(state.legal_actions()))
    return decisions / _COUNTED_BATTLES, size


def _seconds_a_battle(game: cardwright.Game, sides: list[str]) -> float:
    def play(battles: int) -> float:
        return (
            game.simulate(sides, battles, seed=1, policy="random", threads=1, specialize=False).seconds
            / battles
        )

    battles = int(_SECONDS_OF_PLAY / play(2000)) + 1
    return race(lambda: play(battles), heats=5)[0]


def specialising(folder: Path) -> Iterator[Row]:
    for name, sides in MATCHUPS.items():
        game = cardwright.load(name, engine="compiled")
        battles = int(_SECONDS_OF_PLAY / _seconds_a_battle(game, sides)) + 1
        play = partial(game.simulate, sides, battles, seed=1, policy="random", threads=1)
        ways = [partial(play, specialize=specialize) for specialize in (False, True)]
        general, special = (way().wins for way in ways)
        if general != special:
            raise Disagreement(f"{name}: the general build won {general}, and the specialised {special}.")
        slow, quick = race(*(partial(timed, way) for way in ways), heats=5)
        yield Row(f"{name}: specialised against general", f"{slow / quick:.2f}", "at least 1", quick <= slow)


def thinking(folder: Path) -> Iterator[Row]:
    game = cardwright.load(BENCH_CARDS, engine="compiled")
    state = game.start(BENCH_SIDES, seed=1)
    (seconds,) = race(lambda: timed(lambda: state.suggest("search:100000")))
    yield Row("search: playouts a second, three Units a side", f"{100_000 / seconds:,.0f}")
    sides = [side.rpartition(" + ")[0] for side in BENCH_SIDES]
    states = game.odds(sides).states
    (seconds,) = race(lambda: timed(lambda: game.odds(sides)), heats=3)
    yield Row("odds: states a second, two Units a side", f"{states / seconds:,.0f}")
    reference, duel = cardwright.load("finalwar", engine="reference"), ["Treants", "Gorgons"]
    states = reference.odds(duel).states
    (seconds,) = race(lambda: timed(lambda: reference.odds(duel)), heats=3)
    yield Row("odds: states a second on the reference engine, a duel", f"{states / seconds:,.0f}")
