"""Short ways to make IR. They work out constants, and the range of each number."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from itertools import product

from cardwright.contract.abilities import CursorField
from cardwright.contract.catalog import Shape

from .nodes import Call, Const, Either, Expr, Function, Op, Read, Variable, Write
from .operations import Abort, Operation
from .types import CURSOR_FIELD, FLAG, LARGEST, SMALLEST, Type, between, set_of

TRUE = Const(FLAG, 1)
FALSE = Const(FLAG, 0)
MOST_MEMBERS = 1024


def number(value: int) -> Const:
    return Const(between(value, value), value)


def constant(of_type: Type, value: int) -> Const:
    return number(int(value)) if of_type.shape == Shape.NUMBER else Const(of_type, int(value))


def blank(of_type: Type) -> int:
    """What a cell of this type starts as."""
    if of_type.maybe:
        return -1
    return min(max(0, of_type.low), of_type.high)


def op(operation: Operation, of_type: Type, *operands: Expr, place: int = 0) -> Expr:
    values = [operand.value for operand in operands if isinstance(operand, Const)]
    if len(values) == len(operands) and operation.is_pure and (evaluate := operation.facts.evaluate):
        try:
            return constant(of_type, evaluate(*values))
        except Abort:
            pass
    return Op(of_type, operation, operands, place)


def bounds(value: Expr) -> tuple[int, int]:
    if isinstance(value, Const):
        return value.value, value.value
    if value.type.shape in (Shape.MEMBER, Shape.ZONE):
        return -value.type.maybe, LARGEST
    return value.type.low, value.type.high


def arithmetic(operation: Operation, left: Expr, right: Expr, place: int) -> Expr:
    (a, b), (c, d) = bounds(left), bounds(right)
    can_fault = operation in (Operation.DIVIDE, Operation.MODULO) and c <= 0 <= d
    if operation == Operation.ADD:
        low, high = a + c, b + d
    elif operation == Operation.SUBTRACT:
        low, high = a - d, b - c
    elif operation == Operation.MULTIPLY:
        low, high = (
            min(x * y for x, y in product((a, b), (c, d))),
            max(x * y for x, y in product((a, b), (c, d))),
        )
    elif operation == Operation.DIVIDE:
        low, high = (min(a // c, a // d), max(b // c, b // d)) if c > 0 else (-max(-a, b), max(-a, b))
    elif operation == Operation.MODULO:
        low, high = min(0, c + 1), max(0, d - 1)
    else:
        pick = min if operation == Operation.MIN else max
        low, high = pick(a, c), pick(b, d)
    can_fault |= low < SMALLEST or high > LARGEST
    result = between(min(low, LARGEST), max(high, SMALLEST))
    return op(operation, result, left, right, place=place if can_fault else 0)


def add(left: Expr, right: Expr | int) -> Expr:
    """For the compiler's own small numbers, which cannot overflow."""
    return arithmetic(Operation.ADD, left, number(right) if isinstance(right, int) else right, 0)


def scaled(value: Expr, factor: int) -> Expr:
    return (
        convert(value, between(0, LARGEST))
        if factor == 1
        else arithmetic(Operation.MULTIPLY, value, number(factor), 0)
    )


def within(value: Expr, of_type: Type, place: int) -> Expr:
    low, high = bounds(value)
    if of_type.low <= low and high <= of_type.high:
        return value
    return op(Operation.WITHIN, of_type, value, number(of_type.low), number(of_type.high), place=place)


def present(value: Expr, place: int) -> Expr:
    return op(Operation.PRESENT, value.type.present, value, place=place) if value.type.maybe else value


def convert(value: Expr, of_type: Type) -> Expr:
    return value if value.type == of_type else op(Operation.CONVERT, of_type, value)


def assume(value: Expr, of_type: Type) -> Expr:
    """A conversion that only an earlier test makes sound, so it must not be worked out ahead of that test."""
    return value if value.type == of_type else op(Operation.ASSUME, of_type, value)


def negation(value: Expr) -> Expr:
    if isinstance(value, Op) and value.operation == Operation.NOT:
        return value.operands[0]
    if isinstance(value, Op) and value.operation in (Operation.EQUAL, Operation.UNEQUAL):
        return Op(
            FLAG,
            Operation.EQUAL if value.operation == Operation.UNEQUAL else Operation.UNEQUAL,
            value.operands,
        )
    return op(Operation.NOT, FLAG, value)


def conjunction(*tests: Expr) -> Expr:
    return _joined(Operation.AND, tests, TRUE, FALSE)


def disjunction(*tests: Expr) -> Expr:
    return _joined(Operation.OR, tests, FALSE, TRUE)


def _joined(operation: Operation, tests: Iterable[Expr], neutral: Expr, deciding: Expr) -> Expr:
    joined = neutral
    for test in tests:
        if joined != deciding and test != neutral:
            joined = test if joined == neutral else Op(FLAG, operation, (joined, test))
    return joined


def either(of_type: Type, test: Expr, then: Expr, otherwise: Expr) -> Expr:
    if isinstance(test, Const):
        return then if test.value else otherwise
    return Either(of_type, test, then, otherwise)


def equal(left: Expr, right: Expr | int) -> Expr:
    return op(Operation.EQUAL, FLAG, left, number(right) if isinstance(right, int) else right)


def is_present(value: Expr) -> Expr:
    return op(Operation.AT_MOST, FLAG, number(0), value)


def single(member: Expr) -> Expr:
    return op(Operation.SINGLE, set_of(member.type.of or "number"), member)


def contains(members: Expr, member: Expr) -> Expr:
    return op(Operation.CONTAINS, FLAG, members, member)


def union(left: Expr, right: Expr) -> Expr:
    return op(Operation.UNION, left.type, left, right)


def union_of(of_type: Type, sets: Iterable[Expr]) -> Expr:
    listed = list(sets)
    while len(listed) > 1:  # In pairs, so that a long list makes no deep expression.
        listed = [reduce(union, listed[start : start + 2]) for start in range(0, len(listed), 2)]
    return listed[0] if listed else Const(of_type, 0)


def intersect(left: Expr, right: Expr) -> Expr:
    return op(Operation.INTERSECT, left.type, left, right)


def difference(left: Expr, right: Expr) -> Expr:
    return op(Operation.DIFFERENCE, left.type, left, right)


def only_if(members: Expr, test: Expr) -> Expr:
    return op(Operation.ONLY_IF, members.type, members, test)


def occupied(members: Expr) -> Expr:
    return op(Operation.OCCUPIED, FLAG, members)


def count(members: Expr) -> Expr:
    return op(Operation.COUNT, between(0, MOST_MEMBERS), members)


def first(members: Expr, end: Operation = Operation.FIRST) -> Expr:
    member = members.type.member
    return op(end, between(-1, 63) if member.shape == Shape.NUMBER else member.or_none, members)


def read(variable: Variable, *indexes: Expr | int) -> Read:
    return Read(variable.type, variable, tuple(number(i) if isinstance(i, int) else i for i in indexes))


def write(cell: Read, value: Expr | int) -> Write:
    return Write(cell.variable, cell.indexes, constant(cell.type, value) if isinstance(value, int) else value)


def include(cell: Read, members: Expr) -> Write:
    return write(cell, union(cell, members))


def call(function: Function, *arguments: Expr) -> Call:
    return Call(function.result, function.name, arguments)


def cursor_field(cursor: Expr, field: CursorField, of_type: Type = CURSOR_FIELD) -> Expr:
    return op(Operation.CURSOR_FIELD, of_type, cursor, number(field))


def logging() -> Expr:
    return Op(FLAG, Operation.LOGGING, ())
