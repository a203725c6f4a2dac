"""Puts other words in place of a bullet's, however many lines it was typed on."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from cardwright_compiler import ALTERNATIVE, Bullet, Item, Report, Row, SourceFile, Text, read_cards


def bullet_at(file: SourceFile, line: int) -> Text | None:
    blocks = read_cards(file, Report()).blocks
    texts = (text for block in blocks for text in _bullets(block.items))
    return next((text for text in texts if text.span.line <= line <= text.spans[-1].line), None)


def _bullets(items: Sequence[Item]) -> Iterator[Text]:
    for item in items:
        if isinstance(item, Bullet):
            yield item.text
        elif isinstance(item, Row):
            yield from _bullets(item.items)


def retyped(old: Text, new: str) -> str:
    """What is to stand from the bullet's first word to its last. Comments among its lines follow it."""
    first = old.span
    margin = first.source[: len(first.source) - len(first.source.lstrip())]
    within = first.file.lines[first.line : old.spans[-1].line]
    comments = [line for line in within if line.lstrip().startswith("#")]
    return "\n".join([new.replace(f" {ALTERNATIVE} ", f"\n{margin}  {ALTERNATIVE} "), *comments])


def with_bullets(file: SourceFile, changes: Mapping[Text, str]) -> str:
    """The text of the file, with new words for some of its bullets."""
    lines = list(file.lines)
    for old in sorted(changes, key=lambda text: -text.span.line):
        first, last = old.span, old.spans[-1]
        lines[first.line - 1 : last.line] = [first.source[: first.column - 1] + retyped(old, changes[old])]
    return "\n".join(lines)
