"""Checks `on`, `before`, `change` and `offer` handlers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from cardwright.contract.abilities import NodeColumn
from cardwright.contract.catalog import OfferScope, Shape
from cardwright.contract.layout import SiteKind
from cardwright.contract.names import fold, spoken

from ..diagnostics import Rejected
from ..ir import build
from ..ir.nodes import (
    Assign,
    Block,
    Body,
    Call,
    Const,
    Declared,
    Expr,
    If,
    Invoke,
    Local,
    Log,
    Read,
    Return,
    Site,
)
from ..ir.operations import Operation
from ..ir.traits import conjuncts
from ..ir.types import FLAG, NODE, NUMBER, TAGS, VOID, Type
from ..ir.variables import RUNNING_SLOT, of_node
from ..ir.walk import walk
from ..model import linked
from ..model.handlers import (
    HOLDER_PARAMETER,
    NODE_PARAMETER,
    NOT_DUE,
    SLOT_PARAMETER,
    Listener,
    Stage,
    changed_argument,
)
from ..model.linked import Method, quoted
from ..model.phrases import Sense
from ..model.rules import PointSort, RoutineSort, Signature
from ..syntax import declarations as d
from ..syntax import tree as t
from . import abilities, advice, calls, choices, expressions, operators, pieces, statements
from .checker import Checker
from .coercion import coerce
from .messages import Message
from .scope import Binding, PhraseScope, Scope

_HOOK_SORTS = {
    Stage.ON: RoutineSort.EVENT,
    Stage.BEFORE: RoutineSort.EVENT,
    Stage.CHANGE: RoutineSort.VALUE,
    Stage.OFFER: RoutineSort.ACTION,
}
_ADJUSTMENT_RANKS = {"set to": 0, "add": 1, "subtract": 1, "multiply by": 2, "at least": 3, "at most": 4}
_TO_PARENT = (of_node(NodeColumn.PARENT, NODE_PARAMETER), HOLDER_PARAMETER, NODE_PARAMETER)
PARENT_IS_READY = Call(FLAG, Method.READY.of("trigger"), _TO_PARENT)
PARENT_PREFERENCE = Call(NUMBER, Method.EAGERNESS.of("trigger"), _TO_PARENT)


def with_own_pronouns(scope: Scope, body: Body) -> Body:
    """Each run of a handler has its own pronouns, so the outer ones are put back after it."""
    if not scope.touches_pronouns or scope.phrase is None:
        return body
    cells = [build.read(found.variable) for found in scope.rules.pronouns.values()]
    names = list(scope.rules.pronouns)
    arguments = (NODE_PARAMETER, HOLDER_PARAMETER, SLOT_PARAMETER)
    opening: Body = (Invoke(None, linked.begin_pronouns(scope.phrase.kind or ""), arguments),)
    if scope.acts:
        cells.append(build.read(RUNNING_SLOT))
        names.append("running_slot")
        opening += (build.write(cells[-1], SLOT_PARAMETER),)
    outer = [scope.local(f"outer_{name}", cell.type) for name, cell in zip(names, cells, strict=True)]
    return (*map(Assign, outer, cells), *opening, *body, *map(build.write, cells, outer))


class _Head:
    """A function for a handler, with its pattern checked."""

    def __init__(
        self,
        checker: Checker,
        node: d.Handler,
        hook: Signature,
        within: PhraseScope | None,
        acts: bool,
        result: Type,
    ) -> None:
        self.node = node
        self.scope = scope = Scope(checker, "This part of a handler", acts, result, within, node.body)
        scope.proceeds = within is not None and within.phrase.vocabulary == "trigger"
        if within:
            scope.parameters.append(SLOT_PARAMETER)
        self.result = scope.parameter("result", hook.result) if node.stage == Stage.CHANGE else None
        self.bound: int | None = None
        self.yours: int | None = None
        self.fixed: list[tuple[int, int]] = []
        self.anywhere = self.guard_acts = False
        self.assigns: list[int] = []
        self.arguments: list[Local] = []
        patterns = list(node.pattern or [d.TheRest(node.span)])
        if isinstance(patterns[-1], d.TheRest):
            patterns[-1:] = [t.Name(node.span, "_")] * (len(hook.parameters) - len(patterns) + 1)
        if len(patterns) != len(hook.parameters):
            message = f"{hook.name} has {len(hook.parameters)} arguments, not {len(patterns)}."
            hint = f'It is {calls.form(hook)}. Write "_" for any that does not matter.'
            raise Rejected("wrong-arguments", node.hook.span, message, hint)
        tests = [
            self._match(*parameter, pattern)
            for parameter, pattern in zip(hook.parameters, patterns, strict=True)
        ]
        self.matches = build.conjunction(*tests)

    def _match(self, name: str, of_type: Type, pattern: t.Node) -> Expr:
        scope, position = self.scope, len(self.arguments)
        word = pattern.text if isinstance(pattern, t.Name) else ""
        binds = word not in ("", "_") and not self._is_known(word, of_type)
        argument = scope.local(word if binds else name, of_type)
        scope.parameters.append(argument)
        self.arguments.append(argument)
        if binds:
            is_before = self.node.stage == Stage.BEFORE
            scope.bind(word, Binding(argument, assignable=is_before, announced=is_before))
            if is_before and word in scope.assigned:
                self.assigns.append(position)
        if binds or word == "_":
            return build.TRUE
        with scope.asking("A pattern"):
            wanted = expressions.check(scope, pattern, TAGS if of_type.of in scope.rules.kinds else of_type)
        self.anywhere |= word == "this"
        if word == "this" and self.bound is None and of_type.present == wanted.type:
            self.bound = position
            return build.TRUE
        if word == "you" and of_type.present == wanted.type.present:
            self.yours = position
        if isinstance(wanted, Const) and wanted.type == of_type and of_type.shape == Shape.MEMBER:
            self.fixed.append((position, wanted.value))
        return _fits(scope, argument, wanted, pattern)

    def _is_known(self, word: str, of_type: Type) -> bool:
        scope, rules = self.scope, self.scope.rules
        if (
            word in ("this", "you", "true", "false", "none")
            or abilities.slot_named(scope, word)
            or scope.find(word)
        ):
            return word != "result" or self.result is None
        domains = {of_type.of, "Tag"} if of_type.of in rules.kinds else {of_type.of}
        is_member = any(member.type.of in domains for member in rules.members.get(word, ()))
        return is_member or word in rules.constants or (word in rules.tag_groups and "Tag" in domains)

    def bind_pronouns(self) -> None:
        for name, value in self.node.bindings:
            cell = build.read(abilities.pronoun(self.scope, name).variable)
            with self.scope.asking("A pronoun's value"):
                self.scope.emit(build.write(cell, expressions.typed(self.scope, value, cell.type)))
            if self.scope.phrase:
                self.scope.phrase.note_assigned(name.text)

    def guard(self) -> Expr:
        """What it opens with that needs no pronouns joins `matches`, which is tested before they are set."""
        scope, emitted = self.scope, len(self.scope.statements)
        with scope.checker.report:
            guard = expressions.typed(scope, self.node.guard, FLAG) if self.node.guard else build.TRUE
            if not scope.touches_pronouns or len(scope.statements) > emitted:
                return guard
            parts = conjuncts(guard)
            early = list(takewhile(self._needs_no_pronouns, parts))
            self.matches = build.conjunction(self.matches, *early)
            return build.conjunction(*parts[len(early) :])
        return build.FALSE

    def _needs_no_pronouns(self, test: Expr) -> bool:
        for node in walk(test):
            if isinstance(node, Read) and node.variable.role is Declared.PRONOUN:
                return False
            if isinstance(node, Call) and any(a.type == NODE and a != NODE_PARAMETER for a in node.arguments):
                return False
        return True

    def body(self, mark: Body) -> Body:
        scope = self.scope
        scope.exit = "handler"
        is_logged = scope.phrase is not None and not scope.proceeds
        fired = (Log(Site(SiteKind.FIRED, "fired", 0), scope.node),) if is_logged else ()
        return (*mark, *fired, Block(scope.exit, statements.block(scope, self.node.body)))

    def finish(self, name: str, test: Expr, start: Body = (), end: Body = ()) -> str:
        inner = with_own_pronouns(self.scope, tuple(self.scope.statements))
        return self.scope.finish(name, self.node.span, (*start, If(test, inner), *end))


def _fits(scope: Scope, argument: Local, wanted: Expr, pattern: t.Node) -> Expr:
    if (
        wanted.type.of == "Tag"
        and argument.type.shape == Shape.MEMBER
        and argument.type.of in scope.rules.kinds
    ):
        piece = build.assume(argument, argument.type.present)
        has_tag = pieces.has_any_tag(scope, piece, coerce(scope, wanted, TAGS, pattern))
        return build.conjunction(build.is_present(argument) if argument.type.maybe else build.TRUE, has_tag)
    if argument.type.shape == Shape.SET:
        return build.occupied(build.intersect(argument, coerce(scope, wanted, argument.type, pattern)))
    if wanted.type.shape == Shape.SET or (wanted.type.shape, argument.type.shape) == (
        Shape.ZONE,
        Shape.MEMBER,
    ):
        return operators.contained(scope, argument, pattern, wanted, pattern)
    of_type = (
        NUMBER if argument.type.shape == Shape.NUMBER else argument.type.or_none if argument.type.of else FLAG
    )
    return build.equal(argument, coerce(scope, wanted, of_type, pattern))


def check_handler(checker: Checker, node: d.Handler, within: PhraseScope | None, ordinal: int = 0) -> None:
    plain = Scope(checker, "The order")
    hook = calls.hook(plain, node.hook, _HOOK_SORTS[node.stage])
    if node.stage == Stage.OFFER and within is None:
        raise Rejected(
            "misplaced", node.span, "Only a phrase can make an offer.", "Add an option to the menu instead."
        )
    if node.preference and node.stage != Stage.OFFER:
        raise Rejected("misplaced", node.preference.span, "Only an offer has a preference.", "Remove it.")
    if within:
        abilities.this(within, node)
        if hook.sort is RoutineSort.EVENT:
            within.footprint = replace(within.footprint, hears=within.footprint.hears | {hook.name})
    at = _fixed_order(checker, node, hook, within)
    title = f"{node.stage} {hook.name}"
    owner = within.phrase.title if within else ""
    name = checker.fresh_name(f"{quoted(owner)} {title}" if within else f"rule {title}")
    enabled, mark = checker.point(PointSort.HANDLER, f'"{owner}": {title}' if within else title, node.span)
    check = {Stage.CHANGE: _change, Stage.OFFER: _offer}.get(node.stage, _event_handler)
    head = check(checker, node, hook, within, name, enabled, mark)
    rank = _ADJUSTMENT_RANKS[node.adjustment[0]] if node.adjustment else 0
    text = fold(within.phrase.texts[0] if within else _source(node))
    has_order = at is None or (hook.in_chosen_order and node.stage == Stage.ON)
    if has_order:
        _order(checker, node, hook, within, linked.order_of(name), enabled, head.guard_acts)
    order = (at or 0, rank, within is not None, text, ordinal)
    listener = Listener(
        name,
        order,
        within.phrase.number if within else 0,
        head.bound,
        head.anywhere or bool(within and Sense.HISTORY in within.clauses.means),
        tuple(head.assigns),
        head.yours,
        tuple(head.fixed),
        has_order,
    )
    checker.listeners.setdefault((hook.name, node.stage), []).append(listener)
    kind = checker.rules.kinds.get(within.phrase.kind or "") if within else None
    if listener.bound is not None:
        checker.rules.about_this.add(name)
    elif listener.anywhere and kind and kind.secret:
        checker.rules.peeking.add(name)
    if within and node.stage == Stage.OFFER:
        _note_offer(within, node, head.bound, checker.listeners[hook.name, Stage.OFFER][:-1])


def _fixed_order(
    checker: Checker, node: d.Handler, hook: Signature, within: PhraseScope | None
) -> int | None:
    """None if it depends on the battle."""
    if node.order is None:
        return 0
    value = expressions.check(_Head(checker, node, hook, within, False, NUMBER).scope, node.order)
    if isinstance(value, Const):
        return value.value
    if node.stage != Stage.ON:
        hint = "Put a number, a constant or an enum member here."
        raise Rejected(
            "not-constant", node.order.span, 'Only "on" handlers can be ordered by the battle.', hint
        )
    return None


def _order(
    checker: Checker,
    node: d.Handler,
    hook: Signature,
    within: PhraseScope | None,
    name: str,
    enabled: Expr,
    guard_acts: bool,
) -> None:
    head = _Head(checker, node, hook, within, False, NUMBER)
    scope, answer = head.scope, head.scope.local("order", NUMBER)
    head.bind_pronouns()
    scope.touches_pronouns |= scope.proceeds
    is_due = build.conjunction(
        build.TRUE if guard_acts else head.guard(), PARENT_IS_READY if scope.proceeds else build.TRUE
    )
    value = (
        calls.as_number(scope, node.order, expressions.check(scope, node.order))
        if node.order
        else build.number(0)
    )
    scope.emit(If(is_due, (Assign(answer, value),)))
    head.finish(
        name,
        build.conjunction(enabled, head.matches),
        (Assign(answer, build.number(NOT_DUE)),),
        (Return(answer),),
    )


def _source(node: d.Handler) -> str:
    """A rule's own text orders it among its equals, wherever it stands."""
    return " ".join([node.span.source, *(statement.span.source for statement in node.body)])


