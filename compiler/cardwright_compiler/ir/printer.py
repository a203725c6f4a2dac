"""The IR as text, for people."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from . import nodes as ir
from .program import Program

_SIGNS = {
    "add": "+",
    "subtract": "-",
    "multiply": "*",
    "equal": "==",
    "unequal": "!=",
    "less": "<",
    "at_most": "<=",
    "and": "and",
    "or": "or",
}


def show(program: Program) -> str:
    variables = [
        f"{found.space} {found.name}{''.join(f'[{size}]' for size in found.dimensions)}: {found.type}"
        for found in program.variables.values()
    ]
    return "\n\n".join(["\n".join(variables), *map(show_function, program.functions.values())]) + "\n"


def show_function(function: ir.Function) -> str:
    parameters = ", ".join(f"{parameter.name}: {parameter.type}" for parameter in function.parameters)
    head = (
        f"{'procedure' if function.acts else 'function'} `{function.name}`({parameters}) -> {function.result}"
    )
    return "\n".join(_block(head, function.body))


def _listed(values: Iterable[ir.Expr]) -> str:
    return ", ".join(map(expression, values))


def _cell(variable: ir.Variable, indexes: Iterable[ir.Expr]) -> str:
    return variable.name + "".join(f"[{expression(index)}]" for index in indexes)


def expression(value: ir.Expr) -> str:
    match value:
        case ir.Const():
            return hex(value.value) if value.type.shape in ("set", "pool") else str(value.value)
        case ir.Local():
            return value.name
        case ir.Read():
            return _cell(value.variable, value.indexes)
        case ir.Lookup():
            return f"`{value.name}`[{expression(value.index)}]"
        case ir.Op(operands=(left, right)) if value.name in _SIGNS:
            return f"({expression(left)} {_SIGNS[value.name]}{'!' * bool(value.place)} {expression(right)})"
        case ir.Op():
            return f"{value.name}{'!' * bool(value.place)}({_listed(value.operands)})"
        case ir.Call():
            return f"`{value.function}`({_listed(value.arguments)})"
        case ir.Either():
            return (
                f"({expression(value.then)} if {expression(value.test)} else {expression(value.otherwise)})"
            )
        case ir.Fold():
            members = f"{value.member.name} in {expression(value.source)} where {expression(value.test)}"
            return f"{value.how}({expression(value.value)} for {members})"
    return repr(value)


def _block(head: str, body: ir.Body) -> Iterator[str]:
    yield f"{head}:"
    yield from (f"  {line}" for statement in body for line in _statement(statement))


def _statement(statement: ir.Statement) -> Iterator[str]:
    match statement:
        case ir.Assign():
            yield f"{statement.target.name}: {statement.target.type} = {expression(statement.value)}"
        case ir.Write():
            yield f"{_cell(statement.variable, statement.indexes)} = {expression(statement.value)}"
        case ir.Invoke():
            target = f"{statement.target.name} = " if statement.target else ""
            yield f"{target}do `{statement.function}`({_listed(statement.arguments)})"
        case ir.If():
            yield from _block(f"if {expression(statement.test)}", statement.then)
            yield from _block("else", statement.otherwise) if statement.otherwise else ()
        case ir.Switch():
            for case in statement.cases:
                yield from _block(f"case {expression(statement.value)} is {case.value}", case.body)
        case ir.Loop():
            yield from _block("loop", statement.body)
        case ir.Block():
            yield from _block(f"block {statement.label}", statement.body)
        case ir.Each():
            yield from _block(
                f"for {statement.member.name} in {expression(statement.source)}", statement.body
            )
        case ir.EachAbility():
            yield from _block(
                f"for each ability {statement.listener} of {expression(statement.piece)}", statement.body
            )
        case ir.Choose():
            yield f"{statement.target.name} = choice of {expression(statement.player)}:"
            for group in statement.groups:
                options, score = expression(group.options), expression(group.score)
                yield f"  {group.base} {group.text!r}: {options} preferring {score}"
        case _:
            yield _simple(statement)


def _simple(statement: ir.Statement) -> str:
    match statement:
        case ir.Return(value=ir.Expr() as value) | ir.Finish(winner=value):
            return f"{type(statement).__name__.lower()} {expression(value)}"
        case ir.Log():
            return f"log {statement.site.kind} {statement.site.name}({_listed(statement.values)})"
        case ir.Roll():
            return f"{statement.target.name} = roll {statement.site.name}"
        case ir.Pick():
            return f"{statement.target.name} = random one of {expression(statement.source)}"
        case ir.Leave(label=detail) | ir.Fail(fault=detail) | ir.Mark(point=detail):
            return f"{type(statement).__name__.lower()} {detail}"
    return type(statement).__name__.lower()
