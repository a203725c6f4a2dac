"""What a handler's holder tells in a game whose pieces come and go.

There, all pieces of one card share its nodes, so a node does not say whose line it is. The holder does: it
is the piece that has the ability, plus `HOLDER_STRIDE` times a *source*. That is the piece that prints the
line. For a lasting ability, which outlives that piece, it stands for the player who gave it.
"""

from __future__ import annotations

from cardwright.contract.abilities import NodeColumn
from cardwright.contract.activities import HOLDER_STRIDE
from cardwright.contract.catalog import Shape
from cardwright.contract.codes import MOST_PLAYERS

from ..ir import build
from ..ir.nodes import Call, Const, Expr, Local
from ..ir.operations import Operation
from ..ir.types import FLAG, HOLDER, PLAYER, Type, between, member_of
from ..ir.variables import of_node
from .linked import CONTROLLER
from .rules import Rules

SOURCES = "sources"
SOURCE = Local(member_of(SOURCES), "source")


def first_giver(rules: Rules) -> int:
    """The source that stands for no player. The seats follow."""
    return max((rules.domains[kind.name].size for kind in rules.token_kinds), default=0)


def holder_with(piece: Expr, source: Expr) -> Expr:
    parts = (build.convert(part, between(0, HOLDER_STRIDE + MOST_PLAYERS)) for part in (piece, source))
    return build.convert(build.add(next(parts), build.scaled(next(parts), HOLDER_STRIDE)), HOLDER)


def piece_in(rules: Rules, holder: Expr) -> Expr:
    return (
        build.arithmetic(Operation.MODULO, holder, build.number(HOLDER_STRIDE), 0)
        if rules.token_kinds
        else holder
    )


def source_in(holder: Expr) -> Expr:
    return build.assume(
        build.arithmetic(Operation.DIVIDE, holder, build.number(HOLDER_STRIDE), 0), SOURCE.type
    )


def controller(rules: Rules, node: Expr, holder: Expr) -> Expr:
    return Call(PLAYER.or_none, CONTROLLER, (node, source_in(holder)) if rules.token_kinds else (node,))


def is_piece(rules: Rules, source: Expr) -> Expr:
    return build.op(Operation.LESS, FLAG, source, build.number(first_giver(rules)))


def is_from_a_token(rules: Rules, node: Expr) -> Expr:
    kind = of_node(NodeColumn.SOURCE_KIND, node)
    return build.disjunction(*(build.equal(kind, found.number) for found in rules.token_kinds))


def refers(of_type: Type, kind: str) -> bool:
    """Whether a value of this type can name a piece of the kind."""
    return of_type == HOLDER or (of_type.of == kind and of_type.shape in (Shape.MEMBER, Shape.SET))


def referred_to(rules: Rules, kind: str, value: Expr) -> Expr:
    """A holder does not say its kind, so it is taken for this one."""
    if value.type != HOLDER:
        return value if value.type.shape == Shape.SET else build.single(value)
    numbers = [piece_in(rules, value), *([source_in(value)] if rules.token_kinds else [])]
    places, maybe = rules.kinds[kind].variables.all, member_of(kind).or_none
    pieces = (
        build.either(maybe, build.contains(places, number), build.assume(number, maybe), Const(maybe, -1))
        for number in numbers
    )
    return build.union_of(places.type, map(build.single, pieces))