def _note_offer(within: PhraseScope, node: d.Handler, bound: int | None, others: Sequence[Listener]) -> None:
    if any(other.phrase == within.phrase.number for other in others):
        hint = "Ask which of them inside one offer."
        raise Rejected("duplicate", node.span, f"This phrase offers {node.hook.text} twice.", hint)
    offers = OfferScope.UNBOUND if bound is None else within.footprint.offers or OfferScope.BOUND
    within.footprint = replace(within.footprint, offers=offers)


def _event_handler(
    checker: Checker,
    node: d.Handler,
    hook: Signature,
    within: PhraseScope | None,
    name: str,
    enabled: Expr,
    mark: Body,
) -> _Head:
    is_before = node.stage == Stage.BEFORE
    head = _Head(checker, node, hook, within, True, FLAG if is_before else VOID)
    scope = head.scope
    scope.cancels = cancelled = scope.local("cancelled", FLAG) if is_before else None
    head.bind_pronouns()
    before = len(scope.statements)
    guard = head.guard()
    head.guard_acts = len(scope.statements) > before
    scope.emit(If(guard, head.body(mark)))
    test = build.conjunction(enabled, head.matches)
    if cancelled is None:
        head.finish(name, test)
        return head
    logged = (
        Message(scope)
        .add(f'The event "{spoken(hook.name)}" is prevented')
        .log(SiteKind.NOTE, "prevented", node)
    )
    left = [build.write(build.read(changed_argument(hook, n)), head.arguments[n]) for n in head.assigns]
    head.finish(
        name, test, (Assign(cancelled, build.FALSE),), (If(cancelled, (logged,)), *left, Return(cancelled))
    )
    return head


