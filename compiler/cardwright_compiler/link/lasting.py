"""Makes the procedures that give and end lasting abilities."""

from __future__ import annotations

from cardwright._engine import Fault

from ..check.checker import Checker
from ..check.model import Kind
from ..ir import build
from ..ir.nodes import (
    Assign,
    Body,
    Continue,
    Each,
    Expr,
    Fail,
    Fold,
    Function,
    If,
    Invoke,
    Local,
    Op,
    Variable,
)
from ..ir.types import HOLDER, LASTING_SLOT, NODE, NUMBER, VOID, member_of, set_of
from ..ir.variables import (
    LASTING_COPIES,
    LASTING_HOLDER,
    LASTING_KIND,
    LASTING_NODE,
    LASTING_UNTIL,
    LASTING_USED,
    captured,
    of_node,
)

_SLOT = Local(member_of("lasting"), "slot")
_NODE = Local(NODE, "node")
_UNTIL = Local(NUMBER, "until")
_COPIES = build.read(LASTING_COPIES, _SLOT)


def link_lasting(checker: Checker) -> None:
    remembered = [pronoun.variable for pronoun in checker.rules.pronouns.values() if not pronoun.has_start]
    columns = [
        LASTING_NODE,
        LASTING_HOLDER,
        LASTING_KIND,
        LASTING_UNTIL,
        LASTING_COPIES,
        *map(captured, remembered),
    ]
    # A free slot is blank, so that equal positions are equal bytes.
    blanks = tuple(build.write(build.read(column, _SLOT), column.default) for column in columns)
    freed = build.write(LASTING_USED, build.difference(LASTING_USED, build.single(_SLOT)))
    _procedure(checker, "end lasting", (_SLOT,), (freed, *blanks))
    _procedure(
        checker, "expire at", (_UNTIL,), _end_each(build.equal(build.read(LASTING_UNTIL, _SLOT), _UNTIL))
    )
    holder, running = Local(HOLDER, "holder"), Local(LASTING_SLOT, "running")
    is_own = build.conjunction(
        build.equal(_SLOT, running),
        build.equal(build.read(LASTING_NODE, _SLOT), of_node("grantor", _NODE)),
        build.equal(build.read(LASTING_HOLDER, _SLOT), holder),
    )
    fewer = If(
        build.equal(_COPIES, 1),
        (Invoke(None, "end lasting", (_SLOT,)),),
        (build.write(_COPIES, build.add(_COPIES, -1)),),
    )
    _procedure(
        checker, "expire own", (_NODE, holder, running), (Each(_SLOT, LASTING_USED, (If(is_own, (fewer,)),)),)
    )
    for kind in checker.rules.kinds.values():
        pieces = Local(set_of(kind.name), "pieces")
        is_held = build.conjunction(
            build.equal(build.read(LASTING_KIND, _SLOT), kind.number),
            build.contains(pieces, build.assume(build.read(LASTING_HOLDER, _SLOT), member_of(kind.name))),
        )
        _procedure(checker, f"expire on {kind.name}", (pieces,), _end_each(is_held))
        _procedure(
            checker, f"give to {kind.name}", (_NODE, pieces, _UNTIL), _give(checker, kind, pieces, remembered)
        )


def _procedure(checker: Checker, name: str, parameters: tuple[Local, ...], body: Body) -> None:
    checker.define(Function(name, parameters, VOID, body, acts=True))


def _end_each(test: Expr) -> Body:
    return (Each(_SLOT, LASTING_USED, (If(test, (Invoke(None, "end lasting", (_SLOT,)),)),)),)


def _give(checker: Checker, kind: Kind, pieces: Local, remembered: list[Variable]) -> Body:
    piece = Local(member_of(kind.name), "piece")
    free, same = Local(LASTING_USED.type, "free"), Local(LASTING_USED.type, "same")
    row: dict[Variable, Expr] = {
        LASTING_NODE: _NODE,
        LASTING_HOLDER: build.convert(piece, HOLDER),
        LASTING_KIND: build.number(kind.number),
        LASTING_UNTIL: _UNTIL,
        **{captured(pronoun): build.read(pronoun) for pronoun in remembered},
    }
    is_same = build.conjunction(
        *(build.equal(build.read(column, _SLOT), value) for column, value in row.items())
    )
    too_many = (Fail(Fault.TOO_MANY_LASTING, checker.place(kind.span)),)
    one_more = (
        Assign(_SLOT, build.op("first", _SLOT.type, same)),
        If(build.equal(_COPIES, LASTING_COPIES.type.high), too_many),
        build.write(_COPIES, build.add(_COPIES, 1)),
        Continue(),
    )
    body = (
        Assign(same, Fold(same.type, "every", _SLOT, LASTING_USED, is_same, build.TRUE)),
        If(build.occupied(same), one_more),
        Assign(free, build.difference(Op(free.type, "everyone", ()), LASTING_USED)),
        If(build.occupied(free), (), too_many),
        Assign(_SLOT, build.op("first", _SLOT.type, free)),
        build.write(LASTING_USED, build.union(LASTING_USED, build.single(_SLOT))),
        *(build.write(build.read(column, _SLOT), value) for column, value in row.items()),
        build.write(_COPIES, 1),
    )
    return (If(build.equal(_NODE, 0), (), (Each(piece, pieces, body),)),)
