"""Checks that IR is well formed: its types, its scopes, and where it may pause."""

from __future__ import annotations

from collections.abc import Container, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import assert_never

from cardwright.contract.catalog import Shape

from . import nodes as ir
from .operations import Family, Sort
from .printer import expression, show_function
from .program import Program
from .traits import functions_that
from .types import VOID, Type
from .walk import callees, defined, operands, walk

_SORTS = {
    Shape.NUMBER: Sort.INTEGER,
    Shape.MEMBER: Sort.INTEGER,
    Shape.ZONE: Sort.INTEGER,
    Shape.FLAG: Sort.FLAG,
    Shape.SET: Sort.SET,
    Shape.POOL: Sort.POOL,
    Shape.WORD: Sort.WORD,
}


class BrokenIR(AssertionError):
    """A stage of the compiler has a bug."""


class PassVerifier:
    """Follows one program through its passes, each of which leaves most functions alone."""

    def __init__(self) -> None:
        self._last: Program | None = None

    def __call__(self, step: str, program: Program) -> None:
        if missing := [name for name in program.roots if name not in program.functions]:
            raise BrokenIR(f"After {step}: the program starts at `{missing[0]}`, which is missing.")
        verify(step, program.functions, program.level, self._untouched(program))
        self._last = program

    def _untouched(self, program: Program) -> set[str]:
        if self._last is None or self._last.level != program.level:
            return set()
        old, new = self._last.functions, program.functions
        kept = old.keys() & new.keys()
        alike = {n for n in kept if (old[n].parameters, old[n].result) == (new[n].parameters, new[n].result)}
        return {name for name in kept if old[name] is new[name] and alike.issuperset(callees(new[name]))}


def verify(
    step: str, functions: Mapping[str, ir.Function], level: ir.Level, sound: Container[str] = ()
) -> None:
    """Raises `BrokenIR`, naming the step that came before. The bodies of the `sound` are taken on trust."""
    try:
        for name, function in functions.items():
            _need(name == function.name, "it is listed as `{}`", name)
            if name not in sound:
                _Verifier(functions, function, level).body(function.body)
        waiting = functions_that(functions, lambda node: node.facts.waits)
        for function in functions.values():
            _check_pauses(function, waiting)
    except BrokenIR as broken:
        text = "It cannot be printed."
        with suppress(AssertionError, AttributeError):
            text = show_function(function)
        raise BrokenIR(f"After {step}, in `{function.name}`: {broken}.\n{text}") from None


def _need(holds: object, otherwise: str, *values: object) -> None:
    """The values fill the message's braces, which costs nothing while all is well."""
    if not holds:
        raise BrokenIR(otherwise.format(*values))


def _check_pauses(function: ir.Function, waiting: set[str]) -> None:
    """Only a statement of a procedure can be resumed."""
    _need(function.acts or function.name not in waiting, "it can wait, but is no procedure")
    for node in walk(function):
        if isinstance(node, ir.Call):
            _need(node.function not in waiting, "an expression calls `{}`, which can wait", node.function)
        elif isinstance(node, ir.Attempt):
            waits = any(inner.facts.waits for inner in walk(node)) or waiting.intersection(callees(node))
            _need(not waits, "an attempt can wait")


def _is_alike(one: Type, other: Type) -> bool:
    """Whether the engines hold them in the same way. Ranges are the checker's concern."""
    if Shape.SET == one.shape == other.shape:
        return one.of == other.of or not one.of or not other.of
    return _SORTS.get(one.shape) is _SORTS.get(other.shape)


