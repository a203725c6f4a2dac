"""Printable sheets: nine poker-size cards to a page, one for each face."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import jinja2

from cardwright._names import spoken
from cardwright_compiler.cards.pool import CheckedCard, Face
from cardwright_compiler.cards.tree import ALTERNATIVE

_CARDS_TO_A_PAGE = 9
# The room for text, in points, and the share of a font's size that a letter and a line take.
_WIDTH, _HEIGHT = 156, 172
_LETTER, _LEADING = 0.56, 1.25
_LARGEST, _SMALLEST = 9.5, 3.0


@dataclass(frozen=True)
class _Printed:
    card: CheckedCard
    face: Face
    points: float
    hue: int


def as_html(game: str, cards: Sequence[CheckedCard]) -> str:
    types = {name: number for number, name in enumerate(sorted({card.type for card in cards}))}
    printed = [
        _Printed(card, face, _text_size(face), (210 + 137 * types[card.type]) % 360)
        for card in cards
        for face in card.faces
    ]
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__ or ""), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    template = templates.get_template("cards.html.j2")
    return template.render(game=game, printed=printed, batch=_CARDS_TO_A_PAGE, spoken=spoken) + "\n"


def _text_size(face: Face) -> float:
    """The largest type in which the text fits, so that the page needs no script."""
    paragraphs, points = list(_paragraphs(face)), _LARGEST
    while points > _SMALLEST:
        lines = sum(math.ceil(len(text) * points * _LETTER / _WIDTH) + 0.35 for text in paragraphs)
        if lines * points * _LEADING <= _HEIGHT:
            break
        points -= 0.25
    return points


def _paragraphs(face: Face) -> Iterator[str]:
    for line in face.lines:
        yield from f"{line.text.typed} ({line.reminder})".split(ALTERNATIVE)
    for part in face.parts:
        yield from (part.name, ", ".join(stat.text.typed for stat in part.common.stats.values()))
        yield from _paragraphs(part.common)
    if face.flavor:
        yield face.flavor
