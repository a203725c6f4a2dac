"""Drops the assignments whose values nothing reads."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from functools import partial
from typing import Any

from ..ir import nodes as ir
from ..ir.traits import mentions
from ..ir.walk import rewrite, walk
from .algebra import Algebra


def without_dead_locals(algebra: Algebra, body: ir.Body) -> ir.Body:
    while True:
        nodes = list(walk(body))
        reads = Counter(node.name for node in nodes if isinstance(node, ir.Local))
        droppable: list[tuple[ir.Statement, str]] = []
        for node in nodes:
            if isinstance(node, ir.Assign) and algebra.is_safe(node.value):
                # A local that only feeds its own next value is dead too.
                reads[node.target.name] -= mentions(node, node.target.name)
                droppable.append((node, node.target.name))
            elif isinstance(node, ir.Assign):
                reads[node.target.name] -= 1
            elif isinstance(node, ir.Invoke) and node.target:
                reads[node.target.name] -= 1
                droppable.append((node, node.target.name))
        dead = {id(node) for node, name in droppable if not reads[name]}
        if not dead:
            return body
        body = rewrite(body, partial(_drop, dead))


def _drop(dead: set[int], node: Any) -> Any:
    if id(node) not in dead:
        return node
    return replace(node, target=None) if isinstance(node, ir.Invoke) else ()
