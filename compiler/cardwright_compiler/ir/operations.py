"""What each operation of the IR means. The emitter's operations must agree with these."""

from __future__ import annotations

import operator
from collections.abc import Callable

from cardwright._engine import Fault

from .types import LARGEST, SMALLEST


class Abort(Exception):
    def __init__(self, fault: int, place: int = 0) -> None:
        self.fault = fault
        self.place = place


def _fitted(number: int) -> int:
    if SMALLEST <= number <= LARGEST:
        return number
    raise Abort(Fault.OVERFLOW)


def _divisor(number: int) -> int:
    if not number:
        raise Abort(Fault.DIVISION_BY_ZERO)
    return number


def _present(member: int) -> int:
    if member < 0:
        raise Abort(Fault.NONE_USED)
    return member


def _within(number: int, low: int, high: int) -> int:
    if low <= number <= high:
        return number
    raise Abort(Fault.OUT_OF_RANGE)


def _member_at(number: int, members: int) -> int:
    if number < 0 or not members >> number & 1:
        raise Abort(Fault.OUT_OF_RANGE)
    return number


def _span(low: int, high: int) -> int:
    return 0 if high < low else (2 << _within(high, 0, 63)) - (1 << _within(low, 0, 63))


def _dice(pool: int) -> list[int]:
    return [pool >> 4 * face & 15 for face in range(16)]


def _pooled(counts: list[int]) -> int:
    if not all(0 <= count <= 15 for count in counts):
        raise Abort(Fault.POOL)
    return sum(count << 4 * face for face, count in enumerate(counts))


OPERATIONS: dict[str, Callable[..., int]] = {
    "add": lambda a, b: _fitted(a + b),
    "subtract": lambda a, b: _fitted(a - b),
    "multiply": lambda a, b: _fitted(a * b),
    "divide": lambda a, b: _fitted(a // _divisor(b)),
    "modulo": lambda a, b: a % _divisor(b),
    "abs": lambda a: _fitted(abs(a)),
    "min": min,
    "max": max,
    "equal": operator.eq,
    "unequal": operator.ne,
    "less": operator.lt,
    "at_most": operator.le,
    "not": operator.not_,
    # "and" and "or" stop at their first operand when it decides; "both" and "any_of" never do.
    "and": operator.and_,
    "or": operator.or_,
    "both": operator.and_,
    "any_of": operator.or_,
    "present": _present,
    "within": _within,
    "member_at": _member_at,
    "convert": int,
    "assume": int,
    "usually": int,
    "single": lambda member: 0 if member < 0 else 1 << member,
    "contains": lambda members, member: member >= 0 and members >> member & 1,
    "union": operator.or_,
    "intersect": operator.and_,
    "difference": lambda a, b: a & ~b,
    "toggle": operator.xor,
    "only_if": lambda members, flag: members if flag else 0,
    "occupied": bool,
    "count": int.bit_count,
    "first": lambda members: (members & -members).bit_length() - 1,
    "last": lambda members: members.bit_length() - 1,
    "drop_first": lambda members: members & members - 1,
    "span": _span,
    "pool_of": lambda face: 1 << 4 * face,
    "pool_add": lambda a, b: _pooled([x + y for x, y in zip(_dice(a), _dice(b), strict=True)]),
    "pool_take": lambda a, b: _pooled([x - y for x, y in zip(_dice(a), _dice(b), strict=True)]),
    "pool_count": lambda pool, faces: sum(n for face, n in enumerate(_dice(pool)) if faces >> face & 1),
    "pool_faces": lambda pool: sum(1 << face for face, n in enumerate(_dice(pool)) if n),
    "signed": lambda word: (word + 2**31) % 2**32 - 2**31,
    "join": lambda *words: sum(word << 64 * position for position, word in enumerate(words)),
    "quarter": lambda word, position: word >> 16 * position & 0xFFFF,
    "quarters": lambda *parts: sum(part << 16 * position for position, part in enumerate(parts)),
    "past_node": lambda word: word & ~0xFFFF,
}
"""Beside these, "logging" asks whether events are told, "enabled" whether a point is switched on, and
"is_stack_low" whether the thread has little C stack left."""
