"""Spells out loops over sets and abilities, so that all that a paused loop remembers is in locals."""

from __future__ import annotations

from itertools import count
from typing import Any

from ..ir import build
from ..ir.nodes import Assign, Body, Break, Call, Const, Each, EachAbility, Function, If, Local, Loop
from ..ir.types import WORD, between
from ..ir.variables import KindVariables
from ..ir.walk import rewrite, walk


def spell_out_loops(function: Function) -> Function:
    numbers = count(1)

    def spell_out(node: Any) -> Any:
        if isinstance(node, Each):
            return _each(node, Local(node.source.type, f"rest {next(numbers)}"))
        return (
            spell_out_abilities(node, Local(WORD, f"cursor {next(numbers)}"))
            if isinstance(node, EachAbility)
            else node
        )

    return rewrite(function, spell_out)


def _each(loop: Each, rest: Local) -> Body:
    turn = (
        If(build.negation(build.occupied(rest)), (Break(),)),
        Assign(loop.member, build.op("first", loop.member.type, rest)),
        Assign(rest, build.op("drop_first", rest.type, rest)),
    )
    return (Assign(rest, loop.source), Loop(turn + loop.body))


def spell_out_abilities(loop: EachAbility, cursor: Local) -> Body:
    start = build.convert(build.read(KindVariables(loop.kind).first, loop.listener, loop.piece), WORD)
    slot = build.add(build.op("quarter", between(0, 0xFFFF), cursor, build.number(2)), -1)
    taken = (
        Assign(loop.node, build.op("quarter", loop.node.type, cursor, build.number(0))),
        Assign(loop.slot, build.convert(slot, loop.slot.type)),
    )
    used = {node for node in walk(loop.body) if isinstance(node, Local)}
    turn = (
        Assign(cursor, Call(WORD, loop.function, (cursor, loop.piece))),
        If(build.equal(cursor, Const(WORD, 0)), (Break(),)),
        *(assignment for assignment in taken if assignment.target in used),
        Assign(cursor, build.op("past_node", WORD, cursor)),
        *loop.body,
    )
    return (Assign(cursor, start), Loop(turn))
