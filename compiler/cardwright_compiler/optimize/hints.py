"""Tells the C compiler which branches are rare, and which functions to inline."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import replace
from typing import Any

from cardwright.contract.variables import Builtin, KindVariable

from ..ir import nodes as ir
from ..ir.graphs import components
from ..ir.operations import Operation
from ..ir.program import Program
from ..ir.traits import size
from ..ir.types import FLAG
from ..ir.walk import callees, reachable, rewrite, walk

_MANY_PHRASES = 4
_ALWAYS_INLINED = 8
_INLINED_IN_PLAYOUTS = 120
_ABOUT_LISTENERS = (KindVariable.LISTENING, Builtin.HEARD)


def hint_branches(program: Program) -> Program:
    """Most hooks have no listener in any one battle, so the code for listeners is laid out of the way."""

    def hint(node: Any) -> Any:
        match node:
            case ir.If() | ir.Either() if _asks_for_listeners(node.test):
                return replace(node, test=_unlikely(node.test))
            case ir.Op(operation=Operation.AND, operands=(test, ir.Call() as call)):
                if program.functions[call.function].rare:
                    return replace(node, operands=(_unlikely(test), call))
        return node

    functions = {
        name: _with_tests_together(rewrite(found, hint)) for name, found in program.functions.items()
    }
    return replace(program, functions=functions)


def _with_tests_together(function: ir.Function) -> ir.Function:
    """A match has few of a hook's phrases. With their code out of the way, the tests lie close together."""
    body = list(function.body)
    tests = {
        position: found
        for position, found in enumerate(body)
        if isinstance(found, ir.If) and _asks_for_holders(found.test)
    }
    if len(tests) < _MANY_PHRASES:
        return function
    for position, found in tests.items():
        body[position] = replace(found, test=_unlikely(found.test))
    return replace(function, body=tuple(body))


def _asks_for_holders(test: ir.Expr) -> bool:
    match test:
        case ir.Op(operation=Operation.CONTAINS | Operation.OCCUPIED, operands=(ir.Read(variable=table), *_)):
            return table.role is KindVariable.HOLDERS
    return False


def _unlikely(test: ir.Expr) -> ir.Expr:
    return ir.Op(FLAG, Operation.UNLIKELY, (test,))


def _asks_for_listeners(test: ir.Expr) -> bool:
    if isinstance(test, ir.Op) and test.operation is Operation.NOT:
        return False
    roles = [node.variable.role for node in walk(test) if isinstance(node, ir.Read)]
    return bool(roles) and all(role in _ABOUT_LISTENERS for role in roles)


def _is_dispatcher(function: ir.Function) -> bool:
    return function.role is ir.Role.PHRASE and any(isinstance(found, ir.Switch) for found in function.body)


def inlined_functions(program: Program) -> frozenset[str]:
    functions = program.functions
    calls = {
        name: [n.function for n in walk(f) if isinstance(n, ir.Call | ir.Invoke)]
        for name, f in functions.items()
    }
    sites = Counter(callee for called in calls.values() for callee in called)
    hot = reachable(
        (name for name, function in functions.items() if function.direct),
        lambda name: (
            c
            for c in calls[name]
            if functions[c].role is ir.Role.ROUTINE and not functions[c].rare and not functions[c].acts
        ),
    )
    limits = dict.fromkeys(hot, _INLINED_IN_PLAYOUTS)
    # A dispatcher that holds no case's code needs no stack frame.
    dispatched = {
        callee for name, found in functions.items() if _is_dispatcher(found) for callee in calls[name]
    }
    grown: dict[str, int] = {}
    for group in components(functions, lambda name: callees(functions[name])):
        for name in group:
            function = functions[name]
            total = size(function) + sum(grown.get(callee, 0) for callee in calls[name])
            has_one_use = (
                sites[name] == 1 and function.role is not ir.Role.LISTENERS and name not in dispatched
            )
            is_small = total <= limits.get(name, _ALWAYS_INLINED) or has_one_use
            inlined_calls = {other: calls[other] if other in grown else [] for other in group}
            is_in_inlined_cycle = name in reachable(calls[name], defaultdict(list, inlined_calls).__getitem__)
            if is_small and not function.rare and not is_in_inlined_cycle:
                grown[name] = total
    return frozenset(grown)
