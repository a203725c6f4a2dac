"""What stands at a place in a .cards file: its meaning for a hover, and where it is defined."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from cardwright.contract.names import fold, spoken
from cardwright.contract.sides import match_copies
from cardwright_compiler import CardLine, CheckedCard, Reading, Rules, Span, Text

from ..exporting.data import as_cards
from .workspace import Checked

_DECORATED_NAME = re.compile(r'"?(.*?)"?(?: \([^()]*\))?')
_MARKUP = re.compile(r"[\\`*_{}\[\]<>()#!|~&]")


@dataclass(frozen=True)
class Meaning:
    markdown: str
    defined: Span


def meaning_at(checked: Checked, line: int, column: int) -> Meaning | None:
    """Lines and columns count from 1."""
    if (project := checked.project) is None:
        return None
    rules, pool = project.rules, project.pool
    for army in pool.armies.values():
        span = army.block.name.span
        if span.line < line <= army.block.last_line and checked.path_of(span.file.name) == checked.path:
            typed = fold(span.file.lines[line - 1])
            copies = match_copies(typed)
            bare = _DECORATED_NAME.fullmatch(copies["name"] if copies else typed)
            listed = pool.cards.get(typed) or pool.cards.get(bare[1] if bare else "")
            if listed is None:
                return None
            return Meaning(_code(as_cards("", [listed]).split("\n", 2)[2]), listed.block.name.span)
    for card in pool.cards.values():
        span = card.block.name.span
        if span.line < line <= card.block.last_line and checked.path_of(span.file.name) == checked.path:
            read_back = project.checker.read_backs(pool)
            return next(_meanings(rules, card, line, column, read_back, card.name), None)
    return None


def _meanings(
    rules: Rules,
    card: CheckedCard,
    line: int,
    column: int,
    read_back: Callable[[CheckedCard, CardLine, str], str],
    name: str,
) -> Iterator[Meaning]:
    for found in card.lines:
        if (offset := _offset(found.text, line, column)) is not None:
            phrase = rules.phrases[_innermost(found.reading, offset).phrase - 1]
            yield Meaning(_described(found, read_back(card, found, name)), phrase.span)
    for face in card.faces:
        for called, stat in face.stats.items():
            span, declared = stat.text.span, rules.kinds[card.kind].stats[called]
            if span.line == line and span.column <= column <= span.column + span.length:
                yield Meaning(_code(f"printed {called}: {declared.type}"), declared.span)
        for part in face.parts:
            yield from _meanings(rules, part, line, column, read_back, name)


def _offset(text: Text, line: int, column: int) -> int | None:
    start = 0
    for span in text.spans:
        if span.line == line and (column <= span.column + span.length or span is text.spans[-1]):
            return start + max(0, column - span.column)
        start += span.length + 1
    return None


def _innermost(reading: Reading, offset: int) -> Reading:
    for fill in reading.fills:
        if fill.start <= offset < fill.end and isinstance(inner := fill.source or fill.value, Reading):
            return _innermost(inner, offset)
    return reading


def _described(line: CardLine, meaning: str) -> str:
    labels = f" ({', '.join(map(spoken, line.labels))})" if line.labels else ""
    paragraphs = [
        f"**{_escaped(line.keyword)}**{_escaped(labels)}" if line.keyword else "",
        _escaped(line.reminder),
    ]
    return "\n\n".join([*filter(None, paragraphs), _code(meaning)])


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def _code(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text.rstrip()}\n{fence}"
