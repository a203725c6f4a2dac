"""A rule module: a folder with a game's catalog and its compiled modes, which needs no compiler."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path
from typing import Any

from ._catalog import Catalog
from ._engine import Engine, Room
from ._errors import Error
from ._files import read_bytes
from ._match import Match
from ._native import NativeEngine

MANIFEST = "cardwright-game.json"
"""Holds `runtime` (the version that wrote it), `catalog`, `core`, `programs`, and the `files`' checksums."""


def checksum(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=16).hexdigest()


def holds_sources(folder: Path) -> bool:
    return any(next(folder.glob(pattern), None) for pattern in ("*.rules", "*.cards"))


class Prebuilt:
    def __init__(self, folder: Path) -> None:
        from . import __version__

        self._folder = folder.resolve()
        try:
            manifest = json.loads(read_bytes(folder / MANIFEST, 1 << 30))
            version = manifest["runtime"]
            self.catalog: Catalog = manifest["catalog"]
            self._core: str = manifest["core"]
            self._checksums: dict[str, str] = manifest["files"]
            self._programs: dict[str, Any] = manifest["programs"]
        except (ValueError, KeyError, TypeError):
            raise Error(f"{folder / MANIFEST} is damaged. Build the game again.") from None
        if version != __version__:
            raise Error(
                f"{folder} was built by Cardwright {version}, and this is {__version__}. Build it again."
            )
        self._engines: dict[str, Engine] = {}

    def engine(self, program: str, name: str | None, room: Room = ()) -> Engine:
        if room:
            lines = " and ".join(f"`capacity {capacity} {size}`" for capacity, size in room)
            raise Error(
                "These sides need a larger build than this module. Load the game's sources, "
                f"or add {lines} to its rules and build it again."
            )
        if name == "reference":
            raise Error("A built module has the compiled engine only. Load the game's sources for the other.")
        if program not in self._engines:
            built = self._programs[program]
            core, module = self._whole(self._core), self._whole(built["module"])
            self._engines[program] = NativeEngine(core, module, built["layout"])
        return self._engines[program]

    def _whole(self, name: str) -> Path:
        """Loading a module that is cut short would crash the interpreter."""
        path = self._folder / Path(name).name
        if checksum(read_bytes(path, 1 << 30)) != self._checksums.get(name):
            raise Error(f"{path} is damaged. Build the game again.")
        return path

    def needs_building(self, program: str) -> bool:
        return False

    def specialized(self, match: Match, policies: list[int]) -> None:
        return None

    def address(self) -> str:
        return str(self._folder)