def _change(
    checker: Checker,
    node: d.Handler,
    hook: Signature,
    within: PhraseScope | None,
    name: str,
    enabled: Expr,
    mark: Body,
) -> _Head:
    head = _Head(checker, node, hook, within, False, hook.result)
    scope, result = head.scope, head.result
    assert node.adjustment is not None and result is not None
    head.bind_pronouns()
    guard = head.guard()
    how, operand = node.adjustment
    value = expressions.check(scope, operand, hook.result)
    if how in ("at least", "at most"):
        numbers = (coerce(scope, part, NUMBER, operand) for part in (result, value))
        value = build.arithmetic(
            Operation.MAX if how == "at least" else Operation.MIN, next(numbers), next(numbers), 0
        )
    elif how != "set to":
        sign = {"add": "+", "subtract": "-", "multiply by": "*"}[how]
        value = operators.combine(scope, t.Binary(operand.span, node.hook, sign, operand), result, value)
    scope.emit(If(guard, (*mark, Assign(result, coerce(scope, value, hook.result, operand)))))
    head.finish(name, build.conjunction(enabled, head.matches), end=(Return(result),))
    return head


def _offer(
    checker: Checker,
    node: d.Handler,
    hook: Signature,
    within: PhraseScope | None,
    name: str,
    enabled: Expr,
    mark: Body,
) -> _Head:
    """Three functions: whether the offer is open, how much it is preferred, and taking it."""
    for function, of_type in ((linked.offer_is_open(name), FLAG), (linked.offer_score(name), NUMBER)):
        head = _Head(checker, node, hook, within, False, of_type)
        scope, answer = head.scope, head.scope.local("answer", of_type)
        head.bind_pronouns()
        scope.touches_pronouns |= scope.proceeds
        if of_type == FLAG:
            value = build.conjunction(head.guard(), PARENT_IS_READY if scope.proceeds else build.TRUE)
        else:
            passed_on = PARENT_PREFERENCE if scope.proceeds else build.number(0)
            value = build.arithmetic(
                Operation.ADD,
                choices.score(scope, advice.given(scope, node.hook, node.preference)),
                passed_on,
                scope.place(node),
            )
        scope.emit(Assign(answer, value))
        start = (Assign(answer, build.constant(of_type, 0)),)
        head.finish(function, build.conjunction(enabled, head.matches), start, (Return(answer),))
    head = _Head(checker, node, hook, within, True, VOID)
    head.bind_pronouns()
    head.scope.emit(*head.body(mark))
    head.finish(name, build.TRUE)
    return head
