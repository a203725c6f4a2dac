"""Joins a bullet to the one above it, if it opens with words that can only carry on a line."""

from __future__ import annotations

from ..model.wordings import CONTINUATION
from .lines import LineParser
from .tree import Text
from .values import Context


def joined_bullets(parser: LineParser, bullets: list[Text], context: Context) -> list[Text]:
    """A bullet that has only those words, such as "or", joins the next one too."""
    if len(bullets) < 2 or CONTINUATION not in parser.rules.wordings.categories:
        return bullets
    lines: list[Text] = []
    is_open = False
    for text in bullets:
        words = parser.wording(text.raw).words
        length = parser.longest_opening(CONTINUATION, words, context)
        if lines and (length or is_open) and text.span.line <= lines[-1].spans[-1].line + 1:
            lines[-1] = Text(f"{lines[-1].raw} {text.raw}", lines[-1].spans + text.spans)
        else:
            lines.append(text)
        is_open = 0 < length == len(words)
    return lines
