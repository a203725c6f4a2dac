"""What can be said of a piece of IR without running it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from . import nodes as ir
from .nodes import FoldKind, Space
from .operations import Operation
from .types import LARGEST, SMALLEST
from .variables import kind_variables
from .walk import callees, children, defined, rewrite, spread, walk

_CALLERS = (ir.Call, ir.Invoke, ir.EachAbility)


@dataclass(frozen=True)
class Traits:
    faults: bool = True
    uses_state: bool = True


Summaries = Callable[[str], Traits]


def size(node: object) -> int:
    return sum(1 for inner in walk(node) if not isinstance(inner, ir.Const | ir.Local | ir.Activity))


def is_atom(value: ir.Expr) -> bool:
    return isinstance(plain(value), ir.Const | ir.Local)


def plain(value: ir.Expr) -> ir.Expr:
    """The value without any change of its type."""
    while isinstance(value, ir.Op) and value.operation == Operation.CONVERT:
        value = value.operands[0]
    return value


def conjuncts(test: ir.Expr) -> list[ir.Expr]:
    if isinstance(test, ir.Op) and test.operation in (Operation.AND, Operation.EAGER_AND):
        return [part for operand in test.operands for part in conjuncts(operand)]
    return [test]


def can_overflow(fold: ir.Fold) -> bool:
    return fold.how == FoldKind.SUM and (fold.type.low == SMALLEST or fold.type.high == LARGEST)


def faults(root: object, summaries: Summaries) -> bool:
    for node in walk(root):
        if isinstance(node, ir.Op):
            if node.place:
                return True
        elif isinstance(node, _CALLERS):
            if summaries(node.function).faults:
                return True
        elif node.facts.faults or (isinstance(node, ir.Fold) and can_overflow(node)):
            return True
    return False


def uses_state(root: object, summaries: Summaries) -> bool:
    for node in walk(root):
        if isinstance(node, ir.Read):
            if node.variable.space in (Space.STATE, Space.SCRATCH):
                return True
        elif isinstance(node, _CALLERS):
            if summaries(node.function).uses_state:
                return True
        elif node.facts.uses_state or (isinstance(node, ir.Op) and node.operation.facts.uses_battle):
            return True
    return False


def assigned(root: ir.Node | ir.Body) -> set[str]:
    """The locals that are given a value in it. A function's parameters come with theirs."""
    nodes = walk(root.body if isinstance(root, ir.Function) else root)
    return {local.name for node in nodes if node.facts.defines for local in defined(node)}


def mentions(root: object, name: str) -> int:
    return sum(isinstance(node, ir.Local) and node.name == name for node in walk(root))


def always_uses(value: ir.Expr, name: str) -> bool:
    """Whether working out the value is sure to read that local."""
    if isinstance(value, ir.Local):
        return value.name == name
    if isinstance(value, ir.Either | ir.Fold):
        return always_uses(value.test if isinstance(value, ir.Either) else value.source, name)
    if isinstance(value, ir.Op) and value.operation.facts.is_lazy:
        return always_uses(value.operands[0], name)
    return any(always_uses(child, name) for child in children(value))


def substituted(root: Any, values: Mapping[str, ir.Expr]) -> Any:
    return rewrite(root, lambda node: values.get(node.name, node) if isinstance(node, ir.Local) else node)


def jumps_out(body: ir.Body) -> bool:
    return any(own_jumps(body))


def own_jumps(body: ir.Body) -> Iterator[ir.Break | ir.Continue]:
    """Those in a loop's body that belong to that loop."""
    stack: list[Any] = list(body)
    while stack:
        node = stack.pop()
        if isinstance(node, ir.Break | ir.Continue):
            yield node
        elif isinstance(node, ir.If | ir.Switch | ir.Case | ir.Block):
            stack += children(node)


def never_ends(statement: ir.Statement) -> bool:
    """Whether the statement after this one is out of reach."""
    if isinstance(statement, ir.If):
        return all(body and never_ends(body[-1]) for body in (statement.then, statement.otherwise))
    if isinstance(statement, ir.Loop):
        return not any(isinstance(jump, ir.Break) for jump in own_jumps(statement.body))
    return statement.facts.jumps


def used_variables(nodes: Iterable[Any]) -> dict[str, ir.Variable]:
    found = {}
    for node in nodes:
        if isinstance(node, ir.Read | ir.Write | ir.EachAbility):
            variable = kind_variables(node.kind).first if isinstance(node, ir.EachAbility) else node.variable
            found[variable.name] = variable
    return found


def functions_that(functions: Mapping[str, ir.Function], test: Callable[[Any], bool]) -> set[str]:
    """Those that hold a node which passes the test, or can call one that does."""
    seeds = (name for name, function in functions.items() if any(map(test, walk(function))))
    return spread(seeds, {name: callees(function) for name, function in functions.items()})


def faulting_functions(functions: Mapping[str, ir.Function]) -> set[str]:
    seeds = (name for name, function in functions.items() if faults(function, lambda _: Traits(False)))
    return spread(seeds, {name: callees(function) for name, function in functions.items()})
