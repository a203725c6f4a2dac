"""Finds the abilities that a piece has now. `cardwright.contract.abilities` describes the tables that this
reads."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from cardwright.contract.abilities import CursorField, NodeColumn, Route
from cardwright.contract.names import fold

from ..ir import build
from ..ir.nodes import (
    Assign,
    Body,
    Call,
    Const,
    EachAbility,
    Expr,
    Function,
    If,
    Local,
    Loop,
    Return,
    Role,
    holders_of_list,
    next_ability,
)
from ..ir.operations import Operation
from ..ir.types import (
    CURSOR_FIELD,
    FLAG,
    LASTING_SLOT,
    NODE,
    WORD,
    between,
    member_of,
    set_of,
)
from ..ir.variables import LASTING_COPIES, LASTING_COUNT, LASTING_HOLDER, LASTING_NODE, NODE_CELLS, of_node
from ..model import linked
from ..model.phrases import Phrase
from ..model.rules import Kind, PointSort
from .holding import is_live, lasting_slots, link_holding
from .lasting import SLOT, each_slot
from .linker import Linker

_NODE = Local(NODE, "node")


def link_abilities(linker: Linker) -> None:
    link_holding(linker)
    for kind in linker.rules.kinds.values():
        _define_indirect(linker, kind)
        _define_cursor(linker, kind)
        _define_has(linker, kind)
        _define_face_with(linker, kind)


def _define_indirect(linker: Linker, kind: Kind) -> None:
    """The pieces that now have any node of a list, from a position on."""
    position, found = Local(member_of("cells"), "position"), Local(set_of(kind.name), "found")
    holder = build.single(build.assume(build.read(LASTING_HOLDER, SLOT), member_of(kind.name)))
    turn = (
        Assign(
            _NODE,
            build.assume(build.op(Operation.ABS, NODE_CELLS.type, build.read(NODE_CELLS, position)), NODE),
        ),
        If(build.equal(_NODE, 0), (Return(found),)),
        If(
            build.equal(of_node(NodeColumn.ROUTE, _NODE), Route.LASTING),
            lasting_slots(_NODE, (Assign(found, build.union(found, holder)),)),
            (Assign(found, build.union(found, Call(found.type, f"{kind.name} holding", (_NODE,)))),),
        ),
        Assign(position, build.assume(build.add(build.convert(position, CURSOR_FIELD), 1), position.type)),
    )
    body = (Assign(found, Const(found.type, 0)), Loop(turn))
    linker.define(
        Function(
            holders_of_list(kind.name),
            (position,),
            found.type,
            body,
            place=linker.place(kind.span),
            role=Role.PHRASE,
            kept=True,
        )
    )


def _define_cursor(linker: Linker, kind: Kind) -> None:
    cursor, piece = Local(WORD, "cursor"), Local(member_of(kind.name), "piece")
    position, after, cell = (
        Local(CURSOR_FIELD, "position"),
        Local(CURSOR_FIELD, "after"),
        Local(NODE_CELLS.type, "cell"),
    )
    zero, following = build.number(0), build.convert(build.add(position, 1), CURSOR_FIELD)
    rest = _rest_after(position)

    def found(*parts: Expr) -> Body:
        return (Return(build.op(Operation.MAKE_CURSOR, WORD, *(*parts, zero)[:4])),)

    is_held = build.conjunction(
        build.equal(build.read(LASTING_NODE, SLOT), of_node(NodeColumn.GRANTOR, _NODE)),
        build.equal(build.read(LASTING_HOLDER, SLOT), piece),
    )
    holding = Call(set_of(kind.name), linked.holding(kind.name), (_NODE,))
    if_held: Body = (If(build.contains(holding, piece), found(_NODE, rest, zero)),)
    if not kind.has_tokens:
        is_printed = build.equal(of_node(NodeColumn.ROUTE, _NODE), Route.PRINTED)
        if_held = (If(is_printed, (If(is_live(linker, kind), found(_NODE, rest, zero)),), if_held),)
    scan = (
        Assign(cell, build.read(NODE_CELLS, position)),
        If(
            build.is_present(cell),
            found(cell, build.either(CURSOR_FIELD, build.equal(cell, 0), zero, rest), zero),
        ),
        Assign(_NODE, build.assume(build.arithmetic(Operation.SUBTRACT, zero, cell, 0), NODE)),
        If(
            build.equal(of_node(NodeColumn.ROUTE, _NODE), Route.LASTING),
            each_slot(
                is_held,
                found(
                    _NODE,
                    position,
                    build.add(build.convert(SLOT, CURSOR_FIELD), 1),
                    _one_fewer(build.read(LASTING_COPIES, SLOT)),
                ),
                build.assume(after, LASTING_COUNT.type),
            ),
            if_held,
        ),
        Assign(after, zero),
        Assign(position, following),
    )
    # Copies are counted down, since one that has been met may have ended itself.
    left = build.cursor_field(cursor, CursorField.COPIES_LEFT)
    still_there = build.arithmetic(Operation.MIN, left, build.read(LASTING_COPIES, SLOT), 0)
    listed = build.arithmetic(Operation.SUBTRACT, zero, build.read(NODE_CELLS, position), 0)
    another_copy = (
        Assign(_NODE, build.assume(listed, NODE)),
        Assign(SLOT, build.assume(build.add(after, -1), SLOT.type)),
        If(
            build.conjunction(build.op(Operation.AT_MOST, FLAG, after, LASTING_COUNT), is_held),
            found(_NODE, position, after, _one_fewer(still_there)),
        ),
    )
    body = (
        Assign(position, build.cursor_field(cursor, CursorField.NEXT_CELL)),
        Assign(after, build.cursor_field(cursor, CursorField.SLOT_PLUS_ONE)),
        If(build.op(Operation.LESS, FLAG, zero, left), another_copy),
        Loop(scan),
    )
    search = Function(
        f"{kind.name} search abilities",
        (cursor, piece),
        WORD,
        body,
        place=linker.place(kind.span),
        rare=True,
        searches_abilities=True,
    )
    glance = _glance_before(linker, search, kind)
    has_a_node = build.negation(build.equal(build.cursor_field(cursor, CursorField.NODE), 0))
    is_settled = build.op(Operation.LIKELY, FLAG, has_a_node)
    settled = build.either(WORD, is_settled, cursor, build.call(glance, cursor, piece))
    linker.define(search)
    linker.define(glance)
    linker.define(Function(next_ability(kind.name), (cursor, piece), WORD, (Return(settled),)))


def _one_fewer(copies: Expr) -> Expr:
    return build.assume(build.add(copies, -1), CURSOR_FIELD)


def _rest_after(position: Expr) -> Expr:
    """Where a list goes on, or 0 if it ends here, which spares the search for its end."""
    following = build.convert(build.add(position, 1), CURSOR_FIELD)
    has_more = build.negation(build.equal(build.read(NODE_CELLS, following), 0))
    return build.either(CURSOR_FIELD, has_more, following, build.number(0))


def _glance_before(linker: Linker, search: Function, kind: Kind) -> Function:
    """Settles the usual cases without a search: a face's own line, and a piece that is given nothing."""
    cursor, piece = search.parameters
    position, cell = Local(CURSOR_FIELD, "position"), Local(NODE_CELLS.type, "cell")
    others, rest = Local(set_of(kind.name), "others"), Local(CURSOR_FIELD, "rest")
    zero, route, nothing = build.number(0), of_node(NodeColumn.ROUTE, _NODE), (Return(Const(WORD, 0)),)
    # Lasting abilities come last in a list.
    lasting: Body = (If(build.equal(LASTING_COUNT, 0), nothing),)
    lent: Body = (
        Assign(
            others,
            Call(others.type, holders_of_list(kind.name), (build.assume(position, member_of("cells")),)),
        ),
        If(build.negation(build.contains(others, piece)), nothing),
    )
    by_route: Body = (If(build.equal(route, Route.LASTING), lasting, lent),)
    if not kind.has_tokens:
        found = Return(build.op(Operation.MAKE_CURSOR, WORD, _NODE, rest, zero, zero))
        printed = (
            Assign(rest, _rest_after(position)),
            If(is_live(linker, kind), (found,)),
            If(build.equal(rest, 0), nothing),
        )
        by_route = (If(build.equal(route, Route.PRINTED), printed, by_route),)
    node = build.assume(build.arithmetic(Operation.SUBTRACT, zero, cell, 0), NODE)
    body = (
        Assign(position, build.cursor_field(cursor, CursorField.NEXT_CELL)),
        Assign(cell, build.read(NODE_CELLS, position)),
        If(build.negation(build.is_present(cell)), (Assign(_NODE, node), *by_route)),
        Return(build.call(search, cursor, piece)),
    )
    return replace(search, name=f"{kind.name} glance at abilities", body=body)


