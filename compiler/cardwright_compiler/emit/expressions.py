"""Writes expressions. A result is in brackets unless it is a name, a number or a call."""

from __future__ import annotations

import keyword
from typing import assert_never

from cardwright.contract.abilities import CursorField
from cardwright.contract.catalog import Shape

from ..ir import build
from ..ir import nodes as ir
from ..ir.operations import Family, Operation
from ..ir.types import SMALLEST, Type
from ..lower.layout import limits
from .constants import domain_of
from .context import Context
from .naming import Namer


def bare(code: str) -> str:
    """Without its outer brackets."""
    depth = 0
    for position, character in enumerate(code):
        depth += (character == "(") - (character == ")")
        if not depth:
            return code[1:-1] if position == len(code) - 1 > 0 else code
    return code


class Expressions:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.locals: dict[str, str] = {}
        """Each local's identifier and C type."""
        self._name = Namer(context.function_name)

    def local(self, local: ir.Local) -> str:
        name = self._name(local.name)
        self.locals.setdefault(name, self.context.c_type(local.type))
        return name

    def constant(self, of_type: Type, value: int) -> str:
        if of_type.shape == Shape.FLAG:
            return str(bool(value))
        if self.context.c_type(of_type) == "int":
            return self.named(domain_of(ir.Const(of_type, value)), value)
        words = self.context.mask_words(of_type, value)
        if words[1:]:
            return f"join{len(words)}({', '.join(words)})"
        named = self.context.constants.members(of_type.of, value) if of_type.shape == Shape.SET else None
        return named or (words[0] if value else "0")

    def named(self, domain: str, value: int) -> str:
        return "INT32_MIN" if value == SMALLEST else self.context.constants.member(domain, int(value))

    def place(self, place: int) -> str:
        return self.context.constants.place(place)

    def words(self, value: ir.Expr) -> list[str]:
        code, count = self.top(value), self.context.words(value.type)
        return [f"word_of({code}, {word})" for word in range(count)] if count > 1 else [code]

    def top(self, value: ir.Expr) -> str:
        return bare(self.code(value))

    def call(self, function: str, *arguments: ir.Expr | str | int) -> str:
        return (
            f"{function}({', '.join(self.top(a) if isinstance(a, ir.Expr) else str(a) for a in arguments)})"
        )

    def cell(self, variable: ir.Variable, indexes: tuple[ir.Expr, ...]) -> str:
        pairs = zip(indexes, variable.dimensions, strict=True)
        return self.context.cell(variable, [bare(self._as_member(index, str(of))) for index, of in pairs])

    def _as_member(self, value: ir.Expr, domain: str) -> str:
        """A number that stands for a member of that domain gets its name."""
        if domain and isinstance(value, ir.Const) and self.context.c_type(value.type) == "int":
            return self.named(domain, value.value)
        return self.code(value)

    def code(self, value: ir.Expr) -> str:
        """Flags are always `bint`: Cython makes a Python object of a choice between that and an `int`."""
        code = self._code(value)
        is_int = isinstance(value, ir.Read | ir.Lookup) or (
            isinstance(value, ir.Op) and value.operation.facts.is_untyped
        )
        return f"<bint>{code}" if value.type.shape == Shape.FLAG and is_int else code

    def _code(self, value: ir.Expr) -> str:
        match value:
            case ir.Const():
                return self.constant(value.type, value.value)
            case ir.Local():
                return self.local(value)
            case ir.Read():
                return self.cell(value.variable, value.indexes)
            case ir.Lookup():
                return f"{self.context.table(value.name, value.type, value.table)}[{self.top(value.index)}]"
            case ir.Call():
                return self.call(self.context.function_name(value.function), "b", *value.arguments)
            case ir.Either() if value.type.shape == Shape.FLAG:
                # Cython cannot make a number of a conditional whose branch is a bare "and" or "or".
                then, otherwise = (f"<int>{self._code(branch)}" for branch in (value.then, value.otherwise))
                return f"<bint>({then} if {self.code(value.test)} else {otherwise})"
            case ir.Either():
                return (
                    f"({self.code(value.then)} if {self.code(value.test)} else {self.code(value.otherwise)})"
                )
            case ir.Op():
                return self._wide_operation(value) or self._shortcut(value) or self._operation(value)
            case ir.Fold() | ir.Argument() | ir.ModeIs():
                raise ir.NotLowered(value)
            case _:
                assert_never(value)

    def _wide_operation(self, value: ir.Op) -> str | None:
        count = max(self.context.words(part.type) for part in (value, *value.operands))
        if count == 1:
            return None
        match value.operation, value.operands:
            case Operation.EQUAL | Operation.UNEQUAL, operands:
                differs = f"occupied{count}({self.call(f'toggle{count}', *operands)})"
                return differs if value.operation is Operation.UNEQUAL else f"(not {differs})"
            case Operation.CONTAINS, (ir.Read() as members, member) if not self._may_be_outside(
                member, count
            ):
                return self.call("holds", f"&{self.code(members)}", member)
            case Operation.CONTAINS, (_, member) if self._may_be_outside(member, count, lowest=-1):
                return self.call(f"contains_safely{count}", *value.operands)
            case Operation.FIRST, _ if not self._may_be_outside(value, count):
                return self.call(f"first_of_some{count}", *value.operands)
            case Operation.MEMBER_AT, (number, members):
                return self.call(
                    "member_if", "b", number, build.contains(members, number), self.place(value.place)
                )
            case Operation.UNKNOWN, _:
                return f"single{count}(unknown(b, {self.place(value.place)}))"
        wide = value.operation.facts.wide
        return self.call(f"{wide}{count}", *self._arguments(value)) if wide else None

    def _may_be_outside(self, member: ir.Expr, words: int = 1, lowest: int = 0) -> bool:
        """Whether it may have no bit in a set of so many words."""
        low, high = (
            (member.value, member.value)
            if isinstance(member, ir.Const)
            else limits(member.type, self.context.program.sizes)
        )
        return low < lowest or high >= 64 * words

    def _shortcut(self, value: ir.Op) -> str | None:
        """Where its operands allow or need something other than the operation's usual spelling."""
        operation = value.operation
        match operation, value.operands:
            case Operation.OCCUPIED, (members,):
                return f"({self.code(members)} != 0)"
            case Operation.DIFFERENCE, (members, ir.Const(value=mask)) if not self.context.constants.members(
                value.type.of, mask
            ):
                kept = limits(value.type, self.context.program.sizes)[1] & ~mask
                return f"({self.code(members)} & {self.constant(value.type, kept)})"
            case Operation.DIVIDE | Operation.MODULO, (left, right) if not value.place:
                if left.type.low >= 0 and right.type.low > 0:
                    sign = "//" if operation is Operation.DIVIDE else "%"
                    return f"({self.code(left)} {sign} {self.code(right)})"
            case Operation.SINGLE | Operation.CONTAINS, (*_, member) if self._may_be_outside(member):
                return self.call(f"{operation.facts.scalar}_safely", *value.operands)
            case Operation.FIRST, _ if self._may_be_outside(value):
                return self.call("first_safely", *value.operands)
        return None

    def _arguments(self, value: ir.Op) -> list[ir.Expr | str | int]:
        match value.operation, value.operands:
            case Operation.SCAN | Operation.SCAN_BELOW | Operation.SCAN_ABOVE, (
                ir.Read(variable=variable),
                wanted,
            ):
                return [self.context.cell(variable), self.context.program.sizes[value.type.of], wanted]
            case Operation.SHARES, (ir.Read(variable=variable), members):
                return [self.context.cell(variable), *variable.dimensions, members]
            case Operation.CURSOR_FIELD, (cursor, ir.Const(value=field)):
                return [cursor, f"CURSOR_{CursorField(field).name}"]
        return list(value.operands)

    def _operation(self, value: ir.Op) -> str:
        facts = value.operation.facts
        if facts.checked and (value.place or not facts.scalar):
            return self.call(facts.checked, "b", *value.operands, self.place(value.place))
        if not facts.scalar:
            (only,) = value.operands
            return f"<int>{self.code(only)}" if only.type.shape == Shape.FLAG else self.code(only)
        if facts.scalar.isidentifier() and not keyword.iskeyword(facts.scalar):
            battle = ["b"] if facts.uses_battle else []
            return self.call(facts.scalar, *battle, *self._arguments(value))
        if len(value.operands) == 1:
            operand = self.code(value.operands[0])
            return f"({facts.scalar} {operand})" if facts.scalar.isalpha() else f"{facts.scalar}{operand}"
        left, right = value.operands
        if facts.family is Family.COMPARISON:
            first, second = self._as_member(left, domain_of(right)), self._as_member(right, domain_of(left))
            return f"({first} {facts.scalar} {second})"
        return f"({self.code(left)} {facts.scalar} {self.code(right)})".replace("~ ", "~")
