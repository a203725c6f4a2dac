"""The IR as text, for people."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import assert_never

from cardwright.contract.catalog import Shape

from . import nodes as ir
from .program import Program
from .types import FLAG, VOID
from .walk import defined, operands


def show(program: Program) -> str:
    variables = "\n".join(map(_declaration, program.variables.values()))
    return "\n\n".join([variables, *map(show_function, program.functions.values())]) + "\n"


def _declaration(variable: ir.Variable) -> str:
    dimensions = "".join(f"[{size}]" for size in variable.dimensions)
    return f"{variable.space.name.lower()} {variable.name}{dimensions}: {variable.type}"


def show_function(function: ir.Function) -> str:
    parameters = ", ".join(f"{parameter.name}: {parameter.type}" for parameter in function.parameters)
    head = f"{'procedure' if function.acts else 'function'} `{function.name}`({parameters})"
    if function.result != VOID:
        head += f" -> {function.result}"
    if function.direct:
        head += ", never pausing"
    return "\n".join(_block(head, function.body))


def _listed(values: Iterable[ir.Expr]) -> str:
    return ", ".join(map(expression, values))


def _cell(variable: ir.Variable, indexes: Iterable[ir.Expr]) -> str:
    return variable.name + "".join(f"[{expression(index)}]" for index in indexes)


def expression(value: ir.Expr) -> str:
    match value:
        case ir.Const():
            if value.type == FLAG:
                return "true" if value.value else "false"
            return hex(value.value) if value.type.shape in (Shape.SET, Shape.POOL) else str(value.value)
        case ir.Local():
            return value.name
        case ir.Read():
            return _cell(value.variable, value.indexes)
        case ir.Lookup():
            return f"`{value.name}`[{expression(value.index)}]"
        case ir.Op():
            return _operation(value)
        case ir.Call():
            return f"`{value.function}`({_listed(value.arguments)})"
        case ir.Either():
            return (
                f"({expression(value.then)} if {expression(value.test)} else {expression(value.otherwise)})"
            )
        case ir.Fold():
            members = f"{value.member.name} in {expression(value.source)} where {expression(value.test)}"
            return f"{value.how.name.lower()}({expression(value.value)} for {members})"
        case ir.Argument():
            return f"slot {len(value.earlier)} of {expression(value.node)}"
        case ir.ModeIs():
            return f"mode is {value.mode}"
        case _:
            assert_never(value)


def _operation(value: ir.Op) -> str:
    """An exclamation mark says that it can fault."""
    mark, sign = "!" if value.place else "", value.operation.facts.sign
    if sign:
        return "(" + f" {sign}{mark} ".join(map(expression, value.operands)) + ")"
    return f"{value.operation.name.lower()}{mark}({_listed(value.operands)})"


def _block(head: str, body: ir.Body) -> Iterator[str]:
    yield f"{head}:"
    yield from (f"  {line}" for statement in body for line in _statement(statement))


def _statement(node: ir.Statement) -> Iterator[str]:
    match node:
        case ir.If():
            yield from _block(f"if {expression(node.test)}", node.then)
            if node.otherwise:
                yield from _block("else", node.otherwise)
        case ir.Switch():
            for case in node.cases:
                yield from _block(f"case {expression(node.value)} is {case.value}", case.body)
        case ir.Loop():
            yield from _block("loop", node.body)
        case ir.Attempt():
            yield from _block("attempt", node.body)
        case ir.Block():
            yield from _block(f"block {node.label}", node.body)
        case ir.Each():
            yield from _block(f"for {node.member.name} in {expression(node.source)}", node.body)
        case ir.EachAbility():
            names = f"{node.node.name}, {node.slot.name}"
            yield from _block(
                f"for {names} in listener {node.listener} of {expression(node.piece)}", node.body
            )
        case ir.Break():
            yield "break"
        case ir.Continue():
            yield "continue"
        case ir.Leave():
            yield f"leave {node.label}"
        case ir.Choose():
            yield f"{node.target.name} = choice of {expression(node.player)}:"
            for group in node.groups:
                member = f"{group.member.name} in " if group.member else ""
                options, score = expression(group.options), expression(group.score)
                yield f"  {group.text!r}: {member}{options} preferring {score}"
        case _:
            yield _simple(node)


def _simple(node: ir.Simple) -> str:
    target = "".join(f"{local.name}: {local.type} = " for local in defined(node))
    match node:
        case ir.Assign():
            return target + expression(node.value)
        case ir.Write():
            return f"{_cell(node.variable, node.indexes)} = {expression(node.value)}"
        case ir.Invoke():
            return f"{target}do `{node.function}`({_listed(node.arguments)})"
        case ir.Log():
            return f"log {node.site.kind} {node.site.name}({_listed(node.values)})"
        case ir.Roll():
            return f"{target}roll {node.site.name}" + (", watched" if node.is_watched else "")
        case ir.Fail():
            return f"fail {node.fault.name.lower()}"
        case _:
            values = (value for value in operands(node) if not isinstance(value, ir.Activity))
            return f"{target}{type(node).__name__.lower()} {_listed(values)}".rstrip()
