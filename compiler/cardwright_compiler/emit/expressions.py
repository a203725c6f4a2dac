"""Writes expressions. A result is in brackets unless it is a name, a number or a call."""

from __future__ import annotations

from ..ir import nodes as ir
from ..ir.types import FLAG, SMALLEST, Type
from ..ir.walk import walk
from ..lower.layout import limits
from .context import Context
from .naming import Namer

_INFIX = {
    "add": "+",
    "subtract": "-",
    "multiply": "*",
    "equal": "==",
    "unequal": "!=",
    "less": "<",
    "at_most": "<=",
    "and": "and",
    "or": "or",
    "both": "&",
    "any_of": "|",
    "union": "|",
    "intersect": "&",
    "toggle": "^",
    "difference": "& ~",
}
_CALLED = {
    "min": "least",
    "max": "most",
    "abs": "magnitude",
    "divide": "floor_divide",
    "modulo": "floor_modulo",
    "last": "last_safely",
}
_CHECKED = {
    "add": "plus",
    "subtract": "minus",
    "multiply": "times",
    "divide": "checked_divide",
    "modulo": "checked_modulo",
    "abs": "checked_magnitude",
}
_UNTYPED = ("convert", "assume", "signed", "unknown", "both", "any_of")
_ALWAYS_CHECKED = ("present", "within", "span", "pool_add", "pool_take")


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
        self._name = Namer(context.function_name.taken())

    def local(self, local: ir.Local) -> str:
        name = self._name(local.name)
        self.locals.setdefault(name, self.context.c_type(local.type))
        return name

    def constant(self, of_type: Type, value: int) -> str:
        if of_type.shape == "flag":
            return str(bool(value))
        if self.context.c_type(of_type) == "int":
            return "INT32_MIN" if value == SMALLEST else str(int(value))
        words = self.context.mask_words(of_type, value)
        return f"join{len(words)}({', '.join(words)})" if words[1:] else words[0] if value else "0"

    def words(self, value: ir.Expr) -> list[str]:
        code, count = self.top(value), self.context.words(value.type)
        return [f"word_of({code}, {word})" for word in range(count)] if count > 1 else [code]

    def top(self, value: ir.Expr) -> str:
        return bare(self.code(value))

    def test(self, value: ir.Expr) -> str:
        """Most hooks have no listener in any one battle, so the code for listeners is laid out of the way."""
        is_positive = not (isinstance(value, ir.Op) and value.name == "not")
        read = [node.variable.name for node in walk(value) if isinstance(node, ir.Read)]
        is_for_listeners = read and all(name.endswith((".listening", ".heard")) for name in read)
        return self.call("RARELY", value) if is_positive and is_for_listeners else self.code(value)

    def call(self, function: str, *arguments: ir.Expr | str | int) -> str:
        return (
            f"{function}({', '.join(self.top(a) if isinstance(a, ir.Expr) else str(a) for a in arguments)})"
        )

    def cell(self, variable: ir.Variable, indexes: tuple[ir.Expr, ...]) -> str:
        return self.context.cell(variable, [self.top(index) for index in indexes])

    def code(self, value: ir.Expr) -> str:
        """Flags are always `bint`: Cython makes a Python object of a choice between that and an `int`."""
        code = self._code(value)
        is_stored = isinstance(value, ir.Read | ir.Lookup) or (
            isinstance(value, ir.Op) and value.name in _UNTYPED
        )
        return f"<bint>{code}" if value.type.shape == "flag" and is_stored else code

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
            case ir.Either() if value.type.shape == "flag":
                # Cython cannot make a number of a conditional whose branch is a bare "and" or "or".
                then, otherwise = (f"<int>{self._code(branch)}" for branch in (value.then, value.otherwise))
                return f"<bint>({then} if {self.test(value.test)} else {otherwise})"
            case ir.Either():
                return (
                    f"({self.code(value.then)} if {self.test(value.test)} else {self.code(value.otherwise)})"
                )
            case ir.Op(name="scan", operands=(ir.Read(variable=variable), wanted)):
                size, count = self.context.program.sizes[value.type.of], self.context.words(value.type)
                return self.call(
                    f"scan{count if count > 1 else ''}", self.context.cell(variable), size, wanted
                )
            case ir.Op():
                return self._wide_operation(value) or self._operation(value)
        raise AssertionError(f"{value} was not lowered")

    def _wide_operation(self, value: ir.Op) -> str | None:
        count = max(self.context.words(part.type) for part in (value, *value.operands))
        name, operands = value.name, value.operands
        if count == 1 or name in ("convert", "assume", "member_at"):
            return None
        if name in ("equal", "unequal"):
            differs = f"occupied{count}({self.call(f'toggle{count}', *operands)})"
            return differs if name == "unequal" else f"(not {differs})"
        if (
            name == "contains"
            and isinstance(operands[0], ir.Read)
            and not self._may_be_outside(operands[1], count)
        ):
            return self.call("holds", f"&{self.code(operands[0])}", operands[1])
        if name == "unknown":
            return f"single{count}(unknown(b, {value.place}))"
        return self.call(f"{name}{count}", *operands)

    def _may_be_outside(self, member: ir.Expr, words: int = 1) -> bool:
        """Whether it may have no bit in a set of so many words."""
        low, high = (
            (member.value, member.value)
            if isinstance(member, ir.Const)
            else limits(member.type, self.context.program.sizes)
        )
        return low < 0 or high >= 64 * words

    def _operation(self, value: ir.Op) -> str:
        name, operands = value.name, value.operands
        if name == "member_at" and self.context.words(operands[1].type) > 1:
            is_member = ir.Op(FLAG, "contains", operands[::-1])
            return self.call("member_if", "b", operands[0], is_member, value.place)
        if value.place or name in _ALWAYS_CHECKED:
            return self.call(_CHECKED.get(name, name), "b", *operands, value.place)
        match name, operands:
            case "convert" | "assume" | "join", (only,):
                return f"<int>{self.code(only)}" if only.type.shape == "flag" else self.code(only)
            case "signed", (word,):
                return f"<int>{self.code(word)}"
            case "not", (only,):
                return f"(not {self.code(only)})"
            case "occupied", (members,):
                return f"({self.code(members)} != 0)"
            case "logging", _:
                return "is_logging(b)"
            case "and", (test, ir.Call(function=function)) if self.context.program.functions[function].rare:
                return f"({self.call('RARELY', test)} and {self.code(operands[1])})"
            case "difference", (members, ir.Const(value=mask)):
                kept = limits(value.type, self.context.program.sizes)[1] & ~mask
                return f"({self.code(members)} & {self.constant(value.type, kept)})"
            case "divide" | "modulo", (left, right) if left.type.low >= 0 and right.type.low > 0:
                return f"({self.code(left)} {'//' if name == 'divide' else '%'} {self.code(right)})"
            case "single" | "contains", (*_, member) if self._may_be_outside(member):
                return self.call(f"{name}_safely", *operands)
            case "first", _ if self._may_be_outside(value):
                return self.call("first_safely", *operands)
            case _, (left, right) if name in _INFIX:
                return f"({self.code(left)} {_INFIX[name]} {self.code(right)})".replace("~ ", "~")
        return self.call(_CALLED.get(name, name), *operands)
