"""Adds, copies, renames and deletes cards and armies."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import count

from cardwright import Error
from cardwright.contract.names import fold, spoken, visible
from cardwright_compiler import ART_LINE, CardLine, Project

from ... import edits, readings
from .desk import Desk, Found
from .entries import Entry, entries_of

_LONGEST_NAME = 200


def add(desk: Desk, sort: str, name: str, body: str) -> str:
    """Each of these gives the entry's name."""
    entry = Entry.new(sort, _unused(desk, name), body)
    desk.write(f"adding {entry.name}", desk.with_more(entry.text))
    return entry.name


def copy(desk: Desk, found: Found) -> str:
    old = found.entry
    name = next(name for n in count(2) if not desk.find(name := f"{old.name} {n}"))
    lines = list(old.with_name(name).lines)
    for number in _lines_naming(desk, old).get(old.key, ()):
        lines[number] = _renamed_in(lines[number], old.name, name)
    new = Entry(old.sort, name, tuple(lines))
    texts = desk.with_entry(None, new) if found.file_text is None else found.with_entries(old, new)
    desk.write(f"copying {old.name}", texts)
    return name


def delete(desk: Desk, found: Found) -> list[str]:
    """Gives the author's armies that still list it, if nothing else has its name."""
    _check_own(found)
    name = found.entry.name
    desk.write(f"deleting {name}", found.with_entries())
    armies = [one.entry for one in desk.own_entries() if one.entry.sort == "army"]
    listing = [army.name for army in armies if any(_listed(line, name) for line in army.lines[1:])]
    return [] if listing and desk.find(name) else listing


def rename(desk: Desk, found: Found, name: str) -> str:
    """The author's armies and card lines that name it follow."""
    _check_own(found)
    old = found.entry
    name = _tidy(name) if fold(name) == old.key else _unused(desk, name)
    own, naming = desk.own_entries(), _lines_naming(desk, old)
    before = {one.entry.file: one.file_text or "" for one in own}
    lines = {file: text.split("\n") for file, text in before.items()}
    lines[old.file][old.start] = old.with_name(name).lines[0]
    # If two have this name, then the others mean the one that keeps it.
    followers = [one.entry for one in own] if sum(one.entry.key == old.key for one in own) == 1 else []
    for entry in followers:
        for number, line in enumerate(entry.lines[1:], 1):
            if entry.sort == "army":
                lines[entry.file][entry.start + number] = _relisted(line, old.name, name)
            elif number in naming.get(entry.key, ()):
                lines[entry.file][entry.start + number] = _renamed_in(line, old.name, name)
    texts = {file: (text, new) for file, text in before.items() if (new := "\n".join(lines[file])) != text}
    desk.write(f"renaming {old.name}", texts)
    return name


def first_body(project: Project, card_type: str) -> str:
    """The tags and stats of the plainest card of that type, or else the stats that the type needs."""
    if models := [card for card in project.pool.cards.values() if card.type == card_type]:
        model = min(models, key=lambda card: len(card.block.source))
        cuts = [cut for _, _, line in readings.lines_of(model) for cut in edits.without_line(line)]
        rows = entries_of("", edits.rewritten(model.block, cuts))[0].body.split("\n")
        return "\n".join(row for row in rows if not ART_LINE.match(row.strip()))
    for declared in project.rules.card_types.values():
        if spoken(declared.name) == card_type:
            stats = project.rules.kinds[declared.kind].stats
            needed = [f"{spoken(name)} 1" for name in declared.stats if stats[name].required]
            return f"{card_type}\n{', '.join(needed)}"
    raise Error(f'"{card_type}" is not a type of card.')


def _check_own(found: Found) -> None:
    if found.file_text is None:
        raise Error(f"{found.entry.name} is not in your own .cards files. Make a copy of it instead.")


def _tidy(name: str) -> str:
    name = " ".join(name.replace("\0", "").replace("\ufeff", "").split())
    if not visible(name).strip() or len(name) > _LONGEST_NAME:
        raise Error(f"Type a name of 1 to {_LONGEST_NAME} characters.")
    return name


def _unused(desk: Desk, name: str) -> str:
    if taken := desk.find(name := _tidy(name)):
        raise Error(f"The {taken.entry.sort} {taken.entry.name} has that name. Choose another.")
    return name


def _lines_naming(desk: Desk, named: Entry) -> dict[str, set[int]]:
    """For each card, the lines that mean this one by its name, counted from the heading."""
    with desk.studio.compiler:
        project = desk.studio.project()
        cards = project.pool.cards if project.has_rules else {}
    return {
        key: {
            span.line - card.block.name.span.line
            for _, _, line in readings.lines_of(card)
            if named.key in _mentions(line) or (key == named.key and not line.keyword)
            for span in line.text.spans
        }
        for key, card in cards.items()
    }


def _mentions(line: CardLine) -> Iterator[str]:
    fills = (fill for reading in line.reading.walk() for fill in reading.fills)
    return (fold(fill.text).strip('"') for fill in fills if isinstance(fill.value, dict))


def _renamed_in(line: str, old: str, new: str) -> str:
    return re.sub(rf"(?<!\w){re.escape(old)}(?!\w)", lambda _: new, line)


def _listed(line: str, name: str) -> re.Match[str] | None:
    """A line of an army may have a bullet, a count and a face."""
    spelt = r"\s+".join(map(re.escape, name.split()))
    pattern = rf'(\s*(?:[-*•]\s*)?(?:\d+ ?[x×]? +)?)"?{spelt}"?((?: *\([^()]*\)| +[x×] ?\d+)*\.?\s*)'
    return None if line.lstrip().startswith("#") else re.fullmatch(pattern, line, re.IGNORECASE)


def _relisted(line: str, old: str, new: str) -> str:
    if not (found := _listed(line, old)):
        return line
    is_plain = re.fullmatch(r"[^\W\d][^():+]*", new)
    return found[1] + (new if is_plain or '"' in new else f'"{new}"') + found[2]
