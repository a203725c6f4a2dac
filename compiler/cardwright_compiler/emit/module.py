"""Writes a whole module: the general one for a mode, or the one for a single matchup."""

from __future__ import annotations

import hashlib
import struct

from cardwright._catalog import Catalog
from cardwright._engine import PolicyCode
from cardwright._layout import Layout, Record
from cardwright._match import Match
from cardwright._results import FIRST_MEASURE

from ..ir.build import number
from ..ir.nodes import Region
from ..ir.program import Program
from ..ir.variables import LASTING_COUNT, MEMORY
from ..lower.layout import HEADER_SIZE, lay_out, lay_out_row
from ..optimize.general import DIRECT, optimize
from ..optimize.knowledge import CardPoolKnowledge, Knowledge
from ..optimize.matchup import MatchKnowledge, specialize
from ..optimize.tabling import FILL_TABLES, LEARN_THE_MATCH
from ..stack import on_a_deep_stack
from .context import Context
from .expressions import Expressions
from .functions import flatten, inlined_functions, write_function
from .lanes.convoy import write_convoy
from .naming import comment
from .rendering import render
from .scans import with_scans
from .stack_depth import stack_needed

_STRUCTS = {
    "Variables": "state",
    "Tables": "match",
    "Learnt": "learnt",
    "Scratch": "scratch",
    "Shared": "module",
}


@on_a_deep_stack
def general_module(program: Program, cards: Catalog | None = None) -> tuple[str, Layout]:
    """With `cards`, it leaves out the phrases that they do not use."""
    program = flatten(with_scans(optimize(program, CardPoolKnowledge(cards) if cards else Knowledge())))
    context = Context(program, (name for name, found in program.functions.items() if found.direct))
    named = context.function_name
    source = _render(
        context,
        title=f"the mode {program.mode} of {program.game}",
        convoy=None,
        play=named(program.play),
        direct_play=program.play + DIRECT in program.functions and named(program.play + DIRECT),
        set_up=named(program.set_up),
        learn_the_match=named(LEARN_THE_MATCH),
        place=program.functions[program.play].place,
    )
    fingerprint = hashlib.blake2b(
        f"{program.layout['fingerprint']}{source}".encode(), digest_size=8
    ).hexdigest()
    return source, {**program.layout, "frames": context.frames, "fingerprint": fingerprint}


@on_a_deep_stack
def matchup_module(program: Program, match: Match, policies: list[int]) -> str:
    knowledge = MatchKnowledge(program, match, policies)
    special = specialize(program, knowledge)
    program = flatten(special)
    context = Context(program, program.functions, only_random=set(policies) == {PolicyCode.RANDOM})
    written = Expressions(context)
    cells = [
        (variable, indexes)
        for variable in (*program.variables.values(), LASTING_COUNT.variable)
        if variable.space == "state"
        for indexes in knowledge.indexes_at_start(variable)
    ]
    start = [
        f"{written.cell(variable, tuple(map(number, indexes)))} = {written.constant(variable.type, value)}"
        for variable, indexes in dict.fromkeys(cells)
        if (value := knowledge.cell(variable, indexes))
    ]
    title = f"one matchup in the mode {program.mode} of {program.game}"
    convoy = write_convoy(context, special, policies, knowledge.cell)
    direct_play = context.function_name(program.play)
    return _render(context, title=title, play=None, direct_play=direct_play, start=start, convoy=convoy)


def _render(context: Context, title: str, **drivers: object) -> str:
    program, inlined = context.program, inlined_functions(context)
    functions = [
        write_function(context, function, name in inlined) for name, function in program.functions.items()
    ]
    fixed = [variable for variable in program.variables.values() if variable.region is Region.FIXED]
    records = {
        name: lay_out((v for v in fixed if v.space == space), program.sizes)
        for name, space in _STRUCTS.items()
    }
    records["Lasting"] = lay_out_row(program.variables.values(), program.sizes)
    memory = program.sizes["memory"] if MEMORY.name in program.variables else 1
    measures, offset = [], FIRST_MEASURE
    for position, measure in enumerate(program.measures, 1):
        function = context.function_name(measure.function)
        measures.append(
            {"name": measure.name, "function": function, "offset": offset - measure.low, "position": position}
        )
        offset += measure.high - measure.low + 1
    structs = {name: _members(context, record) for name, record in records.items()}
    return render(
        "module",
        **drivers,
        title=comment(title),
        functions=functions,
        structs=structs,
        wide=sorted(context.wide),
        tables=context.tables.values(),
        measures=measures,
        objective=next((found for found in measures if found["name"] == program.layout["maximizes"]), None),
        fill_tables=context.function_name(FILL_TABLES),
        state_size=HEADER_SIZE + records["Variables"]["size"],
        most_options=context.most_options,
        memory_cells=-(-memory // 4) * 4,  # whole words
        most_rows=program.sizes["lasting"] if records["Lasting"]["variables"] else 0,
        stack_needed=stack_needed(program),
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
        members.append(f'{c_type} {identifier} "of_{identifier}"{lengths}')
        end = storage["offset"] + storage["length"] * storage["words"] * struct.calcsize(storage["format"])
    return members + [f"uint8_t padding_to_words0[{record['size'] - end}]"] * (record["size"] > end)
