"""Turns folds over sets into mask algebra, as far as their tests allow."""

from __future__ import annotations

from dataclasses import replace

from ..ir import build
from ..ir.nodes import Const, Expr, Fold, FoldKind, Op
from ..ir.operations import Operation
from ..ir.traits import conjuncts
from ..ir.types import FLAG
from .algebra import Algebra
from .masks import Masks


def simplify_fold(algebra: Algebra, fold: Fold) -> Expr:
    source, test, masks = fold.source, fold.test, Masks(algebra, fold.member)
    if test != build.TRUE and (fold.how == FoldKind.EVERY or algebra.is_safe(test) or conjuncts(test)[1:]):
        source, test = masks.narrowed(source, test)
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
        sure = masks.passing(test.operands[0])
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
