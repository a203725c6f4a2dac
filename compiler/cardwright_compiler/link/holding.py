"""Works out who has the ability of a node now, and whose it is."""

from __future__ import annotations

from collections import defaultdict

from cardwright.contract.abilities import NodeColumn, Route

from ..ir import build
from ..ir.build import MOST_MEMBERS
from ..ir.nodes import (
    Assign,
    Body,
    Break,
    Call,
    Case,
    Const,
    Each,
    Expr,
    Fold,
    FoldKind,
    Function,
    If,
    Local,
    Loop,
    Return,
    Role,
    Switch,
)
from ..ir.types import FLAG, HOLDER, LASTING_SLOT, NODE, NUMBER, PLAYER, between, member_of, set_of
from ..ir.variables import LASTING_HOLDER, LASTING_NODE, LASTING_SOURCE, of_node
from ..model import linked
from ..model.handlers import Grant
from ..model.holders import SOURCE, SOURCES, first_giver, holder_with, is_from_a_token, is_piece
from ..model.linked import quoted
from ..model.rules import Kind, Rules
from .lasting import SLOT, each_slot
from .linker import Linker

_NODE = Local(NODE, "node")


def link_holding(linker: Linker) -> None:
    kinds, parameters = linker.rules.kinds.values(), (_NODE, *_source_parameter(linker))
    owners = [Case(kind.number, (Return(_owner(linker.rules, kind)),)) for kind in kinds]
    linker.define(
        Function(linked.CONTROLLER, parameters, PLAYER.or_none, _by_source(owners, Const(PLAYER.or_none, -1)))
    )
    live: Expr = build.TRUE
    for kind in kinds:
        if (own := is_live(linker, kind)) != build.TRUE:
            is_its = build.equal(of_node(NodeColumn.SOURCE_KIND, _NODE), kind.number)
            live = build.either(FLAG, is_its, own, live) if len(kinds) > 1 else own
    linker.define(Function("ability is live", parameters, FLAG, (Return(live),)))
    _define_owner_of_holder(linker)
    _define_root(linker)
    for kind in kinds:
        _define_holding(linker, kind)
    if linker.rules.token_kinds:
        _define_sources(linker)


def is_there(kind: Kind, piece: Expr) -> Expr:
    return build.contains(kind.variables.present, piece) if kind.has_tokens else build.TRUE


def is_active(kind: Kind, piece: Expr) -> Expr:
    return build.conjunction(
        is_there(kind, piece), Call(FLAG, kind.active, (piece,)) if kind.active else build.TRUE
    )


def sources_of(kind: str, node: Expr, piece: Expr, slot: Expr) -> Expr:
    """See `model.holders`. A piece has a line once from each."""
    return Call(set_of(SOURCES), f"{kind} sources", (node, piece, slot))


def _source_parameter(linker: Linker) -> tuple[Local, ...]:
    return (SOURCE,) if linker.rules.token_kinds else ()


def _holding(linker: Linker, kind: Kind) -> str:
    return f"{kind.name} holding from" if linker.rules.token_kinds else linked.holding(kind.name)


def _owner(rules: Rules, kind: Kind) -> Expr:
    owner = build.read(kind.variables.owner, _source(kind))
    if not kind.has_tokens:
        return owner
    giver = build.add(build.convert(SOURCE, between(0, 2 * MOST_MEMBERS)), -1 - first_giver(rules))
    return build.either(owner.type, is_piece(rules, SOURCE), owner, build.assume(giver, owner.type))


