"""The ids by which views, decisions and events name pieces."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .contract.catalog import Shape, ValueType
from .contract.layout import Variables, members
from .contract.tokens import present
from .contract.variables import KindVariable

if TYPE_CHECKING:
    from .contract.match import Match

Ids = str | list[str | None] | None
"""Of one piece or of a set. None stands for a piece that the viewer does not know."""


def place_id(kind: str, number: int) -> str:
    return f"{kind}-{number + 1}"


def piece_id(match: Match, kind: str, number: int, known: int = -1) -> str | None:
    """The match must be as it stands."""
    if number < 0 or not known >> number & 1:
        return None
    generation = match.pieces[kind][number].generation if kind in match.token_kinds else 0
    return f"{place_id(kind, number)}.{generation + 1}" if generation else place_id(kind, number)


def hidden_id(kind: str, position: int) -> str:
    """For an unknown piece. It tells only where the view lists it."""
    return f"{kind}-hidden-{position + 1}"


def names_pieces(match: Match, value_type: ValueType) -> bool:
    return value_type["of"] in match.pieces and value_type["shape"] in (Shape.MEMBER, Shape.SET)


def ids_of(match: Match, value: int, value_type: ValueType, known: int) -> Ids:
    """In the order in which `Match.show` names them."""
    kind = value_type["of"]
    if value_type["shape"] == Shape.MEMBER:
        return piece_id(match, kind, value, known)
    value &= (1 << len(match.pieces[kind])) - 1
    return [piece_id(match, kind, number) for number in members(value & known)] + [None] * (
        value & ~known
    ).bit_count()


def source_id(match: Match, node: int, variables: Variables, viewer: int | None) -> str | None:
    """The piece that prints a node's line. Tokens of one card share their nodes, so it must be alone."""
    origin = match.abilities.origins[node]
    if origin is None:
        return None
    kind, number = origin.piece.card["kind"], origin.piece.number
    known = match.known(variables, viewer, kind)
    if kind not in match.token_kinds:
        return piece_id(match, kind, number, known)
    rows = variables[KindVariable.PRINTED_AS.of(kind)]
    copies = [place for place in members(present(match, variables, kind) & known) if rows[place] == number]
    return piece_id(match, kind, copies[0]) if len(copies) == 1 else None
