"""Checks one card or army as it is typed, against the rest of the set as that was last checked."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from cardwright import Diagnostic
from cardwright_compiler import CheckedCard, Project, Report, SourceFile, read_cards

from ... import legality, readings
from ...editing.bullets import bullet_at, retyped
from ..faults import hint_of
from .entries import Entry
from .slips import mended_lines

_FILE = "<typed>.cards"


class Proof:
    """Hold the studio's `compiler` while it is made and asked."""

    def __init__(self, project: Project, entry: Entry) -> None:
        self._project, self._entry = project, entry
        self._file, report = SourceFile(_FILE, entry.text), Report()
        pool = project.pool
        cards = {key: card for key, card in pool.cards.items() if key != entry.key or card.bundled}
        # Armies are checked again with every change, and matter only to another army.
        armies = {key: army for key, army in pool.armies.items() if entry.sort == "army" and key != entry.key}
        rest = replace(pool, cards=cards, armies=armies)
        self._pool = project.checker.extended(rest, read_cards(self._file, report).blocks, report)
        self._diagnostics = report.diagnostics

    @property
    def card(self) -> CheckedCard | None:
        card = self._pool.cards.get(self._entry.key)
        return card if card and card.block.name.span.file is self._file else None

    @property
    def marks(self) -> list[dict[str, Any]]:
        own = (found for found in self._diagnostics if found.file == _FILE and found.code != "replaces-card")
        return marks_of(own, self._file, 1, self._entry.margin)

    def readings(self) -> list[dict[str, Any]]:
        if (card := self.card) is None:
            return []
        read_back = self._project.checker.read_backs(self._pool)
        return [
            {"text": line.text.typed, "meaning": read_back(holder, line, card.name)}
            for _, holder, line in readings.lines_of(card)
        ]

    def listed(self) -> list[str]:
        """An army's cards."""
        army, cards = self._pool.armies.get(self._entry.key), list(self._pool.cards.values())
        return [cards[entry["card"]].name for entry in army.entries] if army else []

    def refusals(self) -> list[Diagnostic]:
        """Why no mode accepts this army."""
        changed = self._project.with_cards(self._entry.text) if self._entry.sort == "army" else None
        if changed is None or changed.has_errors:
            return []
        return [one for one in legality.illegal_armies(changed) if one.file == changed.sources[-1]["name"]]


@lru_cache(1)
def proof_of(project: Project, entry: Entry) -> Proof:
    """A preview follows the check of the same text."""
    return Proof(project, entry)


def marks_of(
    diagnostics: Iterable[Diagnostic], file: SourceFile, hidden_lines: int = 0, margin: str = ""
) -> list[dict[str, Any]]:
    """Diagnostics as an editor places them. It shows neither the first lines of the file nor the margin."""

    def place(line: int, column: int) -> dict[str, int]:
        # A browser counts in UTF-16.
        before = file.lines[min(line, len(file.lines)) - 1][len(margin) : column - 1]
        return {"row": line - 1 - hidden_lines, "column": len(before.encode("utf-16-le")) // 2}

    def fixes(found: Diagnostic) -> Iterable[dict[str, Any]]:
        mended = list(mended_lines(found))
        bullet = bullet_at(file, found.line) if found.fixes or mended else None
        if bullet:
            first, last = bullet.span, bullet.spans[-1]
            for fix in found.fixes:
                yield {
                    "label": fix,
                    "start": place(first.line, first.column),
                    "end": place(last.line, last.column + last.length),
                    "text": retyped(bullet, fix).replace(f"\n{margin}", "\n"),
                }
        elif found.line > hidden_lines:
            for line in mended:
                ends = {"start": place(found.line, 1), "end": place(found.line, len(found.source) + 1)}
                yield {"label": line.strip(), **ends, "text": line[len(margin) :]}

    return [
        {
            "severity": found.severity,
            "message": found.message,
            "hint": hint_of(found),
            "start": place(found.line, found.column),
            "end": place(found.line, found.column + found.length),
            "fixes": list(fixes(found)),
        }
        for found in diagnostics
    ]
