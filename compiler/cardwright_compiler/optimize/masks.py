"""Says with set algebra which members pass a test, where that needs no loop."""

from __future__ import annotations

from dataclasses import dataclass

from ..ir import build
from ..ir.nodes import Expr, Local, Op
from ..ir.operations import Operation
from ..ir.traits import conjuncts, mentions, plain
from ..ir.types import FLAG, set_of
from .algebra import Algebra
from .scans import scanned

JOINS = {
    Operation.NOT: Operation.DIFFERENCE,
    Operation.AND: Operation.INTERSECT,
    Operation.EAGER_AND: Operation.INTERSECT,
    Operation.OR: Operation.UNION,
    Operation.EAGER_OR: Operation.UNION,
}


@dataclass(frozen=True)
class Masks:
    algebra: Algebra
    member: Local
    scans: bool = False  # lanes have none

    def narrowed(self, source: Expr, test: Expr) -> tuple[Expr, Expr]:
        """Moves what it can of the test into the set."""
        algebra = self.algebra
        rest: Expr = build.TRUE
        for part in conjuncts(test):
            mask = self.passing(part) if algebra.is_safe(rest) else None
            if mask is None:
                rest = algebra.op(Operation.AND, FLAG, rest, part)
            else:
                source = algebra.op(Operation.INTERSECT, source.type, source, mask)
        return source, rest

    def passing(self, test: Expr) -> Expr | None:
        algebra, member = self.algebra, self.member
        of_type = set_of(member.type.of or "number")
        everyone = algebra.everyone(of_type)
        if self._is_fixed(test):
            return algebra.op(Operation.ONLY_IF, of_type, everyone, test)
        if not isinstance(test, Op):
            return None
        if test.operation == Operation.CONTAINS and plain(test.operands[1]) == member:
            members = test.operands[0]
            return members if members.type == of_type and self._is_fixed(members) else None
        if test.operation in (Operation.EQUAL, Operation.UNEQUAL) and member.type.of:
            left, right = sorted(test.operands, key=lambda operand: plain(operand) != member)
            if plain(left) == member and right.type.of == member.type.of and self._is_fixed(right):
                one = algebra.op(Operation.SINGLE, of_type, right)
                if test.operation == Operation.EQUAL:
                    return one
                return algebra.op(Operation.DIFFERENCE, of_type, everyone, one)
        if test.operation in JOINS:
            masks = [mask for operand in test.operands if (mask := self.passing(operand)) is not None]
            if len(masks) == len(test.operands):
                operands = [everyone, *masks] if test.operation is Operation.NOT else masks
                return algebra.op(JOINS[test.operation], of_type, *operands)
        return scanned(algebra, test, member) if self.scans and member.type.of else None

    def _is_fixed(self, value: Expr) -> bool:
        return not mentions(value, self.member.name) and self.algebra.can_be_speculated(value)
