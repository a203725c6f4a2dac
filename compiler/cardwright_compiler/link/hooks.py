"""Puts handlers around events, values and actions.

Handlers of phrases that are next to each other in order form a run, behind one test of the match's
listener masks. So a hook that no card of the battle listens to costs only that test.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import groupby

from cardwright.contract.abilities import NodeColumn
from cardwright.contract.catalog import OfferScope
from cardwright.contract.layout import SiteKind

from ..ir import build
from ..ir.nodes import (
    Assign,
    Body,
    Break,
    Call,
    Const,
    Each,
    EachAbility,
    Expr,
    Fold,
    FoldKind,
    Function,
    If,
    Invoke,
    Local,
    Log,
    Return,
    Role,
    Site,
)
from ..ir.operations import Operation
from ..ir.types import FLAG, HOLDER, LASTING_SLOT, NODE, NUMBER, VOID, member_of, set_of
from ..ir.variables import HEARD, groups_domain, indirect_holders, of_node
from ..model import linked
from ..model.handlers import Listener, Stage, changed_argument
from ..model.holders import SOURCE, holder_with, piece_in
from ..model.phrases import Phrase, SlotForm
from ..model.rules import RoutineSort, Signature
from .holding import is_there, sources_of
from .linker import Linker
from .triggers import Triggers

_NODE = Local(NODE, "ability node")
_SLOT = Local(LASTING_SLOT, "ability slot")
_RESULT = Local(NUMBER, "value so far")

Action = Callable[[Listener, tuple[Expr, ...]], Body]
"""What to do for one handler, given its node, holder and slot (or nothing, for a rule of the game)."""


def works_once(phrase: Phrase) -> bool:
    """To have a plain keyword twice is to have it."""
    return (
        phrase.vocabulary == "keyword"
        and not phrase.clauses.stacks
        and all(slot.form == SlotForm.LITERAL for slot in phrase.slots)
    )


def link_hooks(linker: Linker) -> None:
    for _, (signature, *_) in sorted(linker.rules.routines.items()):
        link = {
            RoutineSort.EVENT: _link_event,
            RoutineSort.VALUE: _link_value,
            RoutineSort.ACTION: _link_action,
        }.get(signature.sort)
        if link:
            link(_Hook(linker, signature))


class _Hook:
    def __init__(self, linker: Linker, signature: Signature) -> None:
        self.linker = linker
        self.signature = signature
        self.name = signature.name
        self.unbound_tests: dict[str, Expr] = {}
        """By a run's first handler: whether the match has any of its phrases that listen for every piece."""
        self.function = linker.rules.functions[signature.function]
        self.arguments = self.function.parameters or tuple(
            Local(of_type, name) for name, of_type in signature.parameters
        )

    def listeners(self, stage: Stage) -> list[Listener]:
        return sorted(
            self.linker.checked.listeners.get((self.name, stage), ()), key=lambda listener: listener.order
        )

    def runs(self, stage: Stage, action: Action, apart: Callable[[list[Listener], Body], Body]) -> Body:
        """`apart` moves the body of a run into a function, and gives the statements that call it."""
        body: Body = ()
        for of_the_game, group in groupby(self.listeners(stage), key=lambda listener: not listener.phrase):
            run = list(group)
            visits = self.visits(run, action)
            body += visits if of_the_game else (If(self.anyone_listens(run), apart(run, visits)),)
        return body

    def offers(self, action: Action, apart: Callable[[list[Listener], Body], Body]) -> Body:
        """Offers have no order, so those for one constant argument form a run, which other calls skip."""
        runs: dict[tuple[tuple[int, int], ...], list[Listener]] = {}
        for listener in self.listeners(Stage.OFFER):
            runs.setdefault(listener.fixed, []).append(listener)
        body: Body = ()
        for fixed, run in runs.items():
            is_meant = build.conjunction(*(build.equal(self.arguments[at], member) for at, member in fixed))
            body += (If(is_meant, (If(self.anyone_listens(run), apart(run, self.visits(run, action))),)),)
        return body

    def anyone_listens(self, run: Sequence[Listener]) -> Expr:
        tests: dict[tuple[str, int] | None, tuple[int, Expr]] = {}
        for listener in run:
            kind = self.linker.phrase(listener.phrase).kind or ""
            key = None if listener.bound is None else (kind, listener.bound)
            if key not in tests:
                tests[key] = self._new_test(kind, listener.bound)
            self.linker.listen(listener.phrase, tests[key][0], is_bound=key is not None)
        if None in tests:
            self.unbound_tests[run[0].function] = tests[None][1]
        return reduce(
            lambda a, b: build.op(Operation.EAGER_OR, FLAG, a, b), (test for _, test in tests.values())
        )

    def _new_test(self, kind: str, bound: int | None) -> tuple[int, Expr]:
        if bound is None:
            row = self.linker.add_row("hooks", self.name)
            return row, build.read(HEARD, row)
        row = self.linker.add_row(groups_domain(kind), f"{self.name} {self.arguments[bound].name}")
        return row, build.contains(
            build.read(self.linker.variables(kind).listening, row), self.arguments[bound]
        )

    def visits(self, listeners: Sequence[Listener], action: Action) -> Body:
        return tuple(statement for listener in listeners for statement in self._visit(listener, action))

    def _visit(self, listener: Listener, action: Action) -> Body:
        if not listener.phrase:
            return action(listener, ())
        phrase = self.linker.phrase(listener.phrase)
        kind, row = self.linker.rules.kinds[phrase.kind or ""], self.linker.listener_row(phrase.number)
        holders = build.read(self.linker.variables(kind.name).holders, row)
        piece = Local(member_of(kind.name), f"{kind.name} listening")
        if self.linker.rules.token_kinds:
            sources = sources_of(kind.name, _NODE, piece, _SLOT)
            sources = build.single(build.first(sources)) if works_once(phrase) else sources
            body: Body = (
                Each(SOURCE, sources, action(listener, (_NODE, holder_with(piece, SOURCE), _SLOT))),
            )
        else:
            body = action(listener, (_NODE, build.convert(piece, HOLDER), _SLOT))
        if works_once(phrase):
            body += (Break(),)
        if listener.bound is not None:
            argument = self.arguments[listener.bound]
            taken = Assign(piece, build.assume(argument, piece.type))
            return (
                If(
                    build.contains(holders, argument),
                    (taken, EachAbility(kind.name, row, piece, _NODE, _SLOT, body)),
                ),
            )
        variables = self.linker.variables(kind.name)
        printed: Expr = build.read(variables.printed_on, row)
        # An event's handlers may hand a piece over before its own turn to listen comes.
        is_question = self.signature.sort is not RoutineSort.EVENT
        if listener.yours is not None and is_question and not self.linker.rules.token_kinds:
            is_yours = build.equal(build.read(variables.owner, piece), self.arguments[listener.yours])
            printed = Fold(printed.type, FoldKind.EVERY, piece, printed, is_yours, build.TRUE)
        if kind.active and not listener.anywhere:
            is_awake = Call(FLAG, kind.active, (piece,))
            printed = Fold(printed.type, FoldKind.EVERY, piece, printed, is_awake, build.TRUE)
            body = (
                If(
                    build.disjunction(build.op(Operation.LIKELY, FLAG, is_awake), build.is_present(_SLOT)),
                    body,
                ),
            )
        if kind.has_tokens and not listener.anywhere:
            body = (If(is_there(kind, piece), body),)
        others = indirect_holders(kind.name, row)
        visit = Each(
            piece, build.union(printed, others), (EachAbility(kind.name, row, piece, _NODE, _SLOT, body),)
        )
        return (If(build.occupied(holders), (visit,)),)

    def define(
        self, name: str, parameters: tuple[Local, ...], result: Expr | None, body: Body, acts: bool
    ) -> Function:
        name = self.linker.fresh_name(name)
        ending = (Return(result),) if result else ()
        span = self.signature.span
        function = Function(
            name,
            parameters,
            result.type if result else VOID,
            body + ending,
            acts,
            span,
            self.linker.place(span),
            role=Role.LISTENERS,
        )
        self.linker.define(function)
        return function


