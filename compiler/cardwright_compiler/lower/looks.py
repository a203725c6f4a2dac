"""What everyone sees statements do. Branches that look alike do not tell which of them was taken."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from cardwright.contract.layout import SiteKind

from ..ir import nodes as ir
from ..ir.traits import never_ends, plain
from ..ir.walk import children
from ..model import linked
from ..model.rules import Rules

Acts = tuple[object, ...]

_MOST_ACTS = 8  # Branches that begin with so many alike are taken to be alike.
_TOLD = (SiteKind.EVENT, SiteKind.NOTE)


class Look(NamedTuple):
    acts: Acts  # those that are sure to happen
    waits: dict[Acts, set[int]]  # for the acts up to and with a wait, the statements that it may be in


class Looks:
    def __init__(self, rules: Rules, functions: Mapping[str, ir.Function]) -> None:
        self._rules, self._functions = rules, functions
        self._of_functions: dict[str, Look] = {}

    def of(self, body: ir.Body) -> Look:
        waits: dict[Acts, set[int]] = {}
        return Look(self._follow(body, (), waits), waits)

    def _follow(self, body: Iterable[ir.Statement], acts: Acts, waits: dict[Acts, set[int]]) -> Acts:
        for node in body:
            if isinstance(node, ir.Invoke) and node.function.startswith(linked.take("")):
                acts += ((node.function, id(node)),)  # Whose ability it is comes out when it is used.
            elif isinstance(node, ir.Invoke):
                called = self._called(node.function)
                for more in called.waits:
                    waits.setdefault((acts + more)[:_MOST_ACTS], set()).add(id(node))
                acts += called.acts
            elif isinstance(node, ir.Block):
                acts = self._follow(node.body, acts, waits)
            elif shown := _shown(node):
                acts += (shown,)
                if node.facts.waits:
                    waits.setdefault(acts[:_MOST_ACTS], set()).add(id(node))
            elif ends := {self._follow(inner, acts, waits) for inner in inner_bodies(node)}:
                acts = ends.pop() if len(ends) == 1 and isinstance(node, ir.If) else acts
            if never_ends(node):
                break
        return acts[:_MOST_ACTS]

    def _called(self, name: str) -> Look:
        if name not in self._of_functions:
            self._of_functions[name] = Look((), {})
            # A card's line says that it runs.
            if name not in self._rules.phrase_of:
                self._of_functions[name] = self.of(self._functions[name].body)
        return self._of_functions[name]


def inner_bodies(node: ir.Statement) -> list[ir.Body]:
    match node:
        case ir.If():
            return [node.then, node.otherwise]
        case ir.Switch():
            return [case.body for case in node.cases]
        case ir.Loop() | ir.Each() | ir.EachAbility() | ir.Block():
            return [node.body]
    return []


def _shown(node: ir.Statement) -> object:
    match node:
        case ir.Write() if node.variable.role is ir.Declared.FIELD:
            return node.variable.name, _fixed(children(node))
        case ir.Log() if node.site.kind in _TOLD and not node.site.secret:
            return node.site.text, _fixed(node.values)
        case ir.Choose():
            return "in secret" if node.site.secret else tuple(group.text for group in node.groups)
        case ir.Roll() | ir.Pick():
            return node.site.kind, node.site.name
        case ir.Finish():
            return "the end"
    return None


def _fixed(values: Iterable[ir.Expr]) -> tuple[int | None, ...]:
    return tuple(value.value if isinstance(value, ir.Const) else None for value in map(plain, values))
