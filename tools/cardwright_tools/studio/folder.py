"""The set's folder, which is all of the disk that the studio reads and writes for its author."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from cardwright import Error
from cardwright.contract.catalog import Source
from cardwright.contract.digests import digest
from cardwright.contract.names import fold
from cardwright.toolkit import built_folder
from cardwright_compiler import bundled_games, gather, is_sheet, sources_under

from .. import options


class Folder:
    def __init__(self, source: str, sheet_game: str | None = None) -> None:
        """Raises `Error` if the SOURCE is not there."""
        self.source, self._sheet_game = source, sheet_game
        is_folder = os.path.isdir(source)  # noqa: PTH112 - it raises for no name
        is_bundled = fold(source) in bundled_games() and not (is_folder and any(sources_under(Path(source))))
        self._built = built_folder(source)
        self.bundled_game = fold(source) if is_bundled else None
        """Changes to a bundled game go in a new folder, which is made when first needed."""
        self.is_one_file = not (is_bundled or is_folder or self._built)
        if self.is_one_file and not os.path.isfile(source):  # noqa: PTH113
            gather([source], sheet_game)
        named = Path(source).parent if self.is_one_file else self._built or Path(source)
        self.root = Path(os.path.realpath(f"my-{fold(source)}" if is_bundled else named))
        self.name = Path(source).name if self.is_one_file else self.root.name
        self.is_sheet = self.is_one_file and is_sheet(source)
        self._gathered: tuple[str, list[Source]] = ("", [])
        self.identity = digest(ascii(self.root), ascii(self.name)).hex()[:16]

    @property
    def why_read_only(self) -> str:
        if self._built:
            return "This is a built game. To change its cards, open the folder that it was built from."
        if self.is_sheet:
            return f"These cards are in {self.name}. Change them in your spreadsheet, and they change here."
        return ""

    @property
    def named_file(self) -> Path | None:
        return self.root / self.name if self.is_one_file else None

    @property
    def is_empty(self) -> bool:
        return not (self.bundled_game or self._built or self.is_one_file or self._paths())

    def inside(self, name: str) -> Path:
        """The real path of a name within the folder. Raises `Error` if it leads outside, by any link."""
        with suppress(ValueError):
            path = Path(os.path.realpath(self.root / name))
            if path.is_relative_to(self.root):
                return path
        raise Error(f"{name} is outside the set's folder. Copy it into {self.root}.")

    def name_of(self, file: str) -> str:
        """A source's name as the author sees it: from the folder, if it is in there."""
        path = Path(file)
        return path.relative_to(self.root).as_posix() if path.is_relative_to(self.root) else file

    def own_files(self) -> list[str]:
        """The names of the source files that the studio may change."""
        if self.why_read_only:
            return []
        if not self.is_one_file:
            return [self.name_of(str(path)) for path in self._paths()]
        names = [self.name]
        with suppress(Error):
            paths = (Path(source["name"]) for source in self.sources() if not source["bundled"])
            names += (self.name_of(str(path)) for path in paths if path.is_relative_to(self.root))
        return list(dict.fromkeys(names))

    def sources(self) -> list[Source]:
        """The rules and cards as they are now. Raises `Error` or `CompileError`."""
        if self._gathered[0] != (revision := self.revision()):
            self._gathered = revision, self._gather()
        return self._gathered[1]

    def _gather(self) -> list[Source]:
        if self.bundled_game:
            return gather([self.bundled_game, *([str(self.root)] if self._paths() else [])])
        location = self.named_file or self.root
        if self.is_one_file:
            self.inside(self.name)
        return options.open_project([str(location)], self._sheet_game).sources

    def revision(self) -> str:
        """Changes whenever a source file does. It reads none of them."""
        stamps = []
        for path in (*self._paths(), self.named_file or self.root / self.name):
            with suppress(OSError):
                found = path.stat()
                stamps.append(ascii((path, found.st_mtime_ns, found.st_ctime_ns, found.st_size)))
        return digest(*stamps).hex()[:16]

    def _paths(self) -> list[Path]:
        # One file may lie in a huge folder, and then only a game that is defined beside it matters.
        if not self.root.is_dir() or (self.is_one_file and not any(self.root.glob("*.rules"))):
            return []
        return list(sources_under(self.root))
