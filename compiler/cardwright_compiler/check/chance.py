"""Checks rolls and random picks."""

from __future__ import annotations

from cardwright.contract.catalog import Shape
from cardwright.contract.layout import SiteKind

from ..diagnostics import Rejected
from ..ir import build
from ..ir.nodes import Assign, Body, Const, Expr, Local, Pick, Roll, Site
from ..ir.operations import Operation
from ..ir.types import LARGEST, NUMBER, PLAYER, between, set_of
from ..syntax import tree as t
from . import expressions, statements, veils
from .coercion import mismatch
from .messages import Message
from .scope import Scope


def _one_die(scope: Scope, node: t.Roll) -> tuple[Local, Body]:
    scope.must_act(node.span, "roll")
    name = node.die.text
    if name not in scope.rules.dice:
        raise scope.checker.unknown(node.die, "die", scope.rules.dice)
    of_type, faces = scope.rules.dice[name]
    result = scope.local("die", of_type)
    scope.shown[result] = "die"
    message = Message(scope)
    shown = message.field("result", result)
    if node.roller is None:
        message.add(f"The {name.replace('_', ' ')} die shows " if of_type.of else f"The {name} shows ", shown)
    else:
        roller = (
            expressions.typed(scope, node.roller, PLAYER)
            if node.secretly
            else expressions.check(scope, node.roller)
        )
        if roller.type.shape != Shape.MEMBER or not roller.type.of:
            raise mismatch(node.roller, roller.type, "a piece or a player")
        message.add(message.field("roller", roller), " rolls ", shown)
        if node.secretly:
            if node.count:
                hint = "Roll them one at a time, into a secret field with an index."
                raise Rejected("misplaced", node.span, "A pool cannot be secret.", hint)
            numbered = (
                Const(set_of("number"), sum({1 << face for face in faces}))
                if 0 <= min(faces) <= max(faces) < 64
                else None
            )
            veils.note_answer(scope, result, roller, numbered)
    if node.purpose:
        message.add(" for ").quote(node.purpose)
    log = message.log(SiteKind.ROLL, name, node, secret=bool(node.secretly), faces=faces)
    return result, (Roll(result, log.site), log)


def count_showing(scope: Scope, node: t.Node, wanted: t.Node) -> Expr | None:
    """Dice that are only counted need no pool, so exact odds have few states to tell apart."""
    if not isinstance(node, t.Roll) or node.count is None or node.die.text not in scope.rules.dice:
        return None
    die = scope.rules.dice[node.die.text]
    with scope.nested() as before:
        faces = expressions.typed(scope, wanted, set_of(die[0].of or "number"))
    if before:
        return None
    result, once = _one_die(scope, node)
    count, hits = expressions.typed(scope, node.count, NUMBER), scope.local("hits", between(0, LARGEST))
    scope.shown[hits] = "counted"
    more = build.add(hits, build.convert(build.contains(faces, result), between(0, 1)))
    scope.emit(Assign(hits, build.number(0)))
    statements.repeat(scope, node, count, (*once, Assign(hits, build.assume(more, hits.type))))
    return hits


def roll(scope: Scope, node: t.Roll) -> Expr:
    result, once = _one_die(scope, node)
    if node.count is None:
        scope.emit(*once)
        return result
    if not result.type.of and (result.type.low < 0 or result.type.high > 15):
        hint = 'A pool holds numbers from 0 to 15. Roll this die in a "repeat" loop.'
        raise Rejected("out-of-range", node.die.span, f"{node.die.text} cannot be rolled as a pool.", hint)
    count = expressions.typed(scope, node.count, NUMBER)
    pool = scope.local("pool", scope.checker.pool_of(result.type.of or "number", node.span))
    scope.shown[pool] = "rolled"
    one = build.op(Operation.POOL_OF, pool.type, result)
    grown = build.op(Operation.POOL_ADD, pool.type, pool, one, place=scope.place(node))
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
