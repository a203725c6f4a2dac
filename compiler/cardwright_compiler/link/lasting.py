"""Makes the procedures that give and end lasting abilities.

Each has a row of the state, at a slot that it keeps while it lasts. Identical ones share a row, which
counts their copies. A new one takes the first free slot, and free rows at the end are dropped.
"""

from __future__ import annotations

from cardwright.contract.abilities import NodeColumn
from cardwright.contract.codes import MOST_PLAYERS, Fault

from ..ir import build
from ..ir.nodes import (
    Assign,
    Body,
    Break,
    Each,
    Expr,
    Fail,
    If,
    Invoke,
    Local,
    Loop,
    Return,
    Variable,
)
from ..ir.operations import Operation
from ..ir.types import FLAG, HOLDER, LASTING_SLOT, NODE, NUMBER, PLAYER, between, member_of, set_of
from ..ir.variables import (
    LASTING_COPIES,
    LASTING_COUNT,
    LASTING_HOLDER,
    LASTING_KIND,
    LASTING_NODE,
    LASTING_SOURCE,
    LASTING_UNTIL,
    captured,
    of_node,
)
from ..model import linked
from ..model.holders import first_giver, is_from_a_token
from ..model.rules import Kind, Rules
from .linker import Linker
from .renewal import renewal

SLOT = Local(member_of("lasting"), "slot")
_NODE = Local(NODE, "node")
_UNTIL = Local(NUMBER, "until")
_GIVER = Local(PLAYER.or_none, "giver")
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
    giver = (_GIVER,) if linker.rules.token_kinds else ()
    linker.procedure("end lasting", (SLOT,), _end(linker.rules))
    is_due = build.equal(build.read(LASTING_UNTIL, SLOT), _UNTIL)
    linker.procedure(linked.EXPIRE_AT, (_UNTIL,), end_each(is_due))
    _define_expire_own(linker)
    for kind in linker.rules.kinds.values():
        pieces, piece = Local(set_of(kind.name), "pieces"), Local(member_of(kind.name), "piece")
        linker.procedure(linked.expire_on(kind.name), (pieces,), end_each(is_held_by(kind, pieces)))
        give_one, arguments = f"give to one {kind.name}", (_NODE, piece, _UNTIL, *giver)
        linker.procedure(give_one, arguments, _give(linker, kind, piece))
        give_each = Each(piece, pieces, (Invoke(None, give_one, arguments),))
        body = (If(build.equal(_NODE, 0), (), (give_each,)),)
        linker.procedure(linked.give_to(kind.name), (_NODE, pieces, _UNTIL, *giver), body)


def is_held_by(kind: Kind, pieces: Expr) -> Expr:
    return build.conjunction(
        build.equal(build.read(LASTING_KIND, SLOT), kind.number),
        build.contains(pieces, build.assume(build.read(LASTING_HOLDER, SLOT), member_of(kind.name))),
    )


def remembered(rules: Rules) -> list[Variable]:
    return [pronoun.variable for pronoun in rules.pronouns.values() if not pronoun.has_start]


def columns(rules: Rules) -> list[Variable]:
    own = [LASTING_NODE, LASTING_HOLDER, LASTING_KIND, LASTING_UNTIL, LASTING_COPIES]
    return [*own, *([LASTING_SOURCE] if rules.token_kinds else []), *map(captured, remembered(rules))]


def _end(rules: Rules) -> Body:
    """A free row is blank, so that equal positions are equal bytes."""
    blanks = (build.write(build.read(column, SLOT), column.default) for column in columns(rules))
    drop_last = (
        If(build.equal(LASTING_COUNT, 0), (Break(),)),
        Assign(SLOT, build.assume(build.add(LASTING_COUNT, -1), SLOT.type)),
        If(_IS_FREE, (), (Break(),)),
        build.write(LASTING_COUNT, build.convert(SLOT, LASTING_COUNT.type)),
    )
    return (*blanks, Loop(drop_last))


def end_each(test: Expr) -> Body:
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
    linker.procedure(linked.EXPIRE_OWN, (_NODE, holder, running), each_slot(is_own, (fewer,)))


def _give(linker: Linker, kind: Kind, piece: Local) -> Body:
    row: dict[Variable, Expr] = {
        LASTING_NODE: _NODE,
        LASTING_HOLDER: build.convert(piece, LASTING_HOLDER.type),
        LASTING_KIND: build.number(kind.number),
        LASTING_UNTIL: _UNTIL,
    }
    if linker.rules.token_kinds:
        seat = build.convert(_GIVER, between(-1, MOST_PLAYERS - 1))
        source = build.add(seat, first_giver(linker.rules) + 1)
        row[LASTING_SOURCE] = build.either(
            LASTING_SOURCE.type, is_from_a_token(linker.rules, _NODE), source, _FIRST
        )
    # Pronouns that the ability never uses would only keep its copies apart.
    for pronoun in remembered(linker.rules):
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
    return (
        *renewal(linker.rules, _NODE, piece),
        *each_slot(is_same, one_more),
        *new_row(linker, kind, row | {LASTING_COPIES: build.number(1)}),
    )


def new_row(linker: Linker, kind: Kind, row: dict[Variable, Expr]) -> Body:
    """It ends its procedure."""
    filled: Body = (
        *(build.write(build.read(column, SLOT), value) for column, value in row.items()),
        Return(),
    )
    is_full = build.equal(LASTING_COUNT, linker.rules.domains["lasting"].size)
    return (
        *each_slot(_IS_FREE, filled),
        If(is_full, (Fail(Fault.TOO_MANY_LASTING, linker.place(kind.span)),)),
        Assign(SLOT, build.assume(LASTING_COUNT, SLOT.type)),
        build.write(LASTING_COUNT, build.add(LASTING_COUNT, 1)),
        *filled,
    )
