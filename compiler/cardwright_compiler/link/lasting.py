"""Makes the procedures that give and end lasting abilities.

Each has a row of the state, at a slot that it keeps while it lasts. Identical ones share a row, which
counts their copies. A new one takes the first free slot, and free rows at the end are dropped.
"""

from __future__ import annotations

from cardwright._engine import Fault

from ..check.checker import Checker
from ..check.model import Kind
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
        If(build.op("at_most", FLAG, LASTING_COUNT, upcoming), (Break(),)),
        Assign(SLOT, build.assume(upcoming, SLOT.type)),
        Assign(upcoming, build.assume(build.add(upcoming, 1), upcoming.type)),
        If(test, body),
    )
    return (Assign(upcoming, start), Loop(turn))


def link_lasting(checker: Checker) -> None:
    remembered = [pronoun.variable for pronoun in checker.rules.pronouns.values() if not pronoun.has_start]
    _procedure(checker, "end lasting", (SLOT,), _end(remembered))
    is_due = build.equal(build.read(LASTING_UNTIL, SLOT), _UNTIL)
    _procedure(checker, "expire at", (_UNTIL,), _end_each(is_due))
    _define_expire_own(checker)
    for kind in checker.rules.kinds.values():
        pieces, piece = Local(set_of(kind.name), "pieces"), Local(member_of(kind.name), "piece")
        is_held = build.conjunction(
            build.equal(build.read(LASTING_KIND, SLOT), kind.number),
            build.contains(pieces, build.assume(build.read(LASTING_HOLDER, SLOT), piece.type)),
        )
        _procedure(checker, f"expire on {kind.name}", (pieces,), _end_each(is_held))
        give_one, arguments = f"give to one {kind.name}", (_NODE, piece, _UNTIL)
        _procedure(checker, give_one, arguments, _give(checker, kind, piece, remembered))
        give_each = Each(piece, pieces, (Invoke(None, give_one, arguments),))
        body = (If(build.equal(_NODE, 0), (), (give_each,)),)
        _procedure(checker, f"give to {kind.name}", (_NODE, pieces, _UNTIL), body)


def _procedure(checker: Checker, name: str, parameters: tuple[Local, ...], body: Body) -> None:
    checker.define(Function(name, parameters, VOID, body, acts=True))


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


def _define_expire_own(checker: Checker) -> None:
    holder, running = Local(HOLDER, "holder"), Local(LASTING_SLOT, "running")
    is_own = build.conjunction(
        build.equal(SLOT, running),
        build.negation(_IS_FREE),
        build.equal(build.read(LASTING_NODE, SLOT), of_node("grantor", _NODE)),
        build.equal(build.read(LASTING_HOLDER, SLOT), holder),
    )
    fewer = If(
        build.equal(_COPIES, 1),
        (Invoke(None, "end lasting", (SLOT,)),),
        (build.write(_COPIES, build.add(_COPIES, -1)),),
    )
    _procedure(checker, "expire own", (_NODE, holder, running), each_slot(is_own, (fewer,)))


def _give(checker: Checker, kind: Kind, piece: Local, remembered: list[Variable]) -> Body:
    row: dict[Variable, Expr] = {
        LASTING_NODE: _NODE,
        LASTING_HOLDER: build.convert(piece, HOLDER),
        LASTING_KIND: build.number(kind.number),
        LASTING_UNTIL: _UNTIL,
    }
    # Pronouns that the ability never uses would only keep its copies apart.
    for pronoun in remembered:
        blank = build.constant(pronoun.type, pronoun.default)
        is_kept = of_node("keeps_pronouns", _NODE)
        row[captured(pronoun)] = build.either(pronoun.type, is_kept, build.read(pronoun), blank)
    is_same = build.conjunction(
        *(build.equal(build.read(column, SLOT), value) for column, value in row.items())
    )
    too_many = (Fail(Fault.TOO_MANY_LASTING, checker.place(kind.span)),)
    one_more = (
        If(build.equal(_COPIES, LASTING_COPIES.type.high), too_many),
        build.write(_COPIES, build.add(_COPIES, 1)),
        Return(),
    )
    filled = (
        *(build.write(build.read(column, SLOT), value) for column, value in row.items()),
        build.write(_COPIES, 1),
        Return(),
    )
    return (
        *each_slot(is_same, one_more),
        *each_slot(_IS_FREE, filled),
        If(build.equal(LASTING_COUNT, checker.rules.domains["lasting"].size), too_many),
        Assign(SLOT, build.assume(LASTING_COUNT, SLOT.type)),
        build.write(LASTING_COUNT, build.add(LASTING_COUNT, 1)),
        *filled,
    )
