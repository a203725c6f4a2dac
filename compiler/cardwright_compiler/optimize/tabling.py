"""Works out answers ahead of the battles: a `table` once for the module, and values once for each match.

A value is tried for each piece with a copy of its code in which any look at the state is a fault. Where
that gets through, the answer depends on the cards alone, and the battle only looks it up.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from math import prod
from typing import Any

from cardwright._engine import Fault

from ..ir import build
from ..ir import nodes as ir
from ..ir.graphs import components
from ..ir.types import FLAG, NUMBER, VOID, between, set_of
from ..ir.variables import KindVariables
from ..ir.walk import callees, children, rewrite, spread, walk
from ..lower.loops import spell_out_loops
from ..lower.pruning import prune

FILL_TABLES = "fill the tables"
LEARN_THE_MATCH = "learn the match"
_MOST_REMEMBERED = 2048
_UNSURE = -(2**15)
_REMEMBERED = between(_UNSURE, 2**15 - 1)
_GIVE_UP = ir.Fail(Fault.NONE_USED, 1)


def _each_argument(
    function: ir.Function, sizes: Mapping[str, int], kinds: set[str], body: ir.Body
) -> ir.Body:
    for parameter in reversed(function.parameters):
        domain = parameter.type.of
        everyone = (
            KindVariables(domain).all
            if domain in kinds
            else ir.Const(set_of(domain), (1 << sizes[domain]) - 1)
        )
        body = (ir.Each(parameter, everyone, body),)
    return body


def _domains(function: ir.Function) -> tuple[str, ...]:
    return tuple(parameter.type.of for parameter in function.parameters)


def with_tables(functions: Mapping[str, ir.Function], sizes: Mapping[str, int]) -> dict[str, ir.Function]:
    """A table with a cell that faults is not used, so that the fault happens in the battle that meets it."""
    found = dict(functions)
    filling: list[ir.Statement] = []
    for group in components(functions, lambda name: callees(functions[name])):
        for function in (functions[name] for name in sorted(group) if functions[name].tabulated):
            arguments = function.parameters
            cell = build.read(
                ir.Variable(function.name, "module", function.result, _domains(function)), *arguments
            )
            filled = build.read(ir.Variable(f"{function.name} cells filled", "module", NUMBER))
            slow = replace(function, name=f"{function.name} worked out", tabulated=False, rare=True)
            attempt = ir.Attempt(
                (build.write(cell, build.call(slow, *arguments)), build.write(filled, build.add(filled, 1)))
            )
            fill = ir.Function(f"fill {function.name}", arguments, VOID, (attempt,), True, rare=True)
            is_whole = build.op(
                "usually", FLAG, build.equal(filled, prod(sizes[domain] for domain in _domains(function)))
            )
            answer = ir.Return(ir.Either(function.result, is_whole, cell, build.call(slow, *arguments)))
            found.update(
                {
                    slow.name: slow,
                    fill.name: fill,
                    function.name: replace(function, body=(answer,), tabulated=False),
                }
            )
            filling += _each_argument(function, sizes, set(), (ir.Invoke(None, fill.name, arguments),))
    found[FILL_TABLES] = ir.Function(FILL_TABLES, (), VOID, tuple(filling), True, rare=True)
    return found


class _Probes:
    def __init__(self, functions: dict[str, ir.Function]) -> None:
        self._functions = functions
        touching = (name for name, function in functions.items() if any(map(_touches_state, walk(function))))
        self._stateful = spread(touching, {name: callees(function) for name, function in functions.items()})
        self._names: dict[str, str | None] = {}

    def probe(self, name: str) -> str | None:
        """A function that gives the same answer or faults, or None where it would always fault."""
        if name not in self._stateful:
            return name
        if name not in self._names:
            self._names[name] = None
            function = self._functions[name]
            if function.role is not ir.Role.PHRASE and not name.endswith(" search abilities"):
                body = rewrite(spell_out_loops(function), self._without_state).body
                if body[:1] != (_GIVE_UP,):
                    self._names[name] = f"{name} by cards alone"
                    self._functions[f"{name} by cards alone"] = replace(
                        function, name=f"{name} by cards alone", body=body, rare=True, span=None
                    )
        return self._names[name]

    def _without_state(self, node: Any) -> Any:
        is_lazy = isinstance(node, ir.Either | ir.Fold) or (
            isinstance(node, ir.Op) and node.name in ("and", "or")
        )
        needed = [
            child
            for child in children(node)
            if isinstance(child, ir.Expr) and not (isinstance(node, ir.Fold) and child is node.member)
        ]
        is_lost = _touches_state(node) or any(
            _is_unknown(child) for child in needed[: 1 if is_lazy else None]
        )
        if not is_lost and isinstance(node, ir.Call | ir.Invoke):
            if (probe := self.probe(node.function)) is not None:
                return replace(node, function=probe)
            is_lost = True
        if not is_lost:
            return prune(node)
        return ir.Op(node.type, "unknown", (), 1) if isinstance(node, ir.Expr) else _GIVE_UP


def _touches_state(node: Any) -> bool:
    return isinstance(node, ir.Write | ir.Log) or (
        isinstance(node, ir.Read) and node.variable.space == "state"
    )


def _is_unknown(value: ir.Expr) -> bool:
    return isinstance(value, ir.Op) and value.name == "unknown"


def with_match_tables(
    functions: Mapping[str, ir.Function], sizes: Mapping[str, int], kinds: set[str]
) -> dict[str, ir.Function]:
    originals, found = dict(functions), dict(functions)
    probes = _Probes(originals)
    learning: list[ir.Statement] = []
    for function in functions.values():
        arguments = function.parameters
        if not function.asks_cards or function.result.shape not in ("number", "flag", "member"):
            continue
        if not all(a.type.shape == "member" and not a.type.maybe for a in arguments) or len(arguments) > 2:
            continue
        if prod(sizes[domain] for domain in _domains(function)) > _MOST_REMEMBERED or not (
            probe := probes.probe(function.name)
        ):
            continue
        slow = replace(function, name=f"{function.name} worked out", rare=True)
        remember = _as_masks if function.result == FLAG and len(arguments) == 1 else _as_cells
        answer, forget, note = remember(
            function, build.call(slow, *arguments), ir.Call(function.result, probe, arguments)
        )
        learn = ir.Function(
            f"learn {function.name}", arguments, VOID, (forget, ir.Attempt(note)), True, rare=True
        )
        found.update(
            {slow.name: slow, learn.name: learn, function.name: replace(function, body=(ir.Return(answer),))}
        )
        learning += _each_argument(function, sizes, kinds, (ir.Invoke(None, learn.name, arguments),))
    found[LEARN_THE_MATCH] = ir.Function(LEARN_THE_MATCH, (), VOID, tuple(learning), True, rare=True)
    return originals | found


def _as_masks(function: ir.Function, slow: ir.Expr, probe: ir.Expr) -> tuple[ir.Expr, ir.Statement, ir.Body]:
    (member,), of_type = function.parameters, set_of(function.parameters[0].type.of)
    sure, unsure = (
        build.read(ir.Variable(f"{function.name} {word}", "learnt", of_type))
        for word in ("surely", "perhaps")
    )
    perhaps = build.conjunction(build.contains(unsure, member), slow)
    note = (
        build.write(sure, build.union(sure, build.only_if(build.single(member), probe))),
        build.write(unsure, build.difference(unsure, build.single(member))),
    )
    return (
        ir.Op(FLAG, "any_of", (build.contains(sure, member), perhaps)),
        build.write(unsure, build.union(unsure, build.single(member))),
        note,
    )


def _as_cells(function: ir.Function, slow: ir.Expr, probe: ir.Expr) -> tuple[ir.Expr, ir.Statement, ir.Body]:
    cell = build.read(
        ir.Variable(function.name, "learnt", _REMEMBERED, _domains(function)), *function.parameters
    )
    is_sure = build.op("usually", FLAG, build.negation(build.equal(cell, _UNSURE)))
    fitted = build.op(
        "within",
        _REMEMBERED,
        build.convert(probe, NUMBER),
        build.number(_UNSURE),
        build.number(_REMEMBERED.high),
        place=1,
    )
    return (
        ir.Either(function.result, is_sure, build.assume(cell, function.result), slow),
        build.write(cell, _UNSURE),
        (build.write(cell, fitted),),
    )
