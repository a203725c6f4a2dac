"""Printable sheets: nine poker-size cards to a page, one for each face of each copy."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import jinja2

from cardwright.contract.names import spoken
from cardwright_compiler import CheckedCard, Face

_CARDS_TO_A_PAGE = 9


@dataclass(frozen=True)
class _Printed:
    card: CheckedCard
    face: Face
    hue: int


def as_html(game: str, cards: Sequence[CheckedCard]) -> str:
    types = {name: number for number, name in enumerate(sorted({card.type for card in cards}))}
    printed = [
        _Printed(card, face, (210 + 137 * types[card.type]) % 360)
        for card in cards
        for _ in range(card.copies)
        for face in card.faces
    ]
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__ or ""), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    template = templates.get_template("cards.html.j2")
    return template.render(game=game, printed=printed, batch=_CARDS_TO_A_PAGE, spoken=spoken) + "\n"
