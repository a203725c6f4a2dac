"""Moves folds, and log messages that can fault, into functions of their own."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, assert_never

from ..ir import build
from ..ir import nodes as ir
from ..ir.liveness import free_locals
from ..ir.nodes import Assign, Fold, FoldKind, If, Local, Op, Return
from ..ir.operations import Operation
from ..ir.program import Program
from ..ir.traits import can_overflow
from ..ir.types import FLAG, NUMBER, VOID
from ..ir.walk import rewrite, walk

Lift = Callable[[ir.Function, list[ir.Function], Any], Any]
"""Rewrites one node of a function, and may add a function to the list."""


def lift_logs(program: Program) -> Program:
    """A value that faults while it is logged must be caught, and that would slow the whole function."""
    return _lifted(program, _lift_log)


def lift_folds(program: Program) -> Program:
    return _lifted(program, _lift_fold)


def _lifted(program: Program, lift: Lift) -> Program:
    functions = {}
    for function in program.functions.values():
        added: list[ir.Function] = []
        rewritten = rewrite(function, partial(lift, function, added))
        functions.update({found.name: found for found in (*added, rewritten)})
    return replace(program, functions=functions)


def _sorted_locals(node: ir.Node) -> tuple[Local, ...]:
    return tuple(sorted(free_locals(node), key=lambda local: local.name))


def _lift_log(function: ir.Function, added: list[ir.Function], node: Any) -> Any:
    if not isinstance(node, ir.Log):
        return node
    if not any(isinstance(n, ir.Call | Fold) or (isinstance(n, Op) and n.place) for n in walk(node)):
        return node
    name, free = f"log {len(added) + 1} in {function.name}", _sorted_locals(node)
    added.append(ir.Function(name, free, VOID, (node,), rare=True))
    return If(build.logging(), (ir.Invoke(None, name, free),))


def _lift_fold(function: ir.Function, added: list[ir.Function], node: Any) -> Any:
    if not isinstance(node, Fold):
        return node
    members, free = Local(node.source.type, "the members"), _sorted_locals(replace(node, source=build.TRUE))
    name = f"{node.how.name.lower()} {node.member.name} in {function.name} {len(added) + 1}"
    place = node.place or function.place
    added.append(ir.Function(name, (members, *free), node.type, _loop(node, members), place=place))
    return ir.Call(node.type, name, (node.source, *free))


def _loop(fold: Fold, members: Local) -> ir.Body:
    found, nothing = Local(fold.type, "the result"), build.constant(fold.type, 0)

    def each(*turn: ir.Statement) -> ir.Each:
        return ir.Each(fold.member, members, (If(fold.test, turn),))

    match fold.how:
        case FoldKind.ANY:
            return each(Return(build.TRUE)), Return(build.FALSE)
        case FoldKind.EVERY:
            grown = Assign(found, build.union(found, build.only_if(build.single(fold.member), fold.test)))
            return Assign(found, nothing), ir.Each(fold.member, members, (grown,)), Return(found)
        case FoldKind.SUM:
            total = Op(fold.type, Operation.ADD, (found, fold.value), fold.place if can_overflow(fold) else 0)
            return Assign(found, nothing), each(Assign(found, total)), Return(found)
        case FoldKind.UNION:
            return Assign(found, nothing), each(Assign(found, build.union(found, fold.value))), Return(found)
        case FoldKind.HIGHEST | FoldKind.LOWEST:
            best, value, start, improved = _extreme(fold, fold.how is FoldKind.HIGHEST)
            seen = Local(FLAG, "has any")
            turn = each(Assign(value, fold.value), improved, Assign(seen, build.TRUE))
            return start, Assign(seen, build.FALSE), turn, Return(ir.Either(fold.type, seen, best, nothing))
        case FoldKind.WITH_HIGHEST | FoldKind.WITH_LOWEST:
            is_highest = fold.how is FoldKind.WITH_HIGHEST
            best, value, start, improved = _extreme(fold, is_highest)
            still_tie = build.only_if(
                found, Op(FLAG, Operation.AT_MOST, (value, best) if is_highest else (best, value))
            )
            joined = build.union(found, build.only_if(build.single(fold.member), build.equal(value, best)))
            turn = each(Assign(value, fold.value), Assign(found, still_tie), improved, Assign(found, joined))
            return Assign(found, nothing), start, turn, Return(found)
        case _:
            assert_never(fold.how)


def _extreme(fold: Fold, is_highest: bool) -> tuple[Local, Local, Assign, Assign]:
    """The best so far and a member's value, and the statements that start and improve the best."""
    best, value = Local(NUMBER, "the best"), Local(fold.value.type, "the value")
    start = Assign(best, build.number(NUMBER.low if is_highest else NUMBER.high))
    return (
        best,
        value,
        start,
        Assign(best, Op(NUMBER, Operation.MAX if is_highest else Operation.MIN, (best, value))),
    )
