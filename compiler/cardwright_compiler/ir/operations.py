"""Each operation of the IR, as one record. The engines, the optimiser and the verifier all read these."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from cardwright.contract.abilities import CURSOR_MASK, CursorField, cursor_field, make_cursor
from cardwright.contract.codes import MOST_ALIKE_DICE, Fault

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
    return [pool >> 8 * face & MOST_ALIKE_DICE for face in range(16)]


def _pooled(counts: list[int]) -> int:
    if not all(0 <= count <= MOST_ALIKE_DICE for count in counts):
        raise Abort(Fault.POOL)
    return sum(count << 8 * face for face, count in enumerate(counts))


def _pool_count(pool: int, faces: int) -> int:
    return sum(count for face, count in enumerate(_dice(pool)) if faces >> face & 1)


def _contains(members: int, member: int) -> int:
    return member >= 0 and members >> member & 1


def _first(members: int) -> int:
    return (members & -members).bit_length() - 1


def _nth_member(members: int, position: int) -> int:
    for _ in range(position):
        members &= members - 1
    return _first(members)


class Sort(Enum):
    """What an operation takes or gives."""

    INTEGER = auto()  # a number, member or zone
    FLAG = auto()
    SET = auto()
    POOL = auto()
    WORD = auto()
    ANY = auto()


class Family(Enum):
    """The operations that one set of algebraic laws simplifies."""

    ARITHMETIC = auto()
    SET_ALGEBRA = auto()
    LOGIC = auto()
    COMPARISON = auto()
    CHECK = auto()  # it gives its first operand, if that is in range
    OTHER = auto()


@dataclass(frozen=True, eq=False)
class Definition:
    takes: tuple[Sort, ...]
    gives: Sort
    evaluate: Callable[..., int] | None
    """None where the answer depends on the engine."""
    scalar: str
    """Its C function or infix operator. With none, it is `checked`, or gives its operand as it is."""
    lanes: str | None
    """What follows "lanes_" in lanes.h. None keeps a matchup out of lanes, and "" changes no bits."""
    family: Family = Family.OTHER
    faults: tuple[Fault, ...] = ()
    checked: str = ""
    """The C function that looks for those faults. It also takes the battle and a place."""
    wide: str = ""
    """The C function for sets of several words, before their number."""
    sign: str = ""
    """How the IR's text writes it between two operands."""
    is_variadic: bool = False
    is_lazy: bool = False  # its second operand is worked out only if the first does not decide
    is_guarded: bool = False  # it must not be worked out ahead of the test around it
    is_untyped: bool = False  # C gives a plain int, even for a flag
    uses_battle: bool = False  # it reads or writes the run, and its C function takes the battle


_INTEGER, _FLAG, _SET, _POOL, _WORD, _ANY = Sort


def _arithmetic(
    evaluate: Callable[..., int], scalar: str, lanes: str, checked: str = "", *faults: Fault
) -> Definition:
    sign = "" if scalar.isidentifier() else scalar
    return Definition(
        (_INTEGER, _INTEGER), _INTEGER, evaluate, scalar, lanes, Family.ARITHMETIC, faults, checked, sign=sign
    )


def _comparison(evaluate: Callable[..., int], sign: str, lanes: str, takes: Sort) -> Definition:
    return Definition((takes, takes), _FLAG, evaluate, sign, lanes, Family.COMPARISON, sign=sign)


def _logic(evaluate: Callable[..., int], sign: str, lanes: str, is_lazy: bool) -> Definition:
    return Definition(
        (_FLAG, _FLAG),
        _FLAG,
        evaluate,
        sign,
        lanes,
        Family.LOGIC,
        sign=sign,
        is_lazy=is_lazy,
        is_untyped=not is_lazy,
    )


def _set_algebra(evaluate: Callable[..., int], scalar: str, name: str) -> Definition:
    return Definition((_SET, _SET), _SET, evaluate, scalar, name, Family.SET_ALGEBRA, wide=name)


def _check(takes: tuple[Sort, ...], evaluate: Callable[..., int], name: str, fault: Fault) -> Definition:
    return Definition(takes, _INTEGER, evaluate, "", name, Family.CHECK, (fault,), name)


def _pool_sum(combine: Callable[[int, int], int], name: str) -> Definition:
    def evaluate(one: int, other: int) -> int:
        return _pooled(list(map(combine, _dice(one), _dice(other))))

    return Definition((_POOL, _POOL), _POOL, evaluate, "", None, faults=(Fault.POOL,), checked=name)