def _define_sources(linker: Linker) -> None:
    rules, sources = linker.rules, set_of(SOURCES)
    cases = []
    for kind in rules.token_kinds:
        piece = Local(member_of(kind.name), f"{kind.name} printing it")
        row = build.convert(build.read(kind.variables.printed_as, piece), NUMBER)
        is_printed, one = (
            build.equal(row, of_node(NodeColumn.SOURCE, _NODE)),
            build.single(build.convert(piece, SOURCE.type)),
        )
        cases.append(
            Case(
                kind.number,
                (Return(Fold(sources, FoldKind.UNION, piece, kind.variables.all, is_printed, one)),),
            )
        )
    route = of_node(NodeColumn.ROUTE, _NODE)
    givers = Const(sources, (1 << 1 + rules.domains["Player"].size) - 1 << first_giver(rules))
    body = (
        If(is_from_a_token(rules, _NODE), (), (Return(Const(sources, 1)),)),
        Loop(
            (
                If(build.equal(route, Route.GRANTED), (), (Break(),)),
                Assign(_NODE, of_node(NodeColumn.GRANTOR, _NODE)),
            )
        ),
        If(build.equal(route, Route.LASTING), (Return(givers),)),
        *_by_source(cases, Const(sources, 0)),
    )
    name = linker.define(Function("possible sources", (_NODE,), sources, body, kept=True))
    possible = Call(sources, name, (_NODE,))
    for kind in rules.kinds.values():
        pieces, piece = set_of(kind.name), Local(member_of(kind.name), "piece")
        holding, slot = Call(pieces, _holding(linker, kind), (_NODE, SOURCE)), Local(LASTING_SLOT, "slot")
        everyone = Fold(pieces, FoldKind.UNION, SOURCE, possible, build.TRUE, holding)
        place = linker.place(kind.span)
        linker.define(
            Function(
                linked.holding(kind.name),
                (_NODE,),
                pieces,
                (Return(everyone),),
                place=place,
                role=Role.PHRASE,
                kept=True,
            )
        )
        giver = build.assume(build.read(LASTING_SOURCE, build.assume(slot, SLOT.type)), SOURCE.type)
        body = (
            If(build.is_present(slot), (Return(build.single(giver)),)),
            Return(
                Fold(sources, FoldKind.EVERY, SOURCE, possible, build.contains(holding, piece), build.TRUE)
            ),
        )
        linker.define(
            Function(
                f"{kind.name} sources", (_NODE, piece, slot), sources, body, place=place, role=Role.PHRASE
            )
        )


def _source(kind: Kind) -> Expr:
    return build.assume(
        SOURCE if kind.has_tokens else of_node(NodeColumn.SOURCE, _NODE), member_of(kind.name)
    )


def _by_source(cases: list[Case], otherwise: Expr) -> Body:
    if len(cases) == 1:
        return cases[0].body
    return (Switch(of_node(NodeColumn.SOURCE_KIND, _NODE), tuple(cases)), Return(otherwise))


def is_live(linker: Linker, kind: Kind) -> Expr:
    live: Expr = build.TRUE
    if kind.faces > 1:
        faces, face = (
            of_node(NodeColumn.FACES, _NODE),
            build.read(linker.variables(kind.name).face, _source(kind)),
        )
        live = build.disjunction(build.negation(build.occupied(faces)), build.contains(faces, face))
    if kind.has_tokens:
        row = build.read(kind.variables.printed_as, _source(kind))
        is_printed = build.equal(build.convert(row, NUMBER), of_node(NodeColumn.SOURCE, _NODE))
        live = build.conjunction(is_piece(linker.rules, SOURCE), is_printed, live)
    if kind.silenced:
        live = build.conjunction(live, build.negation(Call(FLAG, kind.silenced, (_source(kind),))))
    return live


def _define_owner_of_holder(linker: Linker) -> None:
    """It takes the number of the holder's kind, counting from 1."""
    kinds = linker.rules.kinds.values()
    which, holder = Local(between(0, len(kinds)), "kind"), Local(HOLDER, "holder")
    cases = tuple(
        Case(
            kind.number + 1,
            (Return(build.read(kind.variables.owner, build.assume(holder, member_of(kind.name)))),),
        )
        for kind in kinds
    )
    body = (Switch(which, cases), Return(Const(PLAYER.or_none, -1)))
    linker.define(Function(linked.OWNER_OF_HOLDER, (which, holder), PLAYER.or_none, body))


