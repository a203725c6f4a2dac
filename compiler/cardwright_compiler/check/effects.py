"""Checks what routines reach through their calls, which no single routine shows."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from cardwright.contract.variables import KindVariable

from ..diagnostics import Report, Span
from ..ir.nodes import Choose, Declared, Finish, Function, ModeIs, Pick, Read, Roll, Write
from ..ir.walk import callees, reachable, walk
from ..model.rules import RoutineSort, Rules
from .checker import Checker

_PRINTED = (
    KindVariable.ALL,
    KindVariable.PRINTED_TAGS,
    KindVariable.TAGGED,
    KindVariable.FACE,
    KindVariable.FACES,
    KindVariable.CHANGED_TAGS,
    KindVariable.NAMED,
    KindVariable.PRINTED_AS,
    Declared.STAT,
)


class Reach:
    def __init__(self, rules: Rules) -> None:
        self._functions = rules.functions
        self._calls = cache(lambda name: callees(self._functions[name]) if name in self._functions else [])

    def functions(
        self, roots: list[str], stop: Callable[[str], bool] = lambda _: False
    ) -> Iterator[Function]:
        names = reachable(roots, lambda name: [callee for callee in self._calls(name) if not stop(callee)])
        return (self._functions[name] for name in names if name in self._functions)


def note_raised_events(checker: Checker) -> None:
    """Runs before linking, so a phrase is not held to raise what its slots or other handlers do."""
    reach = Reach(checker.rules)
    events = {name for name, (first, *_) in checker.rules.routines.items() if first.sort == RoutineSort.EVENT}
    own = {phrase.number: list(phrase.methods.values()) for phrase in checker.rules.phrases}
    for listeners in checker.listeners.values():
        for listener in listeners:
            if listener.phrase:
                own[listener.phrase].append(listener.function)

    @cache
    def touched(name: str, how: Any) -> set[str]:
        return {
            node.variable.name for node in walk(checker.rules.functions[name].body) if isinstance(node, how)
        }

    def all_touched(functions: Iterable[Function], how: Any) -> set[str]:
        return {variable for function in functions for variable in touched(function.name, how)}

    # An event that takes a piece out of play, as a death does, runs out of pieces and so ends a loop.
    in_play = all_touched(
        reach.functions([kind.active for kind in checker.rules.kinds.values() if kind.active]), Read
    )
    departures = {
        name for name in events if all_touched(reach.functions([name], events.__contains__), Write) & in_play
    }
    of_battle = {found.variable.name for found in checker.rules.fields.values() if not found.of}
    for position, phrase in enumerate(checker.rules.phrases):
        reached = list(reach.functions(own[phrase.number]))
        footprint = replace(
            phrase.footprint,
            raises=frozenset({function.name for function in reached} & events - departures),
            sees=frozenset(all_touched(reached, Read) & of_battle),
            sets=frozenset(all_touched(reached, Write) & of_battle),
        )
        checker.rules.phrases[position] = replace(phrase, footprint=footprint)


def check_linked(rules: Rules, card_time: Sequence[str], report: Report) -> None:
    """What a function reaches through handlers shows only once they are linked."""
    reach = Reach(rules)

    def forbid(root: str, is_wrong: Callable[[object], bool], code: str, message: str, hint: str) -> None:
        span = rules.functions[root].span
        for function in reach.functions(
            [root], lambda name: code == "not-printed" and bool(rules.functions[name].keyword)
        ):
            if span and any(map(is_wrong, walk(function.body))):
                related: list[tuple[Span, str]] = (
                    [(function.span, "It does so here.")] if function.span else []
                )
                report.error(code, span, message, hint, related if function.name != root else ())
                return

    def reads_the_battle(node: object) -> bool:
        return isinstance(node, Read | ModeIs)

    def reads_more_than_print(node: object) -> bool:
        return reads_the_battle(node) and not (isinstance(node, Read) and node.variable.role in _PRINTED)

    for name in card_time:
        message = "This is worked out when a card is checked, but it reads the battle."
        forbid(
            name,
            reads_more_than_print,
            "not-printed",
            message,
            "Use slots, and printed stats, tags and keywords.",
        )
    for name in [function.name for function in rules.functions.values() if function.tabulated]:
        forbid(
            name,
            reads_the_battle,
            "not-constant",
            "A table cannot read the battle.",
            'Declare it as a "function".',
        )


def check_musters(checker: Checker) -> None:
    """Runs before linking. A handler that waits during muster aborts it instead."""
    reach = Reach(checker.rules)
    for mode in checker.rules.modes.values():
        for function in reach.functions([mode.muster] if mode.muster and mode.program == mode.name else []):
            if function.span and any(
                isinstance(node, Roll | Pick | Choose | Finish) for node in walk(function.body)
            ):
                message = f"The muster of {mode.name} reaches this, which rolls, asks or ends the battle."
                checker.report.error("cannot-act", function.span, message, 'Do that at the start of "play".')
