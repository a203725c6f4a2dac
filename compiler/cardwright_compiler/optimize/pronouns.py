"""Has a handler that never waits save and restore the pronouns as one block of words.

One that may wait keeps a local for each, since resampling must know what its frame holds.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

from ..ir import build
from ..ir import nodes as ir
from ..ir.liveness import pausing_functions
from ..ir.program import Program
from ..ir.traits import mentions
from ..ir.types import set_of
from ..ir.variables import is_pronoun
from ..ir.walk import bodies, rewrite, walk
from ..lower.layout import bytes_of_pronouns

_BITS = "bits of the pronouns"
_BLOCK = build.read(ir.Variable("pronouns", ir.Space.STATE, set_of(_BITS), region=ir.Region.PRONOUNS))

_Run = frozenset[tuple[ir.Variable, ir.Local]]
"""Some pronouns, each with the local that holds its outer value."""


def save_pronouns_together(program: Program) -> Program:
    pronouns = set(filter(is_pronoun, program.variables.values()))
    if len(pronouns) < 2:
        return program
    pausing = pausing_functions(program.functions)
    functions = {
        name: function if name in pausing else _with_blocks(function, pronouns)
        for name, function in program.functions.items()
    }
    sizes = program.sizes | {_BITS: 8 * bytes_of_pronouns(pronouns, program.sizes)}
    return replace(program, functions=functions, sizes=sizes)


def _with_blocks(function: ir.Function, pronouns: set[ir.Variable]) -> ir.Function:
    runs = [
        (sort, run)
        for node in walk(function)
        for _, body in bodies(node)
        for sort, run, _ in _runs(body)
        if sort and {pronoun for pronoun, _ in run} == pronouns
    ]
    blocks = {
        run: ir.Local(_BLOCK.type, f"outer pronouns {number}")
        for number, (_, run) in enumerate(runs)
        if {sort for sort, other in runs if other == run} == {ir.Assign, ir.Write}
        and all(mentions(function, local.name) == sum(other == run for _, other in runs) for _, local in run)
    }

    def joined(body: ir.Body) -> Iterator[ir.Statement]:
        for sort, run, statements in _runs(body):
            if run not in blocks:
                yield from statements
            elif sort is ir.Assign:
                yield ir.Assign(blocks[run], _BLOCK)
            else:
                yield build.write(_BLOCK, blocks[run])

    def join(node: Any) -> Any:
        changes = {name: tuple(joined(body)) for name, body in bodies(node)}
        return replace(node, **changes) if changes else node

    return rewrite(function, join) if blocks else function


def _runs(body: ir.Body) -> Iterator[tuple[type | None, _Run, ir.Body]]:
    """Its stretches of saves, of restores and of other statements."""
    for sort, group in groupby(body, key=lambda statement: _copied(statement) and type(statement)):
        statements = tuple(group)
        yield sort, frozenset(filter(None, map(_copied, statements))), statements


def _copied(statement: ir.Statement) -> tuple[ir.Variable, ir.Local] | None:
    match statement:
        case ir.Assign(target=local, value=ir.Read(variable=variable)) if is_pronoun(variable):
            return variable, local
        case ir.Write(variable=variable, value=ir.Local() as local) if is_pronoun(variable):
            return variable, local
    return None
