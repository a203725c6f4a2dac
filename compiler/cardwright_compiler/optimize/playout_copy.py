"""Gives the hottest procedures a second copy for playouts, which neither pauses nor logs."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..ir import build
from ..ir import nodes as ir
from ..ir.operations import Operation
from ..ir.program import Program
from ..ir.traits import Traits, assigned, faults, is_atom, size, substituted
from ..ir.variables import PLAYERS
from ..ir.walk import rewrite, walk
from .algebra import Algebra
from .heat import hottest_first
from .knowledge import Knowledge
from .optimizer import Optimizer

_DIRECT = " in a playout"

_MOST_COPIED = 4000
_MOST_HOISTED = 12


class _InPlayouts(Knowledge):
    logs = False

    def __init__(self, program: Program) -> None:
        self._players = program.players

    def read(self, algebra: Algebra, cell: ir.Read) -> ir.Expr:
        return ir.Const(cell.type, (1 << self._players) - 1) if cell == PLAYERS and self._players else cell


def copy_for_playouts(program: Program) -> Program:
    """The hottest first, as far as build time allows. A copy may call any original."""
    functions = program.functions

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
        return _unless_idle(replace(node, function=node.function + _DIRECT), functions[node.function])

    copies = {
        name + _DIRECT: replace(rewrite(functions[name], redirect), name=name + _DIRECT, direct=True)
        for name in copied
    }
    if not copies:
        return program
    direct_play, knowledge = program.play + _DIRECT, _InPlayouts(program)
    optimizer = Optimizer(
        functions | copies, program.sizes, knowledge, program.next_suffix, finished=functions
    )
    functions = functions | optimizer.reached_from([direct_play])
    return replace(
        program, functions=functions, direct_play=direct_play, next_suffix=next(optimizer.suffixes)
    )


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
        case ir.Op(operation=Operation.OR, operands=(first, _)):
            return _first_reason(first)
        case ir.Op(operation=Operation.NOT, operands=(ir.Op(operation=Operation.AND, operands=(first, _)),)):
            return _first_reason(build.negation(first))
    return test
