"""Works out who has an ability now. `cardwright._abilities` describes the tables that this reads."""

from __future__ import annotations

from collections import defaultdict

from cardwright._abilities import Route
from cardwright._names import fold

from ..check.checker import Checker, Grant, quoted
from ..check.model import Kind, Phrase
from ..check.pieces import has_function
from ..ir import build
from ..ir.nodes import (
    Assign,
    Body,
    Call,
    Case,
    Const,
    Each,
    EachAbility,
    Expr,
    Function,
    If,
    Local,
    Loop,
    Return,
    Role,
    Switch,
)
from ..ir.types import FLAG, HOLDER, LASTING_SLOT, NODE, PLAYER, WORD, between, member_of, set_of
from ..ir.variables import LASTING_COPIES, LASTING_COUNT, LASTING_HOLDER, LASTING_NODE, NODE_CELLS, of_node
from .hooks import listener_row
from .lasting import SLOT, each_slot

_NODE = Local(NODE, "node")
QUARTER = between(0, 0xFFFF)


def quarter(cursor: Expr, position: int) -> Expr:
    """A cursor holds a node, the next cell's position, a lasting slot plus one, and its copies met."""
    return build.op("quarter", QUARTER, cursor, build.number(position))


def link_abilities(checker: Checker) -> None:
    kinds = checker.rules.kinds.values()
    owners = [
        Case(kind.number, (Return(build.read(checker.variables(kind.name).owner, _source(kind))),))
        for kind in kinds
    ]
    checker.define(
        Function(
            "ability controller", (_NODE,), PLAYER.or_none, _by_source(owners, Const(PLAYER.or_none, -1))
        )
    )
    live = [Case(kind.number, (Return(_is_live(checker, kind)),)) for kind in kinds]
    checker.define(Function("ability is live", (_NODE,), FLAG, _by_source(live, build.FALSE)))
    _define_root(checker)
    for kind in kinds:
        _define_holding(checker, kind)
        _define_roving(checker, kind)
        _define_cursor(checker, kind)
        _define_has(checker, kind)
        _define_face_with(checker, kind)


def _source(kind: Kind) -> Expr:
    return build.assume(of_node("source", _NODE), member_of(kind.name))


def _by_source(cases: list[Case], otherwise: Expr) -> Body:
    if len(cases) == 1:
        return cases[0].body
    return (Switch(of_node("source_kind", _NODE), tuple(cases)), Return(otherwise))


def _is_live(checker: Checker, kind: Kind) -> Expr:
    live: Expr = build.TRUE
    if kind.faces > 1:
        faces, face = of_node("faces", _NODE), build.read(checker.variables(kind.name).face, _source(kind))
        live = build.disjunction(build.negation(build.occupied(faces)), build.contains(faces, face))
    if kind.silenced:
        live = build.conjunction(live, build.negation(Call(FLAG, kind.silenced, (_source(kind),))))
    return live


def _define_root(checker: Checker) -> None:
    is_root = build.equal(of_node("parent", _NODE), of_node("grantor", _NODE))
    climb = Loop((If(is_root, (Return(_NODE),)), Assign(_NODE, of_node("parent", _NODE))))
    checker.define(Function("granted root", (_NODE,), NODE, (climb,)))


def _lasting_slots(node: Expr, body: Body) -> Body:
    return each_slot(build.equal(build.read(LASTING_NODE, SLOT), of_node("grantor", node)), body)


