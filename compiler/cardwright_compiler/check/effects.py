"""Checks what routines reach through their calls, which no single routine shows."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

from ..diagnostics import Span
from ..ir.nodes import Choose, Finish, Function, ModeIs, Pick, Read, Roll, Write
from ..ir.walk import callees, reachable, walk
from .checker import Checker

_PRINTED = ("all", "printed_tags", "tagged", "face", "faces", "changed_tags")


class Reach:
    def __init__(self, checker: Checker) -> None:
        self._functions = checker.rules.functions
        self._calls = cache(lambda name: callees(self._functions[name]) if name in self._functions else [])

    def functions(
        self, roots: list[str], stop: Callable[[str], bool] = lambda _: False
    ) -> Iterator[Function]:
        names = reachable(roots, lambda name: [callee for callee in self._calls(name) if not stop(callee)])
        return (self._functions[name] for name in names if name in self._functions)


def note_raised_events(checker: Checker) -> None:
    """Runs before linking, so a phrase is not held to raise what its slots or other handlers do."""
    reach = Reach(checker)
    events = {name for name, (first, *_) in checker.rules.routines.items() if first.sort == "event"}
    own = {phrase.number: list(phrase.methods.values()) for phrase in checker.rules.phrases}
    for listeners in checker.listeners.values():
        for listener in listeners:
            if listener.phrase:
                own[listener.phrase.number].append(listener.function)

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
    for phrase in checker.rules.phrases:
        reached = list(reach.functions(own[phrase.number]))
        phrase.raises = {function.name for function in reached} & events - departures
        phrase.sees, phrase.sets = (all_touched(reached, how) & of_battle for how in (Read, Write))


def check_reach(checker: Checker) -> None:
    rules, reach = checker.rules, Reach(checker)
    printed = {f"{name}.{variable}" for name in rules.kinds for variable in _PRINTED}
    printed |= {stat.variable.name for kind in rules.kinds.values() for stat in kind.stats.values()}
    asks_for_keyword = tuple(f"{kind} has " for kind in rules.kinds)

    def forbid(root: str, is_wrong: Callable[[object], bool], code: str, message: str, hint: str) -> None:
        span = rules.functions[root].span
        for function in reach.functions(
            [root], lambda name: code == "not-printed" and name.startswith(asks_for_keyword)
        ):
            if span and any(map(is_wrong, walk(function.body))):
                related: list[tuple[Span, str]] = (
                    [(function.span, "It does so here.")] if function.span else []
                )
                checker.report.error(code, span, message, hint, related if function.name != root else ())
                return

    def reads_the_battle(node: object) -> bool:
        return isinstance(node, Read | ModeIs)

    def reads_more_than_print(node: object) -> bool:
        is_printed = isinstance(node, Read) and (
            node.variable.name in printed or ".named." in node.variable.name
        )
        return reads_the_battle(node) and not is_printed

    for name in checker.card_time:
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
    reach = Reach(checker)
    for mode in checker.rules.modes.values():
        for function in reach.functions([mode.muster] if mode.muster and mode.program == mode.name else []):
            if function.span and any(
                isinstance(node, Roll | Pick | Choose | Finish) for node in walk(function.body)
            ):
                message = f"The muster of {mode.name} reaches this, which rolls, asks or ends the battle."
                checker.report.error("cannot-act", function.span, message, 'Do that at the start of "play".')
