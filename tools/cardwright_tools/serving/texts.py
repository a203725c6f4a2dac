"""Sources that a client sends as text. None is read from or written to a file."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING, Any

from cardwright import CompileError, Game
from cardwright.contract.catalog import Source
from cardwright.contract.errors import UsageError
from cardwright.toolkit import matchmaker_of

if TYPE_CHECKING:
    from cardwright_compiler import Project

_UNNAMED = "text.cards"


def read_texts(text: object, files: object) -> list[Source]:
    from cardwright_compiler import SUFFIXES, plain_lines, suffix_of

    if (text is None) == (files is None):
        raise UsageError('Give either the "text" of a .cards file, or "files", from each name to its text.')
    named = {_UNNAMED: text} if files is None else files
    if not isinstance(named, dict) or not named or not all(isinstance(t, str) for t in named.values()):
        raise UsageError('A "text" is a text, and "files" is an object from each name to its text.')
    for name in named:
        if suffix_of(name) not in SUFFIXES:
            raise UsageError(f'The name "{name:.60}" must end in one of {", ".join(SUFFIXES)}.')
    return [
        {"name": _storable(name), "text": plain_lines(_storable(written)), "bundled": False}
        for name, written in named.items()
    ]


def _storable(text: str) -> str:
    """JSON can spell half of a surrogate pair, which no file can hold."""
    return text.encode("utf-8", "replace").decode().removeprefix("\ufeff")


class TextChecker:
    """It keeps the last project, so that an edit to a card does not check the rules again."""

    def __init__(self) -> None:
        self._last: Project | None = None
        self._lock = threading.Lock()

    def check(self, texts: list[Source], base: Game | None, explain: bool) -> dict[str, Any]:
        """What `cardwright check --json` prints."""
        from cardwright_compiler import SCENARIOS, Report, as_file, read_scenarios, suffix_of

        from .. import legality, readings

        result: dict[str, Any] = {"cards": 0, "armies": 0}
        lines, report = list[dict[str, Any]](), Report()
        with self._lock:
            try:
                project = self._project(texts, base)
                diagnostics = list(project.diagnostics)
                if not project.has_errors:
                    diagnostics += legality.illegal_armies(project)
                if project.has_rules:
                    cards, armies = readings.own(project)
                    result = {"cards": len(cards), "armies": len(armies)}
                    lines += readings.explained(cards, project) if explain else ()
            except CompileError as error:
                diagnostics = list(error.diagnostics)
        for text in texts:
            if suffix_of(text["name"]) == SCENARIOS:
                read_scenarios(as_file(text), report)
        if explain:
            result |= {"lines": lines, "readings": readings.without_trees(lines)}
        return {**result, "diagnostics": [found.to_json() for found in (*diagnostics, *report.diagnostics)]}

    def _project(self, texts: list[Source], base: Game | None) -> Project:
        from cardwright_compiler import cached_project

        project = cached_project(with_their_game(texts, base))
        if self._last is not None and self._last.rules_key == project.rules_key:
            project = self._last.edited(project.sources)
        self._last = project
        return project


def with_their_game(texts: list[Source], base: Game | None) -> list[Source]:
    from cardwright_compiler import gather_texts

    return gather_texts(texts, matchmaker_of(base).catalog["sources"] if base else [])
