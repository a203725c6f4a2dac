"""Finds a game. This is the only place where the runtime reaches for the compiler."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from ._catalog import Source
from ._errors import Error, UsageError
from ._game import Game
from ._prebuilt import MANIFEST, Prebuilt
from ._saves import SavedGame
from ._state import State

Location = str | os.PathLike[str]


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
    if len(names) == 1 and (folder := _built_folder(names[0])):
        return Game(Prebuilt(folder), engine)
    return Game(_compiler().open_locations(names), engine)


def resume(path: Location, *, engine: str | None = None) -> State:
    """Opens a saved game, under the sources that it holds."""
    saved = SavedGame(path)
    return saved.replay(from_sources(saved.sources, engine))


def from_sources(sources: list[Source], engine: str | None) -> Game:
    return Game(_compiler().open_sources(sources), engine)


def reopen(address: str | list[Source], engine: str | None) -> Game:
    return (
        Game(Prebuilt(Path(address)), engine) if isinstance(address, str) else from_sources(address, engine)
    )


def _built_folder(name: str) -> Path | None:
    path = Path(name)
    folder = path.parent if path.suffix in (".so", ".pyd") or path.name == MANIFEST else path
    return folder if os.path.isfile(folder / MANIFEST) else None  # noqa: PTH113 - it raises for no name


def _compiler() -> ModuleType:
    if __package__ != "cardwright":
        raise Error(
            "This rule module holds one build of its game. Install Cardwright to compile other sources."
        )
    from cardwright_compiler import builds

    return builds