def _face_test(evaluate: Callable[..., int], name: str, against: Sort = _INTEGER) -> Definition:
    return Definition((_INTEGER, against), _FLAG, evaluate, name, None, uses_battle=True)


class Operation(Enum):
    ADD = _arithmetic(lambda a, b: _fitted(a + b), "+", "add", "plus", Fault.OVERFLOW)
    SUBTRACT = _arithmetic(lambda a, b: _fitted(a - b), "-", "subtract", "minus", Fault.OVERFLOW)
    MULTIPLY = _arithmetic(lambda a, b: _fitted(a * b), "*", "multiply", "times", Fault.OVERFLOW)
    DIVIDE = _arithmetic(
        lambda a, b: _fitted(a // _divisor(b)),
        "floor_divide",
        "divide",
        "checked_divide",
        Fault.OVERFLOW,
        Fault.DIVISION_BY_ZERO,
    )
    MODULO = _arithmetic(
        lambda a, b: a % _divisor(b), "floor_modulo", "modulo", "checked_modulo", Fault.DIVISION_BY_ZERO
    )
    MIN = _arithmetic(min, "least", "min")
    MAX = _arithmetic(max, "most", "max")
    ABS = Definition(
        (_INTEGER,),
        _INTEGER,
        lambda a: _fitted(abs(a)),
        "magnitude",
        "abs",
        faults=(Fault.OVERFLOW,),
        checked="checked_magnitude",
    )

    EQUAL = _comparison(operator.eq, "==", "equal", _ANY)
    UNEQUAL = _comparison(operator.ne, "!=", "unequal", _ANY)
    LESS = _comparison(operator.lt, "<", "less", _INTEGER)
    AT_MOST = _comparison(operator.le, "<=", "at_most", _INTEGER)

    NOT = Definition((_FLAG,), _FLAG, operator.not_, "not", "not")
    AND = _logic(operator.and_, "and", "intersect", is_lazy=True)
    OR = _logic(operator.or_, "or", "union", is_lazy=True)
    EAGER_AND = _logic(operator.and_, "&", "intersect", is_lazy=False)
    EAGER_OR = _logic(operator.or_, "|", "union", is_lazy=False)
    LIKELY = Definition((_FLAG,), _FLAG, int, "usually", "", is_guarded=True)
    UNLIKELY = Definition((_FLAG,), _FLAG, int, "RARELY", "", is_guarded=True)

    PRESENT = _check((_INTEGER,), _present, "present", Fault.NONE_USED)
    WITHIN = _check((_INTEGER, _INTEGER, _INTEGER), _within, "within", Fault.OUT_OF_RANGE)
    MEMBER_AT = _check((_INTEGER, _SET), _member_at, "member_at", Fault.OUT_OF_RANGE)
    CONVERT = Definition((_ANY,), _ANY, int, "", "", is_untyped=True)
    ASSUME = Definition((_ANY,), _ANY, int, "", "", Family.CHECK, is_guarded=True, is_untyped=True)

    UNION = _set_algebra(operator.or_, "|", "union")
    INTERSECT = _set_algebra(operator.and_, "&", "intersect")
    DIFFERENCE = _set_algebra(lambda a, b: a & ~b, "& ~", "difference")
    TOGGLE = _set_algebra(operator.xor, "^", "toggle")
    SINGLE = Definition(
        (_INTEGER,), _SET, lambda n: 0 if n < 0 else 1 << n, "single", "single", wide="single"
    )
    CONTAINS = Definition((_SET, _INTEGER), _FLAG, _contains, "contains", "contains", wide="contains")
    ONLY_IF = Definition(
        (_ANY, _FLAG), _ANY, lambda a, test: a if test else 0, "only_if", "intersect", wide="only_if"
    )
    OCCUPIED = Definition((_SET,), _FLAG, bool, "occupied", "occupied", wide="occupied")
    COUNT = Definition((_SET,), _INTEGER, int.bit_count, "count", "count", wide="count")
    FIRST = Definition((_SET,), _INTEGER, _first, "first", "first", wide="first")
    LAST = Definition((_SET,), _INTEGER, lambda a: a.bit_length() - 1, "last_safely", "last", wide="last")
    NTH_MEMBER = Definition(
        (_SET, _INTEGER), _INTEGER, _nth_member, "nth_member", "nth_member", wide="nth_member"
    )
    DROP_FIRST = Definition((_SET,), _SET, lambda a: a & a - 1, "drop_first", "drop_first", wide="drop_first")
    # The union of the cells that a set's bytes pick, one from each row of a table. The first operand reads
    # that table's first cell.
    SHARES = Definition((_ANY, _SET), _SET, None, "", None, wide="shares")
    SPAN = Definition(
        (_INTEGER, _INTEGER), _SET, _span, "", None, faults=(Fault.OUT_OF_RANGE,), checked="span"
    )
    # The members whose cell in a field equals a value, or is below or above it. The first operand reads
    # that field's first cell.
    SCAN = Definition((_ANY, _ANY), _SET, None, "scan", None, wide="scan")
    SCAN_BELOW = Definition((_ANY, _ANY), _SET, None, "scan_below", None, wide="scan_below")
    SCAN_ABOVE = Definition((_ANY, _ANY), _SET, None, "scan_above", None, wide="scan_above")

    POOL_OF = Definition((_INTEGER,), _POOL, lambda face: 1 << 8 * face, "pool_of", None)
    POOL_ADD = _pool_sum(operator.add, "pool_add")
    POOL_TAKE = _pool_sum(operator.sub, "pool_take")
    POOL_COUNT = Definition((_POOL, _SET), _INTEGER, _pool_count, "pool_count", None)
    POOL_FACES = Definition(
        (_POOL,), _SET, lambda pool: sum(1 << f for f, n in enumerate(_dice(pool)) if n), "pool_faces", None
    )

    # The value in a slot's words: a signed number, or a set or pool.
    SIGNED = Definition(
        (_WORD,),
        _ANY,
        lambda word: (word + 2**31) % 2**32 - 2**31,
        "<int>",
        None,
        is_guarded=True,
        is_untyped=True,
    )
    JOIN = Definition(
        (_WORD,),
        _ANY,
        lambda *words: sum(word << 64 * n for n, word in enumerate(words)),
        "",
        None,
        wide="join",
        is_variadic=True,
    )
    CURSOR_FIELD = Definition((_WORD, _INTEGER), _INTEGER, cursor_field, "cursor_field", None)
    MAKE_CURSOR = Definition((_INTEGER,) * len(CursorField), _WORD, make_cursor, "make_cursor", None)
    PAST_NODE = Definition((_WORD,), _WORD, lambda cursor: cursor & ~CURSOR_MASK, "past_node", None)

    # Tests of a die that also note which other faces would have done the same. See faces.h.
    FACE_BELOW = _face_test(operator.lt, "face_below")
    FACE_AT_MOST = _face_test(operator.le, "face_at_most")
    FACE_IS = _face_test(operator.eq, "face_is")
    FACE_IN = _face_test(lambda face, faces: _contains(faces, face), "face_in", _SET)

    LOGGING = Definition((), _FLAG, None, "is_logging", None, uses_battle=True)
    IS_STACK_LOW = Definition((), _FLAG, lambda: False, "is_stack_low", None, uses_battle=True)
    # Only builds for tests check each kept fact against a fresh answer. There, a flag that is not true
    # stops the process.
    CHECKS_FACTS = Definition((), _FLAG, None, "checks_facts", None)
    CONFIRM = Definition((_FLAG,), _FLAG, None, "confirm", None)
    # Whether one of `Rules.points` is switched on. Only the reference engine switches any off.
    ENABLED = Definition((_INTEGER,), _FLAG, None, "", None)
    # It stands for what a probe may not read, and always faults.
    UNKNOWN = Definition(
        (),
        _ANY,
        lambda: _present(-1),
        "",
        None,
        faults=(Fault.NONE_USED,),
        checked="unknown",
        is_untyped=True,
    )
    # For lanes alone: a number below its last operand. The others are the number of seats, or 0 for chance,
    # and the seat.
    DRAW = Definition((_INTEGER, _INTEGER, _INTEGER), _INTEGER, None, "", "draw", uses_battle=True)

    def __init__(self, facts: Definition) -> None:
        self.facts = facts

    def __reduce_ex__(self, protocol: object) -> tuple[object, ...]:
        return getattr, (Operation, self.name)

    @property
    def is_pure(self) -> bool:
        """Whether its operands alone give its answer, so that it can be worked out while compiling."""
        return self.facts.evaluate is not None and not self.facts.uses_battle
