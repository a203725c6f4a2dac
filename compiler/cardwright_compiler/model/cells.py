"""Code that visits or resets the cells of a variable, whatever its shape."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from cardwright.contract.abilities import NodeColumn
from cardwright.contract.catalog import DomainSort, Shape

from ..ir import build
from ..ir.nodes import Assign, Body, Break, Const, Each, Expr, Fold, FoldKind, If, Local, Loop, Read, Variable
from ..ir.operations import Operation
from ..ir.types import CURSOR_FIELD, FLAG, Type, member_of, set_of
from ..ir.variables import MEMORY, NODE_CELLS, PLAYERS, of_node, with_veil
from ..ir.walk import flattened
from .rules import Field, Kind, Rules


def places(rules: Rules, domain: str) -> Expr:
    """All that a variable has cells for, in use or not."""
    if domain in rules.kinds:
        return rules.kinds[domain].variables.all
    return PLAYERS if domain == "Player" else Const(set_of(domain), (1 << rules.domains[domain].size) - 1)


def _indexes(variable: Variable, given: Mapping[int, Expr]) -> list[Expr]:
    return [
        given.get(position) or Local(member_of(str(domain)), f"{domain} index {position}")
        for position, domain in enumerate(variable.dimensions)
    ]


def each_cell(
    rules: Rules, variable: Variable, given: Mapping[int, Expr], act: Callable[[Read], Body]
) -> Body:
    """`given` fixes some of the indexes, by position."""
    indexes = _indexes(variable, given)
    body = act(build.read(variable, *indexes))
    for position, index in enumerate(indexes):
        if position not in given and isinstance(index, Local):
            body = (Each(index, places(rules, index.type.of), body),)
    return body


def any_cell(
    rules: Rules, variable: Variable, given: Mapping[int, Expr], test: Callable[[Read], Expr]
) -> Expr:
    indexes = _indexes(variable, given)
    found = test(build.read(variable, *indexes))
    for position, index in enumerate(indexes):
        if position not in given and isinstance(index, Local):
            found = Fold(FLAG, FoldKind.ANY, index, places(rules, index.type.of), found, build.TRUE)
    return found


def with_index(cell: Read, position: int, index: Expr) -> Read:
    return replace(cell, indexes=(*cell.indexes[:position], index, *cell.indexes[position + 1 :]))


def variables_of(field: Field) -> list[Variable]:
    return [*with_veil(field.variable), *([field.holder] if field.vocabulary else [])]


def reset(rules: Rules, field: Field, owner: Expr | None = None) -> Body:
    """Gives a field its starting value: that of one owner, or of all."""
    if field.is_set_of_owners:
        owners = places(rules, field.of or "") if owner is None else build.single(owner)

        def start(cell: Read) -> Body:
            if owner is None and not field.default:
                return (build.write(cell, 0),)
            return (build.write(cell, (build.union if field.default else build.difference)(cell, owners)),)

        return each_cell(rules, field.variable, {}, start)
    given = {} if owner is None else {0: owner}
    return flattened(each_cell(rules, variable, given, blank) for variable in variables_of(field))


def blank(cell: Read) -> Body:
    return (build.write(cell, cell.variable.default),)


def memory_cell(node: Expr, holder: Expr, position: int, size: int) -> Read:
    """One of the `size` values that a node remembers."""
    row = build.arithmetic(Operation.MULTIPLY, holder, of_node(NodeColumn.SHARED, node), 0)
    start = build.add(of_node(NodeColumn.MEMORY, node), position)
    return build.read(MEMORY, build.add(start, build.scaled(row, size)))


_POSITION = Local(CURSOR_FIELD, "memory list position")
_OFFSET = Local(CURSOR_FIELD, "memory offset")


def each_memory(kind: Kind, pieces: Sequence[Expr], act: Callable[..., Body]) -> Body:
    """For each thing that the kind's holders remember apart, `act` gets the cells of these pieces."""
    size, start = (build.read(NODE_CELLS, build.add(_POSITION, step)) for step in (0, 1))
    first = [
        build.add(start, build.arithmetic(Operation.MULTIPLY, size, build.convert(piece, CURSOR_FIELD), 0))
        for piece in pieces
    ]
    inner = (
        If(build.equal(_OFFSET, size), (Break(),)),
        *act(*(build.read(MEMORY, build.add(cell, _OFFSET)) for cell in first)),
        Assign(_OFFSET, build.assume(build.add(_OFFSET, 1), CURSOR_FIELD)),
    )
    outer = (
        If(build.equal(size, 0), (Break(),)),
        Assign(_OFFSET, build.number(0)),
        Loop(inner),
        Assign(_POSITION, build.assume(build.add(_POSITION, 2), CURSOR_FIELD)),
    )
    return Assign(_POSITION, kind.variables.memories), Loop(outer)


def can_be_secret(rules: Rules, of_type: Type) -> bool:
    if of_type.shape == Shape.MEMBER and of_type.of:
        return rules.domains[of_type.of].sort not in (
            DomainSort.INTERNAL,
            DomainSort.CARDS,
            DomainSort.RECORD,
        )
    return of_type.shape in (Shape.NUMBER, Shape.FLAG)


def field_at(rules: Rules, value: Expr) -> Field | None:
    """The field that an expression reads as it stands."""
    fields = rules.fields.values() if isinstance(value, Read) else ()
    return next(
        (found for found in fields if isinstance(value, Read) and found.variable == value.variable), None
    )
