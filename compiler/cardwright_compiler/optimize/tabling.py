"""Fills each `table` once for the module, ahead of the battles."""

from __future__ import annotations

from collections.abc import Container, Mapping
from dataclasses import replace
from math import prod

from ..ir import build
from ..ir import nodes as ir
from ..ir.graphs import components
from ..ir.nodes import Space
from ..ir.operations import Operation
from ..ir.program import Program
from ..ir.types import FLAG, NUMBER, VOID, set_of
from ..ir.variables import kind_variables
from ..ir.walk import callees

_FILL_TABLES = "fill the tables"


def each_argument(
    function: ir.Function, sizes: Mapping[str, int], kinds: Container[str], body: ir.Body
) -> ir.Body:
    for parameter in reversed(function.parameters):
        domain = parameter.type.of
        everyone = (
            kind_variables(domain).all
            if domain in kinds
            else ir.Const(set_of(domain), (1 << sizes[domain]) - 1)
        )
        body = (ir.Each(parameter, everyone, body),)
    return body


def parameter_domains(function: ir.Function) -> tuple[str, ...]:
    return tuple(parameter.type.of for parameter in function.parameters)


def tabulate(program: Program) -> Program:
    """A table with a cell that faults is not used, so that the fault happens in the battle that meets it."""
    functions, sizes = program.functions, program.sizes
    found = dict(functions)
    filling: list[ir.Statement] = []
    for group in components(functions, lambda name: callees(functions[name])):
        for function in (functions[name] for name in sorted(group) if functions[name].tabulated):
            arguments = function.parameters
            cell = build.read(
                ir.Variable(function.name, Space.MODULE, function.result, parameter_domains(function)),
                *arguments,
            )
            filled = build.read(ir.Variable(f"{function.name} cells filled", Space.MODULE, NUMBER))
            slow = replace(function, name=f"{function.name} worked out", tabulated=False, rare=True)
            attempt = ir.Attempt(
                (build.write(cell, build.call(slow, *arguments)), build.write(filled, build.add(filled, 1)))
            )
            fill = ir.Function(f"fill {function.name}", arguments, VOID, (attempt,), True, rare=True)
            is_whole = build.op(
                Operation.LIKELY,
                FLAG,
                build.equal(filled, prod(sizes[domain] for domain in parameter_domains(function))),
            )
            answer = ir.Return(ir.Either(function.result, is_whole, cell, build.call(slow, *arguments)))
            found.update(
                {
                    slow.name: slow,
                    fill.name: fill,
                    function.name: replace(function, body=(answer,), tabulated=False),
                }
            )
            filling += each_argument(function, sizes, set(), (ir.Invoke(None, fill.name, arguments),))
    found[_FILL_TABLES] = ir.Function(_FILL_TABLES, (), VOID, tuple(filling), True, rare=True)
    return replace(program, functions=found, fill_tables=_FILL_TABLES)
