"""Turns the rows of a sheet into card blocks."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from cardwright import Diagnostic
from cardwright.contract.catalog import Source
from cardwright.contract.names import fold

from ..cards.checker import CardChecker
from ..cards.pool import CardPool
from ..cards.tree import Block, Bullet, Flavor, Item, Row, Text
from ..cards.words import wording
from ..diagnostics import Rejected, Report
from ..model.rules import Rules
from .additions import claims, settle_claim
from .cells import UNCALCULATED, is_error_value, split_lines, split_tags, stat_value, tick
from .columns import (
    IGNORED,
    Column,
    Role,
    stat_names,
)
from .grid import Grid
from .phrases import Phrases
from .tables import HEADER_HINT
from .unread import report_unread_columns, settle_columns


@dataclass
class _Card:
    name: Text
    type: Text | None = None
    common: list[Item] = field(default_factory=list)
    faces: dict[str, tuple[Text, list[Item]]] = field(default_factory=dict)
    broken: bool = False
    copies: str = ""

    def block(self) -> Block:
        faces = [Row(opening, tuple(items)) for opening, items in self.faces.values()]
        items = (Row(self.type), *self.common, *faces) if self.type and not self.broken else ()
        return Block("card", self.name, items, self.name.span.line, self.broken)


class Sheet:
    def __init__(self, source: Source) -> None:
        self._grid = Grid(source)
        self._claims = list(claims(self._grid))
        self._stat_names: list[str] = []
        self.additions = [claim.addition for claim in self._claims if claim.addition]

    def blocks(self, rules: Rules, checker: CardChecker, pool: CardPool, report: Report) -> list[Block]:
        grid = self._grid
        if not grid.rows:
            hint = f'{HEADER_HINT} If it holds no cards, hide it or begin its name with "{IGNORED}".'
            report.warning("unread-tab", grid.span(0, 0), "This tab has no header, so it is not read.", hint)
            return []
        grid.find_columns(rules)
        self._stat_names = list(stat_names(rules).values())
        phrases = Phrases(rules, checker, pool, (grid.value(row, Role.NAME) for row in grid.body))
        for claim in self._claims:
            settle_claim(claim, grid, rules, phrases, report)
        if not grid.is_plain:
            settle_columns(grid, phrases)
        self._check_header(report)
        report_unread_columns(grid, phrases, self._stat_names, report)
        # A column of tick boxes says "no" in the empty rows too.
        typed_in = [column.position for column in grid.columns if column.role is not Role.TICKS]
        # A row of totals may fill the columns that need nothing from the rules, and no others.
        typed_in = [position for position in typed_in if position not in grid.settled]
        cards: list[_Card] = []
        for row in grid.body:
            if any(grid.cell(row, position) for position in typed_in):
                with report:
                    self._read_row(row, cards, phrases)
        return [card.block() for card in cards]

    def placed(self, found: Diagnostic) -> Diagnostic:
        return self._grid.placed(found)

    def _in(self, row: int, role: Role, text: str) -> Text:
        return self._grid.text(row, self._grid.position(role) or 0, text)

    def _check_header(self, report: Report) -> None:
        seen: dict[tuple[Role, str], Column] = {}
        for column in self._grid.columns:
            first = seen.setdefault((column.role, column.stat), column)
            if first is not column and not column.role.may_repeat:
                span, other = (self._grid.span(self._grid.first, one.position) for one in (column, first))
                message = "Two columns have this heading."
                report.error("bad-sheet", span, message, "Rename one.", [(other, "the first is here")])

    def _read_row(self, row: int, cards: list[_Card], phrases: Phrases) -> None:
        name, face, part = (self._grid.value(row, role) for role in (Role.NAME, Role.FACE, Role.PART))
        if not self._grid.is_plain:
            self._check_values(row)
        goes_on = bool(cards and (face or part)) and fold(name) in ("", fold(cards[-1].name.raw))
        if not goes_on and not name:
            span = self._in(row, Role.NAME, "").span
            raise Rejected("missing-name", span, "This card has no name.", "Name it, or clear the row.")
        if not goes_on:
            cards.append(_Card(self._in(row, Role.NAME, name)))
        card, was_broken = cards[-1], cards[-1].broken
        card.broken = True
        self._check_width(row)
        self._read_type(row, card)
        items = [*self._tags(row, phrases), *self._stats(row), *self._lines(row, phrases)]
        if flavor := self._grid.value(row, Role.FLAVOR):
            items.append(Flavor(self._in(row, Role.FLAVOR, f'"{flavor}"')))
        items += self._art(row)
        self._read_copies(row, card)
        if face and fold(face) not in card.faces:
            card.faces[fold(face)] = (self._in(row, Role.FACE, f"face {face}"), [])
        side = card.faces[fold(face)][1] if face else card.common
        side += [Row(self._in(row, Role.PART, part), tuple(items))] if part else items
        card.broken = was_broken

    def _art(self, row: int) -> Iterator[Item]:
        position = self._grid.position(Role.ART)
        if position is not None and stat_value(self._grid.cell(row, position)):
            yield Row(self._grid.exact_text(row, position, f'art "{self._grid.file_name(row, position)}"'))

    def _read_copies(self, row: int, card: _Card) -> None:
        """The rows of a card's faces and parts may repeat it."""
        if (copies := stat_value(self._grid.value(row, Role.COPIES))) and copies != card.copies:
            card.copies = copies
            card.common.append(Row(self._in(row, Role.COPIES, f"copies {copies}")))

    def _check_values(self, row: int) -> None:
        for column in self._grid.columns:
            cell = self._grid.cell(row, column.position)
            if cell == UNCALCULATED:
                message = "This formula was saved without its result."
                hint = "Open the file in a spreadsheet program, and save it again."
            elif is_error_value(cell):
                message, hint = f"This cell shows the error {cell}.", "Mend its formula, or type the value."
            else:
                continue
            raise Rejected("bad-cell", self._grid.span(row, column.position), message, hint)

    def _check_width(self, row: int) -> None:
        for position in range(len(self._grid.header), len(self._grid.rows[row])):
            if self._grid.rows[row][position].strip():
                hint = "Put quotes around a cell with a comma in it, or give the column a heading."
                span = self._grid.span(row, position)
                raise Rejected("bad-sheet", span, "This row has more cells than the header.", hint)

    def _read_type(self, row: int, card: _Card) -> None:
        typed = self._in(row, Role.TYPE, self._grid.value(row, Role.TYPE))
        if not typed.raw and not card.type:
            raise Rejected(
                "missing-type", typed.span, f"{card.name.typed} has no type.", "Fill in this cell."
            )
        if typed.raw and card.type and fold(typed.raw) != fold(card.type.raw):
            message = f"{card.name.typed} already has the type {card.type.typed}."
            raise Rejected("second-type", typed.span, message, "A card has one type. Clear this cell.")
        card.type = card.type or typed

    def _pieces(self, row: int, phrases: Phrases) -> Iterator[tuple[int, str, bool]]:
        """Each tag and card line of a row: its position, its text, and whether it is a tag."""
        for column in self._grid.columns:
            position, cell = column.position, self._grid.cell(row, column.position)
            if not stat_value(cell):
                continue
            if column.role is Role.TAGS:
                yield from ((position, tag, True) for tag in split_tags(cell) if stat_value(tag))
            elif column.role is Role.TEXT:
                yield from ((position, line, False) for line in split_lines(cell))
            elif column.role is Role.TRAITS:
                traits = phrases.traits(cell, self._grid.value(row, Role.NAME))
                yield from (
                    (position, trait, not phrases.is_line(trait) and phrases.is_tag(trait))
                    for trait in traits
                )
            elif column.role is Role.TICKS and tick(cell):
                title = self._grid.title(position).rstrip("?:")
                yield position, title, not phrases.is_line(title)

    def _tags(self, row: int, phrases: Phrases) -> Iterator[Item]:
        """Two columns may give the same tag."""
        given_in = {wording(self._grid.value(row, Role.TYPE)).words: -1}
        for position, tag, is_tag in self._pieces(row, phrases):
            if is_tag and given_in.setdefault(wording(tag).words, position) == position:
                yield Row(self._grid.text(row, position, tag))

    def _stats(self, row: int) -> Iterator[Item]:
        positions = {column.stat: column.position for column in self._grid.columns}
        for stat in self._stat_names:
            if stat in positions and (value := stat_value(self._grid.cell(row, positions[stat]))):
                text = self._grid.text(row, positions[stat], f"{stat} {value}")
                if "," in value or ";" in value:
                    message = f'{stat} cannot be "{value}".'
                    raise Rejected("bad-stat", text.span, message, "Write one whole number, or one word.")
                yield Row(text)

    def _lines(self, row: int, phrases: Phrases) -> Iterator[Item]:
        for position, line, is_tag in self._pieces(row, phrases):
            if not is_tag:
                yield Bullet(self._grid.text(row, position, line))
