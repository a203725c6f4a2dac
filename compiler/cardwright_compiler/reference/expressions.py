"""Turns each expression into a closure over a call's locals."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import reduce
from math import prod
from operator import or_
from typing import TYPE_CHECKING, Any

from cardwright._engine import Fault
from cardwright._layout import members

from ..ir import nodes as ir
from ..ir.operations import OPERATIONS, Abort
from ..ir.program import extents
from ..ir.types import FLAG, LARGEST, SMALLEST

if TYPE_CHECKING:
    from .interpreter import Interpreter

Locals = list[Any]
"""The battle, then the call's result, then its parameters and locals."""

BATTLE, RESULT, FIRST_LOCAL = 0, 1, 2
Thunk = Callable[[Locals], int]


class Expressions:
    def __init__(self, interpreter: Interpreter) -> None:
        self.interpreter = interpreter
        self.positions: dict[str, int] = {}

    def position(self, local: ir.Local) -> int:
        return self.positions.setdefault(local.name, FIRST_LOCAL + len(self.positions))

    def all(self, values: Iterable[ir.Expr]) -> list[Thunk]:
        return [self.thunk(value) for value in values]

    def thunk(self, value: ir.Expr) -> Thunk:
        match value:
            case ir.Const(value=constant):
                return lambda _: constant
            case ir.Local():
                position = self.position(value)
                return lambda call: call[position]
            case ir.Read():
                return self._read(value)
            case ir.Lookup(table=table):
                index = self.thunk(value.index)
                return lambda call: table[index(call)]
            case ir.Op():
                return self._operation(value)
            case ir.Call():
                routine, arguments = self.interpreter.routine(value.function), self.all(value.arguments)
                return lambda call: routine.call(call[BATTLE], [argument(call) for argument in arguments])
            case ir.Either():
                test, then, otherwise = self.all((value.test, value.then, value.otherwise))
                return lambda call: then(call) if test(call) else otherwise(call)
            case ir.Fold():
                return self._fold(value)
        raise AssertionError(f"{value} was not lowered")

    def cell(self, variable: ir.Variable, indexes: Iterable[ir.Expr]) -> Thunk:
        lengths, thunks = extents(variable, self.interpreter.sizes), self.all(indexes)
        if len(thunks) < 2:
            return thunks[0] if thunks else lambda _: 0
        (row, column), width = thunks, prod(lengths[1:])
        return lambda call: row(call) * width + column(call)

    def _read(self, value: ir.Read) -> Thunk:
        name, cell = value.variable.name, self.cell(value.variable, value.indexes)
        if value.variable.space == "scratch":
            return lambda call: call[BATTLE].scratch[name]
        if value.variable.space == "match":
            return lambda call: call[BATTLE].tables[name][cell(call)]
        return lambda call: call[BATTLE].state[name][cell(call)]

    def _operation(self, value: ir.Op) -> Thunk:
        operands, place = self.all(value.operands), value.place
        match value.name, operands:
            case "logging", _:
                return lambda call: call[BATTLE].log is not None
            case "is_stack_low", _:
                return lambda _: False
            case "enabled", [point]:
                coverage = self.interpreter.coverage
                return lambda call: point(call) not in coverage.disabled
            case "convert" | "assume", [only] if (
                value.operands[0].type != FLAG
            ):  # A flag must become a plain int.
                return only
            case "and", [left, right]:
                return lambda call: left(call) and right(call)
            case "or", [left, right]:
                return lambda call: left(call) or right(call)
        operation = OPERATIONS[value.name]
        if not place and len(operands) == 1:
            return lambda call: operation(operands[0](call))
        if not place and len(operands) == 2:
            left, right = operands
            return lambda call: operation(left(call), right(call))

        def checked(call: Locals) -> int:
            values = [operand(call) for operand in operands]
            try:
                return operation(*values)
            except Abort as abort:
                raise Abort(abort.fault, place) from None

        return checked

    def _fold(self, fold: ir.Fold) -> Thunk:
        source, test, value = self.all((fold.source, fold.test, fold.value))
        position, gather, place = self.position(fold.member), _GATHER[fold.how], fold.place

        def run(call: Locals) -> int:
            found, total = [], 0
            for member in members(source(call)):
                call[BATTLE].count_turns(1, place)
                call[position] = member
                if test(call):
                    found.append((member, value(call)))
                    if fold.how == "any":
                        break
                    if fold.how == "sum" and not SMALLEST <= (total := total + found[-1][1]) <= LARGEST:
                        raise Abort(Fault.OVERFLOW, place)
            return gather(found)

        return run


def _ties(pairs: list[tuple[int, int]], best: int) -> int:
    return sum(1 << member for member, value in pairs if value == best)


def _highest(pairs: list[tuple[int, int]]) -> int:
    return max((value for _, value in pairs), default=0)


def _lowest(pairs: list[tuple[int, int]]) -> int:
    return min((value for _, value in pairs), default=0)


_GATHER: dict[str, Callable[[list[tuple[int, int]]], int]] = {
    "every": lambda pairs: sum(1 << member for member, _ in pairs),
    "any": bool,
    "sum": lambda pairs: sum(value for _, value in pairs),
    "union": lambda pairs: reduce(or_, (value for _, value in pairs), 0),
    "highest": _highest,
    "lowest": _lowest,
    "with_highest": lambda pairs: _ties(pairs, _highest(pairs)),
    "with_lowest": lambda pairs: _ties(pairs, _lowest(pairs)),
}
