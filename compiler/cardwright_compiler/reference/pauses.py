"""The statements of a function in which a battle may wait, with what must be kept there."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass, replace
from typing import Any

from ..ir import nodes as ir
from ..ir.liveness import Liveness
from ..ir.loops import spell_out_loops
from ..ir.walk import rewrite

Way = tuple[tuple[ir.Body, int], ...]
"""From a function's body inwards, each body and the place in it of the statement that leads on."""


@dataclass(frozen=True)
class Pause:
    position: int
    statement: ir.Waiting
    way: Way
    kept: list[ir.Local]


def find_pauses(function: ir.Function, pausing: Container[str]) -> tuple[ir.Function, list[Pause]]:
    """The function with its loops spelt out, and its pauses in order."""
    function = spell_out_loops(function)
    if function.name not in pausing:
        return function, []

    def may_wait(node: Any) -> bool:
        return bool(node.facts.waits or (type(node) is ir.Invoke and node.function in pausing))

    # One statement may stand in two places, and each needs a pause of its own.
    function = rewrite(function, lambda node: replace(node) if may_wait(node) else node)
    liveness, pauses = Liveness(function, pausing), list[Pause]()

    def search(body: ir.Body, way: Way) -> None:
        statement: Any
        for index, statement in enumerate(body):
            if may_wait(statement):
                pauses.append(Pause(len(pauses), statement, (*way, (body, index)), liveness.kept(statement)))
            for inner in _bodies(statement):
                search(inner, (*way, (body, index)))

    search(function.body, ())
    return function, pauses


def _bodies(statement: ir.Statement) -> tuple[ir.Body, ...]:
    match statement:
        case ir.If():
            return statement.then, statement.otherwise
        case ir.Switch():
            return tuple(case.body for case in statement.cases)
        case ir.Loop() | ir.Block():
            return (statement.body,)
    return ()
