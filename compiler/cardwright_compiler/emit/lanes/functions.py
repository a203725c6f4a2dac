"""Writes all the functions of a matchup for lanes, and the loop that drives them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from math import prod

from ...ir import build
from ...ir import nodes as ir
from ...ir.nodes import Space
from ...ir.program import Measure, extents
from ...ir.traits import size
from ...ir.types import FLAG, VOID
from ...ir.walk import callees
from ...optimize.lanes import NARROW
from ...optimize.plans import LanesPlan
from ..context import Context
from ..wrapping import in_runs
from .writer import LaneWriter, lane_name

_MOST_INLINED = 150


@dataclass(frozen=True)
class _Member:
    name: str
    length: int


@dataclass(frozen=True)
class _Function:
    name: str
    inline: bool
    result: str
    parameters: list[str]
    declarations: list[str]
    lines: list[str]


@dataclass(frozen=True)
class WrittenLanes:
    members: list[_Member]
    functions: list[_Function]
    declarations: list[str]
    lines: list[str]  # they start the fresh battles, and play one turn of all
    measures: list[str]
    is_narrow: bool


def write_lanes(context: Context, plan: LanesPlan) -> WrittenLanes:
    program = plan.program
    for name in program.functions:
        lane_name(context, name)
    variables = [variable for variable in program.variables.values() if variable.space is not Space.MODULE]
    play = _play(context, plan)
    return WrittenLanes(
        [_Member(context.field_name(v.name), prod(extents(v, program.sizes))) for v in variables],
        [
            _function(context, plan, found)
            for name, found in program.functions.items()
            if name != program.play
        ],
        _declarations(play.locals),
        play.lines,
        [_measure(context, measure) for measure in program.measures],
        plan.bits == NARROW,
    )


def _declarations(names: Iterable[str]) -> list[str]:
    return in_runs(f"{name} = result" for name in names)


def _measure(context: Context, measure: Measure) -> str:
    call = f"{lane_name(context, measure.function)}(w, mask)"
    return f"lanes_number({call})" if measure.type == FLAG else call


def _function(context: Context, plan: LanesPlan, function: ir.Function) -> _Function:
    writer = LaneWriter(context, plan, function)
    parameters = [writer.local(parameter.name) for parameter in function.parameters]
    writer.body(function.body, "mask")
    return _Function(
        name=lane_name(context, function.name),
        inline=size(function) <= _MOST_INLINED and not callees(function),
        result="void" if function.result == VOID else "Lanes",
        parameters=["LaneBattle *w", *(f"Lanes {name}" for name in ("mask", *parameters))],
        declarations=_declarations(name for name in writer.locals if name not in parameters),
        lines=writer.lines,
    )


def _play(context: Context, plan: LanesPlan) -> LaneWriter:
    """Where `play` ends in a loop, new battles join at each turn of it, so that no lane idles for long."""
    play = plan.program.functions[plan.program.play]
    *opening, last = play.body or (ir.Return(),)
    opening, turn = (opening, last.body) if isinstance(last, ir.Loop) else ([*opening, last], (ir.Break(),))
    writer = LaneWriter(context, plan, play)
    starts = (
        ir.Write(variable, tuple(map(build.number, indexes)), ir.Const(variable.type, value))
        for variable, indexes, value in plan.start
    )
    writer.body((*starts, *opening), "fresh")
    writer.lines.append("mask = lanes_union(mask, fresh)")
    writer.turn(turn, "mask", writer.hold("done", "lanes(0)"), False)
    return writer
