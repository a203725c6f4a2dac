"""Answers the union of a table's cells over a set, such as all the neighbours of a region, without a loop.

Each byte of the set looks up its share in a second table, which is filled once beside the first.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..ir import build
from ..ir import nodes as ir
from ..ir.nodes import FoldKind, Space
from ..ir.operations import Operation
from ..ir.program import Program
from ..ir.traits import plain
from ..ir.types import between, member_of, set_of
from ..ir.walk import rewrite
from ..lower.layout import words

_BYTES = "byte values"
_BYTE = ir.Local(member_of(_BYTES), "byte")
# A loop over one word is quick enough, and past two the second table would crowd the processor's cache.
_WORDS = 2
# Rows of just 256 cells would lie a page apart, and push each other out of that cache.
_ROW_LENGTH = 268


def look_up_unions(program: Program) -> Program:
    sizes = program.sizes
    added: dict[str, ir.Function] = {}
    filling: list[ir.Statement] = []

    def look_up(node: Any) -> Any:
        match node:
            case ir.Fold(
                how=FoldKind.UNION, test=build.TRUE, value=ir.Either(then=ir.Read() as cell) as value
            ):
                table, domain = cell.variable, node.member.type.of
                suits = words(node.source.type, sizes) == words(table.type, sizes) == _WORDS
                if (
                    table.space is Space.MODULE
                    and tuple(map(plain, cell.indexes)) == (node.member,)
                    and suits
                ):
                    name = f"union of {table.name}"
                    if name not in added:
                        shares = replace(table, name=name, dimensions=(-(-sizes[domain] // 8), _ROW_LENGTH))
                        added[name] = _union(node, value.test, shares)
                        filling.append(_fill(node.member, cell, shares, sizes[domain]))
                    return build.call(added[name], node.source)
        return node

    functions = {name: rewrite(found, look_up) for name, found in program.functions.items()}
    if not added or program.fill_tables is None:
        return program
    fill = functions[program.fill_tables]
    functions[fill.name] = replace(fill, body=(*fill.body, *filling))
    return replace(program, functions=functions | added, sizes=sizes | {_BYTES: 256})


def _union(fold: ir.Fold, is_whole: ir.Expr, shares: ir.Variable) -> ir.Function:
    members = ir.Local(fold.source.type, "the members")
    has_several = build.occupied(build.op(Operation.DROP_FIRST, members.type, members))
    looked_up = ir.Op(fold.type, Operation.SHARES, (build.read(shares, 0, 0), members))
    answer = ir.Either(
        fold.type, build.conjunction(has_several, is_whole), looked_up, replace(fold, source=members)
    )
    return ir.Function(shares.name, (members,), fold.type, (ir.Return(answer),))


def _fill(member: ir.Local, cell: ir.Read, shares: ir.Variable, size: int) -> ir.Statement:
    number, eight = build.convert(member, between(0, size - 1)), build.number(8)
    position, bit = (build.arithmetic(how, number, eight, 0) for how in (Operation.DIVIDE, Operation.MODULO))
    share = build.read(shares, position, build.convert(_BYTE, between(0, 255)))
    has_member = build.contains(build.convert(_BYTE, set_of("number")), bit)
    add = ir.If(has_member, (build.include(share, cell),))
    each_byte = ir.Each(_BYTE, ir.Const(set_of(_BYTES), (1 << 256) - 1), (add,))
    return ir.Each(member, ir.Const(set_of(member.type.of), (1 << size) - 1), (each_byte,))
