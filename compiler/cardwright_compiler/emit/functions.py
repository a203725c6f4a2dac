"""Readies a program's functions for writing, decides which the C compiler must inline, and writes each."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from typing import Any

from cardwright._engine import LINE_BITS

from ..ir import nodes as ir
from ..ir.graphs import components
from ..ir.program import Program
from ..ir.types import FLAG, VOID
from ..ir.walk import callees, reachable, rewrite, walk
from ..lower.liveness import free_locals
from ..lower.loops import spell_out_loops
from ..optimize.folds import lift_folds
from ..optimize.traits import size
from ..optimize.turns import count_turns
from .context import Context
from .naming import comment
from .statements import Resumption, Statements

_ALWAYS_INLINED = 8
_INLINED_IN_PLAYOUTS = 120


@dataclass(frozen=True)
class Written:
    name: str
    origin: str
    inline: bool
    result: str
    parameters: list[str]
    declarations: list[str]
    resumptions: list[Resumption]
    lines: list[str]


def flatten(program: Program) -> Program:
    """With no fold, loop over a set, or long telling left inside any function."""
    parts = {
        part.name: part
        for function in program.functions.values()
        for own in _lift_tellings(function)
        for part in lift_folds(own)
    }
    counted = count_turns(parts, program.sizes, program.functions[program.play].place)
    return replace(program, functions={name: spell_out_loops(part) for name, part in counted.items()})


def _lift_tellings(function: ir.Function) -> list[ir.Function]:
    """A value that faults while it is told must be caught, and that would slow the whole function."""
    lifted: list[ir.Function] = []

    def lift(node: Any) -> Any:
        if not isinstance(node, ir.Log) or not any(
            isinstance(n, ir.Call | ir.Fold) or (isinstance(n, ir.Op) and n.place) for n in walk(node)
        ):
            return node
        free = tuple(sorted(free_locals(node), key=lambda local: local.name))
        lifted.append(
            ir.Function(f"tell {len(lifted) + 1} in {function.name}", free, VOID, (node,), rare=True)
        )
        return ir.If(ir.Op(FLAG, "logging", ()), (ir.Invoke(None, lifted[-1].name, free),))

    rewritten = rewrite(function, lift)
    return [*lifted, rewritten]


def inlined_functions(context: Context) -> set[str]:
    functions = context.program.functions
    calls = {
        name: [n.function for n in walk(f) if isinstance(n, ir.Call | ir.Invoke)]
        for name, f in functions.items()
    }
    sites = Counter(callee for called in calls.values() for callee in called)
    hot = reachable(
        sorted(context.direct),
        lambda name: (
            c
            for c in calls[name]
            if functions[c].role is ir.Role.ROUTINE and not functions[c].rare and not functions[c].acts
        ),
    )
    limits = dict.fromkeys(hot, _INLINED_IN_PLAYOUTS)
    grown: dict[str, int] = {}
    for group in components(functions, lambda name: callees(functions[name])):
        for name in group:
            function = functions[name]
            total = size(function) + sum(grown.get(callee, 0) for callee in calls[name])
            is_small = total <= limits.get(name, _ALWAYS_INLINED) or (name in limits and sites[name] == 1)
            inlined_calls = {other: calls[other] if other in grown else [] for other in group}
            is_in_inlined_cycle = name in reachable(calls[name], defaultdict(list, inlined_calls).__getitem__)
            if is_small and not function.rare and not is_in_inlined_cycle:
                grown[name] = total
    return set(grown)


def write_function(context: Context, function: ir.Function, inline: bool) -> Written:
    writer = Statements(context, function)
    parameters = [writer.local(parameter) for parameter in function.parameters]
    lines = writer.body(function.body)
    by_type: dict[str, list[str]] = defaultdict(list)
    for name, c_type in writer.locals.items():
        if name not in parameters:
            zero = f"join{c_type.removeprefix('Set')}(0)" if c_type.startswith("Set") else "0"
            by_type[c_type].append(f"{name} = {zero}")
    declarations = [f"{c_type} {', '.join(names)}" for c_type, names in by_type.items()]
    if writer.resumptions:
        declarations += ["int point", "const int64_t *frame"]
    if writer.attempts:
        declarations.append("Attempt attempt")
    span, files = function.span, context.program.layout["files"]
    origin = (
        f"{comment(files[function.place >> LINE_BITS])}:{span.line}  {comment(span.source)}" if span else ""
    )
    typed = ["Battle *b", *(f"{writer.locals[name]} {name}" for name in parameters)]
    name = context.function_name(function.name)
    return Written(
        name, origin, inline, context.c_type(function.result), typed, declarations, writer.resumptions, lines
    )
