"""Measures Cardwright on this machine and prints one table. Leave the machine otherwise idle.

    run.py [PART...]

With no part it runs them all, in a build cache of its own. With parts it uses the usual cache.
It fails if two programs that it compares disagree, and never because of a time.
"""

from __future__ import annotations

import argparse
import os
import platform
import sys
import tempfile
from pathlib import Path

import bots
import client
import matchups
import peers
import playouts
import rollouts
import studio
import waiting
from measuring import Disagreement, Row

import english
import games

_TARGETS = [
    *(playouts.against_c, playouts.scaling, playouts.memory, games.specialising),
    *(peers.exact_odds, peers.stepping, rollouts.against_openspiel),
    *(waiting.checking, waiting.first_result, waiting.added_keyword),
    *(client.calls, client.new_events),
    *(english.new_sentence, english.many_sentences, english.tangled_lines),
    studio.studio,
]
_FIGURES = [games.speeds, matchups.autobattler, matchups.set_up, games.thinking, bots.trained]
PARTS = {part.__name__: part for part in (*_TARGETS, *_FIGURES)}


def print_table(rows: list[Row]) -> None:
    verdicts = {None: "", True: "met", False: "SHORT"}
    lines = [("Measure", "Result", "Target", ""), *((*row[:3], verdicts[row.is_met]) for row in rows)]
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    for line in (lines[0], ["-" * width for width in widths], *lines[1:]):
        print("|", " | ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)), "|")
    print(f"\n{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    wanted = parser.parse_args().parts
    if unknown := [name for name in wanted if name not in PARTS]:
        parser.error(f"there is no part {unknown[0]}; choose from {', '.join(PARTS)}")
    with tempfile.TemporaryDirectory(prefix="cardwright-bench-") as folder:
        rows, builds = list[Row](), list[Row]()
        if not wanted:
            os.environ["CARDWRIGHT_CACHE"] = str(Path(folder, "cache"))
            print("Building every game...", file=sys.stderr)
            builds = list(games.cold_builds(Path(folder)))
        for name in wanted or PARTS:
            print(f"Measuring {name}...", file=sys.stderr)
            try:
                rows += PARTS[name](Path(folder))
            except Disagreement as disagreement:
                print(f"The programs compared did not play the same game. {disagreement}", file=sys.stderr)
                return 1
    print_table(rows + builds)
    return 0


if __name__ == "__main__":
    sys.exit(main())
