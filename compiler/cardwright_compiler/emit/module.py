"""Writes a whole module from the optimiser's plan."""

from __future__ import annotations

import struct
from dataclasses import dataclass

from cardwright.contract.digests import digest
from cardwright.contract.header import HEADER_SIZE
from cardwright.contract.layout import Layout, Record
from cardwright.contract.tally import FIRST_MEASURE

from ..ir import build
from ..ir.nodes import Region, Space
from ..ir.variables import MEMORY
from ..lower.layout import lay_out, lay_out_row
from ..optimize.plans import Plan
from .context import Context
from .expressions import Expressions
from .functions import write_function
from .lanes.functions import WrittenLanes, write_lanes
from .naming import comment
from .parts import WrittenModule
from .rendering import render
from .wrapping import wrapped

_STRUCTS = {
    "Variables": Space.STATE,
    "Tables": Space.MATCH,
    "Memos": Space.MEMO,
    "Scratch": Space.SCRATCH,
    "Shared": Space.MODULE,
}


@dataclass(frozen=True)
class _Measure:
    function: str
    position: int  # among the places that a battle adds to the tally
    offset: int  # from its value to its place


@dataclass(frozen=True)
class _Drivers:
    """The functions that the core module enters by. A single matchup has no `set_up`, `play` or memos."""

    set_up: str | None
    survey: str | None
    play: str | None
    direct_play: str | None
    fill_tables: str | None
    fill_memos: str | None
    rewind_facts: str | None
    place: str
    start: list[str]  # the statements that set a single matchup's first state
    measures: list[_Measure]
    stack_needed: int


@dataclass(frozen=True)
class _Module:
    title: str
    wide: list[int]
    structs: dict[str, list[str]]
    state_size: int
    memory_cells: int
    most_rows: int
    most_options: int
    drivers: _Drivers
    lanes: WrittenLanes | None


def write_module(plan: Plan) -> tuple[WrittenModule, Layout]:
    """Its Cython, and the program's layout with the frames of this module's resume points."""
    program, matchup = plan.program, plan.matchup
    context = Context(program, only_random=matchup is not None and matchup.only_random)
    definitions = [
        write_function(context, found, name in plan.inlined) for name, found in program.functions.items()
    ]
    drivers = _drivers(context, plan)
    lanes = write_lanes(context, matchup.lanes) if matchup and matchup.lanes else None
    fixed = [variable for variable in program.variables.values() if variable.region is Region.FIXED]
    records = {
        name: lay_out((v for v in fixed if v.space is space), program.sizes)
        for name, space in _STRUCTS.items()
    }
    records["Lasting"] = lay_out_row(program.variables.values(), program.sizes)
    structs = {name: _members(context, record) for name, record in records.items()}
    memory = program.sizes["memory"] if MEMORY.name in program.variables else 1
    module = _Module(
        title=comment(f"{'one matchup in ' if matchup else ''}the mode {program.mode} of {program.game}"),
        wide=sorted(context.wide),
        structs=structs,
        state_size=HEADER_SIZE + records["Variables"]["size"],
        memory_cells=-(-memory // 4) * 4,  # whole words
        most_rows=program.sizes["lasting"] if records["Lasting"]["variables"] else 0,
        most_options=context.most_options,
        drivers=drivers,
        lanes=lanes,
    )
    written = WrittenModule(
        wrapped(render("preamble", module)),
        {table.name: render("table", table) + "\n" for table in context.tables.values()},
        context.constants.used,
        context.constants.numbers,
        {found.name: found for found in definitions},
        wrapped(render("drivers", module)),
        tuple(map(context.function_name, program.roots)),
    )
    fingerprint = digest(program.layout["fingerprint"], written.source).hex()
    return written, {
        **program.layout,
        "frames": context.frames,
        "frame_activities": context.frame_activities,
        "fingerprint": fingerprint,
    }


def _drivers(context: Context, plan: Plan) -> _Drivers:
    program, writer = plan.program, Expressions(context)

    def named(function: str | None) -> str | None:
        return function and context.function_name(function)

    measures, offset = {}, FIRST_MEASURE
    for position, measure in enumerate(program.measures, 1):
        measures[measure.name] = _Measure(
            context.function_name(measure.function), position, offset - measure.low
        )
        offset += measure.high - measure.low + 1
    start = [
        f"{writer.cell(variable, tuple(map(build.number, indexes)))} = "
        + writer.constant(variable.type, value)
        for variable, indexes, value in (plan.matchup.start if plan.matchup else ())
        if value
    ]
    return _Drivers(
        set_up=named(program.set_up),
        survey=named(program.survey),
        play=None if plan.matchup else named(program.play),
        direct_play=named(program.direct_play),
        fill_tables=named(program.fill_tables),
        fill_memos=named(program.fill_memos),
        rewind_facts=named(program.rewind_facts),
        place=writer.place(program.functions[program.play].place),
        start=start,
        measures=list(measures.values()),
        stack_needed=plan.stack_needed,
    )


def _members(context: Context, record: Record) -> list[str]:
    """A prefix in C keeps an author's names clear of the system's macros."""
    members, end = [], 0
    for name, storage in record["variables"].items():
        identifier, lengths = (
            context.field_name(name),
            "".join(f"[{length}]" for _, length in storage["indexes"]),
        )
        c_type = context.storage_type(context.program.variables[name].type)
        if storage["offset"] > end:
            members.append(f"uint8_t padding_to_words{end}[{storage['offset'] - end}]")
        members.append(f'{c_type} {identifier} "of_{identifier}"{lengths}')
        end = storage["offset"] + storage["length"] * storage["words"] * struct.calcsize(storage["format"])
    if record["size"] > end:
        members.append(f"uint8_t padding_to_words0[{record['size'] - end}]")
    return members
