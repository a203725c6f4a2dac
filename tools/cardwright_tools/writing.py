"""How commands write files, so that none loses an author's work."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from cardwright import Error
from cardwright.contract.errors import UsageError
from cardwright.contract.files import is_same_file, is_source_file, write_atomically
from cardwright.toolkit import MANIFEST, built_folder

Force = Annotated[
    bool, typer.Option("--force", help="Replace a .cards, .rules, .scenarios or spreadsheet file.")
]

_NOT_IN_A_FILE_NAME = re.compile(r'[<>:"/\\|?*\s]+')
_DEVICE_OF_WINDOWS = re.compile(r"^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", re.IGNORECASE)
_MOST_NAME_BYTES = 160


@dataclass(frozen=True)
class Writer:
    """Never writes over what the command reads, and over any other source file only with `force`."""

    sources: Sequence[str | None]
    """Each SOURCE on the command line, with those of `--game` and `--against`."""
    force: bool = False

    def check(self, path: str | Path, data: bytes | None = None) -> None:
        """Raises if `path` may not be written. Call it with no `data` before work that takes long."""
        if not os.path.isfile(path) or _holds(Path(path), data):  # noqa: PTH113 - it raises for no name
            return
        if any(is_same_file(path, read) for source in self.sources if source for read in _files_read(source)):
            raise UsageError(f"{path} is a file that this command reads. Write to another.")
        if is_source_file(path) and not self.force:
            raise UsageError(f"{path} is a source file. Write to another, or add --force to replace it.")

    def write(self, path: str | Path, data: bytes) -> None:
        self.check(path, data)
        if not _holds(Path(path), data):
            write_atomically(path, data)


def file_stem(title: str) -> str:
    """A name that every system takes, and that leads into no other folder."""
    words = "".join(filter(str.isprintable, _NOT_IN_A_FILE_NAME.sub(" ", title)))
    stem = words.encode()[:_MOST_NAME_BYTES].decode(errors="ignore").strip(". ")
    return _DEVICE_OF_WINDOWS.sub(r"\1_", stem) or "Unnamed"


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Error(f"The folder {folder} cannot be made: {error.strerror}.") from None


def _holds(path: Path, data: bytes | None) -> bool:
    try:
        return (
            data is not None
            and path.is_file()
            and path.stat().st_size == len(data)
            and path.read_bytes() == data
        )
    except (OSError, ValueError):
        return False


def _files_read(source: str) -> Iterator[Path]:
    from cardwright_compiler import files_of, gather, path_of

    yield Path(source)
    if folder := built_folder(source):
        yield folder / MANIFEST
        yield from (path for path in folder.iterdir() if path.suffix in (".so", ".pyd"))
        return
    # A sheet or a saved game brings no other file, and a faulty SOURCE is reported when it is opened.
    with contextlib.suppress(Error):
        yield from files_of([source])
        yield from (path_of(found["name"], found["bundled"]) for found in gather([source]))
