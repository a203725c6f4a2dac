"""Turns each expression into Python. No text of the rules enters it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from math import prod
from typing import TYPE_CHECKING, Any, assert_never

from cardwright.contract.abilities import CURSOR_BITS, CURSOR_MASK
from cardwright.contract.catalog import Shape
from cardwright.contract.codes import Fault

from ..ir import nodes as ir
from ..ir.liveness import free_locals
from ..ir.nodes import FoldKind, Space
from ..ir.operations import Abort, Operation
from ..ir.program import extents
from ..ir.types import FLAG, LARGEST, SMALLEST

if TYPE_CHECKING:
    from .interpreter import Interpreter
    from .run import Run

_DEEPEST = 24
"""Python's parser has a limit on brackets, so what lies deeper is a function of its own."""

# `t` holds a value that is used twice, and nothing is worked out between its uses.
_PLAIN = {
    Operation.ADD: "({} + {})",
    Operation.SUBTRACT: "({} - {})",
    Operation.MULTIPLY: "({} * {})",
    Operation.EQUAL: "({} == {})",
    Operation.UNEQUAL: "({} != {})",
    Operation.LESS: "({} < {})",
    Operation.AT_MOST: "({} <= {})",
    Operation.NOT: "(not {})",
    Operation.AND: "({} and {})",
    Operation.OR: "({} or {})",
    Operation.EAGER_AND: "({} & {})",
    Operation.EAGER_OR: "({} | {})",
    Operation.UNION: "({} | {})",
    Operation.INTERSECT: "({} & {})",
    Operation.DIFFERENCE: "({} & ~{})",
    Operation.TOGGLE: "({} ^ {})",
    Operation.OCCUPIED: "({} != 0)",
    Operation.COUNT: "({}).bit_count()",
    Operation.FIRST: "(((t := {}) & -t).bit_length() - 1)",
    Operation.DROP_FIRST: "((t := {}) & t - 1)",
    Operation.SIGNED: f"(({{}} + {2**31} & {2**32 - 1}) - {2**31})",
    Operation.CURSOR_FIELD: f"({{}} >> {CURSOR_BITS} * {{}} & {CURSOR_MASK})",
    Operation.ONLY_IF: "({} * {})",
    Operation.PAST_NODE: f"({{}} & {~CURSOR_MASK})",
    Operation.LOGGING: "(battle.log is not None)",
    Operation.ENABLED: "({} not in disabled)",
}
# Their last operand is a member, which is at least -1.
_OF_A_MEMBER = {Operation.CONTAINS: "({} << 1 >> {} + 1 & 1)", Operation.SINGLE: "(1 << {} + 1 >> 1)"}
_MAY_OVERFLOW = (Operation.ADD, Operation.SUBTRACT, Operation.MULTIPLY)

# What a fold starts with, and what it does with each member that passes its test.
_FOLDS = {
    FoldKind.EVERY: ("found = 0", "{value}; found |= 1 << {member}"),
    FoldKind.ANY: ("found = False", "{value}; return True"),
    FoldKind.SUM: ("found = 0", f"found += {{value}}; {SMALLEST} <= found <= {LARGEST} or {{overflow}}"),
    FoldKind.UNION: ("found = 0", "found |= {value}"),
}
_EXTREMES = {
    FoldKind.HIGHEST: "max(found.values(), default=0)",
    FoldKind.LOWEST: "min(found.values(), default=0)",
    FoldKind.WITH_HIGHEST: "with_extreme(found, max)",
    FoldKind.WITH_LOWEST: "with_extreme(found, min)",
}


def with_extreme(values: dict[int, int], extreme: Callable[..., int]) -> int:
    best = extreme(values.values(), default=0)
    return sum(1 << member for member, value in values.items() if value == best)


def failure(fault: Fault, place: int) -> str:
    return f"fail({int(fault)}, {place})"


def counting(turns: str, place: int) -> str:
    too_many = failure(Fault.TOO_MANY_TURNS, place)
    return f"battle.turns += {turns}; battle.turns > run.MOST_TURNS and {too_many}"


