"""Turns each expression into a closure over a call's locals."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import reduce
from math import prod
from operator import or_
from typing import TYPE_CHECKING, Any, assert_never

from cardwright.contract.codes import Fault
from cardwright.contract.layout import members

from ..ir import nodes as ir
from ..ir.nodes import FoldKind, Space
from ..ir.operations import Abort, Operation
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
            case ir.Argument() | ir.ModeIs():
                raise ir.NotLowered(value)
            case _:
                assert_never(value)

    def cell(self, variable: ir.Variable, indexes: Iterable[ir.Expr]) -> Thunk:
        lengths, thunks = extents(variable, self.interpreter.sizes), self.all(indexes)
        if len(thunks) < 2:
            return thunks[0] if thunks else lambda _: 0
        (row, column), width = thunks, prod(lengths[1:])
        return lambda call: row(call) * width + column(call)

    def _read(self, value: ir.Read) -> Thunk:
        name, cell = value.variable.name, self.cell(value.variable, value.indexes)
        if value.variable.space == Space.SCRATCH:
            return lambda call: call[BATTLE].scratch[name]
        if value.variable.space == Space.MATCH:
            return lambda call: call[BATTLE].tables[name][cell(call)]
        return lambda call: call[BATTLE].state[name][cell(call)]

    def _operation(self, value: ir.Op) -> Thunk:
        operands, place = self.all(value.operands), value.place
        match value.operation, operands:
            case Operation.LOGGING, _:
                return lambda call: call[BATTLE].log is not None
            case Operation.ENABLED, [point]:
                coverage = self.interpreter.coverage
                return lambda call: point(call) not in coverage.disabled
            case Operation.CONVERT | Operation.ASSUME, [only] if (
                value.operands[0].type != FLAG
            ):  # A flag must become a plain int.
                return only
            case Operation.AND, [left, right]:
                return lambda call: left(call) and right(call)
            case Operation.OR, [left, right]:
                return lambda call: left(call) or right(call)
        operation = value.operation.facts.evaluate
        if operation is None:
            raise ir.NotLowered(value)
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
        position, place = self.position(fold.member), fold.place

        def run(call: Locals) -> int:
            found, total = [], 0
            for member in members(source(call)):
                call[BATTLE].count_turns(1, place)
                call[position] = member
                if test(call):
                    found.append((member, value(call)))
                    if fold.how == FoldKind.ANY:
                        break
                    if (
                        fold.how == FoldKind.SUM
                        and not SMALLEST <= (total := total + found[-1][1]) <= LARGEST
                    ):
                        raise Abort(Fault.OVERFLOW, place)
            return _gathered(fold.how, found)

        return run


def _gathered(how: FoldKind, pairs: list[tuple[int, int]]) -> int:
    """Each pair is a member that passed the test, and its value."""
    values = [value for _, value in pairs]
    match how:
        case FoldKind.EVERY:
            return sum(1 << member for member, _ in pairs)
        case FoldKind.ANY:
            return bool(pairs)
        case FoldKind.SUM:
            return sum(values)
        case FoldKind.UNION:
            return reduce(or_, values, 0)
        case FoldKind.HIGHEST:
            return max(values, default=0)
        case FoldKind.LOWEST:
            return min(values, default=0)
        case FoldKind.WITH_HIGHEST | FoldKind.WITH_LOWEST:
            best = max(values, default=0) if how is FoldKind.WITH_HIGHEST else min(values, default=0)
            return sum(1 << member for member, value in pairs if value == best)
        case _:
            assert_never(how)
