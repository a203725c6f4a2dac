"""For vector lanes: takes out the loops that need not be loops.

A loop goes round for as long as any lane needs it to, and its end is hard to predict.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from ..ir import build
from ..ir import nodes as ir
from ..ir.operations import Operation
from ..ir.program import Program
from ..ir.traits import jumps_out, plain
from ..ir.walk import defined, rewrite, walk
from .knowledge import Knowledge
from .optimizer import simplified


def shorten_loops(program: Program) -> Program:
    functions = {
        name: rewrite(found, partial(_shorten, _with_one_member(found)))
        for name, found in program.functions.items()
    }
    return simplified(replace(program, functions=functions), Knowledge())


def _with_one_member(function: ir.Function) -> set[str]:
    """The locals whose set has at most one member, whenever they are read."""
    nodes = list(walk(function))
    given = Counter(local.name for node in nodes for local in defined(node))
    found: set[str] = set()
    for node in nodes:
        if isinstance(node, ir.Assign) and given[node.target.name] == 1 and _has_one(node.value, found):
            found.add(node.target.name)
    return found


def _has_one(members: ir.Expr, locals_with_one: set[str]) -> bool:
    match members:
        case ir.Op(operation=Operation.SINGLE):
            return True
        case ir.Op(operation=Operation.INTERSECT):
            return any(_has_one(operand, locals_with_one) for operand in members.operands)
        case ir.Op(operation=Operation.DIFFERENCE | Operation.ONLY_IF):
            return _has_one(members.operands[0], locals_with_one)
        case ir.Const():
            return members.value.bit_count() <= 1
    return isinstance(members, ir.Local) and members.name in locals_with_one


def _shorten(locals_with_one: set[str], node: Any) -> Any:
    match node:
        case ir.Each() if _has_one(node.source, locals_with_one) and not jumps_out(node.body):
            members = ir.Local(node.source.type, f"all of {node.member.name}")
            member = ir.Assign(node.member, ir.Op(node.member.type, Operation.FIRST, (members,)))
            return ir.Assign(members, node.source), ir.If(build.occupied(members), (member, *node.body))
        case ir.If(then=(ir.Assign(value=ir.Op(operation=Operation.PRESENT) as check) as first, *rest)):
            # A loop is often kept for no more than a check that cannot fail.
            if (Operation.AT_MOST, 0, plain(check.operands[0])) in _conjuncts(node.test):
                unchecked = build.assume(check.operands[0], check.type)
                return replace(node, then=(replace(first, value=unchecked), *rest))
    return node


def _conjuncts(test: ir.Expr) -> Iterator[tuple[Operation, int, ir.Expr]]:
    """The comparisons of a constant with something that all hold where the test does."""
    match test:
        case ir.Op(operation=Operation.AND | Operation.EAGER_AND):
            for operand in test.operands:
                yield from _conjuncts(operand)
        case ir.Op(operands=(ir.Const(value=value), other)):
            yield test.operation, value, plain(other)
