"""Decides whether a matchup can be played in vector lanes, one battle in each. See lanes.h."""

from __future__ import annotations

from math import prod

from cardwright.contract.catalog import Shape

from ..ir import nodes as ir
from ..ir.graphs import components
from ..ir.nodes import Space
from ..ir.operations import Operation
from ..ir.program import Program, extents
from ..ir.traits import size
from ..ir.types import Type
from ..ir.walk import callees, walk

_LANE_BITS = 32
_LANE_LIMIT = 1 << _LANE_BITS
_MOST_CELLS = 32
# Past this, too few lanes take the same path at once.
_MOST_SIZE = 4000


def suits_lanes(program: Program) -> bool:
    functions = list(program.functions.values())
    calls = {function.name: callees(function) for function in functions}
    is_recursive = any(
        group[1:] or group[0] in calls[group[0]] for group in components(calls, calls.__getitem__)
    )
    return (
        not is_recursive
        and size(functions) <= _MOST_SIZE
        and all(_fits(node, program.sizes) for node in walk(functions))
    )


def _fits(node: ir.Node, sizes: dict[str, int]) -> bool:
    """A wider set is no trouble while it is a constant with small members."""

    def is_wide(of_type: Type) -> bool:
        return of_type.shape in (Shape.POOL, Shape.WORD) or (
            of_type.shape == Shape.SET and sizes.get(of_type.of, 0) > _LANE_BITS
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
            return node.value < _LANE_LIMIT
        case ir.Lookup():
            return max(node.table) < _LANE_LIMIT
        case ir.Op():
            return node.operation.facts.lanes is not None and not (
                node.operation == Operation.SINGLE and is_wide(node.type)
            )
        case ir.Fold(source=members) | ir.Group(options=members):
            return not is_wide(members.type)
    return node.facts.in_lanes
