"""Aborts at once where a nest of loops is sure to pass the limit on turns."""

from __future__ import annotations

from typing import Any

from cardwright.contract.codes import MOST_TURNS, Fault

from ..ir import nodes as ir
from ..ir.walk import rewrite, walk

_CANNOT_LEAVE = (ir.Assign, ir.Write, ir.If, ir.Each, ir.Log, ir.Mark)


def cut_runaways(function: ir.Function) -> ir.Function:
    """The reference engine would take minutes to count that far."""

    def cut(node: Any) -> Any:
        if not isinstance(node, ir.Each) or _fewest_turns(node) <= MOST_TURNS:
            return node
        statements = (inner for inner in walk(node) if isinstance(inner, ir.Statement))
        if all(isinstance(statement, _CANNOT_LEAVE) for statement in statements):
            return ir.Fail(Fault.TOO_MANY_TURNS, function.place)
        return node

    has_fixed_loop = any(type(node) is ir.Each and type(node.source) is ir.Const for node in walk(function))
    return rewrite(function, cut) if has_fixed_loop else function


def _fewest_turns(statement: ir.Statement) -> int:
    match statement:
        case ir.Each(source=ir.Const(value=members)):
            return members.bit_count() * (1 + sum(map(_fewest_turns, statement.body)))
    return 0
