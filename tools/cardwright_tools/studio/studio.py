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
        self._typing = ("", "")
        self._parts: dict[Callable[..., Any], Any] = {}
        self._making = threading.RLock()

    def project(self, but_for: str = "") -> Project:
        """The set as it is on disk now, checked. Raises `Error` if its files cannot be gathered.

        The entry with the key `but_for` may be out of date in it, so that typing waits for no whole check.
        """
        with self.compiler:
            revision = self.folder.revision()
            is_current = revision == self._revision or self._typing == (but_for, revision)
            if self._project is None or not is_current:
                sources = self.folder.sources()
                if self._project is None:
                    self._project = cached_project(sources)
                elif sources != self._project.sources:
                    self._project = self._project.edited(sources)
                self._revision = revision
            # These are worked out when first asked for, and only one thread at a time may use the checker.
            _ = self._project.diagnostics, self._project.has_rules and self._project.pool
            return self._project

    def last_project(self) -> Project:
        """As it was last checked, whatever has changed since."""
        with self.compiler:
            return self._project or self.project()

    def note_typing(self, key: str, revision_before: str) -> None:
        """The studio has just saved the entry with this key, and nothing else."""
        if revision_before == self._revision or self._typing == (key, revision_before):
            self._typing = (key, self.folder.revision())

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