def _define_holding(checker: Checker, kind: Kind) -> None:
    """The pieces that have a node which is printed, lent or granted."""
    pieces, rules = set_of(kind.name), checker.rules
    lenders = [found for found in rules.card_types.values() if found.lends and found.lends_to == kind.name]
    lent = [
        Case(found.tag, (Return(Call(pieces, found.lends or "", (_source(rules.kinds[found.kind]),))),))
        for found in lenders
    ]
    by_phrase: dict[int, list[Grant]] = defaultdict(list)
    for grant in checker.grants:
        if grant.kind == kind.name:
            by_phrase[grant.phrase.number].append(grant)
    grantor = of_node("grantor", _NODE)
    granted = [
        Case(number, (Return(build.call(_granting(checker, found), grantor, _NODE)),))
        for number, found in by_phrase.items()
    ]
    route = of_node("route", _NODE)
    printed = If(
        build.equal(route, Route.PRINTED),
        (Return(build.single(_source(kind))),),
        (Switch(of_node("source_type", _NODE), tuple(lent)),),
    )
    body = (
        If(
            build.equal(route, Route.GRANTED),
            (Switch(of_node("phrase", grantor), tuple(granted)),),
            (If(Call(FLAG, "ability is live", (_NODE,)), (printed,)),),
        ),
        Return(Const(pieces, 0)),
    )
    checker.define(
        Function(
            f"{kind.name} holding", (_NODE,), pieces, body, place=checker.place(kind.span), role=Role.PHRASE
        )
    )


def _granting(checker: Checker, grants: list[Grant]) -> Function:
    """The pieces to which a node of one phrase grants a node under it."""
    phrase, pieces = grants[0].phrase, set_of(grants[0].kind)
    kind = checker.rules.kinds[phrase.kind or ""]
    result, holder, granted = (
        Local(pieces, "pieces"),
        Local(member_of(kind.name), "holder"),
        Local(NODE, "granted"),
    )

    def add(piece: Expr, slot: Expr) -> Body:
        return tuple(
            If(
                build.equal(grant.ability, Call(NODE, "granted root", (granted,)))
                if len(grants) > 1
                else build.TRUE,
                (Assign(result, build.union(result, Call(pieces, grant.function, (_NODE, piece, slot)))),),
            )
            for grant in grants
        )

    is_active = Call(FLAG, kind.active, (holder,)) if kind.active else build.TRUE
    holding = Call(set_of(kind.name), f"{kind.name} holding", (_NODE,))
    body = (
        Assign(result, Const(pieces, 0)),
        If(
            build.equal(of_node("route", _NODE), Route.LASTING),
            _lasting_slots(_NODE, add(build.read(LASTING_HOLDER, SLOT), SLOT)),
            (
                Each(
                    holder,
                    holding,
                    (If(is_active, add(build.convert(holder, HOLDER), Const(LASTING_SLOT, -1))),),
                ),
            ),
        ),
        Return(result),
    )
    name = checker.fresh_name(f"granted by {quoted(phrase.title)}")
    function = Function(
        name,
        (_NODE, granted),
        pieces,
        body,
        span=phrase.span,
        place=checker.place(phrase.span),
        role=Role.PHRASE,
    )
    checker.define(function)
    return function


def _define_roving(checker: Checker, kind: Kind) -> None:
    """The pieces that now have any of a list of nodes which are lent, granted or given."""
    position, found = Local(QUARTER, "position"), Local(set_of(kind.name), "found")
    holder = build.single(build.assume(build.read(LASTING_HOLDER, SLOT), member_of(kind.name)))
    turn = (
        Assign(_NODE, build.assume(build.read(NODE_CELLS, position), NODE)),
        If(build.equal(_NODE, 0), (Return(found),)),
        If(
            build.equal(of_node("route", _NODE), Route.LASTING),
            _lasting_slots(_NODE, (Assign(found, build.union(found, holder)),)),
            (Assign(found, build.union(found, Call(found.type, f"{kind.name} holding", (_NODE,)))),),
        ),
        Assign(position, build.convert(build.add(position, 1), QUARTER)),
    )
    body = (Assign(found, Const(found.type, 0)), Loop(turn))
    checker.define(
        Function(
            f"{kind.name} roving holders",
            (position,),
            found.type,
            body,
            place=checker.place(kind.span),
            role=Role.PHRASE,
        )
    )


