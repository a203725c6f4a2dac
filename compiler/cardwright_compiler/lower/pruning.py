"""Drops the branches and statements that cannot run."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..ir import build
from ..ir import nodes as ir
from ..ir.operations import Operation
from ..ir.traits import never_ends
from ..ir.walk import walk


def cut(body: ir.Body) -> ir.Body:
    end = next((position for position, statement in enumerate(body) if never_ends(statement)), len(body))
    return body[: end + 1]


def prune(node: Any) -> Any:
    """One step of a rewrite, on a node whose children are done."""
    if not node.facts.children:
        return node
    match node:
        case ir.Op(operation=Operation.AND):
            return build.conjunction(*node.operands)
        case ir.Op(operation=Operation.OR):
            return build.disjunction(*node.operands)
        case ir.Op(operands=(ir.Const(), *_)):
            return build.op(node.operation, node.type, *node.operands, place=node.place)
        case ir.Either(test=ir.Const()):
            return node.then if node.test == build.TRUE else node.otherwise
        case ir.If(test=ir.Const(value=value)):
            return node.then if value else node.otherwise
        case ir.If():
            return ir.If(node.test, cut(node.then), cut(node.otherwise))
        case ir.Switch(value=ir.Const(value=value)):
            return next((case.body for case in node.cases if case.value == value), ())
        case ir.Each(source=ir.Const(value=0)) | ir.Loop(body=(ir.Break(), *_)):
            return ()
        case ir.Block():
            body = cut(node.body)
            body = body[:-1] if body[-1:] == (ir.Leave(node.label),) else body
            is_left = any(isinstance(inner, ir.Leave) and inner.label == node.label for inner in walk(body))
            return ir.Block(node.label, body) if is_left else body
        case ir.Function() | ir.Loop() | ir.Each() | ir.EachAbility() | ir.Case():
            return replace(node, body=cut(node.body))
    return node