def _link_event(hook: _Hook) -> None:
    arguments, cancelled = hook.arguments, Local(FLAG, "is cancelled")

    def take_changes(positions: Sequence[int]) -> Body:
        return tuple(Assign(arguments[n], build.read(changed_argument(hook.signature, n))) for n in positions)

    def before(listener: Listener, ability: tuple[Expr, ...]) -> Body:
        # A run gives whether it cancelled the event, and the event gives whether it happened.
        return (
            Invoke(cancelled, listener.function, (*ability, *arguments)),
            If(cancelled, (Return(build.TRUE if ability else build.FALSE),)),
            *take_changes(listener.assigns),
        )

    def before_apart(run: list[Listener], body: Body) -> Body:
        changed = sorted({position for listener in run for position in listener.assigns})
        left = tuple(
            build.write(build.read(changed_argument(hook.signature, n)), arguments[n]) for n in changed
        )
        function = hook.define(f"before {hook.name}", arguments, build.FALSE, body + left, True)
        return (
            Invoke(cancelled, function.name, arguments),
            If(cancelled, (Return(build.FALSE),)),
            *take_changes(changed),
        )

    def after(listener: Listener, ability: tuple[Expr, ...]) -> Body:
        return (Invoke(None, listener.function, (*ability, *arguments)),)

    def after_apart(run: list[Listener], body: Body) -> Body:
        return (Invoke(None, hook.define(f"on {hook.name}", arguments, None, body, True).name, arguments),)

    listeners = hook.listeners(Stage.ON)
    if any(listener.has_order for listener in listeners):
        triggers = Triggers(hook.linker, hook.signature, listeners, arguments)
        heard = after_apart(
            [], triggers.in_order(hook.runs(Stage.ON, triggers.note, lambda _, visits: visits))
        )
    else:
        heard = hook.runs(Stage.ON, after, after_apart)
    body = (*hook.runs(Stage.BEFORE, before, before_apart), *hook.function.body, *heard)
    hook.linker.define(replace(hook.function, body=(*body, Return(build.TRUE))))


