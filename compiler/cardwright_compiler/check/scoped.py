"""Checks `with`, which gives fields of the battle their values back however its block is left."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..ir import build
from ..ir.nodes import (
    Assign,
    Block,
    Body,
    Break,
    Case,
    Continue,
    Each,
    If,
    Leave,
    Loop,
    Return,
    Statement,
    Switch,
)
from ..ir.variables import with_veil
from ..ir.walk import flattened, with_children
from ..syntax import tree as t
from . import assignments, statements
from .scope import Scope


def with_block(scope: Scope, node: t.WithBlock) -> None:
    restoring: list[Statement] = []
    for name, _ in node.settings:
        field = scope.rules.fields.get((None, name.text))
        if field is None or field.index or scope.find(name.text):
            plain = [found.name for found in scope.rules.fields_of(None) if not found.index]
            raise scope.checker.unknown(name, "field of the battle with no index", plain)
        for variable in with_veil(field.variable):
            restoring.append(
                build.write(build.read(variable), scope.hold(build.read(variable), f"outer_{name.text}"))
            )
    # Code that only asks may do this too, since it leaves the battle as it was.
    acts, scope.acts = scope.acts, not scope.card_time
    for name, value in node.settings:
        if value is not None:
            assignments.assign(scope, t.Assign(name.span, name, "=", value))
    scope.acts = acts
    body = statements.block(scope, node.body)
    scope.emit(*_restored(scope, body, tuple(restoring), frozenset(), False), *restoring)


def _restored(scope: Scope, body: Body, restoring: Body, labels: frozenset[str], in_loop: bool) -> Body:
    def change(node: Any) -> Any:
        match node:
            case Return(value=value) if value is not None:
                result = scope.local("result", value.type)
                return Assign(result, value), *restoring, Return(result)
            case Return():
                return (*restoring, node)
            case Break() | Continue() if not in_loop:
                return (*restoring, node)
            case Leave() if node.label not in labels:
                return (*restoring, node)
            case Block():
                return replace(
                    node, body=_restored(scope, node.body, restoring, labels | {node.label}, in_loop)
                )
            case Loop() | Each():
                return replace(node, body=_restored(scope, node.body, restoring, labels, True))
        return with_children(node, change) if isinstance(node, If | Switch | Case) else node

    return flattened(map(change, body))
