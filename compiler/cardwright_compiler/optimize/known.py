"""What is known about a function's locals at one point of it."""

from __future__ import annotations

from ..ir import build
from ..ir import nodes as ir
from ..ir.operations import Operation
from ..ir.walk import children, walk

Known = dict[str, ir.Expr]
"""For some locals, a constant, a table, another local, or themselves with a narrower type."""


def note_checked(node: ir.Expr | ir.Write, known: Known) -> None:
    """A local that has passed its check is not none from then on."""
    match node:
        case ir.Op(operation=Operation.PRESENT, operands=(ir.Local() as local,)):
            known[local.name] = build.convert(local, local.type.present)
        case (
            ir.Op(operation=Operation.AND | Operation.OR, operands=(first, _))
            | ir.Either(test=first)
            | ir.Fold(source=first)
        ):
            note_checked(first, known)
        case _:
            for child in children(node):
                note_checked(child, known)


def forget(known: Known, names: set[str]) -> None:
    if names:
        for name in [name for name, value in known.items() if name in names or _mentions_any(value, names)]:
            del known[name]


def forgetting(known: Known, names: set[str]) -> Known:
    inner = dict(known)
    forget(inner, names)
    return inner


def _mentions_any(value: ir.Expr, names: set[str]) -> bool:
    return not isinstance(value, ir.Const) and any(
        isinstance(n, ir.Local) and n.name in names for n in walk(value)
    )
