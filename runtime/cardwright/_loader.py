"""Finds a game. This is the only place where the runtime reaches for the compiler."""

from __future__ import annotations

import importlib
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from types import ModuleType

from ._game import Game
from ._prebuilt import Prebuilt, built_folder
from ._saves import SavedGame
from ._state import State
from .contract.catalog import Source
from .contract.errors import Error, UsageError

Location = str | os.PathLike[str]

_REOPENED_KEPT = 8


def load(source: Location | Sequence[Location], *, engine: str | None = None) -> Game:
    """Loads a bundled game by name, a file, a folder, a built module, or a list of files and folders.

    `engine` is "compiled" or "reference". By default it is the compiled one, or the reference one on
    a machine with no C compiler. Raises `CompileError` if the sources have errors.
    """
    listed = [source] if isinstance(source, str | os.PathLike) else source
    if (
        not isinstance(listed, Sequence)
        or not listed
        or not all(isinstance(s, str | os.PathLike) for s in listed)
    ):
        raise UsageError(f"A source is a game's name or a path, not {source!r}.")
    names = [os.fspath(item) for item in listed]
    if len(names) == 1 and (folder := built_folder(names[0])):
        return Game(Prebuilt(folder, names[0]), engine)
    return Game(_compiler().open_locations(names), engine)


def resume(path: Location, *, engine: str | None = None) -> State:
    """Opens a saved game, under the sources that it holds."""
    saved = SavedGame.in_file(path)
    return saved.replay(saved.own_game(engine))


def from_save(text: str | bytes, *, engine: str | None = None) -> State:
    """Opens the text that `State.to_save` gave, under the sources that it holds."""
    saved = SavedGame.in_text(text)
    return saved.replay(saved.own_game(engine))


def from_sources(sources: list[Source], engine: str | None) -> Game:
    return Game(_compiler().open_sources(sources), engine)


def reopen(address: str | list[Source], engine: str | None, fingerprint: str) -> Game:
    """Unpickles a game. Many states of one game may arrive, so it is opened once."""
    return _reopened(_Pickled(fingerprint, engine, isinstance(address, str), address))


def in_this_runtime(game: Game) -> Game:
    """A rules wheel has its own copy of every class, so its game is opened again with ours."""
    if isinstance(game, Game):
        return game
    if not hasattr(game, "_matchmaker"):
        raise UsageError(f"A game is what load gives, not {game!r:.60}.")
    return reopen(*game.__reduce__()[1])


@dataclass(frozen=True)
class _Pickled:
    fingerprint: str
    engine: str | None
    is_built: bool
    address: str | list[Source] = field(compare=False)


@lru_cache(_REOPENED_KEPT)
def _reopened(pickled: _Pickled) -> Game:
    if not isinstance(pickled.address, str):
        return from_sources(pickled.address, pickled.engine)
    build = Prebuilt(built_folder(pickled.address) or Path(pickled.address), pickled.address)
    if build.catalog["fingerprint"] != pickled.fingerprint:
        raise Error(
            f"The module in {pickled.address} has been built again from other rules or cards. "
            "Only a saved game outlasts a change."
        )
    return Game(build, pickled.engine)


def _compiler() -> ModuleType:
    if __package__ != "cardwright":
        raise Error(
            "This needs other rules or cards than this rule module has. Install Cardwright to compile them."
        )
    return importlib.import_module("cardwright_compiler")
