"""Counts how deep recursion goes, in as few and as cold places as will cover every cycle."""

from __future__ import annotations

from dataclasses import replace

from cardwright.contract.codes import MOST_DEPTH, Fault

from ..ir import build
from ..ir.graphs import components
from ..ir.nodes import Assign, Fail, Function, If, Invoke, Local, Op, Return, Role, Step
from ..ir.operations import Operation
from ..ir.types import FLAG, VOID
from ..ir.variables import DEPTH
from ..ir.walk import callees

_SURELY_FITS = 8
"""Only past this depth is the C stack looked at."""


def guard_recursion(functions: dict[str, Function]) -> dict[str, Function]:
    calls = {name: callees(function) for name, function in functions.items()}
    guarded = dict(functions)
    pending = _cycles(list(functions), calls)
    while pending:
        cycle = pending.pop()
        if all(functions[name].role is Role.PHRASE for name in cycle):
            continue
        inside = set(cycle)
        callers = [callee for name in cycle for callee in calls[name] if callee in inside]
        chosen = min(cycle, key=lambda name: (functions[name].role, -callers.count(name), name))
        inner = replace(functions[chosen], name=f"{chosen} within limits", tabulated=False, kept=False)
        guarded[inner.name], guarded[chosen] = inner, _guard(functions[chosen], inner)
        pending += _cycles([name for name in cycle if name != chosen], calls)
    return guarded


def _cycles(names: list[str], calls: dict[str, list[str]]) -> list[list[str]]:
    among = set(names)
    found = components(names, lambda name: (callee for callee in calls[name] if callee in among))
    return [group for group in found if len(group) > 1 or group[0] in calls[group[0]]]


def _guard(function: Function, inner: Function) -> Function:
    result = None if function.result == VOID else Local(function.result, "inner result")
    arguments = function.parameters
    is_full = build.disjunction(build.equal(DEPTH, MOST_DEPTH), Op(FLAG, Operation.IS_STACK_LOW, ()))
    too_deep = If(is_full, (Fail(Fault.TOO_DEEP, function.place),))
    body = (
        If(build.op(Operation.LESS, FLAG, build.number(_SURELY_FITS), DEPTH), (too_deep,)),
        Step(function.place, function.acts),
        build.write(DEPTH, build.add(DEPTH, 1)),
        Assign(result, build.call(inner, *arguments))
        if result and not function.acts
        else Invoke(result, inner.name, arguments),
        build.write(DEPTH, build.add(DEPTH, -1)),
        Return(result),
    )
    return replace(function, body=body, guards=inner.name, title="", names=())
