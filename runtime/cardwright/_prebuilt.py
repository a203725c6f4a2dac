"""A rule module: a folder with a game's catalog and its compiled modes, which needs no compiler."""

from __future__ import annotations

import contextlib
import importlib.util
import json
import os
from pathlib import Path
from typing import Any, NoReturn

from .contract.binaries import code_checksum
from .contract.catalog import Catalog
from .contract.codes import Room
from .contract.engine import BuiltModule, EngineName
from .contract.errors import Error
from .contract.files import read_bytes
from .contract.layout import Variables
from .contract.match import Match

MANIFEST = "cardwright-game.json"
"""Holds `runtime` (the version that wrote it), `catalog`, `core`, `programs`, `trained` and the
`files`' checksums."""
PACKAGE = "package:"
"""With a name after it, the SOURCE that stands for a rules wheel, wherever that is installed."""


def holds_sources(folder: Path) -> bool:
    return any(next(folder.glob(pattern), None) for pattern in ("*.rules", "*.cards"))


def built_folder(name: str) -> Path | None:
    if name.startswith(PACKAGE):
        return _installed(name.removeprefix(PACKAGE))
    path = Path(name)
    folder = path.parent if path.suffix in (".so", ".pyd") or path.name == MANIFEST else path
    if not os.path.isfile(folder / MANIFEST) or not path.exists():  # noqa: PTH113 - it raises for no name
        return None
    # A build beside its sources may be older than they are.
    return None if folder == path and holds_sources(folder) else folder


def _installed(package: str) -> Path:
    with contextlib.suppress(ImportError, ValueError):
        spec = importlib.util.find_spec(package)
        if spec and spec.origin and Path(spec.origin).with_name(MANIFEST).is_file():
            return Path(spec.origin).parent
    raise Error(f'No rules wheel named "{package}" is installed.')


class Prebuilt:
    def __init__(self, folder: Path, address: str) -> None:
        from . import __version__

        self._folder = folder.resolve()
        self._address = address if address.startswith(PACKAGE) else str(self._folder)
        try:
            manifest = json.loads(read_bytes(folder / MANIFEST, 1 << 30))
            version = manifest["runtime"]
            self.catalog: Catalog = manifest["catalog"]
            self._core: str = manifest["core"]
            self._checksums: dict[str, str] = manifest["files"]
            self._programs: dict[str, Any] = manifest["programs"]
            self._trained: dict[str, str] = manifest.get("trained", {})
        except (ValueError, KeyError, TypeError):
            raise Error(f"{folder / MANIFEST} is damaged. Build the game again.") from None
        if version != __version__:
            raise Error(
                f"{folder} was built by Cardwright {version}, and this is {__version__}. Build it again."
            )

    def fastest_engine(self) -> EngineName:
        return EngineName.COMPILED

    def interpreter(self, program: str, room: Room = ()) -> NoReturn:
        raise Error("A built module has the compiled engine only. Load the game's sources for the other.")

    def module(self, program: str, room: Room = ()) -> BuiltModule:
        if room:
            lines = " and ".join(f"`capacity {capacity} {size}`" for capacity, size in room)
            raise Error(
                "These sides need a larger build than this module. Load the game's sources, "
                f"or add {lines} to its rules and build it again."
            )
        built = self._programs[program]
        return BuiltModule(self._whole(self._core), self._whole(built["module"]), built["layout"])

    def trained(self, mode: str) -> bytes:
        """The packed weights of the policy `trained`, or nothing."""
        name = self._trained.get(mode)
        return read_bytes(self._whole(name), 1 << 30) if name else b""

    def _whole(self, name: str) -> Path:
        """Loading a module that is cut short would crash the interpreter."""
        path = self._folder / Path(name).name
        if code_checksum(read_bytes(path, 1 << 30)) != self._checksums.get(name):
            raise Error(f"{path} is damaged. Build the game again.")
        return path

    def needs_building(self, program: str) -> bool:
        return False

    def specialized(self, match: Match, start: Variables, policies: list[int]) -> None:
        return None

    def address(self) -> str:
        return self._address
