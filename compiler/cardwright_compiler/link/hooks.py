"""Puts handlers around events, values and actions.

Handlers of phrases that are next to each other in order form a run, behind one test of the match's
listener masks. So a hook that no card of the battle listens to costs only that test.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import groupby

from ..check.checker import Checker, Listener
from ..check.handlers import changed_argument
from ..check.model import Phrase, Signature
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
    Function,
    If,
    Invoke,
    Local,
    Log,
    Return,
    Role,
    Site,
)
from ..ir.types import FLAG, HOLDER, LASTING_SLOT, NODE, NUMBER, VOID, member_of, set_of
from ..ir.variables import HEARD, of_node

_NODE = Local(NODE, "ability node")
_SLOT = Local(LASTING_SLOT, "ability slot")
_RESULT = Local(NUMBER, "value so far")

Action = Callable[[Listener, tuple[Expr, ...]], Body]
"""What to do for one handler, given its node, holder and slot (or nothing, for a rule of the game)."""


def listener_row(checker: Checker, phrase: Phrase) -> int:
    if phrase.listener is None:
        kind = checker.rules.kinds[phrase.kind or ""]
        phrase.listener, kind.listeners = kind.listeners, kind.listeners + 1
    return phrase.listener


def works_once(phrase: Phrase) -> bool:
    """To have a plain keyword twice is to have it."""
    return (
        phrase.vocabulary == "keyword"
        and not phrase.stacks
        and all(slot.form == "literal" for slot in phrase.slots)
    )


def link_hooks(checker: Checker) -> None:
    checker.rules.domains["hooks"].size = 1
    for _, (signature, *_) in sorted(checker.rules.routines.items()):
        link = {"event": _link_event, "value": _link_value, "action": _link_action}.get(signature.sort)
        if link:
            link(_Hook(checker, signature))


class _Hook:
    def __init__(self, checker: Checker, signature: Signature) -> None:
        self.checker = checker
        self.signature = signature
        self.name = signature.name
        self.function = checker.rules.functions[signature.function]
        self.arguments = self.function.parameters or tuple(
            Local(of_type, name) for name, of_type in signature.parameters
        )

    def listeners(self, stage: str) -> list[Listener]:
        return sorted(self.checker.listeners.get((self.name, stage), ()), key=lambda listener: listener.order)

    def runs(self, stage: str, action: Action, apart: Callable[[list[Listener], Body], Body]) -> Body:
        """`apart` moves the body of a run into a function, and gives the statements that call it."""
        body: Body = ()
        for of_the_game, group in groupby(
            self.listeners(stage), key=lambda listener: listener.phrase is None
        ):
            run = list(group)
            visits = self.visits(run, action)
            body += visits if of_the_game else (If(self.anyone_listens(run), apart(run, visits)),)
        return body

    def anyone_listens(self, run: Sequence[Listener]) -> Expr:
        rules = self.checker.rules
        tests: dict[tuple[str, int] | None, tuple[int, Expr]] = {}
        for listener in run:
            assert listener.phrase is not None
            kind = rules.kinds[listener.phrase.kind or ""]
            key = None if listener.bound is None else (kind.name, listener.bound)
            if key is None and key not in tests:
                tests[key] = rules.domains["hooks"].size, build.read(HEARD, rules.domains["hooks"].size)
                rules.domains["hooks"].size += 1
            elif key is not None and key not in tests:
                listening = build.read(self.checker.variables(kind.name).listening, kind.groups)
                tests[key] = kind.groups, build.contains(listening, self.arguments[key[1]])
                kind.groups += 1
            (listener.phrase.unbound if key is None else listener.phrase.bound).append(tests[key][0])
        return reduce(lambda a, b: build.op("any_of", FLAG, a, b), (test for _, test in tests.values()))

    def visits(self, listeners: Sequence[Listener], action: Action) -> Body:
        return tuple(statement for listener in listeners for statement in self._visit(listener, action))

    def _visit(self, listener: Listener, action: Action) -> Body:
        if listener.phrase is None:
            return action(listener, ())
        kind, row = (
            self.checker.rules.kinds[listener.phrase.kind or ""],
            listener_row(self.checker, listener.phrase),
        )
        holders = build.read(self.checker.variables(kind.name).holders, row)
        piece = Local(member_of(kind.name), f"{kind.name} listening")
        body = action(listener, (_NODE, build.convert(piece, HOLDER), _SLOT))
        body += (Break(),) * works_once(listener.phrase)
        if listener.bound is not None:
            argument = self.arguments[listener.bound]
            taken = Assign(piece, build.assume(argument, piece.type))
            return (
                If(
                    build.contains(holders, argument),
                    (taken, EachAbility(kind.name, row, piece, _NODE, _SLOT, body)),
                ),
            )
        variables = self.checker.variables(kind.name)
        printed: Expr = build.read(variables.printed_on, row)
        if kind.active and not listener.anywhere:
            is_awake = Call(FLAG, kind.active, (piece,))
            printed = Fold(printed.type, "every", piece, printed, is_awake, build.TRUE)
            body = (If(build.disjunction(build.is_present(_SLOT), is_awake), body),)
        start = build.read(variables.roving, row)
        roving = Call(printed.type, f"{kind.name} roving holders", (start,))
        others = build.either(printed.type, build.equal(start, 0), Const(printed.type, 0), roving)
        visit = Each(
            piece, build.union(printed, others), (EachAbility(kind.name, row, piece, _NODE, _SLOT, body),)
        )
        return (If(build.occupied(holders), (visit,)),)

    def define(
        self, name: str, parameters: tuple[Local, ...], result: Expr | None, body: Body, acts: bool
    ) -> Function:
        name = self.checker.fresh_name(name)
        ending = (Return(result),) if result else ()
        span = self.signature.span
        function = Function(
            name,
            parameters,
            result.type if result else VOID,
            body + ending,
            acts,
            span,
            self.checker.place(span),
            role=Role.LISTENERS,
        )
        self.checker.define(function)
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

    body = (
        *hook.runs("before", before, before_apart),
        *hook.function.body,
        *hook.runs("on", after, after_apart),
    )
    hook.checker.define(replace(hook.function, body=(*body, Return(build.TRUE))))


def _link_value(hook: _Hook) -> None:
    arguments, of_type, shown_as = hook.arguments, hook.signature.result, hook.signature.shown_as
    result, changed = replace(_RESULT, type=of_type), Local(of_type, "changed value")
    base = replace(hook.function, name=f"{hook.name} unchanged")
    hook.checker.define(base)
    start = Assign(result, build.call(base, *arguments))

    def change(listener: Listener, ability: tuple[Expr, ...], target: Local = result) -> Body:
        return (Assign(target, Call(of_type, listener.function, (*ability, result, *arguments))),)

    def apart(run: list[Listener], body: Body) -> Body:
        function = hook.define(f"change {hook.name}", (result, *arguments), result, body, False)
        return (Assign(result, build.call(function, result, *arguments)),)

    def tell(listener: Listener, ability: tuple[Expr, ...]) -> Body:
        text = (f"changes {shown_as} from ", 0, " to ", 1)
        site = Site("change", "A rule", hook.function.place, text, (("from", of_type), ("to", of_type)))
        told = Log(site, ability[0] if ability else Const(NODE, 0), (result, changed))
        return (
            *change(listener, ability, changed),
            If(build.equal(result, changed), (), (told,)),
            Assign(result, changed),
        )

    body = (start, *hook.runs("change", change, apart), Return(result))
    asks_cards = any(listener.phrase for listener in hook.listeners("change"))
    hook.checker.define(replace(hook.function, body=body, asks_cards=asks_cards))
    if shown_as is not None:
        body = (start, *hook.visits(hook.listeners("change"), tell), Return(result))
        hook.checker.define(replace(hook.function, name=f"tell {hook.name}", body=body, rare=True))


def _link_action(hook: _Hook) -> None:
    arguments, listeners = hook.arguments, hook.listeners("offer")
    offers, wanted = Local(set_of("offers"), "open offers"), Local(member_of("offers"), "wanted offer")

    def number(listener: Listener, ability: tuple[Expr, ...]) -> Expr:
        found: Expr = of_node("offer", _NODE)
        if listener.phrase and listener.phrase.offers == "unbound":
            found = build.add(found, build.arithmetic("multiply", ability[1], of_node("shared", _NODE), 0))
        return build.assume(found, wanted.type)

    def is_open(listener: Listener, ability: tuple[Expr, ...]) -> Expr:
        return Call(FLAG, f"{listener.function} is open", (*ability, *arguments))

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
                (Return(Call(NUMBER, f"{listener.function} score", (*ability, *arguments))),),
            ),
        )

    def take(listener: Listener, ability: tuple[Expr, ...]) -> Body:
        return (
            If(
                is_wanted(listener, ability),
                (Invoke(None, listener.function, (*ability, *arguments)), Return()),
            ),
        )

    collecting = (Assign(offers, Const(offers.type, 0)), *hook.runs("offer", collect, collect_apart))
    hook.define(f"offers of {hook.name}", arguments, offers, collecting, False)
    hook.define(
        f"score of {hook.name}", (wanted, *arguments), Const(NUMBER, 0), hook.visits(listeners, score), False
    )
    hook.define(f"take {hook.name}", (wanted, *arguments), None, hook.visits(listeners, take), True)
