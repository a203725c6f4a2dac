"""Works out once for each match the values that its cards settle.

A value is tried for each piece with a *probe*, a copy of its code in which any look at the state is a fault.
Where that gets through, the answer depends on the cards alone, and the battle only looks it up.
"""

from __future__ import annotations

from dataclasses import replace
from math import prod
from typing import Any

from cardwright.contract.catalog import Shape
from cardwright.contract.codes import Fault

from ..ir import build
from ..ir import nodes as ir
from ..ir.loops import spell_out_loops
from ..ir.nodes import Space
from ..ir.operations import Operation
from ..ir.program import Program
from ..ir.traits import used_variables
from ..ir.types import FLAG, NUMBER, VOID, between, set_of
from ..ir.walk import callees, children, reachable, rewrite, spread, walk
from ..lower.pruning import prune
from .tabling import each_argument, parameter_domains

_FILL_MEMOS = "fill the memos"
_MOST_REMEMBERED = 2048
_UNSURE = -(2**15)
_REMEMBERED = between(_UNSURE, 2**15 - 1)
_GIVE_UP = ir.Fail(Fault.NONE_USED, 1)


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
        if inner := self._functions[name].guards:
            return self.probe(inner)  # A probe gives up where it would call itself.
        if name not in self._names:
            self._names[name] = None
            function = self._functions[name]
            if function.role is not ir.Role.PHRASE and not function.searches_abilities:
                body = rewrite(spell_out_loops(function), self._without_state).body
                if body[:1] != (_GIVE_UP,):
                    self._names[name] = f"{name} by cards alone"
                    self._functions[f"{name} by cards alone"] = replace(
                        function, name=f"{name} by cards alone", body=body, rare=True, kept=False, span=None
                    )
        return self._names[name]

    def _without_state(self, node: Any) -> Any:
        is_lazy = isinstance(node, ir.Either | ir.Fold) or (
            isinstance(node, ir.Op) and node.operation.facts.is_lazy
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
        return ir.Op(node.type, Operation.UNKNOWN, (), 1) if isinstance(node, ir.Expr) else _GIVE_UP


def _touches_state(node: Any) -> bool:
    return isinstance(node, ir.Write | ir.Log) or (
        isinstance(node, ir.Read) and node.variable.space == Space.STATE
    )


def _is_unknown(value: ir.Expr) -> bool:
    return isinstance(value, ir.Op) and value.operation == Operation.UNKNOWN


def memoize(program: Program) -> Program:
    functions, sizes, kinds = program.functions, program.sizes, program.kinds
    originals, found = dict(functions), dict(functions)
    probes = _Probes(originals)
    filling: list[ir.Statement] = []
    for function in functions.values():
        arguments = function.parameters
        if not function.asks_cards or function.result.shape not in (Shape.NUMBER, Shape.FLAG, Shape.MEMBER):
            continue
        if (
            not all(a.type.shape == Shape.MEMBER and not a.type.maybe for a in arguments)
            or len(arguments) > 2
        ):
            continue
        if prod(sizes[domain] for domain in parameter_domains(function)) > _MOST_REMEMBERED or not (
            probe := probes.probe(function.name)
        ):
            continue
        slow = replace(function, name=f"{function.name} worked out", rare=True)
        remember = _as_masks if function.result == FLAG and len(arguments) == 1 else _as_cells
        answer, forget, note = remember(
            function, build.call(slow, *arguments), ir.Call(function.result, probe, arguments)
        )
        fill = ir.Function(
            f"memoize {function.name}", arguments, VOID, (forget, ir.Attempt(note)), True, rare=True
        )
        found.update(
            {slow.name: slow, fill.name: fill, function.name: replace(function, body=(ir.Return(answer),))}
        )
        filling += each_argument(function, sizes, kinds, (ir.Invoke(None, fill.name, arguments),))
    found[_FILL_MEMOS] = ir.Function(_FILL_MEMOS, (), VOID, tuple(filling), True, rare=True)
    return replace(program, functions=originals | found, fill_memos=_FILL_MEMOS)


def _as_masks(function: ir.Function, slow: ir.Expr, probe: ir.Expr) -> tuple[ir.Expr, ir.Statement, ir.Body]:
    (member,), of_type = function.parameters, set_of(function.parameters[0].type.of)
    sure, unsure = (
        build.read(ir.Variable(f"{function.name} {word}", Space.MEMO, of_type))
        for word in ("surely", "perhaps")
    )
    perhaps = build.conjunction(build.contains(unsure, member), slow)
    note = (
        build.write(sure, build.union(sure, build.only_if(build.single(member), probe))),
        build.write(unsure, build.difference(unsure, build.single(member))),
    )
    return (
        ir.Op(FLAG, Operation.EAGER_OR, (build.contains(sure, member), perhaps)),
        build.write(unsure, build.union(unsure, build.single(member))),
        note,
    )


def _as_cells(function: ir.Function, slow: ir.Expr, probe: ir.Expr) -> tuple[ir.Expr, ir.Statement, ir.Body]:
    cell = build.read(
        ir.Variable(function.name, Space.MEMO, _REMEMBERED, parameter_domains(function)), *function.parameters
    )
    is_sure = build.op(Operation.LIKELY, FLAG, build.negation(build.equal(cell, _UNSURE)))
    fitted = build.op(
        Operation.WITHIN,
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


def drop_unused_memos(program: Program) -> Program:
    functions = program.functions
    played = [functions[name] for name in reachable(program.played, lambda name: callees(functions[name]))]
    read = set(used_variables(walk(played)))

    def is_used(filling: ir.Statement) -> bool:
        fillers = [functions[name] for name in callees(filling)]
        written = {node.variable.name for node in walk(fillers) if isinstance(node, ir.Write)}
        return not fillers or not written.isdisjoint(read)

    kept = replace(functions[_FILL_MEMOS], body=tuple(filter(is_used, functions[_FILL_MEMOS].body)))
    return replace(program, functions=functions | {kept.name: kept})
