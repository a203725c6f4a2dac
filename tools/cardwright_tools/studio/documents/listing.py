"""The whole set as the gallery shows it, with each mistake beside the entry that it is in."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from cardwright import CompileError, Diagnostic, Error
from cardwright.contract.digests import digest
from cardwright.contract.names import spoken
from cardwright_compiler import CARDS, Project, is_sheet, suffix_of

from ... import legality
from ...exporting.data import as_cards
from ..faults import hint_of
from ..studio import Studio
from .entries import Entry, entries_of

Row = dict[str, Any]


def listing(studio: Studio) -> Row:
    folder = studio.folder
    about = {"files": folder.own_files(), "read_only": folder.why_read_only, "is_empty": folder.is_empty}
    about |= {"folder": str(folder.root), "entries": [], "types": [], "problems": []}
    about["is_a_game"] = folder.bundled_game is not None
    if folder.is_empty:
        return about
    with studio.compiler:
        try:
            project = studio.project()
        except CompileError as error:
            return about | {"problems": [_problem(studio, found) for found in error.diagnostics]}
        except Error as error:
            return about | {"problems": [{"severity": "error", "message": str(error), "hint": ""}]}
        diagnostics = project.diagnostics
        if not project.has_errors and not all(source["bundled"] for source in project.sources):
            diagnostics = [*diagnostics, *legality.illegal_armies(project)]
    bundled = {source["name"] for source in project.sources if source["bundled"]}
    rows = _rows(studio, project)
    shown = [
        found
        for found in diagnostics
        if found.severity == "error" or (found.severity == "warning" and found.file not in bundled)
    ]
    return about | {
        "entries": list(rows.values()),
        "types": list(map(spoken, project.rules.card_types)) if project.has_rules else [],
        "problems": list(_problems(studio, rows, shown)),
    }


def _rows(studio: Studio, project: Project) -> dict[Entry, Row]:
    cards = project.pool.cards if project.has_rules else {}
    own_files, bundled = set(studio.folder.own_files()), {s["name"] for s in project.sources if s["bundled"]}
    entries = [
        entry
        for source in project.sources
        if suffix_of(source["name"]) == CARDS
        for entry in entries_of(source["name"], source["text"])
    ]
    if in_sheets := [card for card in cards.values() if is_sheet(card.block.name.span.file.name)]:
        entries += entries_of(studio.folder.name, as_cards("any", in_sheets))
    is_own = {
        file: is_sheet(file) or (file not in bundled and studio.folder.name_of(file) in own_files)
        for file in {entry.file for entry in entries}
    }
    replacing = {entry.key for entry in entries if is_own[entry.file]}
    rows, seen = {}, Counter[str]()
    for entry in sorted(entries, key=lambda entry: (not is_own[entry.file], entry.sort == "army")):
        if is_own[entry.file] or entry.key not in replacing:
            card = cards.get(entry.key) if entry.sort == "card" and not seen[entry.key] else None
            rows[entry] = {
                "name": entry.name,
                "nth": seen[entry.key],
                "sort": entry.sort,
                "own": is_own[entry.file],
                "body": entry.body,
                "type": card.type if card else "",
                "tags": list({tag: 0 for face in card.faces for tag in face.tags}) if card else [],
                "picture": digest(entry.text, project.rules_key).hex()[:12] if card else "",
                "errors": 0,
                "warnings": 0,
            }
            seen[entry.key] += 1
    return rows


def _problems(studio: Studio, rows: dict[Entry, Row], diagnostics: Sequence[Diagnostic]) -> Iterator[Row]:
    entries = sorted(rows, key=lambda entry: (entry.file, entry.start))
    for found in diagnostics:
        place = bisect_right(entries, (found.file, found.line - 1), key=lambda one: (one.file, one.start))
        entry, problem = entries[place - 1] if place else None, _problem(studio, found)
        if entry and entry.file == found.file and found.line <= entry.end and not is_sheet(found.file):
            rows[entry][f"{found.severity}s"] += 1
            problem |= {"name": entry.name, "nth": rows[entry]["nth"]}
        yield problem


def _problem(studio: Studio, found: Diagnostic) -> Row:
    place = {"file": studio.folder.name_of(found.file), "line": 0 if is_sheet(found.file) else found.line}
    return {"severity": found.severity, "message": found.message, "hint": hint_of(found), **place}
