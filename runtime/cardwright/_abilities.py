"""What a view says of abilities: those that last, those that wait their turn, and what lines remember."""

from __future__ import annotations

import json
from itertools import compress
from typing import TYPE_CHECKING, Any

from ._causes import cause
from ._ids import piece_id
from .contract.abilities import NodeColumn
from .contract.catalog import Shape
from .contract.layout import Variables
from .contract.match import HIDDEN
from .contract.names import spoken
from .contract.tokens import present
from .contract.variables import Builtin

if TYPE_CHECKING:
    from .contract.match import Match

_CAPTURED = "lasting.pronoun:"


def lasting(match: Match, variables: Variables, viewer: int | None) -> list[dict[str, Any]]:
    found = []
    for row, node in enumerate(variables.get(Builtin.LASTING_NODE, ())):
        origin, piece = match.abilities.origins[node], variables[Builtin.LASTING_HOLDER][row]
        if origin is None or not present(match, variables, origin.holder) >> piece & 1:
            continue
        shown = _holder(match, variables, viewer, origin.holder, piece)
        if source := cause(match, node, variables, viewer):
            shown |= source | _terms(match, variables, viewer, row)
        found.append(shown)
    # Listed order would hint at the numbers of unknown holders.
    return sorted(found, key=json.dumps) if any(row["holder"] == HIDDEN for row in found) else found


def _holder(match: Match, variables: Variables, viewer: int | None, kind: str, piece: int) -> dict[str, Any]:
    known = match.known(variables, viewer, kind)
    return {
        "holder": match.show(piece, {"shape": Shape.MEMBER, "of": kind}, known),
        "piece": piece_id(match, kind, piece, known),
    }


def _terms(match: Match, variables: Variables, viewer: int | None, row: int) -> dict[str, Any]:
    """When a lasting ability ends, how often it was given, and what its pronouns stand for."""
    until = variables[Builtin.LASTING_UNTIL][row] if Builtin.LASTING_UNTIL in variables else None
    ends: dict[int | None, str] = {}
    for period, end in match.layout["periods"].items():
        ends |= {end: spoken(period), end + 1: f"next {spoken(period)}"}
    values = {
        name.removeprefix(_CAPTURED): match.show(
            value, of_type, match.known(variables, viewer, of_type["of"])
        )
        for name, stored in match.layout["state"]["row"]["variables"].items()
        if name.startswith(_CAPTURED) and (value := variables[name][row]) != stored["default"]
        for of_type in [stored["type"]]
    }
    copies = variables[Builtin.LASTING_COPIES][row] if Builtin.LASTING_COPIES in variables else 1
    return {"until": ends.get(until, until), "copies": copies, "values": values}


def waiting(match: Match, variables: Variables, viewer: int | None) -> list[dict[str, str]]:
    nodes = filter(None, variables.get(Builtin.TRIGGER_NODE, ()))
    return list(filter(None, (cause(match, node, variables, viewer) for node in nodes)))


def remembered(match: Match, variables: Variables, viewer: int | None) -> list[dict[str, Any]]:
    cells, found = variables.get(Builtin.MEMORY, []), []
    if not any(cells):
        return []
    if "memories" not in match.prepared:
        memories, at_cell = _memories(match), [list[int]() for _ in cells]
        for number, (*_, first, size) in enumerate(memories):
            for numbers in at_cell[first : first + size]:
                numbers.append(number)
        match.prepared["memories"] = memories, at_cell
    memories, at_cell = match.prepared["memories"]
    for number in sorted(set().union(*compress(at_cell, cells))):
        node, kind, holder, first, size = memories[number]
        values = cells[first : first + size]
        seen = match.known(variables, viewer, kind) & present(match, variables, kind)
        if seen >> holder & 1 and (source := cause(match, node, variables, viewer)):
            found.append({**_holder(match, variables, viewer, kind, holder), **source, "values": values})
    return found


def _memories(match: Match) -> list[tuple[int, str, int, int, int]]:
    """Each node that remembers, a piece that it does so for, and where its cells lie."""
    tables, found = match.tables, []
    for node, origin in enumerate(match.abilities.origins):
        if origin and (size := match.catalog["phrases"][tables[NodeColumn.PHRASE][node]]["memory"]):
            first = tables[NodeColumn.MEMORY][node]
            if tables[NodeColumn.SHARED][node]:
                holders = range(len(match.pieces[origin.holder]))
                found += [(node, origin.holder, holder, first + holder * size, size) for holder in holders]
            else:
                found.append((node, origin.piece.card["kind"], origin.piece.number, first, size))
    return found
