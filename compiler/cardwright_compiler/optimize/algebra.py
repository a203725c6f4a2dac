"""Simplifies one operation whose operands are already simple. Nothing that can fault is ever dropped."""

from __future__ import annotations

from ..ir import build
from ..ir.nodes import Call, Const, Either, Expr, Fold, Op
from ..ir.types import FLAG, Type, between, set_of
from ..ir.walk import walk
from ..lower.layout import limits
from . import lookups
from .traits import Summaries, faults, plain, size

_ARITHMETIC = ("add", "subtract", "multiply", "divide", "modulo", "min", "max")
_SET_ALGEBRA = ("union", "intersect", "difference", "toggle")
_GUARDED = ("assume", "signed", "usually")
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
                isinstance(node, Op) and (node.place or node.name in _GUARDED)
            ):
                return False
        return True

    def bounds(self, value: Expr) -> tuple[int, int]:
        if isinstance(value, Const):
            return value.value, value.value
        low, high = limits(value.type, self.sizes)
        if isinstance(value, Op) and value.name == "convert":
            inner = self.bounds(value.operands[0])
            return max(low, inner[0]), min(high, inner[1])
        return lookups.bounds(value) or (low, high)

    def everyone(self, of_type: Type) -> Const:
        return Const(of_type, limits(of_type, self.sizes)[1])

    def op(self, name: str, of_type: Type, *operands: Expr, place: int = 0) -> Expr:
        made = build.op(name, of_type, *operands, place=place)
        if not isinstance(made, Op):
            return made
        if name == "convert":
            return self._convert(made)
        simpler = lookups.mapped(made, self) or self._simpler(made)
        return made if simpler is None else simpler

    def _simpler(self, made: Op) -> Expr | None:
        name = made.name
        if name in _ARITHMETIC:
            return self._arithmetic(made)
        if name in _SET_ALGEBRA:
            return self._set_algebra(made)
        if name in ("and", "or", "both", "any_of"):
            return self._logic(made)
        if name in ("equal", "unequal", "less", "at_most"):
            return self._comparison(made)
        if name in ("present", "within", "member_at", "assume"):
            return self._check(made)
        return self._other(made)

    def _known(self, of_type: Type, value: int, *dropped: Expr) -> Expr | None:
        return build.constant(of_type, value) if self.is_safe(dropped) else None

    def _convert(self, made: Op) -> Expr:
        value = made.operands[0]
        if made.type.shape == "number":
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
        neutral = {"add": 0, "subtract": 0, "multiply": 1, "divide": 1}.get(made.name)
        keeps_left = {"min": b <= c, "max": a >= d, "modulo": a >= 0 and b < c}.get(
            made.name, c == d == neutral
        )
        keeps_right = {"min": d <= a, "max": c >= b}.get(
            made.name, a == b == neutral and made.name in ("add", "multiply")
        )
        if keeps_left and self.is_safe(right):
            return left
        if keeps_right and self.is_safe(left):
            return right
        if made.name == "multiply" and (a == b == 0 or c == d == 0):
            return self._known(made.type, 0, left, right)
        found = build.arithmetic(made.name, left, right, made.place)
        if isinstance(found, Op) and made.type.shape == "number":
            low, high = max(found.type.low, made.type.low), min(found.type.high, made.type.high)
            return Op(between(low, high), found.name, found.operands, found.place) if low <= high else found
        return found

    def _set_algebra(self, made: Op) -> Expr | None:
        name, (left, right), everyone = made.name, made.operands, self.everyone(made.type).value
        if isinstance(left, Const) and name != "difference":
            left, right = right, left
        if isinstance(right, Const):
            covered = right.value & everyone
            if covered == (everyone if name == "intersect" else 0):
                return left
            if covered == (0 if name == "intersect" else everyone) and name != "toggle":
                return self._known(made.type, everyone * (name == "union"), left)
            if isinstance(left, Op) and left.name == name and isinstance(left.operands[1], Const):
                joined = build.op(
                    "union" if name == "difference" else name, made.type, left.operands[1], right
                )
                return self.op(name, made.type, left.operands[0], joined)
        if isinstance(left, Const) and not left.value:
            return self._known(made.type, 0, right)
        if (
            name == "intersect"
            and isinstance(right, Op)
            and right.name == "difference"
            and right.operands[0] == self.everyone(made.type)
        ):
            return self.op("difference", made.type, left, right.operands[1])
        if left == right:
            return left if name in ("union", "intersect") else self._known(made.type, 0, left)
        return Op(made.type, name, (left, right))

    def _logic(self, made: Op) -> Expr | None:
        (left, right), is_and = made.operands, made.name in ("and", "both")
        for known, other in ((left, right), (right, left)):
            if isinstance(known, Const) and bool(known.value) == is_and:
                return other
            if isinstance(known, Const) and (
                self.is_safe(other) or (known is left and made.name in ("and", "or"))
            ):
                return known
        if isinstance(left, Op) and isinstance(right, Op) and left.name == right.name == "contains":
            (one, member), (other_set, same) = left.operands, right.operands
            if member == same and one.type == other_set.type and self.is_cheap(other_set):
                return self.op(
                    "contains",
                    FLAG,
                    self.op("intersect" if is_and else "union", one.type, one, other_set),
                    member,
                )
        if made.name in ("and", "or") and self.is_cheap(right):
            return Op(FLAG, "both" if is_and else "any_of", made.operands)
        return None

    def _comparison(self, made: Op) -> Expr | None:
        left, right = made.operands
        (a, b), (c, d) = self.bounds(left), self.bounds(right)
        if made.name in ("equal", "unequal"):
            is_same = plain(left) == plain(right) or a == b == c == d
            if is_same or b < c or d < a:
                return self._known(FLAG, is_same == (made.name == "equal"), left, right)
            if left.type == FLAG and isinstance(right, Const):
                return left if bool(right.value) == (made.name == "equal") else self.op("not", FLAG, left)
            return None
        slack = made.name == "at_most"
        return self._known(FLAG, b < c + slack, left, right) if b < c + slack or a >= d + slack else None

    def _check(self, made: Op) -> Expr | None:
        value, *others = made.operands
        low, high = self.bounds(value)
        if made.name == "member_at":
            members = others[0]
            passes = (
                isinstance(members, Const)
                and low >= 0
                and high < (~members.value & members.value + 1).bit_length() - 1
            )
        else:
            least, most = limits(made.type, self.sizes)
            passes = least <= low and high <= most
        return self.op("convert", made.type, value) if passes else None

    def _other(self, made: Op) -> Expr | None:
        match made.name, made.operands:
            case "not", (value,):
                return build.negation(value)
            case "contains", (Const(value=0), member):
                return self._known(FLAG, 0, member)
            case "contains", (Const(value=members), member) if member.type.of and self.bounds(member)[0] >= 0:
                everyone = self.everyone(set_of(member.type.of)).value
                return self._known(FLAG, 1, member) if members & everyone == everyone else None
            case "contains", (Op(name="single", operands=(only,)), member) if self.bounds(only)[0] >= 0:
                return self.op("equal", FLAG, only, member)
            case "occupied", (Op(name="single", operands=(only,)),):
                return self.op("at_most", FLAG, build.number(0), only)
            case "occupied", (Fold(how="every") as fold,) if self.is_safe(fold.test):
                return Fold(FLAG, "any", fold.member, fold.source, fold.test, fold.value, fold.place)
            case "only_if", (members, Const(value=value)):
                return members if value else self._known(made.type, 0, members)
            case "only_if", (Const(value=0), test):
                return self._known(made.type, 0, test)
        return None

    def either(self, of_type: Type, test: Expr, then: Expr, otherwise: Expr) -> Expr:
        if isinstance(test, Const):
            return then if test.value else otherwise
        if then == otherwise and self.is_safe(test):
            return then
        if of_type == FLAG and isinstance(then, Const):
            return self.op(
                "or" if then.value else "and",
                FLAG,
                test if then.value else self.op("not", FLAG, test),
                otherwise,
            )
        if of_type == FLAG and isinstance(otherwise, Const):
            return self.either(FLAG, self.op("not", FLAG, test), otherwise, then)
        if of_type.shape in ("number", "member"):
            (a, b), (c, d) = self.bounds(then), self.bounds(otherwise)
            narrowed = between(min(a, c), max(b, d)) if of_type.shape == "number" else of_type.present
            of_type = narrowed if of_type.shape == "number" or min(a, c) >= 0 else of_type.or_none
        made = Either(of_type, test, then, otherwise)
        return lookups.mapped(made, self) or made
