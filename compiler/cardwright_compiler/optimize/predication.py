"""Replaces short branches with arithmetic. A wrong guess at a branch costs as much as fifty instructions."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from itertools import count
from typing import Any

from ..ir import build
from ..ir import nodes as ir
from ..ir.types import FLAG, NUMBER, Type
from ..ir.walk import walk, with_children
from ..lower.layout import words
from .algebra import Algebra
from .traits import assigned, size, substituted

_MOST_SPECULATED = 14
_MOST_SPECULATED_ON_A_DIE = 48


def without_short_branches(algebra: Algebra, function: ir.Function) -> ir.Function:
    return _Predication(algebra, function).function


class _Predication:
    def __init__(self, algebra: Algebra, function: ir.Function) -> None:
        self._algebra = algebra
        self._numbers = count(1)
        self._mentions = Counter(node.name for node in walk(function) if isinstance(node, ir.Local))
        self._rolled = _depending_on_dice(function)
        self.function: ir.Function = self._visit(function)

    def _visit(self, node: Any) -> Any:
        if isinstance(node, ir.Log | ir.Choose):
            return node
        done = with_children(node, self._visit)
        if isinstance(done, ir.If):
            return self._flattened(node, done) or done
        if (
            isinstance(done, ir.Either)
            and self._is_erratic(done.test)
            and self._is_speculable(done)
            and size((done.then, done.otherwise)) <= 6
        ):
            return _blend(done.test, done.then, done.otherwise, done.type)
        return done

    def _is_speculable(self, value: ir.Expr) -> bool:
        return words(value.type, self._algebra.sizes) == 1 and self._algebra.can_be_speculated(value)

    def _is_erratic(self, test: ir.Expr) -> bool:
        """A test of the match alone always goes the same way."""
        return not any(isinstance(n, ir.Op) and n.name in ("usually", "logging") for n in walk(test)) and any(
            isinstance(n, ir.Local) or (isinstance(n, ir.Read) and n.variable.space == "state")
            for n in walk(test)
        )

    def _fresh(self, stem: str, value: ir.Expr, made: list[ir.Statement]) -> ir.Local:
        local = ir.Local(value.type, f"{stem}~0~{next(self._numbers)}")
        made.append(ir.Assign(local, value))
        return local

    def _flattened(self, original: ir.If, node: ir.If) -> ir.Body | None:
        is_on_a_die = any(isinstance(n, ir.Local) and n.name in self._rolled for n in walk(node.test))
        statements = (*node.then, *node.otherwise)
        cost = sum(size(s.test) + 1 if isinstance(s, ir.If) else size(s) for s in statements)
        if not self._is_erratic(node.test) or cost > (
            _MOST_SPECULATED_ON_A_DIE if is_on_a_die else _MOST_SPECULATED
        ):
            return None
        made: list[ir.Statement] = []
        holds = self._fresh("holds", node.test, made)
        for test, body, before in (
            (holds, node.then, original.then),
            (build.negation(holds), node.otherwise, original.otherwise),
        ):
            inside = Counter(n.name for n in walk(before) if isinstance(n, ir.Local))
            if not self._predicate(
                test, body, {name for name, uses in inside.items() if uses < self._mentions[name]}, made
            ):
                return None
        return tuple(made)

    def _predicate(self, test: ir.Expr, body: ir.Body, shared: set[str], made: list[ir.Statement]) -> bool:
        """`shared` names the locals that code outside the branch uses too."""
        speculative: dict[str, ir.Expr] = {}
        for statement in body:
            if isinstance(statement, ir.If):
                inner = substituted(statement.test, speculative)
                if not self._is_speculable(inner):
                    return False
                tests = (inner, build.negation(inner))
                guards = [
                    self._fresh("holds", ir.Op(FLAG, "both", (test, t)), made) if b else build.FALSE
                    for t, b in zip(tests, (statement.then, statement.otherwise), strict=True)
                ]
                made.append(
                    ir.If(
                        guards[0],
                        statement.then,
                        (ir.If(guards[1], statement.otherwise),) if statement.otherwise else (),
                    )
                )
                if assigned(statement) & (set(speculative) | shared):
                    return statement is body[-1]
            elif isinstance(statement, ir.Assign):
                target, value = statement.target, substituted(statement.value, speculative)
                if not self._is_speculable(value):
                    return False
                if target.name in shared:
                    speculative[target.name] = self._fresh(
                        target.name, build.convert(value, target.type), made
                    )
                    value = _blend(test, speculative[target.name], target, target.type)
                made.append(ir.Assign(target, value))
            elif not isinstance(statement, ir.Write) or not self._write(
                test, substituted(statement, speculative), made
            ):
                return False
        return True

    def _write(self, test: ir.Expr, write: ir.Write, made: list[ir.Statement]) -> bool:
        cell, value = ir.Read(write.variable.type, write.variable, write.indexes), write.value
        check = value if isinstance(value, ir.Op) and value.name == "within" else None
        value = check.operands[0] if check else value
        if write.variable.space != "state" or not self._is_speculable(cell) or not self._is_speculable(value):
            return False
        match value:
            case ir.Op(name="union" | "difference", operands=(old, change)) if old == cell:
                value = replace(value, operands=(cell, build.only_if(change, test)))
            case _:
                value = _blend(test, value, cell, NUMBER if check else cell.type)
        made.append(
            replace(write, value=replace(check, operands=(value, *check.operands[1:])) if check else value)
        )
        return True


def _blend(test: ir.Expr, then: ir.Expr, otherwise: ir.Expr, of_type: Type) -> ir.Expr:
    return ir.Op(of_type, "blend", (test, then, otherwise))


def _depending_on_dice(function: ir.Function) -> set[str]:
    """The locals that hold a die's face, or are set by comparing it."""
    rolled = {node.target.name for node in walk(function) if isinstance(node, ir.Roll)}
    for node in walk(function):
        deciding = (
            node.test if isinstance(node, ir.If) else node.value if isinstance(node, ir.Assign) else None
        )
        if deciding and any(isinstance(n, ir.Local) and n.name in rolled for n in walk(deciding)):
            rolled |= {
                s.target.name
                for s in ((node,) if isinstance(node, ir.Assign) else node.then)
                if isinstance(s, ir.Assign)
            }
    return rolled
