"""Saved games, in the set's folder. The page learns only their names, since a save holds every secret."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Any

from cardwright import Error, Game, State

from ...battles import SAVE_SUFFIX
from ...writing import file_stem, make_folder
from ..faults import Refusal
from ..folder import Folder

_FOLDER = "saves"


def listed(folder: Folder) -> list[dict[str, Any]]:
    """The latest first."""
    found = []
    with suppress(Error):
        for path in folder.inside(_FOLDER).glob(f"*{SAVE_SUFFIX}"):
            with suppress(Error, OSError):
                found.append((_path(folder, path.stem).stat().st_mtime, path.stem))
    return [{"name": name, "time": time} for time, name in sorted(found, reverse=True)]


def _path(folder: Folder, name: str) -> Path:
    return folder.inside(f"{_FOLDER}/{name}{SAVE_SUFFIX}")


def resume(folder: Folder, game: Game, name: str) -> State:
    path = _path(folder, name)
    try:
        return game.resume(path)
    except Error:
        # The reason may quote a step, and a step may name a hidden card.
        raise Error(f'"{name}" is gone or damaged. Running "cardwright play" on {path} says why.') from None


def save(folder: Folder, state: State, typed: str, may_replace: str) -> str:
    """Gives the name that it is saved under. It replaces only the save named `may_replace`."""
    if not typed.strip():
        raise Error("Give the saved game a name.")
    path = _path(folder, name := file_stem(typed))
    if path.exists() and name != may_replace:
        raise Refusal(f'There is a saved game named "{name}" already.', taken=name)
    make_folder(path.parent)
    state.save(path)
    return name
