"""Checks the making of records, and the phrases that wait in them."""

from __future__ import annotations

from cardwright.contract.catalog import SlotRole
from cardwright.contract.codes import Fault

from ..diagnostics import Rejected
from ..ir import build
from ..ir.nodes import Assign, Expr, Fail, If, Invoke, Read
from ..ir.operations import Operation
from ..ir.types import between, member_of
from ..ir.variables import in_use
from ..model.handlers import HOLDER_PARAMETER
from ..model.linked import Method
from ..model.rules import Field
from ..syntax import tree as t
from . import abilities
from .scope import Scope


def new(scope: Scope, node: t.NewRecord) -> Expr:
    scope.must_act(node.span, "make a record")
    name = node.record.text
    if name not in scope.rules.records:
        if name in scope.rules.kinds:
            raise Rejected("wrong-type", node.span, f"{name} is a kind.", 'Write "create CARD for PLAYER".')
        raise scope.checker.unknown(node.record, "record", scope.rules.records)
    size, used = scope.rules.domains[name].size, in_use(name)
    newest = scope.hold(build.convert(build.first(used, Operation.LAST), between(-1, size - 1)), "newest")
    made = scope.local("made", member_of(name))
    scope.emit(
        If(build.equal(newest, size - 1), (Fail(Fault.NO_ROOM, scope.place(node)),)),
        Assign(made, build.assume(build.add(newest, 1), made.type)),
        build.write(used, build.union(used, build.single(made))),
    )
    return made


def _pronoun_cells(scope: Scope, field: Field, record: Expr) -> tuple[list[Read], list[Read]]:
    pronouns = scope.rules.pronouns.values()
    kept = [build.read(scope.rules.fields[field.of, found.name].variable, record) for found in pronouns]
    return [build.read(found.variable) for found in pronouns], kept


def keep_phrase(scope: Scope, field: Field, cell: Read, node: t.Assign) -> None:
    slot = abilities.slot_named(scope, node.value.text) if isinstance(node.value, t.Name) else None
    if slot is None or slot.of != field.vocabulary or slot.role != SlotRole.PHRASE or node.operator != "=":
        hint = f'Write "= SLOT", in a phrase with a slot of the vocabulary {field.vocabulary}.'
        raise Rejected("wrong-type", node.value.span, "This field holds a part of a card line.", hint)
    within = abilities.enclosing(scope, node, "the piece that has it")
    scope.touches_pronouns = True
    now, kept = _pronoun_cells(scope, field, cell.indexes[0])
    scope.emit(
        build.write(cell, abilities.argument(within, slot)),
        build.write(build.read(field.holder, *cell.indexes), HOLDER_PARAMETER),
        *map(build.write, kept, now),
    )


def run_phrase(scope: Scope, field: Field, cell: Read, node: t.Node) -> None:
    """It runs with the pronouns that the record has now."""
    scope.must_act(node.span, "do what a card says")
    record = scope.hold(cell.indexes[0], "record")
    now, kept = _pronoun_cells(scope, field, record)
    outer = [scope.hold(pronoun, "outer") for pronoun in now]
    arguments = (build.read(field.variable, record), build.read(field.holder, record))
    scope.emit(
        *map(build.write, now, kept),
        Invoke(None, Method.DO.of(field.vocabulary or ""), arguments),
        *map(build.write, now, outer),
    )
