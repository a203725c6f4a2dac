"""The columns that need nothing from the rules: new tags, new stats, copies and art.

A sheet may have such a heading for a column that means something else. So unless the heading has a colon,
a cell that does not fit gives a warning, and the column is left out.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from cardwright.contract.names import fold_word
from cardwright.contract.sides import MOST_COPIES

from ..cards.additions import DECLARING, added_name, is_name, plain_name, read_additions
from ..cards.printing import COPIES_HINT, is_count
from ..diagnostics import Rejected, Report
from ..model.additions import MOST_ADDED_STAT, AddedName, Addition, AdditionSort
from ..model.rules import Rules
from .cells import UNCALCULATED, is_error_value, split_tags, stat_value
from .columns import IGNORED, Column, Role, heading, role_of
from .grid import Grid
from .phrases import Phrases

USUAL_GROUP, USUAL_STAT = "Faction", "Cost"
"""As headings, these need no `tags` or `stat` before them."""
ART_FILE = "art file"
"""The heading for art where `art` is a stat."""
_DECLARATIONS = {
    **dict.fromkeys((USUAL_GROUP.lower(), f"{USUAL_GROUP.lower()}s"), f"tags {USUAL_GROUP}"),
    USUAL_STAT.lower(): f"stat {USUAL_STAT}",
}
_PRINTING = {Role.COPIES.value: Role.COPIES, Role.ART.value: Role.ART, ART_FILE: Role.ART}


@dataclass(frozen=True)
class Claim:
    """What a column holds, unless the game has a use of its own for the heading."""

    position: int
    role: Role | None = None
    addition: Addition | None = None
    misfit: Rejected | None = None


def claims(grid: Grid) -> Iterator[Claim]:
    titles = [] if grid.is_plain else [heading(grid.title(n)) for n in range(len(grid.header))]
    firsts = {title: position for position, title in reversed(list(enumerate(titles)))}
    for position, title in enumerate(titles):
        if firsts[title] != position and (title in _PRINTING or title == USUAL_STAT.lower()):
            yield Claim(position)
            continue
        try:
            if title in _PRINTING:
                yield _printing(grid, position, _PRINTING[title])
            elif title in _DECLARATIONS or (DECLARING.match(title) and " " in title.replace(":", " ")):
                yield from [] if role_of(title) else [_declaring(grid, position)]
        except Rejected as misfit:
            yield Claim(position, misfit=misfit)


def _of_cards(grid: Grid, position: int) -> Iterator[tuple[int, str]]:
    """The filled cells, without those of a row of totals."""
    naming = (Role.NAME, Role.FACE, Role.PART)
    return ((row, cell) for row, cell in grid.filled(position) if any(grid.value(row, n) for n in naming))


def _printing(grid: Grid, position: int, role: Role) -> Claim:
    if role is Role.COPIES:
        _check_counts(grid, position, MOST_COPIES, COPIES_HINT)
    for row, cell in _of_cards(grid, position):
        if cell == UNCALCULATED or is_error_value(cell):
            hint = "Type the name of the picture's file."
            raise Rejected("bad-cell", grid.span(row, position), "This cell has no value.", hint)
    return Claim(position, role)


def _declaring(grid: Grid, position: int) -> Claim:
    title = heading(grid.title(position))
    doubtful = "" if ":" in title else title
    line = grid.text(grid.first, position, _DECLARATIONS.get(title, grid.title(position).strip(" :*\"'")))
    opening = DECLARING.match(line.raw)
    if opening is None:
        return Claim(position)
    sort, rest = AdditionSort(opening[1].lower()), line.cut(opening.end(), len(line.raw))
    if sort is AdditionSort.STAT:
        name = added_name(rest, sort)
        if doubtful:
            _check_counts(grid, position, MOST_ADDED_STAT, f"A stat is a number from 0 to {MOST_ADDED_STAT}.")
        return Claim(position, Role.STAT, Addition(sort, name, doubtful_heading=doubtful))
    if ":" in rest.raw:
        return Claim(position, Role.TAGS, read_additions([line])[0])
    name, tags = added_name(rest, sort), tuple(_tags_in(grid, position, bool(doubtful)))
    return Claim(position, Role.TAGS, Addition(sort, name, tags, True, doubtful) if tags else None)


def _tags_in(grid: Grid, position: int, is_doubtful: bool) -> Iterator[AddedName]:
    """What cannot be a name is otherwise refused with its card."""
    seen = set()
    for row, cell in _of_cards(grid, position):
        for tag in filter(stat_value, split_tags(cell) if stat_value(cell) else ()):
            if fold_word(tag) not in seen and (is_doubtful or is_name(plain_name(tag), AdditionSort.TAGS)):
                seen.add(fold_word(tag))
                yield added_name(grid.text(row, position, tag), AdditionSort.TAGS)


def _check_counts(grid: Grid, position: int, most: int, hint: str) -> None:
    for row, cell in _of_cards(grid, position):
        if (value := stat_value(cell)) and not is_count(value, most):
            raise Rejected("bad-stat", grid.span(row, position), f'"{value[:80]}" does not fit here.', hint)


def settle_claim(claim: Claim, grid: Grid, rules: Rules, phrases: Phrases, report: Report) -> None:
    position, title = claim.position, grid.title(claim.position)
    column = next((column for column in grid.columns if column.position == position), None)
    if column and not _rests_on_headings(column, rules):
        return
    grid.columns = [other for other in grid.columns if other is not column]
    if _is_card_text(grid, position, phrases) and claim.role is not Role.TAGS:
        return
    if claim.addition:
        place = claim.addition.name.span
        for taken in rules.additions:
            if (taken.name.span.file.name, taken.name.span.line) == (place.file.name, place.line):
                stat = taken.name.spoken if taken.sort is AdditionSort.STAT else ""
                grid.columns.append(Column(position, Role.STAT if stat else Role.TAGS, stat))
    elif claim.role:
        grid.columns.append(Column(position, claim.role))
    elif claim.misfit:
        found = claim.misfit.diagnostic
        message = f"{found.message} So this column is not read."
        hint = f'{found.hint} To leave the column out, head it "{IGNORED} {title}".'
        report.add(replace(found, severity="warning", code="unread-column", message=message, hint=hint))
    else:
        return
    grid.columns.sort(key=lambda column: column.position)
    grid.settled.add(position)


def _rests_on_headings(column: Column, rules: Rules) -> bool:
    """Whether the game has this column's stat or group only because some sheet has such a column."""
    added = [one for one in rules.additions if one.doubtful_heading]
    if column.role is Role.STAT:
        return any(fold_word(one.doubtful_heading) == fold_word(column.stat) for one in added)
    certain = {one.name.text for one in rules.additions if not one.doubtful_heading}
    return USUAL_GROUP in rules.added_groups - certain


def _is_card_text(grid: Grid, position: int, phrases: Phrases) -> bool:
    """A game may have a keyword such as `Cost 3`, which must not be taken for a stat."""
    title = grid.title(position)
    numbers = {value for _, cell in _of_cards(grid, position) if (value := stat_value(cell)).isdigit()}
    return phrases.is_tag(title) or any(phrases.is_line(f"{title} {value}") for value in ("", *numbers))
