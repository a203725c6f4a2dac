"""Simplifies one operation whose operands are already simple. Nothing that can fault is ever dropped."""

from __future__ import annotations

from typing import assert_never

from cardwright.contract.catalog import Shape

from ..ir import build
from ..ir.nodes import Call, Const, Either, Expr, Fold, FoldKind, Op
from ..ir.operations import Family, Operation
from ..ir.traits import Summaries, faults, plain, size
from ..ir.types import FLAG, Type, between, set_of
from ..ir.walk import walk
from ..lower.layout import limits
from . import lookups

_CHEAP = 6


class Algebra:
    def __init__(self, sizes: dict[str, int], summaries: Summaries) -> None:
        self.sizes = sizes
        self.summaries = summaries

    def is_safe(self, value: object) -> bool:
        return not faults(value, self.summaries)

    def is_cheap(self, value: Expr) -> bool:
        """Whether working it out costs less than a branch around it."""
        return size(value) <= _CHEAP and self.can_be_speculated(value)

    def can_be_speculated(self, value: Expr) -> bool:
        """Whether it is quick and sound to work it out even where the rules would not."""
        for node in walk(value):
            if isinstance(node, Call | Fold) or (
                isinstance(node, Op) and (node.place or node.operation.facts.is_guarded)
            ):
                return False
        return True

    def bounds(self, value: Expr) -> tuple[int, int]:
        if isinstance(value, Const):
            return value.value, value.value
        low, high = limits(value.type, self.sizes)
        if isinstance(value, Op) and value.operation == Operation.CONVERT:
            inner = self.bounds(value.operands[0])
            return max(low, inner[0]), min(high, inner[1])
        return lookups.bounds(value) or (low, high)

    def everyone(self, of_type: Type) -> Const:
        return Const(of_type, limits(of_type, self.sizes)[1])

    def op(self, operation: Operation, of_type: Type, *operands: Expr, place: int = 0) -> Expr:
        made = build.op(operation, of_type, *operands, place=place)
        if not isinstance(made, Op):
            return made
        if operation == Operation.CONVERT:
            return self._convert(made)
        simpler = lookups.mapped(made, self) or self._simpler(made)
        return made if simpler is None else simpler

    def _simpler(self, made: Op) -> Expr | None:
        match family := made.operation.facts.family:
            case Family.ARITHMETIC:
                return self._arithmetic(made)
            case Family.SET_ALGEBRA:
                return self._set_algebra(made)
            case Family.LOGIC:
                return self._logic(made)
            case Family.COMPARISON:
                return self._comparison(made)
            case Family.CHECK:
                return self._check(made)
            case Family.OTHER:
                return self._other(made)
            case _:
                assert_never(family)

    def _known(self, of_type: Type, value: int, *dropped: Expr) -> Expr | None:
        return build.constant(of_type, value) if self.is_safe(dropped) else None

    def _convert(self, made: Op) -> Expr:
        value = made.operands[0]
        if made.type.shape == Shape.NUMBER:
            low, high = self.bounds(made)
            return build.convert(plain(value), between(low, high) if low <= high else made.type)
        is_present = made.type.maybe and self.bounds(value)[0] >= 0
        return build.convert(plain(value), made.type.present if is_present else made.type)

    def _as_number(self, value: Expr) -> Expr:
        low, high = self.bounds(value)
        return (
            value
            if isinstance(value, Const) or low > high
            else build.convert(plain(value), between(low, high))
        )

    def _arithmetic(self, made: Op) -> Expr | None:
        left, right = map(self._as_number, made.operands)
        (a, b), (c, d) = self.bounds(left), self.bounds(right)
        neutral = {Operation.ADD: 0, Operation.SUBTRACT: 0, Operation.MULTIPLY: 1, Operation.DIVIDE: 1}.get(
            made.operation
        )
        keeps_left = {Operation.MIN: b <= c, Operation.MAX: a >= d, Operation.MODULO: a >= 0 and b < c}.get(
            made.operation, c == d == neutral
        )
        keeps_right = {Operation.MIN: d <= a, Operation.MAX: c >= b}.get(
            made.operation, a == b == neutral and made.operation in (Operation.ADD, Operation.MULTIPLY)
        )
        if keeps_left and self.is_safe(right):
            return left
        if keeps_right and self.is_safe(left):
            return right
        if made.operation == Operation.MULTIPLY and (a == b == 0 or c == d == 0):
            return self._known(made.type, 0, left, right)
        found = build.arithmetic(made.operation, left, right, made.place)
        if isinstance(found, Op) and made.type.shape == Shape.NUMBER:
            low, high = max(found.type.low, made.type.low), min(found.type.high, made.type.high)
            return (
                Op(between(low, high), found.operation, found.operands, found.place) if low <= high else found
            )
        return found

    def _set_algebra(self, made: Op) -> Expr | None:
        operation, (left, right), everyone = made.operation, made.operands, self.everyone(made.type).value
        if isinstance(left, Const) and operation != Operation.DIFFERENCE:
            left, right = right, left
        if isinstance(right, Const):
            covered = right.value & everyone
            if covered == (everyone if operation == Operation.INTERSECT else 0):
                return left
            if (
                covered == (0 if operation == Operation.INTERSECT else everyone)
                and operation != Operation.TOGGLE
            ):
                return self._known(made.type, everyone if operation is Operation.UNION else 0, left)
            if isinstance(left, Op) and left.operation == operation and isinstance(left.operands[1], Const):
                joined = build.op(
                    Operation.UNION if operation == Operation.DIFFERENCE else operation,
                    made.type,
                    left.operands[1],
                    right,
                )
                return self.op(operation, made.type, left.operands[0], joined)
        if isinstance(left, Const) and not left.value:
            return self._known(made.type, 0, right)
        if (
            operation == Operation.INTERSECT
            and isinstance(right, Op)
            and right.operation == Operation.DIFFERENCE
            and right.operands[0] == self.everyone(made.type)
        ):
            return self.op(Operation.DIFFERENCE, made.type, left, right.operands[1])
        if left == right:
            return (
                left
                if operation in (Operation.UNION, Operation.INTERSECT)
                else self._known(made.type, 0, left)
            )
        return Op(made.type, operation, (left, right))

    def _logic(self, made: Op) -> Expr | None:
        (left, right), is_and = made.operands, made.operation in (Operation.AND, Operation.EAGER_AND)
        for known, other in ((left, right), (right, left)):
            if isinstance(known, Const) and bool(known.value) == is_and:
                return other
            if isinstance(known, Const) and (
                self.is_safe(other) or (known is left and made.operation.facts.is_lazy)
            ):
                return known
        if (
            isinstance(left, Op)
            and isinstance(right, Op)
            and left.operation == right.operation == Operation.CONTAINS
        ):
            (one, member), (other_set, same) = left.operands, right.operands
            if member == same and one.type == other_set.type and self.is_cheap(other_set):
                return self.op(
                    Operation.CONTAINS,
                    FLAG,
                    self.op(Operation.INTERSECT if is_and else Operation.UNION, one.type, one, other_set),
                    member,
                )
        if made.operation.facts.is_lazy and self.is_cheap(right):
            return Op(FLAG, Operation.EAGER_AND if is_and else Operation.EAGER_OR, made.operands)
        return None

    def _comparison(self, made: Op) -> Expr | None:
        left, right = made.operands
        (a, b), (c, d) = self.bounds(left), self.bounds(right)
        if made.operation in (Operation.EQUAL, Operation.UNEQUAL):
            is_same = plain(left) == plain(right) or a == b == c == d
            if is_same or b < c or d < a:
                return self._known(FLAG, is_same == (made.operation == Operation.EQUAL), left, right)
            if left.type == FLAG and isinstance(right, Const):
                return (
                    left
                    if bool(right.value) == (made.operation == Operation.EQUAL)
                    else self.op(Operation.NOT, FLAG, left)
                )
            return None
        slack = 1 if made.operation is Operation.AT_MOST else 0
        return self._known(FLAG, b < c + slack, left, right) if b < c + slack or a >= d + slack else None

    def _check(self, made: Op) -> Expr | None:
        value, *others = made.operands
        low, high = self.bounds(value)
        if made.operation == Operation.MEMBER_AT:
            members = others[0]
            passes = (
                isinstance(members, Const)
                and low >= 0
                and high < (~members.value & members.value + 1).bit_length() - 1
            )
        else:
            least, most = limits(made.type, self.sizes)
            passes = least <= low and high <= most
        return self.op(Operation.CONVERT, made.type, value) if passes else None

    def _other(self, made: Op) -> Expr | None:
        match made.operation, made.operands:
            case Operation.NOT, (value,):
                return build.negation(value)
            case Operation.CONTAINS, (Const(value=0), member):
                return self._known(FLAG, 0, member)
            case Operation.CONTAINS, (Const(value=members), member) if (
                member.type.of and self.bounds(member)[0] >= 0
            ):
                everyone = self.everyone(set_of(member.type.of)).value
                return self._known(FLAG, 1, member) if members & everyone == everyone else None
            case Operation.CONTAINS, (Op(operation=Operation.SINGLE, operands=(only,)), member) if (
                self.bounds(only)[0] >= 0
            ):
                return self.op(Operation.EQUAL, FLAG, only, member)
            case Operation.OCCUPIED, (Op(operation=Operation.SINGLE, operands=(only,)),):
                return self.op(Operation.AT_MOST, FLAG, build.number(0), only)
            case Operation.OCCUPIED, (Fold(how=FoldKind.EVERY) as fold,) if self.is_safe(fold.test):
                return Fold(FLAG, FoldKind.ANY, fold.member, fold.source, fold.test, fold.value, fold.place)
            case Operation.ONLY_IF, (members, Const(value=value)):
                return members if value else self._known(made.type, 0, members)
            case Operation.ONLY_IF, (Const(value=0), test):
                return self._known(made.type, 0, test)
        return None

    def either(self, of_type: Type, test: Expr, then: Expr, otherwise: Expr) -> Expr:
        if isinstance(test, Const):
            return then if test.value else otherwise
        if then == otherwise and self.is_safe(test):
            return then
        if of_type == FLAG and isinstance(then, Const):
            return self.op(
                Operation.OR if then.value else Operation.AND,
                FLAG,
                test if then.value else self.op(Operation.NOT, FLAG, test),
                otherwise,
            )
        if of_type == FLAG and isinstance(otherwise, Const):
            return self.either(FLAG, self.op(Operation.NOT, FLAG, test), otherwise, then)
        if of_type.shape in (Shape.NUMBER, Shape.MEMBER):
            (a, b), (c, d) = self.bounds(then), self.bounds(otherwise)
            narrowed = between(min(a, c), max(b, d)) if of_type.shape == Shape.NUMBER else of_type.present
            of_type = narrowed if of_type.shape == Shape.NUMBER or min(a, c) >= 0 else of_type.or_none
        made = Either(of_type, test, then, otherwise)
        return lookups.mapped(made, self) or made
