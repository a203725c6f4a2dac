"""What can be said of a piece of IR without running it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ..ir import nodes as ir
from ..ir.types import LARGEST, SMALLEST
from ..ir.walk import children, rewrite, walk
from ..lower.pruning import own_jumps

_WAITS = (ir.Roll, ir.Pick, ir.Choose, ir.Finish)


@dataclass(frozen=True)
class Traits:
    faults: bool = True
    uses_state: bool = True


Summaries = Callable[[str], Traits]


def size(node: object) -> int:
    return sum(1 for inner in walk(node) if not isinstance(inner, ir.Const | ir.Local))


def is_atom(value: ir.Expr) -> bool:
    return isinstance(plain(value), ir.Const | ir.Local)


def plain(value: ir.Expr) -> ir.Expr:
    """The value without any change of its type."""
    while isinstance(value, ir.Op) and value.name == "convert":
        value = value.operands[0]
    return value


def can_overflow(fold: ir.Fold) -> bool:
    return fold.how == "sum" and (fold.type.low == SMALLEST or fold.type.high == LARGEST)


def faults(root: object, summaries: Summaries) -> bool:
    for node in walk(root):
        if isinstance(node, ir.Op):
            if node.place:
                return True
        elif isinstance(node, ir.Call | ir.Invoke | ir.EachAbility):
            if summaries(node.function).faults:
                return True
        elif isinstance(node, (ir.Fail, ir.Step, ir.Turn, *_WAITS)) or (
            isinstance(node, ir.Fold) and can_overflow(node)
        ):
            return True
    return False


def uses_state(root: object, summaries: Summaries) -> bool:
    for node in walk(root):
        if isinstance(node, ir.Read):
            if node.variable.space in ("state", "scratch"):
                return True
        elif isinstance(node, ir.Call | ir.Invoke | ir.EachAbility):
            if summaries(node.function).uses_state:
                return True
        elif isinstance(node, (ir.Write, ir.Log, *_WAITS)) or (
            isinstance(node, ir.Op) and node.name == "logging"
        ):
            return True
    return False


def assigned(root: object) -> set[str]:
    names: set[str] = set()
    for node in walk(root):
        if isinstance(node, ir.Assign | ir.Invoke | ir.Roll | ir.Pick | ir.Choose) and node.target:
            names.add(node.target.name)
        elif isinstance(node, ir.Each | ir.Fold | ir.Group) and node.member:
            names.add(node.member.name)
        elif isinstance(node, ir.EachAbility):
            names.update((node.node.name, node.slot.name))
    return names


def mentions(root: object, name: str) -> int:
    return sum(isinstance(node, ir.Local) and node.name == name for node in walk(root))


def always_uses(value: ir.Expr, name: str) -> bool:
    """Whether working out the value is sure to read that local."""
    if isinstance(value, ir.Local):
        return value.name == name
    if isinstance(value, ir.Either | ir.Fold):
        return always_uses(value.test if isinstance(value, ir.Either) else value.source, name)
    if isinstance(value, ir.Op) and value.name in ("and", "or"):
        return always_uses(value.operands[0], name)
    return any(always_uses(child, name) for child in children(value))


def substituted(root: Any, values: Mapping[str, ir.Expr]) -> Any:
    return rewrite(root, lambda node: values.get(node.name, node) if isinstance(node, ir.Local) else node)


def jumps_out(body: ir.Body) -> bool:
    return any(own_jumps(body))
