"""What an ordered zone adds: positions, and an order in which its pieces are visited."""

from __future__ import annotations

from functools import partial

from cardwright.contract.catalog import Shape

from ..diagnostics import Rejected
from ..ir import build
from ..ir.nodes import Assign, Body, Break, Expr, Fold, FoldKind, If, Invoke, Local, Loop
from ..ir.operations import Operation
from ..ir.types import NUMBER
from ..ir.variables import zone_type
from ..model import linked
from ..model.rules import Field, Rules
from ..syntax import tree as t
from . import expressions
from .scope import Scope


def position_field(rules: Rules, kind: str | None) -> Field | None:
    is_ordered = kind in rules.kinds and rules.kinds[kind].is_ordered
    return rules.fields.get((kind, "position")) if is_ordered else None


def has_order(scope: Scope, value: Expr) -> bool:
    return value.type.shape == Shape.ZONE and scope.rules.kinds[value.type.of].is_ordered


def end_of(scope: Scope, pieces: Expr, end: Operation) -> Expr:
    """The first or last by position."""
    member = scope.local("placed", pieces.type.member)
    position = build.read(scope.rules.fields[pieces.type.of, "position"].variable, member)
    how = FoldKind.WITH_LOWEST if end is Operation.FIRST else FoldKind.WITH_HIGHEST
    return build.first(Fold(pieces.type, how, member, pieces, build.TRUE, position), end)


def each_in_order(scope: Scope, member: Local, pieces: Expr, body: Body) -> Body:
    rest = scope.local("unvisited", pieces.type)
    turn = (
        If(build.occupied(rest), (), (Break(),)),
        Assign(member, build.assume(end_of(scope, rest, Operation.FIRST), member.type)),
        Assign(rest, build.difference(rest, build.single(member))),
    )
    return Assign(rest, pieces), Loop(turn + body)


def put_at(scope: Scope, node: t.Put, pieces: Expr, position: t.Node) -> None:
    kind = pieces.type.of
    if not scope.rules.kinds[kind].is_ordered:
        hint = 'End the declaration of the zone with ", in order".'
        raise Rejected("wrong-type", position.span, f"No zone of {kind} has an order.", hint)
    pieces, zone, start = scope.in_order(
        lambda: pieces,
        partial(expressions.typed, scope, node.zone, zone_type(kind)),
        partial(expressions.typed, scope, position, NUMBER),
    )
    scope.emit(Invoke(None, linked.move_to(kind), (pieces, zone, start)))
