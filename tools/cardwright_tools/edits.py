"""Writes a card's text again with a number changed or a line left out. The author's file is not touched."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from cardwright._names import spoken
from cardwright_compiler.cards.pool import CardLine, CheckedCard, Face, Reading
from cardwright_compiler.cards.tree import Block, Row
from cardwright_compiler.check.model import Rules
from cardwright_compiler.diagnostics import Span

Edit = tuple[Span, str]

_NUMERIC_SLOTS = ("number", "signed", "range")
_LAST_NUMBER = re.compile(r"\d+(?!.*\d)")


@dataclass(frozen=True)
class Dial:
    """A number on a card that can be turned."""

    names: tuple[str, ...]  # each as CARD.WHAT, the fullest first
    card: CheckedCard
    span: Span
    opening: str = ""
    signed: bool = False

    def set_to(self, value: int) -> Edit:
        return self.span, f"{self.opening}{value:+d}" if self.signed else f"{self.opening}{value}"


def rewritten(block: Block, edits: Iterable[Edit]) -> str:
    first, file = block.name.span.line, block.name.span.file
    lines = file.lines[first - 1 : block.last_line]
    for span, text in sorted(edits, key=lambda edit: -edit[0].column):
        line, start = lines[span.line - first], span.column - 1
        lines[span.line - first] = line[:start] + text + line[start + span.length :]
    kept = (line.expandtabs() for line in "\n".join(lines).split("\n") if line.strip()[:1] not in ("", "#"))
    return textwrap.dedent("\n".join(kept)) + "\n"


def without_line(line: CardLine) -> list[Edit]:
    spans = {span.line: Span(span.file, span.line, 1, len(span.source)) for span in line.text.spans}
    return [(span, "") for span in spans.values()]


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
        if declared[name].type.shape != "number":
            continue
        if stat and not (inherited and inherited.stats.get(name) is stat):
            yield Dial((f"{path}.{word}",), whole, stat.text.span, f"{word} ")
        elif side.name or not any(name in face.stats for face in card.faces):
            span, margin = _room_for_a_row(card, side, card is whole)
            yield Dial((f"{path}.{word}",), whole, span, f"\n{margin}{word} ")
    for line in side.lines:
        if not inherited or all(line.text is not other.text for other in inherited.lines):
            yield from _line_dials(whole, line, path, rules)
    for part in side.parts:
        if not inherited or all(part is not other for other in inherited.parts):
            yield from _side_dials(whole, part, part.common, f"{path}.{part.name}", rules)


def _room_for_a_row(card: CheckedCard, side: Face, is_whole: bool) -> tuple[Span, str]:
    """The end of the line after which a stat may be added, and the margin to give it."""
    rows = [item for item in card.block.items if isinstance(item, Row)]
    if side.name:
        row = next(row for row in rows if row.text.typed.rstrip(":").endswith(side.name))
        above, beside = row.text.span, row.items
    else:
        above, beside = (
            (rows[0].text.span, card.block.items) if is_whole else (card.block.name.span, card.block.items)
        )
    margin = _margin(beside[0].text.span) if beside else _margin(above) + "  "
    return Span(above.file, above.line, len(above.source) + 1, 0), margin


def _margin(span: Span) -> str:
    return span.source[: len(span.source) - len(span.source.lstrip())]


def _line_dials(card: CheckedCard, line: CardLine, path: str, rules: Rules) -> Iterator[Dial]:
    """For a range such as 1-6, the dial is its last number."""
    for name, form, start, end in _numbers(line.reading, rules):
        if typed := _LAST_NUMBER.search(line.text.raw[start:end]):
            span = line.text.at(start + typed.start() * (form == "range"), start + typed.end())
            names = [f"{line.keyword}.{name}", line.keyword, name] if line.keyword else [name]
            yield Dial(tuple(f"{path}.{name}" for name in names), card, span, signed=form == "signed")


def _numbers(reading: Reading, rules: Rules) -> Iterator[tuple[str, str, int, int]]:
    for slot, fill in zip(rules.phrases[reading.phrase - 1].slots, reading.fills, strict=True):
        inner = fill.source or fill.value
        if slot.form in _NUMERIC_SLOTS:
            yield spoken(slot.name), slot.form, fill.start, fill.end
        elif isinstance(inner, Reading) and slot.form != "literal" and fill.end:
            yield from _numbers(inner, rules)
