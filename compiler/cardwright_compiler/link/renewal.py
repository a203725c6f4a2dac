"""Blanks what a line remembers `afresh when given`, when that line is given to a piece."""

from __future__ import annotations

from cardwright.contract.abilities import NodeColumn

from ..ir import build
from ..ir.nodes import Assign, Body, Break, Case, Expr, If, Local, Loop, Switch
from ..ir.types import HOLDER, NODE
from ..ir.variables import of_node
from ..model.cells import blank, memory_cell
from ..model.rules import Rules

_PART = Local(NODE, "part")


def renewal(rules: Rules, gift: Expr, piece: Expr) -> Body:
    holder = build.convert(piece, HOLDER)
    cases = tuple(
        Case(
            phrase.number,
            tuple(
                statement
                for position in sorted(phrase.footprint.renewed)
                for statement in blank(memory_cell(_PART, holder, position, phrase.footprint.memory))
            ),
        )
        for phrase in rules.phrases
        if phrase.footprint.renewed
    )
    if not cases:
        return ()
    step = of_node(NodeColumn.TO_NEXT_MEMORY, _PART)
    turn = (
        Switch(of_node(NodeColumn.PHRASE, _PART), cases),
        If(build.equal(step, 0), (Break(),)),
        Assign(_PART, build.assume(build.add(build.convert(_PART, step.type), step), NODE)),
    )
    return Assign(_PART, gift), Loop(turn)
