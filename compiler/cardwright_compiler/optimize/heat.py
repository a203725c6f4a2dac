"""Guesses how often each function runs, from the loops and tests around its calls."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterator, Mapping

from ..ir import nodes as ir
from ..ir.nodes import Space
from ..ir.walk import children, walk

_IN_A_LOOP = 3.0
_IN_A_BRANCH = 0.5
_IN_A_CASE = 0.3
# A test of the match alone guards what only some cards need.
_FOR_SOME_CARDS = 0.05


def hottest_first(
    functions: Mapping[str, ir.Function], root: str, admits: Callable[[ir.Function], bool]
) -> list[str]:
    found: dict[str, None] = {}
    pending = [(-1.0, root)]
    while pending:
        coldness, name = heapq.heappop(pending)
        if name not in found:
            found[name] = None
            for callee, share in _calls(functions[name], 1.0):
                if admits(functions[callee]):
                    heapq.heappush(pending, (coldness * share, callee))
    return list(found)


def _calls(node: object, share: float) -> Iterator[tuple[str, float]]:
    if isinstance(node, ir.Call | ir.Invoke):
        yield node.function, share
    if isinstance(node, ir.If):
        spaces = {inner.variable.space for inner in walk(node.test) if isinstance(inner, ir.Read)}
        then = (
            _FOR_SOME_CARDS
            if Space.MATCH in spaces and (spaces == {Space.MATCH} or node.otherwise)
            else _IN_A_BRANCH
        )
        parts = [(node.test, 1.0), *((s, then) for s in node.then), *((s, 1 - then) for s in node.otherwise)]
    else:
        factor = {ir.Loop: _IN_A_LOOP, ir.Case: _IN_A_CASE}.get(type(node), 1.0)
        parts = [(child, factor) for child in children(node)]
    for child, factor in parts:
        yield from _calls(child, share * factor)
