"""Puts a function's body in place of a call."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..ir import build
from ..ir import nodes as ir
from ..ir.traits import always_uses, is_atom, mentions, never_ends, size, substituted
from ..ir.walk import rewrite, walk, with_children
from .algebra import Algebra

MOST_EXPRESSION = 40


def renamed(root: Any, suffix: int) -> Any:
    def rename(node: Any) -> Any:
        if isinstance(node, ir.Local):
            return ir.Local(node.type, f"{node.name}~{suffix}")
        return (
            replace(node, label=f"{node.label}~{suffix}") if isinstance(node, ir.Block | ir.Leave) else node
        )

    return rewrite(root, rename)


def as_expression(algebra: Algebra, function: ir.Function) -> ir.Expr | None:
    """The one expression that a small function without loops amounts to."""
    if function.acts or function.tabulated or function.rare or size(function) > 2 * MOST_EXPRESSION:
        return None

    def value_of(body: ir.Body) -> ir.Expr | None:
        match body:
            case (ir.Return(value=value), *_):
                return value
            case (ir.Assign(target=target, value=value), *rest):
                later = value_of(tuple(rest))
                return later and _bound(algebra, later, target, value)
            case (ir.If(then=(ir.Assign() as change,), otherwise=()) as branch, *rest):
                chosen = algebra.either(change.target.type, branch.test, change.value, change.target)
                return value_of((ir.Assign(change.target, chosen), *rest))
            case (ir.If() as branch, *rest) if any(
                b and never_ends(b[-1]) for b in (branch.then, branch.otherwise)
            ):
                then, otherwise = value_of((*branch.then, *rest)), value_of((*branch.otherwise, *rest))
                return then and otherwise and algebra.either(function.result, branch.test, then, otherwise)
        return None

    found = value_of(function.body)
    return found if found and size(found) <= MOST_EXPRESSION else None


def _bound(algebra: Algebra, value: ir.Expr, local: ir.Local, given: ir.Expr) -> ir.Expr | None:
    """The value with an expression in a local's place, unless that would repeat work or lose a fault."""
    if not is_atom(given):
        if not algebra.is_safe(given) and not always_uses(value, local.name):
            return None
        in_folds = sum(mentions((n.test, n.value), local.name) for n in walk(value) if isinstance(n, ir.Fold))
        is_small = size(given) <= 3 and not any(isinstance(n, ir.Call | ir.Fold) for n in walk(given))
        if not is_small and (in_folds or mentions(value, local.name) > 1):
            return None
    bound: ir.Expr = substituted(value, {local.name: given})
    return bound if size(bound) <= 3 * MOST_EXPRESSION else None


def inline_expression(
    algebra: Algebra, function: ir.Function, value: ir.Expr, call: ir.Call, suffix: int
) -> ir.Expr | None:
    found: ir.Expr | None = renamed(value, suffix)
    for parameter, argument in zip(function.parameters, call.arguments, strict=True):
        found = found and _bound(algebra, found, renamed(parameter, suffix), argument)
    return found


def inline_statements(
    function: ir.Function, target: ir.Local | None, arguments: tuple[ir.Expr, ...], suffix: int
) -> ir.Body:
    function, label = renamed(function, suffix), f"{function.name}~{suffix}"
    unused = ir.Local(function.result, f"unused~{suffix}")

    def leave(node: Any) -> Any:
        if not isinstance(node, ir.Return):
            return node
        return (*([ir.Assign(target or unused, node.value)] if node.value else []), ir.Leave(label))

    body = _without_last_leave(rewrite(function.body, leave), label)
    return (*map(ir.Assign, function.parameters, arguments), ir.Block(label, body))


def within(outer: tuple[ir.Activity, ...], body: ir.Body) -> ir.Body:
    """An inlined body, which still shows the call that it stands for."""

    def note(node: Any) -> Any:
        if isinstance(node, ir.Waiting) and node.during is not None:
            return replace(node, during=outer + node.during)
        return node

    return rewrite(body, note)


def _without_last_leave(body: ir.Body, label: str) -> ir.Body:
    """Moves what follows an early exit into the other branch, so that no jump is needed."""
    for position, statement in enumerate(body):
        if statement == ir.Leave(label):
            return body[:position]
        if isinstance(statement, ir.If):
            rest, branches = body[position + 1 :], (statement.then, statement.otherwise)
            if not rest or any(branch[-1:] == (ir.Leave(label),) for branch in branches):
                then, otherwise = (_without_last_leave(branch + rest, label) for branch in branches)
                return (*body[:position], ir.If(statement.test, then, otherwise))
    return body


def typed_like(value: ir.Expr, original: ir.Expr) -> ir.Expr:
    """Inlining may bare a number where a member was, which later steps must still see as one."""
    is_alike = (value.type.shape, value.type.of) == (original.type.shape, original.type.of)
    return value if is_alike else build.convert(value, original.type)


def once(body: ir.Body, label: str) -> ir.Block:
    """A loop's body, for a single turn."""

    def leaving(node: Any) -> Any:
        if isinstance(node, ir.Break | ir.Continue):
            return ir.Leave(label)
        return (
            with_children(node, leaving) if isinstance(node, ir.If | ir.Switch | ir.Case | ir.Block) else node
        )

    return ir.Block(label, _without_last_leave(tuple(map(leaving, body)), label))
