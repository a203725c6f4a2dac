"""Turns folds over sets into mask algebra, as far as their tests allow."""

from __future__ import annotations

from dataclasses import replace

from ..ir import build
from ..ir.nodes import Const, Expr, Fold, FoldKind, Local, Op
from ..ir.operations import Operation
from ..ir.traits import mentions, plain
from ..ir.types import FLAG, set_of
from .algebra import Algebra

_JOINS = {
    Operation.NOT: Operation.DIFFERENCE,
    Operation.AND: Operation.INTERSECT,
    Operation.EAGER_AND: Operation.INTERSECT,
    Operation.OR: Operation.UNION,
    Operation.EAGER_OR: Operation.UNION,
}


def simplify_fold(algebra: Algebra, fold: Fold) -> Expr:
    source, test, member = fold.source, fold.test, fold.member
    if test != build.TRUE and (fold.how == FoldKind.EVERY or algebra.is_safe(test) or _conjuncts(test)[1:]):
        source, test = _narrowed(algebra, source, test, member)
    if test == build.FALSE and algebra.is_safe(source):
        source = Const(source.type, 0)
    if source == Const(source.type, 0):
        return build.constant(fold.type, 0)
    if test == build.TRUE and fold.how in (FoldKind.EVERY, FoldKind.ANY):
        return source if fold.how == FoldKind.EVERY else algebra.op(Operation.OCCUPIED, FLAG, source)
    if (
        fold.how in (FoldKind.EVERY, FoldKind.ANY)
        and isinstance(test, Op)
        and test.operation in (Operation.OR, Operation.EAGER_OR)
        and algebra.is_cheap(source)
    ):
        sure = _mask(algebra, test.operands[0], member)
        if sure is not None and (fold.how == FoldKind.EVERY or algebra.is_safe(test)):
            rest = replace(
                fold,
                source=algebra.op(Operation.DIFFERENCE, source.type, source, sure),
                test=test.operands[1],
            )
            found = algebra.op(Operation.INTERSECT, source.type, source, sure)
            if fold.how == FoldKind.ANY:
                return algebra.op(
                    Operation.OR,
                    FLAG,
                    algebra.op(Operation.OCCUPIED, FLAG, found),
                    simplify_fold(algebra, rest),
                )
            return algebra.op(Operation.UNION, source.type, found, simplify_fold(algebra, rest))
    if fold.how in (FoldKind.WITH_HIGHEST, FoldKind.WITH_LOWEST) and isinstance(fold.value, Const):
        return source
    return replace(fold, source=source, test=test)


def _conjuncts(test: Expr) -> list[Expr]:
    if isinstance(test, Op) and test.operation in (Operation.AND, Operation.EAGER_AND):
        return [part for operand in test.operands for part in _conjuncts(operand)]
    return [test]


def _narrowed(algebra: Algebra, source: Expr, test: Expr, member: Local) -> tuple[Expr, Expr]:
    """Moves what it can of the test into the set."""
    rest: Expr = build.TRUE
    for part in _conjuncts(test):
        mask = _mask(algebra, part, member) if algebra.is_safe(rest) else None
        if mask is None:
            rest = algebra.op(Operation.AND, FLAG, rest, part)
        else:
            source = algebra.op(Operation.INTERSECT, source.type, source, mask)
    return source, rest


def _mask(algebra: Algebra, test: Expr, member: Local) -> Expr | None:
    """All the members that pass a test, if that needs no loop."""
    of_type = set_of(member.type.of or "number")
    everyone = algebra.everyone(of_type)

    def is_fixed(value: Expr) -> bool:
        return not mentions(value, member.name) and algebra.is_cheap(value)

    if is_fixed(test):
        return algebra.op(Operation.ONLY_IF, of_type, everyone, test)
    if not isinstance(test, Op):
        return None
    if (
        test.operation == Operation.CONTAINS
        and plain(test.operands[1]) == member
        and is_fixed(test.operands[0])
    ):
        return test.operands[0] if test.operands[0].type == of_type else None
    if test.operation in (Operation.EQUAL, Operation.UNEQUAL) and member.type.of:
        left, right = sorted(test.operands, key=lambda operand: plain(operand) != member)
        if plain(left) == member and right.type.of == member.type.of and is_fixed(right):
            one = algebra.op(Operation.SINGLE, of_type, right)
            return (
                one
                if test.operation == Operation.EQUAL
                else algebra.op(Operation.DIFFERENCE, of_type, everyone, one)
            )
    if test.operation in _JOINS:
        masks = [mask for operand in test.operands if (mask := _mask(algebra, operand, member)) is not None]
        if len(masks) == len(test.operands):
            operands = [everyone, *masks] if test.operation is Operation.NOT else masks
            return algebra.op(_JOINS[test.operation], of_type, *operands)
    return None
