"""Writes one function, with its locals and the line that it comes from."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from cardwright.contract.codes import file_and_line

from ..ir import nodes as ir
from ..ir.walk import callees
from .context import Context
from .naming import comment
from .parts import Definition
from .rendering import render
from .statements import Resumption, Statements
from .wrapping import WIDTH, in_runs, wrapped


@dataclass(frozen=True)
class _Function:
    name: str
    origin: str
    inline: bool
    result: str
    parameters: list[str]
    declarations: list[str]
    first_point: str
    resumptions: list[Resumption]
    lines: list[str]


def write_function(context: Context, function: ir.Function, inline: bool) -> Definition:
    writer = Statements(context, function)
    parameters = [writer.local(parameter) for parameter in function.parameters]
    lines = writer.body(function.body)
    by_type: dict[str, list[str]] = defaultdict(list)
    for name, c_type in writer.locals.items():
        if name not in parameters:
            zero = f"join{c_type.removeprefix('Set')}(0)" if c_type.startswith("Set") else "0"
            by_type[c_type].append(f"{name} = {zero}")
    declarations = [f"{c_type} {run}" for c_type, names in by_type.items() for run in in_runs(names)]
    if writer.resumptions:
        declarations += ["int point", "const int64_t *frame"]
    if writer.attempts:
        declarations.append("Attempt attempt")
    span, files = function.span, context.program.layout["files"]
    origin = (
        f"{comment(files[file_and_line(function.place)[0]])}:{span.line}  {comment(span.source)}"
        if span
        else ""
    )
    typed = ["Battle *b", *(f"{writer.locals[name]} {name}" for name in parameters)]
    name = context.function_name(function.name)
    written = _Function(
        name,
        origin[: WIDTH - 2].rstrip(),
        inline,
        context.c_type(function.result),
        typed,
        declarations,
        writer.first_point,
        writer.resumptions,
        lines,
    )
    return Definition(
        name,
        wrapped(render("function", written)),
        written.result,
        ", ".join(typed),
        tuple(map(context.function_name, callees(function))),
        inline,
        home="" if function.direct else files[file_and_line(function.place)[0]],
    )
