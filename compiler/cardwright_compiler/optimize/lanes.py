"""Decides whether a matchup can be played in vector lanes, one battle in each. See lanes.h."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import prod

from cardwright.contract.catalog import Shape

from ..ir import nodes as ir
from ..ir.nodes import Space
from ..ir.operations import Operation
from ..ir.program import Program, extents
from ..ir.traits import size
from ..ir.types import Type
from ..ir.walk import walk

WIDE, NARROW = 32, 16
"""The bits of a lane."""
_MOST_CELLS = 32
# Past this, too few lanes take the same path at once.
_MOST_SIZE = 4000


def lane_bits(program: Program, start: Iterable[tuple[ir.Variable, int]]) -> int | None:
    """The narrowest lanes that can hold the program's constants and its starting state, if any can."""
    functions = list(program.functions.values())
    if program.is_recursive or size(functions) > _MOST_SIZE:
        return None
    nodes = [*walk(functions), *(ir.Const(variable.type, value) for variable, value in start)]
    return next((bits for bits in (NARROW, WIDE) if all(_fits(n, program.sizes, bits) for n in nodes)), None)


def holds(bits: int, low: int, high: int) -> bool:
    """Whether lanes of that many bits hold every number from `low` to `high`."""
    return -(1 << bits - 1) <= low and high < 1 << bits - 1


def _fits(node: ir.Node, sizes: dict[str, int], bits: int) -> bool:
    """A wider set is no trouble while it is a constant with small members."""

    def is_wide(of_type: Type) -> bool:
        return of_type.shape in (Shape.POOL, Shape.WORD) or (
            of_type.shape == Shape.SET and sizes.get(of_type.of, 0) > bits
        )

    def are_held(of_type: Type, values: Sequence[int]) -> bool:
        return (
            not max(values) >> bits if of_type.shape == Shape.SET else holds(bits, min(values), max(values))
        )

    if isinstance(node, ir.Expr) and node.type.shape in (Shape.POOL, Shape.WORD):
        return False
    match node:
        case ir.Read(variable=variable) | ir.Write(variable=variable):
            return (
                variable.space != Space.MODULE
                and not is_wide(variable.type)
                and prod(extents(variable, sizes)) <= _MOST_CELLS
            )
        case ir.Const():
            return are_held(node.type, [node.value])
        case ir.Lookup():
            return are_held(node.type, node.table)
        case ir.Roll():
            return are_held(node.target.type, node.site.faces)
        case ir.Op():
            return node.operation.facts.lanes is not None and not (
                node.operation == Operation.SINGLE and is_wide(node.type)
            )
        case ir.Fold(source=members) | ir.Group(options=members):
            return not is_wide(members.type)
        case ir.Case():
            return holds(bits, node.value, node.value)
    return node.facts.in_lanes
