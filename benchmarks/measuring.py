"""What the benchmarks share: a row of the table, and ways to time things."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

BENCH_CARDS = Path(__file__).resolve().parent / "baseline" / "bench.cards"
EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
BENCH_SIDES = ["Marsh Knives + Bridge Ogres + Cave Basilisks", "Oak Wardens + Night Leeches + Bile Toads"]
COMMAND = [sys.executable, "-m", "cardwright_tools"]


class Row(NamedTuple):
    measure: str
    result: str
    target: str = ""
    is_met: bool | None = None


class Disagreement(Exception):
    """Two programs did not play the same game, so their times cannot be compared."""


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def race(*runners: Callable[[], float], heats: int = 7) -> list[float]:
    """Each runner's least seconds. They take turns, so that a busy moment spoils none of them alone."""
    times = [[run() for run in runners] for _ in range(heats)]
    return [min(column) for column in zip(*times, strict=True)]


def command(*arguments: object) -> tuple[float, int]:
    """Runs Cardwright in a process of its own. Gives the seconds, and the most bytes that it held."""
    started = time.perf_counter()
    with subprocess.Popen([*COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return time.perf_counter() - started, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