def _define_root(linker: Linker) -> None:
    is_root = build.equal(of_node(NodeColumn.PARENT, _NODE), of_node(NodeColumn.GRANTOR, _NODE))
    climb = Loop((If(is_root, (Return(_NODE),)), Assign(_NODE, of_node(NodeColumn.PARENT, _NODE))))
    linker.define(Function("granted root", (_NODE,), NODE, (climb,)))


def lasting_slots(node: Expr, body: Body) -> Body:
    return each_slot(build.equal(build.read(LASTING_NODE, SLOT), of_node(NodeColumn.GRANTOR, node)), body)


def _define_holding(linker: Linker, kind: Kind) -> None:
    """The pieces that have a node which is printed, lent or granted."""
    pieces, rules, source = set_of(kind.name), linker.rules, _source_parameter(linker)
    lenders = [found for found in rules.card_types.values() if found.lends and found.lends_to == kind.name]
    lent = [
        Case(found.tag, (Return(Call(pieces, found.lends or "", (_source(rules.kinds[found.kind]),))),))
        for found in lenders
    ]
    by_phrase: dict[int, list[Grant]] = defaultdict(list)
    for grant in linker.checked.grants:
        if grant.kind == kind.name:
            by_phrase[grant.phrase].append(grant)
    grantor = of_node(NodeColumn.GRANTOR, _NODE)
    granted = [
        Case(number, (Return(build.call(_granting(linker, found), grantor, _NODE, *source)),))
        for number, found in by_phrase.items()
    ]
    route = of_node(NodeColumn.ROUTE, _NODE)
    printed = If(
        build.equal(route, Route.PRINTED),
        (Return(build.single(_source(kind))),),
        (Switch(of_node(NodeColumn.SOURCE_TYPE, _NODE), tuple(lent)),),
    )
    granted_to = Function(
        f"{kind.name} granted to",
        (_NODE, *source),
        pieces,
        (Switch(of_node(NodeColumn.PHRASE, grantor), tuple(granted)), Return(Const(pieces, 0))),
        place=linker.place(kind.span),
        role=Role.PHRASE,
        kept=True,
    )
    linker.define(granted_to)
    body = (
        If(
            build.equal(route, Route.GRANTED),
            (Return(build.call(granted_to, _NODE, *source)),),
            (If(Call(FLAG, "ability is live", (_NODE, *source)), (printed,)),),
        ),
        Return(Const(pieces, 0)),
    )
    linker.define(
        Function(
            _holding(linker, kind),
            (_NODE, *source),
            pieces,
            body,
            place=linker.place(kind.span),
            role=Role.PHRASE,
        )
    )


def _granting(linker: Linker, grants: list[Grant]) -> Function:
    """The pieces to which a node of one phrase grants a node under it."""
    phrase, pieces = linker.phrase(grants[0].phrase), set_of(grants[0].kind)
    kind = linker.rules.kinds[phrase.kind or ""]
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

    source = _source_parameter(linker)
    holding = Call(set_of(kind.name), _holding(linker, kind), (_NODE, *source))
    given, printed = build.read(LASTING_HOLDER, SLOT), build.convert(holder, HOLDER)
    from_row = add(holder_with(given, SOURCE) if source else given, SLOT)
    if source:
        is_meant = build.equal(build.read(LASTING_SOURCE, SLOT), SOURCE)
        from_row = (
            If(build.conjunction(is_meant, is_there(kind, build.assume(given, holder.type))), from_row),
        )
        printed = holder_with(holder, SOURCE)
    body = (
        Assign(result, Const(pieces, 0)),
        If(
            build.equal(of_node(NodeColumn.ROUTE, _NODE), Route.LASTING),
            lasting_slots(_NODE, from_row),
            (
                Each(
                    holder,
                    holding,
                    (If(is_active(kind, holder), add(printed, Const(LASTING_SLOT, -1))),),
                ),
            ),
        ),
        Return(result),
    )
    name = linker.fresh_name(f"granted by {quoted(phrase.title)}")
    function = Function(
        name,
        (_NODE, granted, *source),
        pieces,
        body,
        span=phrase.span,
        place=linker.place(phrase.span),
        role=Role.PHRASE,
    )
    linker.define(function)
    return function