def by_name(found: Iterable[ir.Local]) -> list[ir.Local]:
    return sorted({local.name: local for local in found}.values(), key=lambda local: local.name)


class Expressions:
    """The expressions of one Python function."""

    def __init__(self, interpreter: Interpreter) -> None:
        self.interpreter = interpreter
        self.names: dict[str, str] = {}
        self.set: set[str] = set()  # the locals that surely have a value here
        self.unset: set[str] = set()  # those that may be read before they have one, and so start as 0
        self.records: set[str] = set()
        self.calls = False
        self._depth = 0

    def target(self, local: ir.Local) -> str:
        name = self.names.setdefault(local.name, f"v{len(self.names)}")
        self.set.add(name)
        return name

    def parameters(self, found: Sequence[ir.Local]) -> list[str]:
        """Of two that have one name, the later counts."""
        names = [self.target(local) for local in found]
        return [f"unused{at}" if name in names[at + 1 :] else name for at, name in enumerate(names)]

    def local(self, local: ir.Local) -> str:
        name = self.names.setdefault(local.name, f"v{len(self.names)}")
        if name not in self.set:
            self.unset.add(name)
        return name

    def head(self, parameters: Iterable[str]) -> list[str]:
        """The first lines of the function, once all its expressions are made."""
        return [
            f"def made(battle, {', '.join(parameters)}):",
            *(f" {record} = battle.{record}" for record in sorted(self.records)),
            *(f" {name} = 0" for name in sorted(self.unset)),
        ]

    def listed(self, values: Iterable[ir.Expr]) -> str:
        return "".join([f"{self.text(value)}, " for value in values])

    def text(self, value: ir.Expr) -> str:
        if type(value) is ir.Local:
            return self.local(value)
        if type(value) is ir.Const:
            return str(int(value.value))
        if self._depth == _DEEPEST:
            return self._apart(Formula(self.interpreter, value))
        self._depth += 1
        text = self._compound(value)
        self._depth -= 1
        return text

    def _compound(self, value: ir.Expr) -> str:
        match value:
            case ir.Op():
                return self._operation(value)
            case ir.Read():
                return self.read(value.variable, self.cell(value.variable, value.indexes))
            case ir.Call():
                return self.call(value.function, value.arguments)
            case ir.Either():
                return (
                    f"({self.text(value.then)} if {self.text(value.test)} else {self.text(value.otherwise)})"
                )
            case ir.Lookup():
                return f"{self.interpreter.named(value.table)}[{self.text(value.index)}]"
            case ir.Fold():
                fold = _Fold(self.interpreter, value)
                return f"({self._apart(fold, 't, ')} if (t := {self.text(value.source)}) else 0)"
            case ir.Const() | ir.Local():
                return self.text(value)
            case ir.Argument() | ir.ModeIs():
                raise ir.NotLowered(value)
            case _:
                assert_never(value)

    def _apart(self, formula: Formula, first: str = "") -> str:
        self.calls = True
        name = self.interpreter.named_later(lambda: formula.function)
        return f"{name}(battle, {first}{self.listed(formula.parameters)})"

    def call(self, function: str, arguments: Iterable[ir.Expr]) -> str:
        self.calls = True
        return f"{self.interpreter.name_of(function)}(battle, {self.listed(arguments)})"

    def cell(self, variable: ir.Variable, indexes: tuple[ir.Expr, ...]) -> str:
        if len(indexes) < 2:
            return self.text(indexes[0]) if indexes else "0"
        (row, column), width = indexes, prod(extents(variable, self.interpreter.sizes)[1:])
        return f"{self.text(row)} * {width} + {self.text(column)}"

    def read(self, variable: ir.Variable, cell: str) -> str:
        if variable.space is Space.SCRATCH:
            return f"battle.scratch[{self.interpreter.key_of(variable)}]"
        record = "tables" if variable.space is Space.MATCH else "state"
        self.records.add(record)
        return f"{record}[{self.interpreter.key_of(variable)}][{cell}]"

    def _operation(self, value: ir.Op) -> str:
        operation, place = value.operation, value.place
        operands = [self.text(operand) for operand in value.operands]
        if operation is Operation.CONVERT or operation is Operation.ASSUME:
            return f"(+{operands[0]})" if value.operands[0].type == FLAG else operands[0]
        if (form := _PLAIN.get(operation)) is not None:
            plain = form.format(*operands)
            if place and operation in _MAY_OVERFLOW:
                return (
                    f"(t if {SMALLEST} <= (t := {plain}) <= {LARGEST} else {failure(Fault.OVERFLOW, place)})"
                )
            return plain
        if operation in _OF_A_MEMBER and _is_member(value.operands[-1]):
            return _OF_A_MEMBER[operation].format(*operands)
        if operation is Operation.PRESENT:
            return f"(t if (t := {operands[0]}) >= 0 else {failure(Fault.NONE_USED, place)})"
        if operation is Operation.WITHIN and all(type(limit) is ir.Const for limit in value.operands[1:]):
            number, low, high = operands
            return f"(t if {low} <= (t := {number}) <= {high} else {failure(Fault.OUT_OF_RANGE, place)})"
        if operation is Operation.MEMBER_AT and type(value.operands[0]) is ir.Const and int(operands[0]) >= 0:
            number, members = operands
            return f"({number} if {members} >> {number} & 1 else {failure(Fault.OUT_OF_RANGE, place)})"
        evaluate = operation.facts.evaluate
        if evaluate is None:
            raise ir.NotLowered(value)
        name = self.interpreter.named(partial(_at_place, evaluate, place) if place else evaluate)
        return f"{name}({', '.join(operands)})"