def _define_cursor(checker: Checker, kind: Kind) -> None:
    cursor, piece = Local(WORD, "cursor"), Local(member_of(kind.name), "piece")
    position, after, cell = (
        Local(QUARTER, "position"),
        Local(QUARTER, "after"),
        Local(NODE_CELLS.type, "cell"),
    )
    zero, following = build.number(0), build.convert(build.add(position, 1), QUARTER)

    def found(*parts: Expr) -> Body:
        return (Return(build.op("quarters", WORD, *(*parts, zero)[:4])),)

    is_held = build.conjunction(
        build.equal(build.read(LASTING_NODE, SLOT), of_node("grantor", _NODE)),
        build.equal(build.read(LASTING_HOLDER, SLOT), piece),
    )
    scan = (
        Assign(cell, build.read(NODE_CELLS, position)),
        If(
            build.is_present(cell),
            found(cell, build.either(QUARTER, build.equal(cell, 0), zero, following), zero),
        ),
        Assign(_NODE, build.assume(build.arithmetic("subtract", zero, cell, 0), NODE)),
        If(
            build.equal(of_node("route", _NODE), Route.LASTING),
            each_slot(
                is_held,
                found(_NODE, position, build.add(build.convert(SLOT, QUARTER), 1)),
                build.assume(after, LASTING_COUNT.type),
            ),
            (
                If(
                    build.contains(Call(set_of(kind.name), f"{kind.name} holding", (_NODE,)), piece),
                    found(_NODE, following, zero),
                ),
            ),
        ),
        Assign(after, zero),
        Assign(position, following),
    )
    met = build.add(quarter(cursor, 3), 1)
    copies = build.read(LASTING_COPIES, build.assume(build.add(after, -1), SLOT.type))
    has_more = build.conjunction(
        build.op("less", FLAG, zero, after),
        build.op("at_most", FLAG, after, LASTING_COUNT),
        build.op("less", FLAG, met, copies),
    )
    again = If(
        has_more,
        found(build.arithmetic("subtract", zero, build.read(NODE_CELLS, position), 0), position, after, met),
    )
    body = (Assign(position, quarter(cursor, 1)), Assign(after, quarter(cursor, 2)), again, Loop(scan))
    search = Function(
        f"{kind.name} search abilities", (cursor, piece), WORD, body, place=checker.place(kind.span)
    )
    is_settled = build.op(
        "any_of",
        FLAG,
        build.equal(cursor, Const(WORD, 0)),
        build.negation(build.equal(quarter(cursor, 0), 0)),
    )
    settled = build.either(WORD, is_settled, cursor, build.call(search, cursor, piece))
    checker.define(search)
    checker.define(Function(f"{kind.name} next ability", (cursor, piece), WORD, (Return(settled),)))


def _define_has(checker: Checker, kind: Kind) -> None:
    named: dict[str, list[Phrase]] = defaultdict(list)
    for phrase in checker.rules.phrases:
        if phrase.vocabulary == "keyword" and phrase.kind == kind.name:
            named[fold(phrase.name)].append(phrase)
    piece = Local(member_of(kind.name), "piece")
    for name, phrases in named.items():
        body: Body = ()
        for phrase in phrases:
            is_only_asked = phrase.listener is None and name in checker.asked_keywords
            mark = (
                checker.point("phrase", f'keyword "{phrase.name}"', phrase.span)[1] if is_only_asked else ()
            )
            row = listener_row(checker, phrase)
            visit = EachAbility(
                kind.name, row, piece, _NODE, Local(LASTING_SLOT, "slot"), (*mark, Return(build.TRUE))
            )
            body += (
                If(build.contains(build.read(checker.variables(kind.name).holders, row), piece), (visit,)),
            )
        span = phrases[0].span
        checker.define(
            Function(
                has_function(kind.name, name),
                (piece,),
                FLAG,
                (*body, Return(build.FALSE)),
                False,
                span,
                checker.place(span),
                asks_cards=True,
            )
        )


def _define_face_with(checker: Checker, kind: Kind) -> None:
    piece, tag = Local(member_of(kind.name), "piece"), Local(member_of("Tag"), "tag")
    tags = checker.variables(kind.name).printed_tags
    tests = (
        If(build.contains(build.read(tags, piece, face), tag), (Return(build.number(face)),))
        for face in range(kind.faces)
    )
    checker.define(
        Function(
            f"{kind.name} face with",
            (piece, tag),
            between(-1, kind.faces - 1),
            (*tests, Return(build.number(-1))),
        )
    )
