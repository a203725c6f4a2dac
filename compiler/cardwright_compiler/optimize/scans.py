"""Finds the members whose cell in a byte-wide field passes a comparison, by scanning many bytes at once."""

from __future__ import annotations

from ..ir import build
from ..ir import nodes as ir
from ..ir.nodes import Region, Space
from ..ir.operations import Operation
from ..ir.program import extents
from ..ir.traits import mentions, plain
from ..ir.types import FLAG, set_of
from ..lower.layout import limits, storage_code
from .algebra import Algebra

_BYTES = {"b": range(-128, 128), "B": range(256)}
# For a comparison and the side that the cell is on: the scan, and whether that finds the members that fail.
_SCANS = {
    (Operation.EQUAL, 0): (Operation.SCAN, False),
    (Operation.EQUAL, 1): (Operation.SCAN, False),
    (Operation.UNEQUAL, 0): (Operation.SCAN, True),
    (Operation.UNEQUAL, 1): (Operation.SCAN, True),
    (Operation.LESS, 0): (Operation.SCAN_BELOW, False),
    (Operation.LESS, 1): (Operation.SCAN_ABOVE, False),
    (Operation.AT_MOST, 0): (Operation.SCAN_ABOVE, True),
    (Operation.AT_MOST, 1): (Operation.SCAN_BELOW, True),
}


def scanned(algebra: Algebra, test: ir.Op, member: ir.Local) -> ir.Expr | None:
    for side, cell in enumerate(map(plain, test.operands)):
        if (test.operation, side) not in _SCANS or not _is_field_of(algebra, cell, member):
            continue
        assert isinstance(cell, ir.Read)
        (scan, finds_failures), wanted = _SCANS[test.operation, side], test.operands[1 - side]
        code = storage_code(cell.variable.type, algebra.sizes)
        held = _BYTES.get(code, range(0))
        fits = all(end in held for end in limits(wanted.type, algebra.sizes))
        is_fixed = not mentions(wanted, member.name) and algebra.can_be_speculated(wanted)
        # The processor orders signed bytes only.
        if held and is_fixed and (scan is Operation.SCAN or (fits and code == "b")):
            of_type = set_of(member.type.of)
            found: ir.Expr = ir.Op(
                of_type, scan, (build.read(cell.variable, *[0] * len(cell.indexes)), wanted)
            )
            if not fits:
                found = build.only_if(found, _is_within(wanted, held))
            return build.difference(algebra.everyone(of_type), found) if finds_failures else found
    return None


def _is_within(value: ir.Expr, numbers: range) -> ir.Expr:
    ends = (build.number(numbers[0]), value), (value, build.number(numbers[-1]))
    return build.op(Operation.EAGER_AND, FLAG, *(build.op(Operation.AT_MOST, FLAG, *pair) for pair in ends))


def _is_field_of(algebra: Algebra, cell: ir.Expr, member: ir.Local) -> bool:
    if not isinstance(cell, ir.Read) or not cell.indexes or plain(cell.indexes[0]) != member:
        return False
    variable = cell.variable
    return (
        variable.space in (Space.STATE, Space.MATCH)
        and variable.region is Region.FIXED
        and variable.dimensions[0] == member.type.of
        and all(length == 1 for length in extents(variable, algebra.sizes)[1:])
        and all(isinstance(index, ir.Const) for index in cell.indexes[1:])
    )
