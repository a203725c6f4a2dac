"""Which card and line something comes from."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .contract.layout import Variables
from .contract.variables import KindVariable

if TYPE_CHECKING:
    from .contract.match import Match

WITHHELD = "(hidden)"
"""Stands for a value that the viewer may not know."""


def cause(match: Match, node: int, variables: Variables, viewer: int | None) -> dict[str, str]:
    """The card and line that a node stands in, if the viewer knows that card."""
    origin = match.abilities.origins[node]
    if origin is None:
        return {}
    kind, name, pieces = origin.piece.card["kind"], origin.piece.name, 1 << origin.piece.number
    known = match.known(variables, viewer, kind)
    if kind in match.token_kinds:
        rows = variables.get(KindVariable.PRINTED_AS.of(kind), range(len(match.pieces[kind])))
        name = origin.piece.card["name"]
        pieces = sum(1 << place for place, row in enumerate(rows) if row == origin.piece.number) or -1
    return {"card": name, "line": origin.line["text"]} if known & pieces else {}
