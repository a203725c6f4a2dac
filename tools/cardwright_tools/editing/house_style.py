"""`fmt --house-style`: rewrites each card line as its read-back."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from cardwright import CompileError, Diagnostic
from cardwright_compiler import CARDS, SourceFile, Text, suffix_of

from .. import options, readings
from .bullets import with_bullets


class HouseStyle:
    """A file is reworded only if it has no errors, and its game's rules have none."""

    def __init__(self, sources: Sequence[str]) -> None:
        self.faults: list[Diagnostic] = []
        self._meanings: dict[str, dict[Text, str]] = defaultdict(dict)
        for group in options.by_game(sources):
            try:
                self._read(group)
            except CompileError as error:
                self.faults += error.diagnostics

    def _read(self, sources: list[str]) -> None:
        project = options.open_project(sources)
        cards, _ = readings.own(project)
        self.faults += [found for found in project.diagnostics if found.severity == "error"]
        faulty, read_back = {found.file for found in self.faults}, project.checker.read_backs(project.pool)
        for card in cards:
            name = card.block.name.span.file.name
            if suffix_of(name) == CARDS and name not in faulty:
                for _, holder, line in readings.lines_of(card):
                    self._meanings[name][line.text] = read_back(holder, line, card.name)

    def reworded(self, file: SourceFile, ascii_only: bool) -> SourceFile:
        """A line that is in house wording already keeps its line breaks."""
        changes = {
            old: new
            for old, new in self._meanings[file.name].items()
            if old.typed != new and (not ascii_only or (old.raw + new).isascii())
        }
        # The places are those of the text as it was checked.
        read = next(iter(changes)).span.file if changes else file
        return SourceFile(file.name, with_bullets(read, changes), file.bundled)
