"""Checks periods: the named stretches of a battle, whose ends reset fields and end abilities."""

from __future__ import annotations

from ..diagnostics import Rejected
from ..ir import build
from ..ir.nodes import Body, Case, Const, Expr, Invoke, Switch
from ..ir.walk import reachable
from ..model import linked
from ..model.rules import Period, Rules
from ..syntax import declarations as d
from ..syntax import tree as t
from ..syntax.modules import Declarations
from .checker import Checker

_FIRST_END = 1 << 30
"""Far from any number that a game gives to `until` itself."""


def declare_periods(checker: Checker, declared: Declarations) -> None:
    rules, found = checker.rules, sorted(declared.of(d.Period), key=lambda period: period.name.text)
    for position, period in enumerate(found):
        with checker.declaring(name := period.name.text):
            checker.claim(period.name)
            rules.periods[name] = Period(
                name, _FIRST_END + 2 * position, period.within.text if period.within else None
            )
            rules.constants[name] = build.number(rules.periods[name].end)
    for period in found:
        with checker.report:
            if period.within and period.name.text in _around(rules, named(checker, period.within).name):
                raise Rejected(
                    "duplicate", period.span, "This period lies within itself.", 'Remove "within".'
                )


def _around(rules: Rules, name: str) -> list[str]:
    return reachable(
        [name], lambda inner: filter(None, [rules.periods[inner].within if inner in rules.periods else None])
    )


def named(checker: Checker, name: t.Name) -> Period:
    if name.text not in checker.rules.periods:
        if name.text in checker.excused or checker.rules.periods:
            raise checker.unknown(name, "period", checker.rules.periods)
        hint = f'Declare it with "period {name.text}", and end it with "expire {name.text}".'
        raise Rejected("unknown-name", name.span, f'There is no period "{name.text}".', hint)
    return checker.rules.periods[name.text]


def ending(rules: Rules, moment: Expr) -> Body:
    """What `expire` does."""
    cases = tuple(
        Case(period.end, (Invoke(None, linked.end_period(period.name), ()),))
        for period in rules.periods.values()
    )
    low, high = build.bounds(moment)
    cases = tuple(case for case in cases if low <= case.value <= high)
    if isinstance(moment, Const) and cases:
        return cases[0].body
    return (Invoke(None, linked.EXPIRE_AT, (moment,)), *([Switch(moment, cases)] if cases else []))
