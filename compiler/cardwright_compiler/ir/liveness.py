"""Finds the locals that a paused procedure must keep. Dropping the others makes equal positions equal."""

from __future__ import annotations

from collections.abc import Container, Mapping

from . import nodes as ir
from .traits import functions_that
from .walk import children, defined, operands

Live = frozenset[ir.Local]


def pausing_functions(functions: Mapping[str, ir.Function]) -> set[str]:
    waiting = functions_that(functions, lambda node: node.facts.waits)
    return {name for name in waiting if not functions[name].direct}


def free_locals(value: object) -> Live:
    if isinstance(value, ir.Local):
        return frozenset((value,))
    if isinstance(value, ir.Fold):
        return free_locals(value.source) | (free_locals(value.test) | free_locals(value.value)) - {
            value.member
        }
    if isinstance(value, ir.Group):
        return free_locals(value.options) | free_locals(value.score) - {value.member}
    return frozenset().union(*map(free_locals, value if isinstance(value, tuple) else children(value)))


class Liveness:
    """Loops must be spelt out. A roll or choice resumes at its start, a call after its arguments."""

    def __init__(self, function: ir.Function, pausing: Container[str]) -> None:
        self._pausing = pausing
        self._kept: dict[int, Live] = {}
        self._after_block: dict[str, Live] = {}
        self._loops: list[tuple[Live, Live]] = []
        self._loop_starts: dict[int, Live] = {}
        self._before(function.body, frozenset())

    def kept(self, statement: ir.Statement) -> list[ir.Local]:
        return sorted(self._kept.get(id(statement), ()), key=lambda local: local.name)

    def _keep(self, statement: ir.Statement, live: Live) -> Live:
        self._kept[id(statement)] = self._kept.get(id(statement), live) | live
        return live

    def _before(self, body: ir.Body, live: Live) -> Live:
        for statement in reversed(body):
            live = self._before_statement(statement, live)
        return live

    def _before_statement(self, node: ir.Statement, live: Live) -> Live:
        match node:
            case ir.Invoke():
                live -= {node.target}
                if node.function in self._pausing:
                    live = self._keep(node, live | free_locals(node.during or ()))
                return live | free_locals(node.arguments)
            case ir.Choose():
                given = {node.target, *(group.member for group in node.groups)}
                return self._keep(node, live - given | free_locals(tuple(operands(node))))
            case ir.If():
                return (
                    self._before(node.then, live)
                    | self._before(node.otherwise, live)
                    | free_locals(node.test)
                )
            case ir.Switch():
                return live.union(
                    *(self._before(case.body, live) for case in node.cases), free_locals(node.value)
                )
            case ir.Loop():
                return self._before_loop(node, live)
            case ir.Block():
                self._after_block[node.label] = live
                return self._before(node.body, live)
            case ir.Leave():
                return self._after_block[node.label]
            case ir.Break() | ir.Continue():
                return self._loops[-1][isinstance(node, ir.Continue)]
            case ir.Attempt():
                return live | self._before(node.body, live)
            case ir.Each() | ir.EachAbility():
                raise ir.NotLowered(node)
            case _:
                return self._before_simple(node, live)

    def _before_simple(self, node: ir.Simple, live: Live) -> Live:
        onwards = frozenset() if node.facts.jumps else live.difference(defined(node))
        live = onwards | free_locals(tuple(operands(node)))
        return self._keep(node, live) if node.facts.waits else live

    def _before_loop(self, loop: ir.Loop, after: Live) -> Live:
        start = self._loop_starts.get(id(loop), frozenset())
        while True:
            self._loops.append((after, start))
            grown = start | self._before(loop.body, start)
            self._loops.pop()
            if grown == start:
                self._loop_starts[id(loop)] = start
                return start
            start = grown
