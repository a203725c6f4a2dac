"""What every screen shares: the folder, and its sources as they were last checked."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from cardwright import Game
from cardwright_compiler import CompiledBuild, Project, cached_project

from .folder import Folder

_Part = TypeVar("_Part")


class Studio:
    def __init__(self, folder: Folder, engine: str | None = None) -> None:
        self.folder, self.engine = folder, engine
        self.compiler = threading.RLock()
        """Hold this to use a project's `checker` or `pool`. Typing waits for it, so keep it briefly."""
        self._project: Project | None = None
        self._revision = ""
        self._parts: dict[Callable[..., Any], Any] = {}
        self._making = threading.RLock()

    def project(self) -> Project:
        """The set as it is on disk now, checked. Raises `Error` if its files cannot be gathered."""
        with self.compiler:
            revision = self.folder.revision()
            if self._project is None or revision != self._revision:
                sources = self.folder.sources()
                if self._project is None:
                    self._project = cached_project(sources)
                elif sources != self._project.sources:
                    self._project = self._project.edited(sources)
                self._revision = revision
            _ = self._project.diagnostics
            return self._project

    def game(self) -> Game:
        """Raises `CompileError` if the set has errors, and the page then offers a way to them."""
        with self.compiler:
            return Game(CompiledBuild(self.project()), self.engine)

    def part(self, make: Callable[[Studio], _Part]) -> _Part:
        """The one `make(studio)`, in which a screen keeps what it must remember between requests."""
        with self._making:
            if make not in self._parts:
                self._parts[make] = make(self)
            part: _Part = self._parts[make]
            return part
