"""Finds who has any phrase that changes a value, so that a fold asks the cards about those pieces alone.

Where one card of a match grants such a phrase, every piece may have it, and few do.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ..ir import build
from ..ir import nodes as ir
from ..ir.operations import Operation
from ..ir.traits import plain
from ..ir.variables import indirect_holders, kind_variables
from ..ir.walk import rewrite, walk

_MOST_LISTENERS = 4


class Audience(NamedTuple):
    pieces: ir.Expr
    test_of_others: ir.Expr
    """What the test amounts to for every other piece."""


def audience(functions: Mapping[str, ir.Function], test: ir.Expr, piece: ir.Local) -> Audience | None:
    """Only a value that the test is sure to ask for counts, since finding its audience can fault."""
    for asking in _sure_choices(test):
        call = asking.then
        if not isinstance(call, ir.Call) or call.arguments[:1] != (asking.otherwise,):
            continue
        if call.function in functions and (rows := _listeners(functions[call.function], call, piece)):
            sets = (_having(piece.type.of, row) for row in rows)
            pieces = build.union_of(kind_variables(piece.type.of).all.type, sets)
            return Audience(pieces, _unchanged(test, asking))
    return None


def _sure_choices(value: ir.Expr) -> Iterator[ir.Either]:
    if isinstance(value, ir.Either):
        if isinstance(value.test, ir.Op) and value.test.operation is Operation.UNLIKELY:
            yield value
    elif isinstance(value, ir.Op):
        for operand in value.operands[: 1 if value.operation.facts.is_lazy else None]:
            yield from _sure_choices(operand)


def _listeners(run: ir.Function, call: ir.Call, piece: ir.Local) -> list[int]:
    """Those of a function that only visits a few listeners of the piece, each to the end of its list."""
    about = [own for own, given in zip(run.parameters, call.arguments, strict=True) if plain(given) == piece]
    rows = []
    for statement in run.body[:-1]:
        match statement:
            case ir.If(then=(*before, ir.EachAbility() as loop), otherwise=()) if (
                plain(loop.piece) in about
                and all(isinstance(s, ir.Assign) and s.target != run.parameters[0] for s in before)
                and not any(isinstance(node, ir.Break) for node in walk(loop))
            ):
                rows.append(loop.listener)
            case _:
                return []
    gives_its_result = run.body[-1] == ir.Return(run.parameters[0])
    return rows if gives_its_result and len(rows) <= _MOST_LISTENERS else []


def _having(kind: str, row: int) -> ir.Expr:
    return build.union(build.read(kind_variables(kind).printed_on, row), indirect_holders(kind, row))


def _unchanged(test: ir.Expr, asking: ir.Either) -> ir.Expr:
    def without(node: Any) -> Any:
        return asking.otherwise if node == asking else node

    return rewrite(test, without)
