"""How a battle keeps the pieces of a kind that comes and goes.

The kind's numbers are *places*, and `PRESENT` has those that hold a piece now. The match's tables have a
*row* for each card that is listed or can be made. `PRINTED_AS` leads from a place to its row, and `COPY`
numbers the pieces of one card for their names. `CREATED` has the pieces that no side listed. `GENERATION`
counts the pieces that have had a place before, for their ids.

A destroyed piece stays in its place as it last was, until nothing refers to it. What the running routines
refer to is in `HELD`.

All pieces of a card share its nodes, so a handler's holder also says which piece the line is printed on.
"""

from __future__ import annotations

from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING

from .layout import Variables
from .variables import KindVariable

if TYPE_CHECKING:
    from .catalog import Card, Face
    from .listing import Piece
    from .match import Match

EMPTY_PLACE = "an empty place"


def blank_card(kind: str) -> Card:
    face: Face = {"name": "", "tags": 0, "stats": {}}
    return {
        "name": EMPTY_PLACE,
        "type": kind,
        "type_tag": -1,
        "kind": kind,
        "faces": [face],
        "lines": [],
        "parts": [],
    }


def as_it_stands(match: Match, variables: Variables) -> Match:
    """The match with the cards and names that its places have in this state."""
    if not match.token_kinds:
        return match
    listed = match.as_listed
    now = copy(listed)
    now.pieces = listed.pieces | {kind: _pieces(listed, variables, kind) for kind in match.token_kinds}
    now.rename()
    return now


def present(match: Match, variables: Variables, kind: str) -> int:
    return match.cell(variables, KindVariable.PRESENT.of(kind), 0) if kind in match.token_kinds else -1


def _pieces(match: Match, variables: Variables, kind: str) -> list[Piece]:
    rows, here = match.pieces[kind], present(match, variables, kind)
    pieces, taken = list(rows), set()
    for piece in sorted(rows, key=lambda piece: not here >> piece.number & 1):
        row = match.cell(variables, KindVariable.PRINTED_AS.of(kind), piece.number)
        number = match.cell(variables, KindVariable.COPY.of(kind), piece.number)
        card = rows[row].card
        if row == piece.number and number == match.start[KindVariable.COPY.of(kind)][row]:
            name = piece.name if number else EMPTY_PLACE
        else:
            name = card["name"] if number == 1 else f"{card['name']} #{number}"
        generation = match.cell(variables, KindVariable.GENERATION.of(kind), piece.number)
        shown = f"{name} (gone)" if name in taken else name
        pieces[piece.number] = replace(piece, card=card, name=shown, generation=generation)
        taken.add(name)
    return pieces