def _is_member(value: ir.Expr) -> bool:
    return value.type.shape == Shape.MEMBER and value.type.of != "number"


def _at_place(evaluate: Callable[..., int], place: int, *operands: int) -> int:
    try:
        return evaluate(*operands)
    except Abort as abort:
        raise Abort(abort.fault, place) from None


class Formula:
    """An expression as a function of the battle and some locals. It is made when it is first needed."""

    def __init__(
        self, interpreter: Interpreter, value: ir.Expr, parameters: list[ir.Local] | None = None
    ) -> None:
        self._interpreter, self._value = interpreter, value
        self.parameters = by_name(free_locals(value)) if parameters is None else parameters
        positions = {local.name: position for position, local in enumerate(self.parameters)}
        self._position = positions.get(value.name) if type(value) is ir.Local else None

    @cached_property
    def function(self) -> Callable[..., Any]:
        made = Expressions(self._interpreter)
        parameters = made.parameters(self.parameters)
        body = f" return {made.text(self._value)}"
        return self._interpreter.define([*made.head(parameters), body])

    def value(self, battle: Run, held: Sequence[int]) -> int:
        """Most that are asked for in this way are constants and locals, which need no function."""
        if type(self._value) is ir.Const:
            return self._value.value
        if self._position is not None:
            return held[self._position]
        found: int = self.function(battle, *held)
        return found


class _Fold(Formula):
    """Its function takes the set first."""

    def __init__(self, interpreter: Interpreter, fold: ir.Fold) -> None:
        used = (local for local in free_locals((fold.test, fold.value)) if local.name != fold.member.name)
        super().__init__(interpreter, fold, by_name(used))
        self._fold = fold

    @cached_property
    def function(self) -> Callable[..., Any]:
        made, fold = Expressions(self._interpreter), self._fold
        parameters, member = made.parameters(self.parameters), made.target(fold.member)
        start, step = _FOLDS.get(fold.how, ("found = {}", "found[{member}] = {value}"))
        step = step.format(
            member=member, value=made.text(fold.value), overflow=failure(Fault.OVERFLOW, fold.place)
        )
        body = [
            f" {start}",
            f" {counting('left.bit_count()', fold.place)}",
            " while left:",
            f"  {member} = (left & -left).bit_length() - 1; left &= left - 1",
            f"  if {made.text(fold.test)}: {step}",
            f" return {_EXTREMES.get(fold.how, 'found')}",
        ]
        return self._interpreter.define([*made.head(["left", *parameters]), *body])