class _Verifier:
    def __init__(self, functions: Mapping[str, ir.Function], function: ir.Function, level: ir.Level) -> None:
        self._functions, self._function, self._level = functions, function, level
        self._locals: dict[str, Type] = {}
        self._loops = 0
        self._blocks: list[str] = []
        self._define(function)

    def _define(self, node: ir.Node) -> None:
        for local in defined(node):
            earlier = self._locals.setdefault(local.name, local.type)
            _need(_is_alike(earlier, local.type), "{} is both {} and {}", local.name, earlier, local.type)

    def _admit(self, node: ir.Node) -> None:
        _need(isinstance(node, ir.Node), "{!r} is no node of the IR", node)
        _need(self._level <= node.facts.lasts_until, "a {} has not been lowered", type(node).__name__)

    def _typed(self, value: ir.Expr, wanted: Type) -> None:
        self._value(value)
        if not _is_alike(value.type, wanted):
            raise BrokenIR(f"{expression(value)} is {value.type}, where {wanted} is needed")

    def _sorted(self, value: ir.Expr, wanted: Sort) -> None:
        self._value(value)
        if wanted is not Sort.ANY and _SORTS.get(value.type.shape) is not wanted:
            raise BrokenIR(f"{expression(value)} is {value.type}, where {wanted.name.lower()} is needed")

    def _cell(self, variable: ir.Variable, indexes: tuple[ir.Expr, ...]) -> None:
        _need(len(indexes) == len(variable.dimensions), "{} has the wrong number of indexes", variable.name)
        for index in indexes:
            self._sorted(index, Sort.INTEGER)

    def _call(self, node: ir.Call | ir.Invoke, result: Type | None) -> None:
        _need(node.function in self._functions, "`{}` is not defined", node.function)
        callee = self._functions[node.function]
        _need(
            len(node.arguments) == len(callee.parameters),
            "`{}` has the wrong number of arguments",
            callee.name,
        )
        _need(
            result is None or _is_alike(result, callee.result), "`{}` does not give {}", callee.name, result
        )
        for argument, parameter in zip(node.arguments, callee.parameters, strict=True):
            self._typed(argument, parameter.type)

    def _value(self, value: ir.Expr) -> None:
        self._admit(value)
        match value:
            case ir.Const() | ir.ModeIs():
                pass
            case ir.Local():
                _need(value.name in self._locals, "{} is read before it has a value", value.name)
                _need(
                    _is_alike(value.type, self._locals[value.name]),
                    "{} is read as {}",
                    value.name,
                    value.type,
                )
            case ir.Read():
                _need(
                    _is_alike(value.type, value.variable.type),
                    "{} is read as {}",
                    value.variable.name,
                    value.type,
                )
                self._cell(value.variable, value.indexes)
            case ir.Lookup():
                self._value(value.index)
            case ir.Op():
                self._operation(value)
            case ir.Call():
                self._call(value, value.type)
            case ir.Either():
                self._sorted(value.test, Sort.FLAG)
                self._typed(value.then, value.type)
                self._typed(value.otherwise, value.type)
            case ir.Fold():
                self._sorted(value.source, Sort.SET)
                self._define(value)
                self._sorted(value.test, Sort.FLAG)
                self._value(value.value)
            case ir.Argument():
                self._sorted(value.node, Sort.INTEGER)
            case _:
                assert_never(value)

    def _operation(self, value: ir.Op) -> None:
        facts, name = value.operation.facts, value.operation.name
        takes = facts.takes * len(value.operands) if facts.is_variadic else facts.takes
        _need(len(value.operands) == len(takes), "{} has the wrong number of operands", name)
        _need(
            facts.gives in (Sort.ANY, _SORTS.get(value.type.shape)), "{} does not give {}", name, value.type
        )
        _need(facts.faults or not value.place, "{} has a place, but no fault", name)
        for operand, wanted in zip(value.operands, takes, strict=True):
            if facts.family is Family.SET_ALGEBRA:
                self._typed(operand, value.type)
            else:
                self._sorted(operand, wanted)

    def body(self, statements: ir.Body) -> None:
        for statement in statements:
            self._admit(statement)
            self._statement(statement)

    def _statement(self, node: ir.Statement) -> None:
        match node:
            case ir.If():
                self._sorted(node.test, Sort.FLAG)
                self.body(node.then)
                self.body(node.otherwise)
            case ir.Switch():
                self._sorted(node.value, Sort.INTEGER)
                _need(
                    len({case.value for case in node.cases}) == len(node.cases), "a switch has a case twice"
                )
                for case in node.cases:
                    self.body(case.body)
            case ir.Loop() | ir.Each() | ir.EachAbility():
                self._loop(node)
            case ir.Block():
                self._blocks.append(node.label)
                self.body(node.body)
                self._blocks.pop()
            case ir.Attempt():
                self.body(node.body)
            case ir.Break() | ir.Continue():
                _need(self._loops, "a {} stands in no loop", type(node).__name__)
            case ir.Leave():
                _need(node.label in self._blocks, "no block {} is there to leave", node.label)
            case _:
                self._simple(node)
                self._define(node)

    def _loop(self, node: ir.Loop | ir.Each | ir.EachAbility) -> None:
        if isinstance(node, ir.Each):
            self._sorted(node.source, Sort.SET)
        elif isinstance(node, ir.EachAbility):
            _need(node.function in self._functions, "`{}` is not defined", node.function)
            self._sorted(node.piece, Sort.INTEGER)
        self._define(node)
        self._loops += 1
        self.body(node.body)
        self._loops -= 1

    def _simple(self, node: ir.Simple) -> None:
        if isinstance(node, ir.Waiting) and node.during:
            for value in (value for activity in node.during for value in activity.values):
                if not isinstance(value, ir.Local | ir.Const):
                    raise BrokenIR(f"an activity holds {expression(value)}")
                self._value(value)
            node = replace(node, during=None)
        match node:
            case ir.Assign():
                self._typed(node.value, node.target.type)
            case ir.Write():
                _need(node.variable.space is not ir.Space.MATCH, "{} cannot be written", node.variable.name)
                self._cell(node.variable, node.indexes)
                self._typed(node.value, node.variable.type)
            case ir.Invoke():
                self._call(node, node.target.type if node.target else None)
            case ir.Return(value=None):
                _need(self._function.result == VOID, "it returns no result")
            case ir.Return() if node.value:
                self._typed(node.value, self._function.result)
            case ir.Choose():
                self._sorted(node.player, Sort.INTEGER)
                for group in node.groups:
                    self._sorted(group.options, Sort.SET if group.member else Sort.FLAG)
                    self._define(group)
                    self._sorted(group.score, Sort.INTEGER)
            case _:
                for operand in operands(node):
                    self._value(operand)
