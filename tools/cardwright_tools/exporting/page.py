"""One HTML page of printable sheets, with nine cards to a sheet."""

from __future__ import annotations

from collections.abc import Sequence

import jinja2
from markupsafe import Markup

from ..printing import svg
from .printed import Printed

_CARDS_TO_A_PAGE = 9


def as_html(game: str, printed: Sequence[Printed]) -> str:
    drawings = [one.drawing for one in printed]
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__ or ""), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    templates.filters["svg"] = lambda drawing: Markup(svg.in_a_page(drawing))
    page = templates.get_template("cards.html.j2").render(
        game=game,
        printed=printed,
        batch=_CARDS_TO_A_PAGE,
        fonts=Markup(svg.shared_fonts(drawings)),
        pictures=Markup(svg.shared_pictures(drawings)),
    )
    return page + "\n"
