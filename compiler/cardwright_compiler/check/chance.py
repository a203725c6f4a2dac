"""Checks rolls and random picks."""

from __future__ import annotations

from cardwright.contract.catalog import Shape
from cardwright.contract.layout import SiteKind

from ..diagnostics import Rejected
from ..ir import build
from ..ir.nodes import Assign, Const, Expr, Pick, Roll, Site
from ..ir.operations import Operation
from ..ir.types import NUMBER
from ..syntax import tree as t
from . import expressions, statements
from .coercion import mismatch
from .messages import Message
from .scope import Scope


def roll(scope: Scope, node: t.Roll) -> Expr:
    scope.must_act(node.span, "roll")
    name = node.die.text
    if name not in scope.rules.dice:
        raise scope.checker.unknown(node.die, "die", scope.rules.dice)
    of_type, faces = scope.rules.dice[name]
    result = scope.local("die", of_type)
    message = Message(scope)
    shown = message.field("result", result)
    if node.roller is None:
        message.add(f"The {name.replace('_', ' ')} die shows " if of_type.of else f"The {name} shows ", shown)
    else:
        roller = expressions.check(scope, node.roller)
        if roller.type.shape != Shape.MEMBER or not roller.type.of:
            raise mismatch(node.roller, roller.type, "a piece or a player")
        message.add(message.field("roller", roller), " rolls ", shown)
    if node.purpose:
        message.add(" for ").quote(node.purpose)
    log = message.log(SiteKind.ROLL, name, node, faces=faces)
    once = (Roll(result, log.site), log)
    if node.count is None:
        scope.emit(*once)
        return result
    if not of_type.of and (of_type.low < 0 or of_type.high > 15):
        hint = 'A pool holds numbers from 0 to 15. Roll this die in a "repeat" loop.'
        raise Rejected("out-of-range", node.die.span, f"{name} cannot be rolled as a pool.", hint)
    count = expressions.typed(scope, node.count, NUMBER)
    pool = scope.local("pool", scope.checker.pool_of(of_type.of or "number", node.span))
    grown = build.op(
        Operation.POOL_ADD,
        pool.type,
        pool,
        build.op(Operation.POOL_OF, pool.type, result),
        place=scope.place(node),
    )
    scope.emit(Assign(pool, Const(pool.type, 0)))
    statements.repeat(scope, node, count, (*once, Assign(pool, grown)))
    return pool


def pick(scope: Scope, node: t.RandomPick) -> Expr:
    scope.must_act(node.span, "pick at random")
    source = expressions.members(scope, node.source)
    result = scope.local("picked", source.type.member)
    site = Site(
        SiteKind.PICK, source.type.of, scope.place(node), ("At random: ", 0), (("result", result.type),)
    )
    scope.emit(Pick(result, site, source))
    return result
