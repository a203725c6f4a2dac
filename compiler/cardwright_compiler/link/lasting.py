"""Makes the procedures that give and end lasting abilities.

Each has a row of the state, at a slot that it keeps while it lasts. Identical ones share a row, which
counts their copies. A new one takes the first free slot, and free rows at the end are dropped.
"""

from __future__ import annotations

from cardwright.contract.abilities import NodeColumn
from cardwright.contract.codes import Fault

from ..ir import build
from ..ir.nodes import (
    Assign,
    Body,
    Break,
    Each,
    Expr,
    Fail,
    Function,
    If,
    Invoke,
    Local,
    Loop,
    Return,
    Variable,
)
from ..ir.operations import Operation
from ..ir.types import FLAG, HOLDER, LASTING_SLOT, NODE, NUMBER, VOID, member_of, set_of
from ..ir.variables import (
    LASTING_COPIES,
    LASTING_COUNT,
    LASTING_HOLDER,
    LASTING_KIND,
    LASTING_NODE,
    LASTING_UNTIL,
    captured,
    of_node,
)
from ..model import linked
from ..model.rules import Kind
from .linker import Linker

SLOT = Local(member_of("lasting"), "slot")
_NODE = Local(NODE, "node")
_UNTIL = Local(NUMBER, "until")
_FIRST = build.number(0)
_COPIES = build.read(LASTING_COPIES, SLOT)
_IS_FREE = build.equal(build.read(LASTING_NODE, SLOT), 0)


def each_slot(test: Expr, body: Body, start: Expr = _FIRST) -> Body:
    """Runs a body for each `SLOT` that passes a test. Free slots are tested too."""
    upcoming = Local(LASTING_COUNT.type, "next slot")
    turn = (
        If(build.op(Operation.AT_MOST, FLAG, LASTING_COUNT, upcoming), (Break(),)),
        Assign(SLOT, build.assume(upcoming, SLOT.type)),
        Assign(upcoming, build.assume(build.add(upcoming, 1), upcoming.type)),
        If(test, body),
    )
    return (Assign(upcoming, start), Loop(turn))


def link_lasting(linker: Linker) -> None:
    remembered = [pronoun.variable for pronoun in linker.rules.pronouns.values() if not pronoun.has_start]
    _procedure(linker, "end lasting", (SLOT,), _end(remembered))
    is_due = build.equal(build.read(LASTING_UNTIL, SLOT), _UNTIL)
    _procedure(linker, linked.EXPIRE_AT, (_UNTIL,), _end_each(is_due))
    _define_expire_own(linker)
    for kind in linker.rules.kinds.values():
        pieces, piece = Local(set_of(kind.name), "pieces"), Local(member_of(kind.name), "piece")
        is_held = build.conjunction(
            build.equal(build.read(LASTING_KIND, SLOT), kind.number),
            build.contains(pieces, build.assume(build.read(LASTING_HOLDER, SLOT), piece.type)),
        )
        _procedure(linker, linked.expire_on(kind.name), (pieces,), _end_each(is_held))
        give_one, arguments = f"give to one {kind.name}", (_NODE, piece, _UNTIL)
        _procedure(linker, give_one, arguments, _give(linker, kind, piece, remembered))
        give_each = Each(piece, pieces, (Invoke(None, give_one, arguments),))
        body = (If(build.equal(_NODE, 0), (), (give_each,)),)
        _procedure(linker, linked.give_to(kind.name), (_NODE, pieces, _UNTIL), body)


def _procedure(linker: Linker, name: str, parameters: tuple[Local, ...], body: Body) -> None:
    linker.define(Function(name, parameters, VOID, body, acts=True))


def _end(remembered: list[Variable]) -> Body:
    """A free row is blank, so that equal positions are equal bytes."""
    columns = [LASTING_NODE, LASTING_HOLDER, LASTING_KIND, LASTING_UNTIL, LASTING_COPIES]
    columns += map(captured, remembered)
    blanks = (build.write(build.read(column, SLOT), column.default) for column in columns)
    drop_last = (
        If(build.equal(LASTING_COUNT, 0), (Break(),)),
        Assign(SLOT, build.assume(build.add(LASTING_COUNT, -1), SLOT.type)),
        If(_IS_FREE, (), (Break(),)),
        build.write(LASTING_COUNT, build.convert(SLOT, LASTING_COUNT.type)),
    )
    return (*blanks, Loop(drop_last))


def _end_each(test: Expr) -> Body:
    return each_slot(
        build.conjunction(build.negation(_IS_FREE), test), (Invoke(None, "end lasting", (SLOT,)),)
    )


def _define_expire_own(linker: Linker) -> None:
    holder, running = Local(HOLDER, "holder"), Local(LASTING_SLOT, "running")
    is_own = build.conjunction(
        build.equal(SLOT, running),
        build.negation(_IS_FREE),
        build.equal(build.read(LASTING_NODE, SLOT), of_node(NodeColumn.GRANTOR, _NODE)),
        build.equal(build.read(LASTING_HOLDER, SLOT), holder),
    )
    fewer = If(
        build.equal(_COPIES, 1),
        (Invoke(None, "end lasting", (SLOT,)),),
        (build.write(_COPIES, build.add(_COPIES, -1)),),
    )
    _procedure(linker, linked.EXPIRE_OWN, (_NODE, holder, running), each_slot(is_own, (fewer,)))


def _give(linker: Linker, kind: Kind, piece: Local, remembered: list[Variable]) -> Body:
    row: dict[Variable, Expr] = {
        LASTING_NODE: _NODE,
        LASTING_HOLDER: build.convert(piece, HOLDER),
        LASTING_KIND: build.number(kind.number),
        LASTING_UNTIL: _UNTIL,
    }
    # Pronouns that the ability never uses would only keep its copies apart.
    for pronoun in remembered:
        blank = build.constant(pronoun.type, pronoun.default)
        is_kept = of_node(NodeColumn.KEEPS_PRONOUNS, _NODE)
        row[captured(pronoun)] = build.either(pronoun.type, is_kept, build.read(pronoun), blank)
    is_same = build.conjunction(
        *(build.equal(build.read(column, SLOT), value) for column, value in row.items())
    )
    too_many = (Fail(Fault.TOO_MANY_LASTING, linker.place(kind.span)),)
    one_more: Body = (
        If(build.equal(_COPIES, LASTING_COPIES.type.high), too_many),
        build.write(_COPIES, build.add(_COPIES, 1)),
        Return(),
    )
    filled: Body = (
        *(build.write(build.read(column, SLOT), value) for column, value in row.items()),
        build.write(_COPIES, 1),
        Return(),
    )
    return (
        *each_slot(is_same, one_more),
        *each_slot(_IS_FREE, filled),
        If(build.equal(LASTING_COUNT, linker.rules.domains["lasting"].size), too_many),
        Assign(SLOT, build.assume(LASTING_COUNT, SLOT.type)),
        build.write(LASTING_COUNT, build.add(LASTING_COUNT, 1)),
        *filled,
    )
