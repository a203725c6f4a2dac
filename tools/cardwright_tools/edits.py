"""Writes a card's text again with a number changed or a line left out. The author's file is not touched."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

from cardwright.contract.catalog import Shape
from cardwright.contract.names import fold, spoken
from cardwright_compiler import (
    ALTERNATIVE,
    Block,
    Bullet,
    CardLine,
    CheckedCard,
    Face,
    Item,
    Row,
    Rules,
    Span,
    Text,
)

from .text_numbers import TextNumber, numbers_in, plurals_of

_FACE_OPENING = re.compile(r"face[\s:]+(.+?):?", re.IGNORECASE)


class Edit(NamedTuple):
    span: Span
    text: str
    is_new_row: bool = False  # It goes under the row at `span`, and replaces nothing.


@dataclass(frozen=True)
class Dial:
    """A number on a card that can be turned."""

    names: tuple[str, ...]  # each as CARD.WHAT, the fullest first; no other dial has that one
    card: CheckedCard
    span: Span
    value: int | None = None  # as printed; None for a stat that the card leaves out, or gives as a word
    opening: str = ""  # a stat's name, and a space
    is_new_row: bool = False
    unaffected_faces: tuple[str, ...] = ()  # They print this stat for themselves.
    line: Text | None = None  # for a number in the card's text
    number: TextNumber | None = None

    def set_to(self, value: int) -> Edit:
        if self.line is None or self.number is None:
            return Edit(self.span, f"{self.opening}{value}", self.is_new_row)
        end, text = self.number.written(self.line.raw, value)
        return Edit(self.line.at(self.number.start, end), text)

    def line_with(self, value: int) -> str:
        """Its line of text, or its stat, as it would then read."""
        edit = self.set_to(value)
        return " ".join(_edited(self.line, [edit]).split()) if self.line else edit.text


def rewritten(block: Block, edits: Iterable[Edit]) -> str:
    """It is written from the syntax tree, since a card from a spreadsheet has no lines of its own."""
    lines = _lines(block.items, sorted(edits, key=lambda edit: -edit.span.column), "  ")
    return "\n".join([f"card {block.name.typed}", *lines]) + "\n"


def _lines(items: Sequence[Item], edits: list[Edit], margin: str) -> Iterator[str]:
    for item in items:
        text = _edited(item.text, edits)
        if isinstance(item, Row):
            yield margin + text
            for edit in edits:
                if edit.is_new_row and edit.span.line == item.text.span.line:
                    yield f"{margin}  {edit.text}"
            yield from _lines(item.items, edits, margin + "  ")
        elif isinstance(item, Bullet) and text:
            first, *alternatives = text.split(ALTERNATIVE)
            yield f"{margin}• {first.strip()}"
            yield from (f"{margin}  • {alternative.strip()}" for alternative in alternatives)


def _edited(text: Text, edits: list[Edit]) -> str:
    parts, offset = [], 0
    for span in text.spans:
        part = text.raw[offset : offset + span.length]
        for edit in edits:
            start = edit.span.column - span.column
            if not edit.is_new_row and edit.span.line == span.line and 0 <= start < span.length:
                part = part[:start] + edit.text + part[start + edit.span.length :]
        parts.append(part)
        offset += span.length + 1
    return " ".join(parts).strip()


def without_line(line: CardLine) -> list[Edit]:
    return [Edit(span, "") for span in line.text.spans]


def dials(card: CheckedCard, rules: Rules, every_number: bool = False) -> list[Dial]:
    """Its stats, and the amounts in its text. `every_number` adds others, such as the first of a range.

    A number in the text is also called by its place among all of them: `CARD.#2`.
    """
    plurals = plurals_of(rules)
    found = list(_side_dials(card, card, card.common, card.name, rules, plurals))
    for face in card.faces:
        if face.name:
            found += _side_dials(card, card, face, f"{card.name} ({face.name})", rules, plurals)
    uses, named, places = Counter(name for dial in found for name in set(dial.names)), [], count(1)
    for dial in found:
        if dial.number is None:
            named.append(dial)
            continue
        own = [name for name in dial.names if uses[name] == 1]
        names = (*own, f"{card.name}.#{next(places)}", *(name for name in dial.names if name not in own))
        if every_number or dial.number.slot:
            named.append(replace(dial, names=names))
    return named


def _side_dials(
    whole: CheckedCard, card: CheckedCard, side: Face, path: str, rules: Rules, plurals: Mapping[str, str]
) -> Iterator[Dial]:
    """`card` is `whole` or a part. A face has dials for any stat, and its own lines and parts."""
    inherited = card.common if side.name else None
    declared = rules.kinds[card.kind].stats
    printed = next(
        (kind.stats for kind in rules.card_types.values() if spoken(kind.name) == card.type), declared
    )
    for name in printed if card is whole else declared:
        stat, word = side.stats.get(name), spoken(name)
        if declared[name].type.shape != Shape.NUMBER:
            continue
        if stat and not (inherited and inherited.stats.get(name) is stat):
            others = () if side.name else tuple(f.name for f in card.faces if f.stats[name] is not stat)
            value = stat.shown if isinstance(stat.shown, int) else None
            yield Dial((f"{path}.{word}",), whole, stat.text.span, value, f"{word} ", unaffected_faces=others)
        elif side.name or not any(name in face.stats for face in card.faces):
            span = _opening_row(card, side, card is whole)
            yield Dial((f"{path}.{word}",), whole, span, None, f"{word} ", is_new_row=True)
    for line in side.lines:
        if not inherited or all(line.text is not other.text for other in inherited.lines):
            yield from _line_dials(whole, line, path, rules, plurals)
    for part in side.parts:
        if not inherited or all(part is not other for other in inherited.parts):
            yield from _side_dials(whole, part, part.common, f"{path}.{part.name}", rules, plurals)


def _opening_row(card: CheckedCard, side: Face, is_whole: bool) -> Span:
    """The row under which a stat may be added: a face's or a part's first, or the card's type line."""
    if not is_whole:
        return card.block.name.span
    for row in _rows(card.block.items):
        opening = _FACE_OPENING.fullmatch(row.text.typed)
        if not side.name or (opening and fold(opening[1]) == fold(side.name)):
            return row.text.span
    raise LookupError(f"{card.name} has no row for its face {side.name}.")


def _rows(items: Sequence[Item]) -> Iterator[Row]:
    for item in items:
        if isinstance(item, Row):
            yield item
            yield from _rows(item.items)


def _line_dials(
    card: CheckedCard, line: CardLine, path: str, rules: Rules, plurals: Mapping[str, str]
) -> Iterator[Dial]:
    for number in numbers_in(line, rules, plurals):
        span, slot = line.text.at(number.start, number.end), number.slot
        if number.noun and line.text.at(number.start, number.noun[1]).length < number.noun[1] - number.start:
            number = replace(number, noun=None)
        names = [f"{line.keyword}.{slot}", line.keyword, slot] if line.keyword else [slot]
        paths = tuple(f"{path}.{name}" for name in names if slot)
        yield Dial(paths, card, span, number.value, line=line.text, number=number)
