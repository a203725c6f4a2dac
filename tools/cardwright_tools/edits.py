"""Writes a card's text again with a number changed or a line left out. The author's file is not touched."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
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
    Reading,
    Row,
    Rules,
    SlotForm,
    Span,
    Text,
)

_NUMERIC_SLOTS = ("number", "signed", "range")
_LAST_NUMBER = re.compile(r"\d+(?!.*\d)")
_FACE_OPENING = re.compile(r"face[\s:]+(.+?):?", re.IGNORECASE)


class Edit(NamedTuple):
    span: Span
    text: str
    is_new_row: bool = False  # It goes under the row at `span`, and replaces nothing.


@dataclass(frozen=True)
class Dial:
    """A number on a card that can be turned."""

    names: tuple[str, ...]  # each as CARD.WHAT, the fullest first
    card: CheckedCard
    span: Span
    opening: str = ""
    signed: bool = False
    is_new_row: bool = False
    unaffected_faces: tuple[str, ...] = ()  # They print this stat for themselves.

    def set_to(self, value: int) -> Edit:
        number = f"{value:+d}" if self.signed else str(value)
        return Edit(self.span, self.opening + number, self.is_new_row)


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


def dials(card: CheckedCard, rules: Rules) -> Iterator[Dial]:
    yield from _side_dials(card, card, card.common, card.name, rules)
    for face in card.faces:
        if face.name:
            yield from _side_dials(card, card, face, f"{card.name} ({face.name})", rules)


def _side_dials(whole: CheckedCard, card: CheckedCard, side: Face, path: str, rules: Rules) -> Iterator[Dial]:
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
            yield Dial((f"{path}.{word}",), whole, stat.text.span, f"{word} ", unaffected_faces=others)
        elif side.name or not any(name in face.stats for face in card.faces):
            span = _opening_row(card, side, card is whole)
            yield Dial((f"{path}.{word}",), whole, span, f"{word} ", is_new_row=True)
    for line in side.lines:
        if not inherited or all(line.text is not other.text for other in inherited.lines):
            yield from _line_dials(whole, line, path, rules)
    for part in side.parts:
        if not inherited or all(part is not other for other in inherited.parts):
            yield from _side_dials(whole, part, part.common, f"{path}.{part.name}", rules)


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


def _line_dials(card: CheckedCard, line: CardLine, path: str, rules: Rules) -> Iterator[Dial]:
    """For a range such as 1-6, the dial is its last number."""
    for name, form, start, end in _numbers(line.reading, rules):
        if typed := _LAST_NUMBER.search(line.text.raw[start:end]):
            span = line.text.at(start + typed.start() * (form == SlotForm.RANGE), start + typed.end())
            names = [f"{line.keyword}.{name}", line.keyword, name] if line.keyword else [name]
            yield Dial(tuple(f"{path}.{name}" for name in names), card, span, signed=form == SlotForm.SIGNED)


def _numbers(reading: Reading, rules: Rules) -> Iterator[tuple[str, str, int, int]]:
    for slot, fill in zip(rules.phrases[reading.phrase - 1].slots, reading.fills, strict=True):
        inner = fill.source or fill.value
        if slot.form in _NUMERIC_SLOTS:
            yield spoken(slot.name), slot.form, fill.start, fill.end
        elif isinstance(inner, Reading) and slot.form != SlotForm.LITERAL and fill.end:
            yield from _numbers(inner, rules)
