"""Keeps the positions in ordered zones dense, so that equal rows are equal states."""

from __future__ import annotations

from ..ir import build
from ..ir.nodes import Assign, Body, Each, Expr, If, Invoke, Local, Lookup, Variable
from ..ir.operations import Operation
from ..ir.types import FLAG, NUMBER, between, member_of, set_of
from ..ir.variables import zone_type
from ..model import linked
from ..model.rules import Kind
from .linker import Linker


def is_ordered(kind: Kind, zone: Expr) -> Expr:
    table = (0, *(int(found.is_ordered) for found in kind.zones for _ in range(found.count)))
    index = build.add(build.convert(zone, between(-1, len(table) - 2)), 1)
    return Lookup(FLAG, f"{kind.name} zone is ordered", table, index)


def _shift(position: Variable, pieces: Expr, start: Expr, step: int) -> Each:
    """Moves those of the pieces that lie at `start` or later."""
    other = Local(pieces.type.member, "other")
    cell = build.read(position, other)
    moved = build.write(cell, build.assume(build.add(cell, step), cell.type))
    return Each(other, pieces, (If(build.op(Operation.AT_MOST, FLAG, start, cell), (moved,)),))


def _pieces_in(kind: Kind, zone: Expr) -> Expr:
    return build.read(kind.variables.zones, build.assume(zone, zone.type.present))


def keep_positions(linker: Linker, kind: Kind, piece: Local, old: Local, new: Local) -> Body:
    """The piece has just moved, and goes last."""
    position = linker.rules.fields[kind.name, "position"].variable
    own = build.read(position, piece)
    last = build.assume(build.add(build.count(_pieces_in(kind, new)), -1), own.type)
    return (
        If(is_ordered(kind, old), (_shift(position, _pieces_in(kind, old), own, -1),)),
        If(is_ordered(kind, new), (build.write(own, last),), (build.write(own, -1),)),
    )


def define_move(linker: Linker, kind: Kind) -> None:
    """A position past either end means that end. Several pieces go in one after another."""
    position = linker.rules.fields[kind.name, "position"].variable
    pieces, piece = Local(set_of(kind.name), "pieces"), Local(member_of(kind.name), "piece")
    zone, start, at = Local(zone_type(kind.name), "zone"), Local(NUMBER, "start"), Local(position.type, "at")
    own, others = build.read(position, piece), build.difference(_pieces_in(kind, zone), build.single(piece))
    within = build.arithmetic(
        Operation.MIN, build.arithmetic(Operation.MAX, start, build.number(0), 0), build.count(others), 0
    )
    insert = (
        Assign(at, build.assume(within, at.type)),
        _shift(position, others, own, -1),
        _shift(position, others, at, 1),
        build.write(own, at),
        Assign(start, build.add(at, 1)),
    )
    step = (Invoke(None, linked.put_one(kind.name), (piece, zone)), If(is_ordered(kind, zone), insert))
    linker.procedure(linked.move_to(kind.name), (pieces, zone, start), (Each(piece, pieces, step),))
