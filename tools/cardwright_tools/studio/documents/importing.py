"""Brings the cards of a spreadsheet into the author's files."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from cardwright import CompileError, Diagnostic
from cardwright_compiler import Bullet, CheckedCard, Project, Text, diagnose, is_sheet, read_sheet

from ...exporting import data
from ..faults import Refusal, hint_of
from .desk import Desk
from .entries import Entry, appended, entries_of, replaced


@dataclass(frozen=True)
class Brought:
    names: list[str]
    faulty: list[str]  # the cards with a line that the game cannot read
    remarks: list[str]  # such as the columns and tabs that were not read


def bring_in(desk: Desk, name: str, contents: bytes, replaces: bool) -> Brought:
    """A card line that the game cannot read comes in too, to be mended here."""
    data.check_is_sheet(name)
    try:
        tabs = read_sheet(contents, name)
    except CompileError as error:
        raise _faults(name, [f"{one.message} {one.hint}" for one in error.diagnostics]) from None
    with desk.studio.compiler:
        before = desk.studio.project()
        project = before.edited([*before.sources, *tabs])
        found = [one for one in project.diagnostics if is_sheet(one.file) and one.code != "replaces-card"]
        errors = [one for one in found if one.severity == "error"]
        cards, declared = data.of_sheets(project) if project.has_rules or not errors else ([], [])
    faulty = {card.name: own for card in cards if (own := _faults_of_lines(project, card, errors))}
    remarks = [_described(name, one) for one in found if one.severity != "error"]
    if others := [one for one in errors if not any(one in own for own in faulty.values())]:
        raise _faults(name, [_described(name, one) for one in others], remarks)
    if not cards:
        raise _faults(name, ["It has no cards under its header row."], remarks)
    entries = [_entry(card, card.name in faulty) for card in cards]
    known = {addition.key for addition in before.rules.additions}
    _write(desk, name, entries, [one.line for one in declared if one.key not in known], replaces)
    return Brought([entry.name for entry in entries], list(faulty), remarks)


def _faults_of_lines(project: Project, card: CheckedCard, errors: list[Diagnostic]) -> list[Diagnostic]:
    """Only where the card can be written out again as it was typed."""
    if not errors or len(card.faces) > 1:
        return []
    marks = [diagnose("note", "", text.span, "", "") for text in _bullets(card)]
    cells = {(one.file, one.line, one.column) for one in project.placed(marks)}
    return [one for one in errors if (one.file, one.line, one.column) in cells]


def _bullets(card: CheckedCard) -> list[Text]:
    return [item.text for item in card.block.items if isinstance(item, Bullet)]


def _entry(card: CheckedCard, is_faulty: bool) -> Entry:
    texts = [text.plain for text in _bullets(card)] if is_faulty else []
    return entries_of("", data.with_lines(card, texts))[0]


def _described(name: str, found: Diagnostic) -> str:
    """Its message names its cell. Each of several tabs is a file, with the tab's title in brackets."""
    tab = found.file.removeprefix(name).strip()
    return f"{f'Tab “{tab[1:-1]}”: ' if tab else ''}{found.message} {hint_of(found)}".strip()


def _faults(name: str, rows: list[str], remarks: Sequence[str] = ()) -> Refusal:
    return Refusal(f"Nothing was brought in. Mend {name}, and choose it again.", rows=rows, remarks=remarks)


def _write(desk: Desk, name: str, entries: list[Entry], declared: list[str], replaces: bool) -> None:
    own = {found.entry.key: found for found in desk.own_entries()}
    changed = [one for one in entries if one.key in own and not own[one.key].entry.has_body(one.body)]
    if changed and not replaces:
        clashes = [entry.name for entry in changed]
        raise Refusal("These cards are in your set already, with other text.", clashes=clashes)
    before: dict[str, str | None] = {found.entry.file: found.file_text for found in own.values()}
    after: dict[str, str] = {}
    for entry in sorted(changed, key=lambda entry: -own[entry.key].entry.start):
        old = own[entry.key].entry
        after[old.file] = replaced(
            after.get(old.file) or before[old.file] or "", old, old.with_body(entry.body)
        )
    parts = ["".join(f"{line}\n" for line in declared), *(one.text for one in entries if one.key not in own)]
    if more := "\n".join(filter(None, parts)):
        [(file, (old_text, new_text))] = desk.with_more(more).items()
        before.setdefault(file, old_text)
        after[file] = appended(after[file], more) if file in after else new_text
    desk.write(f"bringing in {name}", {file: (before[file], text) for file, text in after.items()})
