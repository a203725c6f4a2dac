"""Spells out loops over sets and abilities, so that all that a paused loop remembers is in locals."""

from __future__ import annotations

from itertools import count
from typing import Any

from cardwright.contract.abilities import CursorField

from ..ir import build
from ..ir.nodes import Assign, Body, Break, Call, Const, Each, EachAbility, Function, If, Local, Loop
from ..ir.operations import Operation
from ..ir.traits import never_ends
from ..ir.types import FLAG, WORD
from ..ir.variables import kind_variables
from ..ir.walk import rewrite, walk


def spell_out_loops(function: Function) -> Function:
    nodes = list(walk(function))
    if {Each, EachAbility}.isdisjoint(map(type, nodes)):
        return function
    # Some of its loops may have been spelt out before.
    taken = {node.name for node in nodes if isinstance(node, Local)}
    numbers = (n for n in count(1) if taken.isdisjoint((f"rest {n}", f"cursor {n}")))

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
        Assign(loop.member, build.op(Operation.FIRST, loop.member.type, rest)),
        Assign(rest, build.op(Operation.DROP_FIRST, rest.type, rest)),
    )
    return (Assign(rest, loop.source), Loop(turn + loop.body))


def spell_out_abilities(loop: EachAbility, cursor: Local) -> Body:
    start = build.convert(build.read(kind_variables(loop.kind).first, loop.listener, loop.piece), WORD)
    slot = build.add(build.cursor_field(cursor, CursorField.SLOT_PLUS_ONE), -1)
    taken = (
        Assign(loop.node, build.cursor_field(cursor, CursorField.NODE, loop.node.type)),
        Assign(loop.slot, build.convert(slot, loop.slot.type)),
    )
    used = {node for node in walk(loop.body) if isinstance(node, Local)}
    turn = (
        Assign(cursor, Call(WORD, loop.function, (cursor, loop.piece))),
        If(build.equal(cursor, Const(WORD, 0)), (Break(),)),
        *(assignment for assignment in taken if assignment.target in used),
        Assign(cursor, build.op(Operation.PAST_NODE, WORD, cursor)),
        *loop.body,
    )
    # Most lists have one node.
    has_ended = build.op(Operation.LIKELY, FLAG, build.equal(cursor, Const(WORD, 0)))
    ending = () if loop.body and never_ends(loop.body[-1]) else (If(has_ended, (Break(),)),)
    return (Assign(cursor, start), Loop(turn + ending))
