"""Replaces a loop that compares one byte-wide field of each member with a scan of many bytes at once."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..ir import build
from ..ir import nodes as ir
from ..ir.nodes import FoldKind, Space
from ..ir.operations import Operation
from ..ir.program import Program
from ..ir.traits import Traits, mentions, plain
from ..ir.walk import rewrite
from ..lower.layout import limits, storage_code
from ..optimize.algebra import Algebra

_BYTES = {"b": range(-128, 128), "B": range(256)}


def use_scans(program: Program) -> Program:
    algebra = Algebra(program.sizes, lambda _: Traits())

    def is_scanned(cell: ir.Expr, wanted: ir.Expr, member: ir.Local) -> bool:
        if not isinstance(cell, ir.Read) or tuple(map(plain, cell.indexes)) != (member,):
            return False
        held = _BYTES.get(storage_code(cell.variable.type, program.sizes), range(0))
        return (
            cell.variable.space in (Space.STATE, Space.MATCH)
            and cell.variable.dimensions == (member.type.of,)
            and all(end in held for end in limits(wanted.type, program.sizes))
            and not mentions(wanted, member.name)
            and algebra.is_cheap(wanted)
        )

    def scan(node: Any) -> Any:
        match node:
            case ir.Fold(
                how=FoldKind.EVERY | FoldKind.ANY,
                test=ir.Op(operation=Operation.EQUAL, operands=(left, right)),
            ):
                for cell, wanted in ((plain(left), right), (plain(right), left)):
                    if isinstance(cell, ir.Read) and is_scanned(cell, wanted, node.member):
                        equal = ir.Op(
                            node.source.type, Operation.SCAN, (build.read(cell.variable, 0), wanted)
                        )
                        found = build.intersect(node.source, equal)
                        return found if node.how == FoldKind.EVERY else build.occupied(found)
        return node

    return replace(
        program, functions={name: rewrite(found, scan) for name, found in program.functions.items()}
    )
