"""Optimises the module that plays any match, and adds the copy of its core procedures that playouts use."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..ir import build
from ..ir import nodes as ir
from ..ir.program import Program
from ..ir.variables import PLAYERS
from ..ir.walk import callees, reachable, rewrite, walk
from ..lower.mode import used_variables
from .algebra import Algebra
from .heat import hottest_first
from .knowledge import Knowledge
from .optimizer import Optimizer
from .tabling import FILL_TABLES, LEARN_THE_MATCH, with_match_tables, with_tables
from .traits import Traits, assigned, faults, is_atom, size, substituted

DIRECT = " in a playout"

_MOST_COPIED = 1600
_MOST_HOISTED = 12


class _InPlayouts(Knowledge):
    tells = False

    def __init__(self, program: Program) -> None:
        self._players = program.players

    def read(self, algebra: Algebra, cell: ir.Read) -> ir.Expr:
        return ir.Const(cell.type, (1 << self._players) - 1) if cell == PLAYERS and self._players else cell


def optimize(program: Program, knowledge: Knowledge) -> Program:
    kinds = {name for name in program.sizes if f"{name} listeners" in program.sizes}
    functions = with_tables(with_match_tables(program.functions, program.sizes, kinds), program.sizes)
    roots = [*program.roots, FILL_TABLES, LEARN_THE_MATCH]
    functions = Optimizer(functions, program.sizes, knowledge).reached_from(roots)
    functions = _without_unused_learning(functions, program.roots)
    functions |= _direct_copies(program, functions)
    names = reachable(
        [*roots, *[program.play + DIRECT] * (program.play + DIRECT in functions)],
        lambda name: callees(functions[name]),
    )
    functions = {name: functions[name] for name in names}
    return replace(
        program,
        functions=functions,
        variables=program.variables | used_variables(walk(list(functions.values()))),
    )


def _without_unused_learning(functions: dict[str, ir.Function], roots: list[str]) -> dict[str, ir.Function]:
    played = [functions[name] for name in reachable(roots, lambda name: callees(functions[name]))]
    read = set(used_variables(walk(played)))

    def is_used(lesson: ir.Statement) -> bool:
        learners = [functions[name] for name in callees(lesson)]
        written = {node.variable.name for node in walk(learners) if isinstance(node, ir.Write)}
        return not learners or not written.isdisjoint(read)

    learning = functions[LEARN_THE_MATCH]
    return functions | {LEARN_THE_MATCH: replace(learning, body=tuple(filter(is_used, learning.body)))}


def _direct_copies(program: Program, functions: dict[str, ir.Function]) -> dict[str, ir.Function]:
    """The hottest first, as far as build time allows. A copy may call any original."""

    def is_core(function: ir.Function) -> bool:
        return function.acts and function.role is ir.Role.ROUTINE and not function.rare

    copied, total = set(), 0
    for name in hottest_first(functions, program.play, is_core):
        total += size(functions[name])
        if total <= _MOST_COPIED:
            copied.add(name)

    def redirect(node: Any) -> Any:
        if not isinstance(node, ir.Invoke) or node.function not in copied:
            return node
        return _unless_idle(replace(node, function=node.function + DIRECT), functions[node.function])

    copies = {
        name + DIRECT: replace(rewrite(functions[name], redirect), name=name + DIRECT, direct=True)
        for name in copied
    }
    optimizer = Optimizer(functions | copies, program.sizes, _InPlayouts(program), finished=functions)
    reached = optimizer.reached_from([program.play + DIRECT] * bool(copies))
    return {name: reached[name] for name in reached if name in copies}


def _unless_idle(call: ir.Invoke, function: ir.Function) -> ir.Statement:
    """Tests at the call whether the procedure's loop would turn at all, which costs less than calling."""
    body = function.body
    while body and isinstance(body[0], ir.Assign) and not faults(body[0], lambda _: Traits()):
        body = body[1:]
    match body:
        case (ir.Loop(body=(ir.If(test=ends, then=(ir.Break(),), otherwise=()), *_)), *after):
            idle = ir.If(_first_reason(ends), tuple(after))
        case _:
            return call
    given = {p.name: a for p, a in zip(function.parameters, call.arguments, strict=True)}
    is_movable = (
        call.target is None
        and all(map(is_atom, call.arguments))
        and all(isinstance(statement, ir.Write) for statement in idle.then)
        and not any(isinstance(node, ir.Fold) for node in walk(idle))
        and {node.name for node in walk(idle) if isinstance(node, ir.Local)}
        <= given.keys() - assigned(function)
    )
    if not is_movable or size(idle) > _MOST_HOISTED:
        return call
    return ir.If(substituted(idle.test, given), substituted(idle.then, given), (call,))


def _first_reason(test: ir.Expr) -> ir.Expr:
    """The part of a test that is worked out first, and is enough to make it true."""
    match test:
        case ir.Op(name="or", operands=(first, _)):
            return _first_reason(first)
        case ir.Op(name="not", operands=(ir.Op(name="and", operands=(first, _)),)):
            return _first_reason(build.negation(first))
    return test
