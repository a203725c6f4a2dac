"""Brings the cards of a spreadsheet into the author's files."""

from __future__ import annotations

from cardwright import Diagnostic, Error
from cardwright_compiler import Bullet, CheckedCard, Project, diagnose, is_sheet, read_sheet

from ... import edits
from ...exporting import data
from ..faults import Refusal
from .desk import Desk
from .entries import Entry, appended, entries_of, replaced


def bring_in(desk: Desk, name: str, contents: bytes, replaces: bool) -> list[str]:
    """Gives the cards' names. A card line that the game cannot read comes in too, to be mended here."""
    data.check_is_sheet(name)
    with desk.studio.compiler:
        before = desk.studio.project()
        project = before.edited([*before.sources, *read_sheet(contents, name)])
        errors = [one for one in project.diagnostics if one.severity == "error" and is_sheet(one.file)]
        cards, declared = data.of_sheets(project) if project.has_rules or not errors else ([], [])
    faulty = {card.name: own for card in cards if (own := _faults_of_lines(project, card, errors))}
    if others := [one for one in errors if not any(one in own for own in faulty.values())]:
        raise _faults(name, others)
    if not cards:
        raise Error(f"{name} has no cards under its header row.")
    entries = [_entry(card, card.name in faulty) for card in cards]
    known = {addition.key for addition in before.rules.additions}
    _write(desk, name, entries, [one.line for one in declared if one.key not in known], replaces)
    return [entry.name for entry in entries]


def _faults_of_lines(project: Project, card: CheckedCard, errors: list[Diagnostic]) -> list[Diagnostic]:
    """Only where the card can be written out again as it was typed."""
    bullets = [item.text for item in card.block.items if isinstance(item, Bullet)]
    if not errors or len(card.faces) > 1:
        return []
    marks = [diagnose("note", "", text.span, "", "") for text in bullets]
    cells = {(one.file, one.line, one.column) for one in project.placed(marks)}
    return [one for one in errors if (one.file, one.line, one.column) in cells]


def _entry(card: CheckedCard, is_faulty: bool) -> Entry:
    text = data.as_cards("any", [card])
    if is_faulty:
        flavor = f'  flavor "{card.common.flavor}"\n' if card.common.flavor else ""
        text = edits.rewritten(card.block, []) + flavor
    return entries_of("", text)[0]


def _faults(name: str, errors: list[Diagnostic]) -> Refusal:
    rows = [f"Row {one.line}: {one.message} {one.hint}".strip() for one in errors]
    return Refusal(f"Nothing was brought in. Mend these in {name}, and try again.", rows=rows)


def _write(desk: Desk, name: str, entries: list[Entry], declared: list[str], replaces: bool) -> None:
    own = {found.entry.key: found for found in desk.own_entries()}
    changed = [one for one in entries if one.key in own and not own[one.key].entry.has_body(one.body)]
    if changed and not replaces:
        clashes = [entry.name for entry in changed]
        raise Refusal("Some of these cards are in your set already, with other text.", clashes=clashes)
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
