"""Catches a SOURCE and an `--against` that are the same files by accident."""

from __future__ import annotations

import os
import shlex
from pathlib import Path

from cardwright import Game
from cardwright.contract.errors import UsageError
from cardwright.contract.names import fold
from cardwright.toolkit import built_folder, matchmaker_of
from cardwright_compiler import bundled_games


def check_distinct(source: str, new: Game, against: str, old: Game) -> None:
    """Writing the same name twice is no accident, unless that name can mean two things."""
    new_files, old_files = _own_files(source, new), _own_files(against, old)
    if not new_files or not new_files <= old_files:
        return
    if fold(against) in bundled_games() and Path(against).is_dir():
        inside = shlex.join(["cardwright", "balance", os.path.relpath(source, against), "--against", against])
        raise UsageError(
            f"--against {against} names the folder {against}/, so {source} would be compared with itself. "
            f"The name means the bundled game wherever there is no such folder. "
            f"To compare with that, cd {against} and run: {inside}\n"
            "To compare with an earlier version of your own, name a copy of it in another folder."
        )
    if new_files == old_files and source != against:
        raise UsageError(
            f"{source} and {against} stand for the same files, so they would be compared with themselves. "
            "Copy the old version to a folder of its own, and name that folder after --against."
        )


def _own_files(source: str, game: Game) -> set[str]:
    if folder := built_folder(source):
        return {os.path.realpath(folder)}
    return {
        os.path.realpath(found["name"])
        for found in matchmaker_of(game).catalog["sources"]
        if not found["bundled"]
    }
