"""Constant tables. Whatever is worked out from constants and tables with one index becomes one table."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cardwright.contract.catalog import Shape

from ..ir import build
from ..ir.nodes import Const, Either, Expr, Lookup, Op
from ..ir.operations import Abort, Operation
from ..ir.traits import plain
from ..ir.types import FLAG, Type, between, set_of
from ..lower.layout import limits

if TYPE_CHECKING:
    from .algebra import Algebra

MOST_CELLS = 4096


def bounds(value: Expr) -> tuple[int, int] | None:
    return (min(value.table), max(value.table)) if isinstance(value, Lookup) else None


def table(algebra: Algebra, of_type: Type, name: str, cells: Sequence[int], index: Expr) -> Expr:
    """Cells that the type rules out belong to indexes that cannot arise."""
    inner = plain(index)
    if isinstance(inner, Const):
        return build.constant(
            of_type, cells[inner.value] if 0 <= inner.value < len(cells) else build.blank(of_type)
        )
    if isinstance(inner, Lookup):
        reached = [cells[position] if 0 <= position < len(cells) else cells[0] for position in inner.table]
        return table(algebra, of_type, name, reached, inner.index)
    low, high = limits(of_type, algebra.sizes)
    sound = next((cell for cell in cells if low <= cell <= high), low)
    cells = tuple(int(cell) if low <= cell <= high else sound for cell in cells)
    if min(cells) == max(cells) and algebra.is_safe(index):
        return build.constant(of_type, cells[0])
    domain = _domain(index)
    if of_type == FLAG and domain and len(cells) <= 64:
        return build.contains(Const(set_of(domain), sum(cell << n for n, cell in enumerate(cells))), index)
    if of_type.shape == Shape.NUMBER:
        of_type = between(min(cells), max(cells))
    return Lookup(of_type.present if min(cells) >= 0 else of_type, name, cells, index)


def _domain(index: Expr) -> str:
    return index.type.of if index.type.shape == Shape.MEMBER and not index.type.maybe else ""


def _as_table(value: Expr, algebra: Algebra) -> tuple[Expr, Sequence[int]] | None:
    value = plain(value)
    if isinstance(value, Lookup):
        return value.index, value.table
    if isinstance(value, Op) and value.operation == Operation.CONTAINS and _domain(value.operands[1]):
        members, index = value.operands
        if isinstance(members, Const):
            return index, [members.value >> n & 1 for n in range(algebra.sizes[index.type.of])]
    return None


def mapped(made: Op | Either, algebra: Algebra) -> Expr | None:
    if isinstance(made, Op) and not made.operation.is_pure:
        return None
    operands = made.operands if isinstance(made, Op) else (made.test, made.then, made.otherwise)
    if (
        isinstance(made, Op)
        and made.operation == Operation.CONTAINS
        and isinstance(operands[0], Const)
        and not isinstance(plain(operands[1]), Lookup)
    ):
        return None
    tables = [None if isinstance(operand, Const) else _as_table(operand, algebra) for operand in operands]
    index = next((found[0] for found in tables if found), None)
    if index is None or not algebra.is_safe(index):
        return None
    length = min(len(found[1]) for found in tables if found)
    columns: list[Sequence[int]] = []
    for operand, found in zip(operands, tables, strict=True):
        if isinstance(operand, Const):
            columns.append([operand.value] * length)
        elif found and plain(found[0]) == plain(index):
            columns.append(found[1][:length])
        elif plain(operand) == plain(index):
            columns.append(range(length))
        else:
            return None
    evaluate = made.operation.facts.evaluate if isinstance(made, Op) else _either
    if evaluate is None:
        return None
    try:
        cells = list(map(evaluate, *columns))
    except (Abort, ValueError):
        return None
    name = next((inner.name for inner in map(plain, operands) if isinstance(inner, Lookup)), "choice")
    return table(algebra, made.type, name, cells, index)


def _either(test: int, then: int, otherwise: int) -> int:
    return then if test else otherwise


def is_membership(value: Expr) -> bool:
    """Whether it is a table of flags, which is kept as a constant set."""
    return (
        isinstance(value, Op)
        and value.operation == Operation.CONTAINS
        and isinstance(value.operands[0], Const)
    )
