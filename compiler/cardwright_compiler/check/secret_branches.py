"""Hides what the branches of a secret menu or test assign, where others cannot tell those branches apart."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import reduce
from typing import Any

from ..ir import nodes as ir
from ..ir.operations import Operation
from ..ir.traits import plain
from ..ir.walk import flattened, rewrite, walk
from . import veils
from .scope import Scope

_HandingOver = Callable[[veils.Known], ir.Body]
_GIVING = (ir.Assign, ir.Invoke)

_Look = tuple[object, ...]
"""What everyone sees a branch do."""


def bodies(node: ir.If | ir.Switch) -> list[ir.Body]:
    if isinstance(node, ir.If):
        return [node.then, node.otherwise]
    return [case.body for case in node.cases]


def with_bodies(node: ir.If | ir.Switch, new: list[ir.Body]) -> ir.If | ir.Switch:
    if isinstance(node, ir.If):
        return replace(node, then=new[0], otherwise=new[1])
    return replace(
        node, cases=tuple(ir.Case(case.value, body) for case, body in zip(node.cases, new, strict=True))
    )


def _looks(body: ir.Body) -> set[_Look]:
    match body:
        case (ir.If() as chain,):
            return _looks(chain.then) | _looks(chain.otherwise)
    return {tuple(_shown(body))}


def _shown(body: ir.Body) -> Iterator[object]:
    def fixed(values: Iterable[ir.Expr]) -> tuple[int | None, ...]:
        return tuple(value.value if isinstance(value, ir.Const) else None for value in map(plain, values))

    for node in walk(body):
        match node:
            case ir.Invoke():
                yield node.function, fixed(node.arguments)
            case ir.Write() if node.variable.role is ir.Declared.FIELD:
                yield node.variable.name, fixed((*node.indexes, node.value))
            case ir.Log() if not node.site.secret:
                yield node.site.text, fixed(node.values)
            case ir.Choose() if not node.site.secret:
                yield tuple(group.text for group in node.groups)
            case ir.Break() | ir.Continue() | ir.Leave():
                yield type(node)


class Alike:
    """The branches of one statement, in groups that look the same."""

    def __init__(self, scope: Scope, node: ir.If | ir.Switch, is_menu: bool) -> None:
        self._scope, self._bodies = scope, bodies(node)
        looks = [_looks(body) for body in self._bodies]
        if is_menu and isinstance(node, ir.Switch) and node.cases[-1].value < 0:
            looks[-1] = set()  # Everyone sees that no choice was made.
        groups: list[list[int]] = []
        for number, own in enumerate(looks):
            joined = [group for group in groups if any(own & looks[other] for other in group)]
            groups = [group for group in groups if group not in joined]
            groups.append([*(other for group in joined for other in group), number])
        self._groups = [group for group in groups if len(group) > 1]

    def hidden(
        self,
        followed: list[ir.Body],
        outer: set[ir.Local],
        knowers: ir.Expr,
        handing_over: _HandingOver | None,
    ) -> tuple[ir.Body, list[ir.Body]]:
        """What must come before the statement, and its new branches."""
        scope, followed = self._scope, list(followed)
        with scope.nested() as before:
            for group in self._groups:
                branches = [self._bodies[number] for number in group]
                assigned = (node.target for node in walk(flattened(branches)) if isinstance(node, _GIVING))
                for local in dict.fromkeys(assigned):
                    if local in outer and veils.can_follow(scope, local.type):
                        known = self._held(knowers, self._values(local, branches))
                        for number in group:
                            followed[number] = self._hiding(local, known, followed[number])
                if handing_over:
                    self._hide_results(group, followed, knowers, handing_over)
        return tuple(before), followed

    def _hide_results(
        self, group: list[int], followed: list[ir.Body], knowers: ir.Expr, handing_over: _HandingOver
    ) -> None:
        scope = self._scope
        nodes = walk(flattened(self._bodies[number] for number in group))
        results = [node.value for node in nodes if isinstance(node, ir.Return) and node.value]
        if not results:
            return
        if not all(self._bodies[n] and isinstance(self._bodies[n][-1], ir.Return) for n in group):
            results.append(ir.Local(scope.result, "a later result"))
        values = [veils.any_value_of(scope, scope.result, plain(result)) for result in results]
        cover = handing_over(self._held(knowers, values))
        for number in group:
            followed[number] = rewrite(
                followed[number], lambda node: (*cover, node) if isinstance(node, ir.Return) else node
            )

    def _held(self, knowers: ir.Expr, values: list[veils.Known]) -> veils.Known:
        merged = reduce(lambda one, other: tuple(map(self._scope.hold, veils.either_of(one, other))), values)
        return tuple(map(self._scope.hold, (knowers, *merged)))

    def _values(self, local: ir.Local, branches: list[ir.Body]) -> list[veils.Known]:
        """What it may hold after any of the branches, each as a veil without its knowers."""
        scope, old = self._scope, veils.range_of(self._scope, local)
        found = []
        for body in branches:
            steps = [node for node in walk(body) if isinstance(node, _GIVING) and node.target == local]
            if not any(step in body for step in steps):
                found.append(old)
            is_once = len(steps) == 1 and not any(isinstance(node, ir.Loop | ir.Each) for node in walk(body))
            for step in steps:
                value = plain(step.value) if isinstance(step, ir.Assign) else local
                if is_once and (amount := _added(local, value)) is not None:
                    found.append(veils.shifted(old, amount))
                else:
                    found.append(veils.any_value_of(scope, local.type, value))
        return found

    def _hiding(self, local: ir.Local, known: veils.Known, body: ir.Body) -> ir.Body:
        cover = veils.narrowing(self._scope, local, known)
        ends = (local, cover[-1].target)

        def hide(node: Any) -> Any:
            return (node, *cover) if isinstance(node, _GIVING) and node.target in ends else node

        return (*cover, *rewrite(body, hide))


def _added(local: ir.Local, value: ir.Expr) -> int | None:
    match value:
        case ir.Op(operands=(left, ir.Const() as amount)) if left == local:
            signs = {Operation.ADD: 1, Operation.SUBTRACT: -1}
            return signs[value.operation] * amount.value if value.operation in signs else None
    return None
