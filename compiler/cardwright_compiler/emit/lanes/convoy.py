"""Decides whether a matchup suits lanes, and writes all its functions and their driver."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from typing import Any

from ...ir import nodes as ir
from ...ir.graphs import components
from ...ir.program import Program, extents
from ...ir.types import VOID, Type
from ...ir.walk import callees, reachable, walk
from ...optimize.traits import size
from ..context import Context
from ..functions import flatten
from .choices import spell_out_choices
from .writer import LaneWriter, constant, lane_name

_LANE_BITS = 32
_LANE_LIMIT = 1 << _LANE_BITS
_MOST_CELLS = 32
_MOST_INLINED = 150
# Past this, too few lanes take the same path at once.
_MOST_SIZE = 4000
_NOT_IN_LANES = ("span", "quarter", "quarters", "past_node", "signed", "join")


def write_convoy(
    context: Context,
    program: Program,
    policies: list[int],
    start: Callable[[ir.Variable, Sequence[int]], int],
) -> dict[str, Any] | None:
    """What the template needs, or None if this matchup cannot be played in lanes."""
    measures = [measure.function for measure in program.measures]
    names = reachable([program.play, *measures], lambda name: callees(program.functions[name]))
    if not _suits_lanes(program, names):
        return None
    program = flatten(
        replace(
            program, functions={name: spell_out_choices(program.functions[name], policies) for name in names}
        )
    )
    for name in program.functions:
        lane_name(context, name)
    variables = [variable for variable in program.variables.values() if variable.space != "module"]
    starts = [
        (
            f"w.{context.field_name(variable.name)}[{position}]",
            constant(ir.Const(variable.type, start(variable, indexes))),
        )
        for variable in variables
        if variable.space == "state"
        for position, indexes in enumerate(product(*map(range, extents(variable, program.sizes))))
    ]
    return {
        "members": [(context.field_name(v.name), prod(extents(v, program.sizes))) for v in variables],
        "functions": [
            _function(context, program, found)
            for name, found in program.functions.items()
            if name != program.play
        ],
        "starts": starts,
        "measures": [
            (lane_name(context, found.function), found.type.shape == "flag") for found in program.measures
        ],
        **_play(context, program),
    }


def _suits_lanes(program: Program, names: list[str]) -> bool:
    functions = [program.functions[name] for name in names]
    calls = {function.name: callees(function) for function in functions}
    is_recursive = any(
        group[1:] or group[0] in calls[group[0]] for group in components(names, calls.__getitem__)
    )
    return (
        not is_recursive
        and size(functions) <= _MOST_SIZE
        and all(_fits(node, program.sizes) for node in walk(functions))
    )


def _fits(node: object, sizes: dict[str, int]) -> bool:
    """A wider set is no trouble while it is a constant with small members."""

    def is_wide(of_type: Type) -> bool:
        return of_type.shape in ("pool", "word") or (
            of_type.shape == "set" and sizes.get(of_type.of, 0) > _LANE_BITS
        )

    match node:
        case ir.Read(variable=variable) | ir.Write(variable=variable):
            return (
                variable.space != "module"
                and not is_wide(variable.type)
                and prod(extents(variable, sizes)) <= _MOST_CELLS
            )
        case ir.Expr() if node.type.shape in ("pool", "word"):
            return False
        case ir.Const():
            return node.value < _LANE_LIMIT
        case ir.Lookup():
            return max(node.table) < _LANE_LIMIT
        case ir.Op():
            return node.name not in _NOT_IN_LANES and not (node.name == "single" and is_wide(node.type))
        case ir.Fold(source=members) | ir.Group(options=members):
            return not is_wide(members.type)
    return True


def _function(context: Context, program: Program, function: ir.Function) -> dict[str, Any]:
    writer = LaneWriter(context, program, function)
    parameters = [writer.local(parameter.name) for parameter in function.parameters]
    writer.body(function.body, "mask")
    return {
        "name": lane_name(context, function.name),
        "inline": size(function) <= _MOST_INLINED and not callees(function),
        "gives": function.result != VOID,
        "parameters": parameters,
        "locals": [name for name in writer.locals if name not in parameters],
        "lines": writer.lines,
    }


def _play(context: Context, program: Program) -> dict[str, Any]:
    """Where `play` ends in a loop, new battles join at each turn of it, so that no lane idles for long."""
    play = program.functions[program.play]
    *opening, last = play.body or (ir.Return(),)
    opening, turn = (opening, last.body) if isinstance(last, ir.Loop) else ([*opening, last], (ir.Break(),))
    writer = LaneWriter(context, program, play)
    writer.body(tuple(opening), "fresh")
    writer.lines.append("mask = lanes_union(mask, fresh)")
    writer.turn(turn, "mask", writer.hold("done", "lanes(0)"), False)
    return {"locals": list(writer.locals), "lines": writer.lines}
