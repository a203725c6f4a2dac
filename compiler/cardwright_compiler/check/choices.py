"""Checks the choices that players make."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from cardwright.contract.layout import SiteKind

from ..diagnostics import Rejected
from ..ir import build
from ..ir.build import MOST_MEMBERS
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
    If,
    Invoke,
    Local,
    Prompt,
    Site,
    Switch,
)
from ..ir.operations import Operation
from ..ir.types import FLAG, NUMBER, PLAYER, WORD, between, member_of, set_of
from ..model import linked
from ..syntax import tree as t
from ..syntax.texts import Hole, split_holes
from . import advice, calls, expressions, prompts, statements, veils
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


def _is_secret(scope: Scope, node: t.Agrees | t.Choose | t.Menu) -> bool:
    return bool(node.secretly) or scope.at_once is not None


class _Options(NamedTuple):
    members: Expr
    lowest: int | None = None  # the number that member 0 stands for, in a range too wide for a set of numbers
    ends: tuple[Expr, Expr] | None = None

    def declare(self, scope: Scope, name: str) -> tuple[Local, Expr]:
        """The member that is chosen, and what the name then stands for."""
        member = scope.declare(name, self.members.type.member)
        if self.lowest is None:
            return member, member
        position = build.convert(member, between(0, scope.rules.domains[member.type.of].size - 1))
        value = build.add(position, self.lowest)
        scope.bind(name, Binding(value))
        return member, value


def _options(scope: Scope, node: t.Node) -> _Options:
    if not isinstance(node, t.NumberSpan):
        return _Options(expressions.members(scope, node))
    low, high = scope.in_order(
        *(partial(expressions.typed, scope, end, NUMBER) for end in (node.low, node.high))
    )
    lowest, highest, place = build.bounds(low)[0], build.bounds(high)[1], scope.place(node)
    if lowest > highest or (lowest >= 0 and highest < 64):
        return _Options(build.op(Operation.SPAN, set_of("number"), low, high, place=place))
    if isinstance(low, Const) and isinstance(high, Const) and highest - lowest >= MOST_MEMBERS:
        hint = "Ask in two steps, such as the hundreds and then the rest."
        raise Rejected("limit", node.span, f"A choice can be among {MOST_MEMBERS:,} numbers.", hint)
    lowest = lowest if isinstance(low, Const) or lowest > -MOST_MEMBERS // 2 else 0
    span = between(lowest, min(highest, lowest + MOST_MEMBERS - 1))
    of_type, ends = (
        set_of(scope.checker.numbers(span.low, span.high)),
        [build.within(end, span, place) for end in (low, high)],
    )
    words = []
    for start in range(span.low, span.high + 1, 64):
        first = build.arithmetic(Operation.MAX, build.add(ends[0], -start), build.number(0), 0)
        last = build.arithmetic(Operation.MIN, build.add(ends[1], -start), build.number(63), 0)
        words.append(
            build.convert(build.op(Operation.SPAN, set_of("number"), first, last, place=place), WORD)
        )
    has_any = build.op(Operation.AT_MOST, FLAG, low, high)
    members = build.either(of_type, has_any, build.op(Operation.JOIN, of_type, *words), Const(of_type, 0))
    return _Options(members, lowest, (low, high))


def _ask(
    scope: Scope,
    node: t.Agrees | t.Choose | t.Menu,
    player: Expr,
    groups: list[Group],
    prompt: Prompt | None,
    optional: bool = False,
) -> Local:
    chosen = scope.local("option", between(-1, len(groups) - 1))
    site = Site(SiteKind.CHOICE, "choice", scope.place(node), secret=_is_secret(scope, node), prompt=prompt)
    scope.emit(Choose(chosen, site, player, tuple(groups), optional))
    return chosen


def _declining(text: str) -> Group:
    return Group(" ".join(f"do not {text}".replace("{}", "anything").split()), build.TRUE, _NO_PREFERENCE)


def agrees(scope: Scope, node: t.Agrees) -> Expr:
    player, text = _chooser(scope, node), _option_text(node.text, False)
    agreeing = Group(text, build.TRUE, score(scope, advice.given(scope, node.text, node.preference)))
    prompt = prompts.prompt(scope, node.asking)
    agreed = answer = build.equal(_ask(scope, node, player, [agreeing, _declining(text)], prompt), 0)
    if _is_secret(scope, node) and isinstance(agreed := scope.hold(agreed, "agreed"), Local):
        scope.answers.add(Assign(agreed, answer))
        veils.note_answer(scope, agreed, player, None)
    return agreed


def choose(scope: Scope, node: t.Choose) -> None:
    name, optional = node.member.text, node.verb == "may"
    earlier = scope.find(name)
    try:
        player = _chooser(scope, node)
        with scope.nested() as before:
            options = _options(scope, node.source)
        if before:
            player = scope.hold(player, "chooser")
            scope.emit(*before)
        text = _option_text(node.text, True) if node.text else "choose"
        prompt = prompts.prompt(scope, node.asking)
        with scope.asking("A preference"):
            member, value = options.declare(scope, name)
            preference = score(scope, advice.given(scope, node.text, node.preference))
        groups = [Group(text, options.members, preference, member)]
    except Exception:
        scope.bind(name, earlier or Binding(None))
        raise
    chosen = _ask(scope, node, player, [*groups, _declining(text)] if optional else groups, prompt)
    of_type = value.type.or_none if value.type.of else between(min(-1, value.type.low - 1), value.type.high)
    if (
        earlier
        and earlier.assignable
        and isinstance(earlier.value, Local)
        and earlier.value.type.of == value.type.of
    ):
        target = earlier.value
    else:
        target = scope.declare(name, of_type if optional else value.type, assignable=True)
    if _is_secret(scope, node):
        veils.note_answer(scope, target, player, None if optional else options.ends or options.members)
    taken = (Assign(target, coerce(scope, value, target.type, node.member)),)
    declined: tuple[Assign, ...] = ()
    if optional:
        nothing = Const(of_type, -1 if of_type.of else of_type.low)
        declined = (Assign(target, coerce(scope, nothing, target.type, node.member)),)
        scope.emit(If(build.equal(chosen, 0), taken, declined))
    else:
        scope.emit(*taken)
    if _is_secret(scope, node):
        scope.answers.update(taken + declined)


def menu(scope: Scope, node: t.Menu) -> None:
    player = _chooser(scope, node)
    prompt = prompts.prompt(scope, node.asking)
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
    scope.emit(Switch(_ask(scope, node, player, groups, prompt, optional), tuple(cases)))


def _option(scope: Scope, item: t.MenuOption) -> tuple[Group, Body]:
    text = _option_text(item.text, item.member is not None)
    member = None
    if item.member and item.source:
        with scope.asking("A menu's list of options"):
            listed = _options(scope, item.source)
        options, member = listed.members, listed.declare(scope, item.member.text)[0]
        if item.guard:
            test = expressions.asked(scope, item.guard)
            options = Fold(options.type, FoldKind.EVERY, member, options, test, build.TRUE, scope.place(item))
    else:
        options = expressions.asked(scope, item.guard)
    preference = score(scope, advice.given(scope, item.text, item.preference))
    return Group(text, options, preference, member), statements.block(scope, item.body)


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