def _define_has(linker: Linker, kind: Kind) -> None:
    named: dict[str, list[Phrase]] = defaultdict(list)
    for phrase in linker.rules.phrases:
        if phrase.name and phrase.kind == kind.name:
            named[fold(phrase.name)].append(phrase)
    piece = Local(member_of(kind.name), "piece")
    for name, phrases in named.items():
        body: Body = ()
        for phrase in phrases:
            is_only_asked = (
                phrase.number not in linker.with_handlers and name in linker.checked.asked_keywords
            )
            mark = (
                linker.point(PointSort.PHRASE, f'keyword "{phrase.name}"', phrase.span)[1]
                if is_only_asked
                else ()
            )
            row = linker.listener_row(phrase.number)
            visit = EachAbility(
                kind.name, row, piece, _NODE, Local(LASTING_SLOT, "slot"), (*mark, Return(build.TRUE))
            )
            body += (
                If(build.contains(build.read(linker.variables(kind.name).holders, row), piece), (visit,)),
            )
        span = phrases[0].span
        linker.define(
            Function(
                linked.has_keyword(kind.name, name),
                (piece,),
                FLAG,
                (*body, Return(build.FALSE)),
                False,
                span,
                linker.place(span),
                asks_cards=True,
                keyword=name,
            )
        )


def _define_face_with(linker: Linker, kind: Kind) -> None:
    piece, tag = Local(member_of(kind.name), "piece"), Local(member_of("Tag"), "tag")
    tags = linker.variables(kind.name).printed_tags
    tests = (
        If(build.contains(build.read(tags, piece, face), tag), (Return(build.number(face)),))
        for face in range(kind.faces)
    )
    linker.define(
        Function(
            linked.face_with(kind.name),
            (piece, tag),
            between(-1, kind.faces - 1),
            (*tests, Return(build.number(-1))),
        )
    )
