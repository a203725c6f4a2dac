"""Checks the choices that players make."""

from __future__ import annotations

from cardwright.contract.layout import SiteKind

from ..diagnostics import Rejected
from ..ir import build
from ..ir.nodes import (
    Assign,
    Body,
    Call,
    Case,
    Choose,
    Const,
    Expr,
    Fold,
    FoldKind,
    Group,
    Invoke,
    Local,
    Site,
    Switch,
)
from ..ir.types import FLAG, NUMBER, PLAYER, between, member_of
from ..model import linked
from ..syntax import tree as t
from ..syntax.texts import Hole, split_holes
from . import calls, expressions, statements
from .coercion import coerce
from .scope import Binding, Scope

_NO_PREFERENCE = build.number(0)


def score(scope: Scope, node: t.Node | None, flags: tuple[int, int] = (-1, 1)) -> Expr:
    if node is None:
        return _NO_PREFERENCE
    with scope.asking("A preference"):
        value = expressions.check(scope, node)
    if value.type == FLAG:
        return build.either(between(*flags), value, build.number(flags[1]), build.number(flags[0]))
    return calls.as_number(scope, node, value)


def _option_text(text: t.Text, has_member: bool) -> str:
    parts = split_holes(text)
    for part in parts:
        if isinstance(part, Hole) and (part.text or not has_member):
            hint = 'Write "{}" for the member chosen, and tell anything else with "say" before the choice.'
            raise Rejected("bad-text", part.span, "An option's text is fixed.", hint)
    return "".join(part if isinstance(part, str) else "{}" for part in parts)


def _chooser(scope: Scope, node: t.Agrees | t.Choose | t.Menu) -> Expr:
    scope.must_act(node.span, "ask a player")
    return expressions.typed(scope, node.player, PLAYER)


def _ask(
    scope: Scope,
    node: t.Agrees | t.Choose | t.Menu,
    player: Expr,
    groups: list[Group],
    optional: bool = False,
) -> Local:
    chosen = scope.local("option", between(-1, len(groups) - 1))
    site = Site(SiteKind.CHOICE, "choice", scope.place(node), secret=bool(node.secretly))
    scope.emit(Choose(chosen, site, player, tuple(groups), optional))
    return chosen


def _declining(text: str) -> Group:
    return Group(" ".join(f"do not {text}".replace("{}", "anything").split()), build.TRUE, _NO_PREFERENCE)


def agrees(scope: Scope, node: t.Agrees) -> Expr:
    player, text = _chooser(scope, node), _option_text(node.text, False)
    agreeing = Group(text, build.TRUE, score(scope, node.preference))
    return build.equal(_ask(scope, node, player, [agreeing, _declining(text)]), 0)


def choose(scope: Scope, node: t.Choose) -> None:
    name, optional = node.member.text, node.verb == "may"
    earlier = scope.find(name)
    try:
        player = _chooser(scope, node)
        player, source = scope.in_order(lambda: player, lambda: expressions.members(scope, node.source))
        text = _option_text(node.text, True) if node.text else "choose"
        with scope.asking("A preference"):
            member = scope.declare(name, source.type.member)
            groups = [Group(text, source, score(scope, node.preference), member)]
    except Exception:
        scope.bind(name, earlier or Binding(None))
        raise
    chosen = _ask(scope, node, player, [*groups, _declining(text)] if optional else groups)
    of_type = member.type.or_none if member.type.of else between(-1, 63)
    if (
        earlier
        and earlier.assignable
        and isinstance(earlier.value, Local)
        and earlier.value.type.of == member.type.of
    ):
        target = earlier.value
    else:
        target = scope.declare(name, of_type if optional else member.type, assignable=True)
    taken = (Assign(target, coerce(scope, member, target.type, node.member)),)
    if optional:
        declined = (Assign(target, coerce(scope, Const(of_type, -1), target.type, node.member)),)
        scope.emit(Switch(chosen, (Case(0, taken), Case(1, declined))))
    else:
        scope.emit(*taken)


def menu(scope: Scope, node: t.Menu) -> None:
    player = _chooser(scope, node)
    groups: list[Group] = []
    cases: list[Case] = []
    for item in node.items:
        with scope.checker.report, scope.nested():
            if isinstance(item, t.MenuOtherwise):
                if item is not node.items[-1]:
                    raise Rejected("misplaced", item.span, '"otherwise" comes last.', "Move it down.")
                cases.append(Case(-1, statements.block(scope, item.body)))
                continue
            group, body = _option(scope, item) if isinstance(item, t.MenuOption) else _offers(scope, item)
            cases.append(Case(len(groups), body))
            groups.append(group)
    optional = isinstance(node.items[-1], t.MenuOtherwise)
    scope.emit(Switch(_ask(scope, node, player, groups, optional), tuple(cases)))


def _option(scope: Scope, item: t.MenuOption) -> tuple[Group, Body]:
    text = _option_text(item.text, item.member is not None)
    member = None
    if item.member and item.source:
        with scope.asking("A menu's list of options"):
            options = expressions.members(scope, item.source)
        member = scope.declare(item.member.text, options.type.member)
        if item.guard:
            test = expressions.asked(scope, item.guard)
            options = Fold(options.type, FoldKind.EVERY, member, options, test, build.TRUE, scope.place(item))
    else:
        options = expressions.asked(scope, item.guard)
    return Group(text, options, score(scope, item.preference), member), statements.block(scope, item.body)


def _offers(scope: Scope, item: t.MenuOffers) -> tuple[Group, Body]:
    with scope.asking("A menu's list of options"):
        name, values = calls.action(scope, item.action)
    offer = scope.local("offer", member_of("offers"))
    offers = calls.offers(name, values)
    options = build.either(offers.type, expressions.asked(scope, item.guard), offers, Const(offers.type, 0))
    group = Group(name, options, Call(NUMBER, linked.score_of(name), (offer, *values)), offer)
    return group, (
        Invoke(None, linked.take(name), (offer, *values)),
        *statements.block(scope, item.body or ()),
    )
