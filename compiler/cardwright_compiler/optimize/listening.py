"""Makes the test before a run of listeners one byte's look for each piece that the hook is about.

The match's tables have a mask for each parameter, and a flag for the phrases that hear it whoever it is
about. These bytes are filled from them once for each match.
"""

from __future__ import annotations

from dataclasses import replace
from functools import reduce
from typing import Any

from cardwright.contract.variables import Builtin, KindVariable

from ..ir import build
from ..ir import nodes as ir
from ..ir.nodes import Space
from ..ir.operations import Operation
from ..ir.program import Program
from ..ir.types import FLAG, member_of
from ..ir.variables import kind_variables
from ..ir.walk import rewrite


def flag_listeners(program: Program) -> Program:
    flags = _Flags(program)
    assert program.fill_memos is not None
    functions = {name: rewrite(found, flags.in_test) for name, found in program.functions.items()}
    fill = functions[program.fill_memos]
    loops = (
        ir.Each(_piece(kind), kind_variables(kind).all, tuple(writes.values()))
        for kind, writes in flags.fillings.items()
    )
    return replace(program, functions=functions | {fill.name: replace(fill, body=(*loops, *fill.body))})


class _Flags:
    def __init__(self, program: Program) -> None:
        self._labels = program.labels
        self.fillings: dict[str, dict[ir.Variable, ir.Write]] = {}

    def in_test(self, node: Any) -> Any:
        if not isinstance(node, ir.If | ir.Either):
            return node
        bound: list[tuple[ir.Read, ir.Expr]] = []
        unbound: list[ir.Expr] = []
        for part in _alternatives(node.test):
            match part:
                case ir.Read(variable=ir.Variable(role=Builtin.HEARD)):
                    unbound.append(part)
                case ir.Op(operation=Operation.CONTAINS, operands=(masks, piece)) if (
                    not piece.type.maybe and all(map(_is_listening, _alternatives(masks)))
                ):
                    bound += [(mask, piece) for mask in _alternatives(masks) if isinstance(mask, ir.Read)]
                case _:
                    return node
        looks = [self._look(mask, piece, unbound if n == 0 else []) for n, (mask, piece) in enumerate(bound)]
        if not looks:
            return node
        return replace(node, test=ir.Op(FLAG, Operation.UNLIKELY, (reduce(_either, looks),)))

    def _look(self, mask: ir.Read, piece: ir.Expr, others: list[ir.Expr]) -> ir.Expr:
        kind, (row,) = mask.variable.kind, mask.indexes
        assert isinstance(row, ir.Const)
        label = self._labels[str(mask.variable.dimensions[0])][row.value]
        flags = ir.Variable(
            f"{kind} heard {row.value} {label}{' or anyhow' if others else ''}", Space.MEMO, FLAG, (kind,)
        )
        is_heard = reduce(_either, others, build.contains(mask, _piece(kind)))
        self.fillings.setdefault(kind, {})[flags] = build.write(build.read(flags, _piece(kind)), is_heard)
        return build.read(flags, piece)


def _piece(kind: str) -> ir.Local:
    return ir.Local(member_of(kind), f"{kind} heard")


def _either(one: ir.Expr, other: ir.Expr) -> ir.Expr:
    return ir.Op(FLAG, Operation.EAGER_OR, (one, other))


def _alternatives(value: ir.Expr) -> list[ir.Expr]:
    if isinstance(value, ir.Op) and value.operation in (Operation.EAGER_OR, Operation.UNION):
        return [part for operand in value.operands for part in _alternatives(operand)]
    return [value]


def _is_listening(mask: ir.Expr) -> bool:
    return isinstance(mask, ir.Read) and mask.variable.role is KindVariable.LISTENING
