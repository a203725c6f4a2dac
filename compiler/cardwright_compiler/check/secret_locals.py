"""Keeps the secrets that lie in a routine's own variables.

While the battle waits, such a value is moved into a secret cell of the state, where resampling finds it.
It is a secret no longer once it is told, passed to a routine or stored in the open.
"""

from __future__ import annotations

from collections.abc import Container, Mapping
from dataclasses import replace
from typing import Any

from cardwright.contract.codes import file_and_line
from cardwright.contract.variables import Veil

from ..diagnostics import Span
from ..ir import build
from ..ir.liveness import Liveness, free_locals
from ..ir.loops import spell_out_loops
from ..ir.nodes import (
    Assign,
    Body,
    Choose,
    Declared,
    Function,
    Invoke,
    Local,
    Log,
    Loop,
    Space,
    Variable,
    Write,
)
from ..ir.variables import EVERY_SEAT, with_veil
from ..ir.walk import callees, defined, flattened, operands, rewrite, walk
from .checker import Checker


def keep_secret(function: Function, veils: Mapping[Local, tuple[Local, ...]], checker: Checker) -> Function:
    function = spell_out_loops(function)
    liveness = Liveness(function, set(callees(function)))
    _warn_of_open_stores(function, veils, checker)

    def guard(node: Any) -> Any:
        if not isinstance(node, Invoke | Choose | Write | Log):
            return node
        opened = [Assign(veils[local][0], build.number(EVERY_SEAT)) for local in exposed(node, veils)]
        moves = [_moves(function, local, veils[local]) for local in liveness.kept(node) if local in veils]
        return (*opened, *flattened(away for away, _ in moves), node, *flattened(back for _, back in moves))

    starts = (
        Assign(shadow, build.constant(shadow.type, EVERY_SEAT if part is Veil.KNOWERS else 0))
        for shadows in veils.values()
        for part, shadow in zip(Veil, shadows, strict=True)
    )
    return replace(function, body=(*starts, *rewrite(function.body, guard)))


def exposed(node: Any, veils: Container[Local]) -> list[Local]:
    if isinstance(node, Write):
        is_open = node.variable.role is not Declared.SECRET
    else:
        is_open = isinstance(node, Invoke) or (isinstance(node, Log) and not node.site.secret)
    used = free_locals(tuple(operands(node))) if is_open else ()
    return sorted((local for local in used if local in veils), key=lambda local: local.name)


def _moves(function: Function, local: Local, shadows: tuple[Local, ...]) -> tuple[Body, Body]:
    secret = Variable(
        f"{function.name}: {local.name}",
        Space.STATE,
        local.type,
        (),
        build.blank(local.type),
        role=Declared.SECRET,
    )
    cells, values = [build.read(variable) for variable in with_veil(secret)], (local, *shadows)
    outer = [Local(value.type, f"outer {value.name}") for value in values]
    away: Body = (*map(Assign, outer, cells), *map(build.write, cells, values))
    return away, (*map(Assign, values, cells), *map(build.write, cells, outer))


def _warn_of_open_stores(function: Function, veils: Container[Local], checker: Checker) -> None:
    """A secret answer that is stored in the open just after it is given, with another choice to come."""
    steps = [node for node in walk(function.body) if isinstance(node, Choose | Write)]
    loops = [loop for loop in walk(function.body) if isinstance(loop, Loop)]
    for position, store in enumerate(steps):
        if not isinstance(store, Write) or store.variable.role is not Declared.FIELD:
            continue
        earlier = [node for node in steps[:position] if isinstance(node, Choose)]
        if not earlier or not earlier[-1].site.secret or not exposed(store, veils):
            continue
        repeats = any(
            {id(store), id(earlier[-1])} <= set(map(id, walk(loop)))
            and not free_locals(earlier[-1].player).isdisjoint(
                flattened(tuple(defined(n)) for n in walk(loop))
            )
            for loop in loops
        )
        if repeats or any(isinstance(node, Choose) for node in steps[position:]):
            file, line = file_and_line(earlier[-1].site.place)
            name = store.variable.name.rpartition(":")[2]
            checker.report.warning(
                "open-secret",
                Span(checker.rules.files[file], line),
                f'This secret answer is stored in "{name}", which a rival sees before they choose.',
                f'End the declaration of "{name}" with ", seen by owner" or ", seen by nobody".',
            )
