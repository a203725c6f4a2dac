"""What the benchmarks share: a row of the table, and ways to time things."""

from __future__ import annotations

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


def peak_bytes(*arguments: object) -> int:
    """A small process starts the command, since a child's peak begins at its parent's size."""
    starter = (
        "import resource, subprocess, sys; "
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    peak = subprocess.check_output([sys.executable, "-c", starter, *COMMAND, *map(str, arguments)])
    return int(peak) * (1 if sys.platform == "darwin" else 1024)


def command(*arguments: object) -> float:
    """The seconds that Cardwright takes in a process of its own. What it prints is shown only if it fails."""
    started = time.perf_counter()
    ran = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, check=False)
    if ran.returncode:
        print(ran.stderr, file=sys.stderr)
    ran.check_returncode()
    return time.perf_counter() - started
