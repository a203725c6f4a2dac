"""Checks statements."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import assert_never

from cardwright.contract.abilities import NodeColumn
from cardwright.contract.catalog import Audience
from cardwright.contract.codes import Fault
from cardwright.contract.layout import SiteKind

from ..diagnostics import Rejected
from ..ir import build
from ..ir import nodes as ir
from ..ir.liveness import free_locals
from ..ir.nodes import Assign, Body, Break, Expr, FoldKind, If, Invoke, Loop, Step
from ..ir.operations import Operation
from ..ir.types import FLAG, NUMBER, PLAYER, VOID, between, member_of, set_of
from ..ir.variables import PLAYERS, TEAMS, of_node, zone_type
from ..ir.walk import flattened
from ..model import linked
from ..model.cells import field_at
from ..model.handlers import HOLDER_PARAMETER
from ..model.linked import Method
from ..syntax import tree as t
from . import abilities, assignments, choices, expressions, order, records, scoped, tokens, veils
from .coercion import as_set
from .messages import Message
from .scope import Scope


def block(scope: Scope, nodes: Sequence[t.Node]) -> Body:
    with scope.nested() as made:
        for node in nodes:
            with scope.checker.report:
                if not isinstance(node, t.Statement):
                    raise Rejected(
                        "misplaced", node.span, "This clause cannot stand here.", "Move it into a phrase."
                    )
                _statement(scope, node)
    return tuple(made)


def routine_body(scope: Scope, nodes: Sequence[t.Node], declaration: t.Node) -> Body:
    missing = () if scope.result == VOID else (ir.Fail(Fault.NO_RESULT, scope.place(declaration)),)
    return (*block(scope, nodes), *missing)


def _statement(scope: Scope, node: t.Statement) -> None:
    match node:
        case t.Let():
            assignments.let(scope, node)
        case t.Assign():
            assignments.assign(scope, node)
        case t.Perform():
            _perform(scope, node.value)
        case t.Conditional():
            test: Expr = build.TRUE
            with scope.checker.report:
                test = expressions.typed(scope, node.test, FLAG)
            otherwise = (
                (node.otherwise,) if isinstance(node.otherwise, t.Conditional) else node.otherwise or ()
            )
            scope.emit(If(test, block(scope, node.then), block(scope, otherwise)))
        case t.While():
            with scope.nested() as before:
                test = expressions.typed(scope, node.test, FLAG)
            ending = If(build.negation(test), (Break(),))
            scope.emit(
                Loop((*before, ending, Step(scope.place(node), scope.acts), *_loop_body(scope, node.body)))
            )
        case t.Repeat():
            repeat(scope, node, expressions.typed(scope, node.count, NUMBER), _loop_body(scope, node.body))
        case t.For(source=t.NumberSpan() as numbers) if not node.at_once:
            _count_through(scope, node, numbers)
        case t.For():
            _for_each(scope, node)
        case t.Menu():
            choices.menu(scope, node)
        case t.Choose():
            choices.choose(scope, node)
        case t.Return():
            _return(scope, node)
        case t.Jump():
            _jump(scope, node)
        case t.Put() | t.Reveal() | t.Conceal():
            _move(scope, node)
        case t.WithBlock():
            scoped.with_block(scope, node)
        case t.Transform():
            tokens.transform(scope, node)
        case t.Destroy():
            tokens.destroy(scope, node)
        case t.Give():
            abilities.give(scope, node)
        case t.Expire() | t.ExpireOn() | t.ExpireThis():
            abilities.expire(scope, node)
        case t.Say():
            _say(scope, node)
        case t.Refuse():
            scope.emit(Message(scope).quote(node.text).log(SiteKind.NOTE, "refusal", node))
            scope.emit(ir.Fail(Fault.REFUSED, scope.place(node)))
        case t.Declare():
            scope.must_act(node.span, "end the battle")
            winner = expressions.typed(scope, node.winner, PLAYER) if node.winner else None
            scope.emit(
                ir.Finish(
                    build.arithmetic(Operation.MODULO, winner, TEAMS, 0) if winner else build.number(-1)
                )
            )
        case _:
            assert_never(node)


def _perform(scope: Scope, node: t.Node) -> None:
    before = len(scope.statements)
    value = expressions.check(scope, node)
    if (field := field_at(scope.rules, value)) and field.vocabulary and isinstance(value, ir.Read):
        records.run_phrase(scope, field, value, node)
    if len(scope.statements) == before:
        hint = 'Use its value, as in "let x = ...", or remove it.'
        raise Rejected("no-effect", node.span, "This only asks, so the line does nothing.", hint)


def _loop_body(scope: Scope, nodes: t.Block) -> Body:
    scope.loops += 1
    body = block(scope, nodes)
    scope.loops -= 1
    return body


def _step(scope: Scope, node: t.Node, turns: int) -> Body:
    """A loop that is sure to be short need not be counted."""
    return (Step(scope.place(node), scope.acts),) if turns > 64 else ()


def repeat(scope: Scope, node: t.Node, count: Expr, body: Body) -> None:
    low, high = build.bounds(count)
    left = scope.local("turns_left", between(min(low, 0), max(high, 0)))
    scope.shown[left] = "times left"
    done = If(build.op(Operation.AT_MOST, FLAG, left, build.number(0)), (Break(),))
    fewer = Assign(left, ir.Op(left.type, Operation.SUBTRACT, (left, build.number(1))))
    scope.emit(Assign(left, count), Loop((done, fewer, *_step(scope, node, high), *body)))


def _count_through(scope: Scope, node: t.For, numbers: t.NumberSpan) -> None:
    low, high = scope.in_order(
        *(partial(expressions.typed, scope, end, NUMBER) for end in (numbers.low, numbers.high))
    )
    least, most = build.bounds(low)[0], max(build.bounds(low)[0], build.bounds(high)[1])
    upcoming = scope.local("upcoming", between(least, max(most + 1, build.bounds(low)[1])))
    scope.emit(Assign(upcoming, low))
    last = scope.hold(high, "last")
    if most == NUMBER.high:
        last, high = scope.local("last", NUMBER), last
        scope.emit(Assign(last, high))
    with scope.nested():
        member = scope.declare(node.member.text, between(least, most))
        wanted = expressions.asked(scope, node.test)
        body = _loop_body(scope, node.body)
    done = If(build.op(Operation.LESS, FLAG, last, upcoming), (Break(),))
    taken = Assign(member, build.assume(upcoming, member.type))
    advance: ir.Statement = Assign(upcoming, build.add(member, 1))
    if most == NUMBER.high and isinstance(last, ir.Local):
        # No number follows the largest, so the loop is ended by lowering its last one.
        last_turn = (Assign(last, build.number(most - 1)),)
        lower = build.assume(member, between(min(least, most - 1), most - 1))
        advance = If(build.equal(member, most), last_turn, (Assign(upcoming, build.add(lower, 1)),))
    scope.emit(Loop((done, taken, advance, *_step(scope, node, most - least), If(wanted, body))))


def _for_each(scope: Scope, node: t.For) -> None:
    listed = expressions.check(scope, node.source)
    source, outer = as_set(scope, listed, node.source), scope.at_once
    reveals: list[Body] = []
    with scope.nested():
        member = scope.declare(node.member.text, source.type.member)
        if node.test:
            test = expressions.asked(scope, node.test, "A loop's condition")
            source = ir.Fold(source.type, FoldKind.EVERY, member, source, test, build.TRUE, scope.place(node))
        scope.at_once = reveals if node.at_once else outer
        body = _loop_body(scope, node.body)
        scope.at_once = outer
    # Only the fields of the loop's own members can be found again after it.
    own = {
        tuple(s for s in reveal if not isinstance(s, ir.Log)): reveal
        for reveal in reveals
        if free_locals(reveal) <= {member}
    }
    source = scope.hold(source, "together") if own else source
    if order.has_order(scope, listed):
        scope.emit(*order.each_in_order(scope, member, source, body))
    else:
        scope.emit(ir.Each(member, source, body))
    if own:
        scope.emit(ir.Each(member, source, flattened(own.values())))


def _return(scope: Scope, node: t.Return) -> None:
    if scope.exit is None and scope.result != VOID:
        if node.value is None:
            raise Rejected("wrong-type", node.span, "This must give a result.", f"Return a {scope.result}.")
        scope.emit(ir.Return(expressions.typed(scope, node.value, scope.result)))
        return
    if node.value is not None and node.value.span == node.span:
        _perform(scope, node.value)  # The short form, `phrase "..." = procedure(...)`.
    elif node.value is not None:
        hint = 'Write "return" alone, or declare a procedure with "giving TYPE".'
        raise Rejected("wrong-type", node.value.span, f"{scope.description} gives no result.", hint)
    scope.emit(ir.Return() if scope.exit is None else ir.Leave(scope.exit))


def _jump(scope: Scope, node: t.Jump) -> None:
    def misplaced(where: str) -> Rejected:
        return Rejected(
            "misplaced", node.span, f'"{node.word}" belongs in {where}.', "Move it there, or remove it."
        )

    if node.word in ("stop", "skip"):
        if not scope.loops:
            raise misplaced("a loop")
        scope.emit(Break() if node.word == "stop" else ir.Continue())
    elif node.word == "cancel":
        if scope.cancels is None or scope.exit is None:
            raise misplaced('a "before" handler')
        scope.emit(Assign(scope.cancels, build.TRUE), ir.Leave(scope.exit))
    elif node.word == "proceed":
        if not scope.proceeds:
            raise misplaced("a trigger's handler")
        scope.touches_pronouns = True
        scope.emit(
            Invoke(
                None,
                Method.DO.of("trigger"),
                (of_node(NodeColumn.PARENT, scope.node), HOLDER_PARAMETER, scope.node),
            )
        )


def _move(scope: Scope, node: t.Put | t.Reveal | t.Conceal) -> None:
    scope.must_act(node.span, "move or show pieces")
    named = expressions.check(scope, node.pieces)
    field = field_at(scope.rules, named)
    if (
        isinstance(node, t.Reveal)
        and field
        and field.seen_by != Audience.EVERYONE
        and isinstance(named, ir.Read)
    ):
        told = expressions.typed(scope, node.player, set_of("Player")) if node.player else None
        scope.emit(*veils.revealing(scope, field, named, told, node))
        return
    pieces = abilities.as_pieces(scope, named, node.pieces)
    kind = pieces.type.of
    if isinstance(node, t.Put) and node.position:
        order.put_at(scope, node, pieces, node.position)
    elif isinstance(node, t.Put):
        zone = partial(expressions.typed, scope, node.zone, zone_type(kind).or_none)
        if isinstance(pieces, ir.Op) and pieces.operation == Operation.SINGLE:
            piece, target = scope.in_order(lambda: pieces.operands[0], zone)
            piece, target = scope.hold(piece, "piece"), scope.hold(target, "zone")
            put = Invoke(None, linked.put_one(kind), (build.assume(piece, member_of(kind)), target))
            scope.emit(If(build.is_present(piece), (put,)) if piece.type.maybe else put)
        else:
            scope.emit(Invoke(None, linked.put(kind), tuple(scope.in_order(lambda: pieces, zone))))
    elif scope.rules.kinds[kind].secret and isinstance(node, t.Conceal):
        scope.emit(Invoke(None, linked.conceal(kind), (pieces,)))
    elif scope.rules.kinds[kind].secret and isinstance(node, t.Reveal):
        players = (
            partial(expressions.typed, scope, node.player, set_of("Player"))
            if node.player
            else lambda: PLAYERS
        )
        shown, viewers = scope.in_order(lambda: pieces, players)
        message = Message(scope)
        message.add(message.field("pieces", shown), message.field("players", viewers))
        scope.emit(message.log(SiteKind.REVEAL, "reveal", node, secret=True))
        scope.emit(Invoke(None, linked.reveal(kind), (shown, viewers)))


def _say(scope: Scope, node: t.Say) -> None:
    scope.must_act(node.span, "tell anything")
    message = Message(scope).quote(node.text)
    if node.listener:
        with scope.asking("What is told"):
            listener = expressions.typed(scope, node.listener, PLAYER.or_none)
        message.field("told to", listener)
    scope.emit(message.log(SiteKind.NOTE, "note", node, secret=node.listener is not None))
