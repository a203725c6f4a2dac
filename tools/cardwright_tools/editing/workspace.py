"""Finds the game that an open file belongs to, and checks it with the editor's unsaved texts."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from cardwright import CompileError, Diagnostic, Error
from cardwright.contract.catalog import Source
from cardwright.contract.files import read_bytes
from cardwright_compiler import (
    MOST_FILE_BYTES,
    RULES,
    SCENARIOS,
    Project,
    Report,
    SourceFile,
    cached_project,
    gather,
    heading_at,
    heading_of,
    match_encoding,
    path_of,
    plain_lines,
    read_scenarios,
    suffix_of,
)

_FOLDERS_UP = 3
_MOST_PROJECTS = 8


@dataclass(frozen=True)
class Checked:
    """One open file. `project` is the latest one whose rules had no errors, if there has been one."""

    path: Path
    diagnostics: list[Diagnostic]
    project: Project | None = None
    sources: Sequence[Source] = ()
    elsewhere: dict[Path, list[Diagnostic]] = field(default_factory=dict)
    """The diagnostics of the game's other files."""

    def path_of(self, name: str) -> Path:
        bundled = any(source["bundled"] and source["name"] == name for source in self.sources)
        return path_of(name, bundled)

    def add(self, diagnostics: Sequence[Diagnostic]) -> None:
        for found in diagnostics:
            path = self.path_of(found.file)
            is_bundled = path != Path(found.file)
            if path == self.path:
                self.diagnostics.append(found)
            elif found.severity == "error" or not is_bundled:
                self.elsewhere.setdefault(path, []).append(found)


def saved_text(path: Path) -> str:
    """As an editor would show the file."""
    return str(match_encoding(read_bytes(path, MOST_FILE_BYTES), str(path)))


class Workspace:
    def __init__(self) -> None:
        self.roots: list[Path] = []
        self._latest: dict[Path, Project] = {}
        self._sound: dict[Path, Project] = {}

    def check(self, path: Path, unsaved: Mapping[Path, str]) -> Checked:
        file = SourceFile(str(path), plain_lines(unsaved[path]))
        report = Report()
        if suffix_of(path.name) == SCENARIOS:
            read_scenarios(file, report)
        try:
            home, sources = self._gather(file, unsaved)
        except CompileError as error:
            checked = Checked(path, report.diagnostics)
            checked.add(error.diagnostics)
            return checked
        except Error as error:
            return Checked(path, [Diagnostic("error", "unreadable", file.name, 1, 1, str(error), "")])
        project = self._project(home, sources)
        checked = Checked(path, report.diagnostics, self._sound.get(home), sources)
        checked.add(project.diagnostics)
        faults = [
            found
            for found in project.diagnostics
            if suffix_of(found.file) == RULES and found.severity == "error"
        ]
        if suffix_of(path.name) != RULES and faults:
            message = "This file is not fully checked, because the game's rules have errors."
            waiting = Diagnostic(
                "warning", "rules-have-errors", file.name, 1, 1, message, "", related=(faults[0],)
            )
            checked.diagnostics.append(waiting)
        return checked

    def _project(self, home: Path, sources: list[Source]) -> Project:
        earlier = self._latest.pop(home, None)
        project = (
            cached_project(sources)
            if not earlier
            else earlier
            if earlier.sources == sources
            else earlier.edited(sources)
        )
        self._latest[home] = project
        if project.has_rules:
            self._sound[home] = project
        for forgotten in list(self._latest)[:-_MOST_PROJECTS]:
            del self._latest[forgotten]
            self._sound.pop(forgotten, None)
        return project

    def _gather(self, file: SourceFile, unsaved: Mapping[Path, str]) -> tuple[Path, list[Source]]:
        path = Path(file.name)
        heading = heading_of({"name": file.name, "text": file.text, "bundled": False})
        for home in self._homes(path, heading.game if heading else None):
            # A folder may hold the files of several games, and then this one stands alone.
            with suppress(Error):
                return home, gather([str(home), file.name], unsaved=unsaved)
        return path, gather([file.name], unsaved=unsaved)

    def _homes(self, path: Path, game: str | None) -> Iterator[Path]:
        """The folder that defines the file's game, or else one that adds rules to it."""
        above = [f for f in path.parents[1:_FOLDERS_UP] if any(map(f.is_relative_to, self.roots))]
        headings = {
            folder: [
                found
                for rules in (*folder.glob(f"*{RULES}"), *folder.glob(f"rules/*{RULES}"))
                if (found := heading_at(folder, rules)) and game in (None, found.game)
            ]
            for folder in (path.parent, *above)
        }
        defining = [folder for folder, found in headings.items() if any(heading.defines for heading in found)]
        yield from reversed(defining)
        yield from (folder for folder, found in reversed(headings.items()) if found and not defining)