def _link_value(hook: _Hook) -> None:
    arguments, of_type, shown_as = hook.arguments, hook.signature.result, hook.signature.shown_as
    result, changed = replace(_RESULT, type=of_type), Local(of_type, "changed value")
    base = replace(hook.function, name=linked.unchanged(hook.name))
    hook.linker.define(base)
    start = Assign(result, build.call(base, *arguments))

    def change(listener: Listener, ability: tuple[Expr, ...], target: Local = result) -> Body:
        return (Assign(target, Call(of_type, listener.function, (*ability, result, *arguments))),)

    def apart(run: list[Listener], body: Body) -> Body:
        function = hook.define(f"change {hook.name}", (result, *arguments), result, body, False)
        answer = build.call(function, result, *arguments)
        if all(listener.bound is not None for listener in run):
            return (Assign(result, answer),)
        # Only phrases that listen for every piece are dear enough to repay the keeping of answers.
        kept = replace(function, name=f"{function.name} kept", body=(Return(answer),), kept=True)
        hook.linker.define(kept)
        kept_answer = build.call(kept, result, *arguments)
        return (
            Assign(result, build.either(of_type, hook.unbound_tests[run[0].function], kept_answer, answer)),
        )

    def change_and_log(listener: Listener, ability: tuple[Expr, ...]) -> Body:
        text = (f"changes {shown_as} from ", 0, " to ", 1)
        site = Site(
            SiteKind.CHANGE, "A rule", hook.function.place, text, (("from", of_type), ("to", of_type))
        )
        logged = Log(site, ability[0] if ability else Const(NODE, 0), (result, changed))
        return (
            *change(listener, ability, changed),
            If(build.equal(result, changed), (), (logged,)),
            Assign(result, changed),
        )

    body = (start, *hook.runs(Stage.CHANGE, change, apart), Return(result))
    asks_cards = any(listener.phrase for listener in hook.listeners(Stage.CHANGE))
    hook.linker.define(replace(hook.function, body=body, asks_cards=asks_cards))
    if shown_as is not None:
        body = (start, *hook.visits(hook.listeners(Stage.CHANGE), change_and_log), Return(result))
        hook.linker.define(replace(hook.function, name=linked.logged(hook.name), body=body, rare=True))


def _link_action(hook: _Hook) -> None:
    arguments, listeners = hook.arguments, hook.listeners(Stage.OFFER)
    offers, wanted = Local(set_of("offers"), "open offers"), Local(member_of("offers"), "wanted offer")

    def number(listener: Listener, ability: tuple[Expr, ...]) -> Expr:
        found: Expr = of_node(NodeColumn.OFFER, _NODE)
        if hook.linker.phrase(listener.phrase).footprint.offers is OfferScope.UNBOUND:
            found = build.add(
                found,
                build.arithmetic(
                    Operation.MULTIPLY,
                    piece_in(hook.linker.rules, ability[1]),
                    of_node(NodeColumn.SHARED, _NODE),
                    0,
                ),
            )
        return build.assume(found, wanted.type)

    def is_open(listener: Listener, ability: tuple[Expr, ...]) -> Expr:
        return Call(FLAG, linked.offer_is_open(listener.function), (*ability, *arguments))

    def is_wanted(listener: Listener, ability: tuple[Expr, ...]) -> Expr:
        # Lasting abilities of one node share a number, and the first that is open is meant.
        is_meant = build.disjunction(build.negation(build.is_present(_SLOT)), is_open(listener, ability))
        return build.conjunction(build.equal(number(listener, ability), wanted), is_meant)

    def collect(listener: Listener, ability: tuple[Expr, ...]) -> Body:
        return (
            If(
                is_open(listener, ability),
                (Assign(offers, build.union(offers, build.single(number(listener, ability)))),),
            ),
        )

    def collect_apart(run: list[Listener], body: Body) -> Body:
        function = hook.define(f"collect {hook.name}", (offers, *arguments), offers, body, False)
        return (Assign(offers, build.call(function, offers, *arguments)),)

    def score(listener: Listener, ability: tuple[Expr, ...]) -> Body:
        return (
            If(
                is_wanted(listener, ability),
                (Return(Call(NUMBER, linked.offer_score(listener.function), (*ability, *arguments))),),
            ),
        )

    def take(listener: Listener, ability: tuple[Expr, ...]) -> Body:
        return (
            If(
                is_wanted(listener, ability),
                (Invoke(None, listener.function, (*ability, *arguments)), Return()),
            ),
        )

    collecting = (Assign(offers, Const(offers.type, 0)), *hook.offers(collect, collect_apart))
    hook.define(linked.offers_of(hook.name), arguments, offers, collecting, False)
    hook.define(
        linked.score_of(hook.name),
        (wanted, *arguments),
        Const(NUMBER, 0),
        hook.visits(listeners, score),
        False,
    )
    hook.define(linked.take(hook.name), (wanted, *arguments), None, hook.visits(listeners, take), True)
