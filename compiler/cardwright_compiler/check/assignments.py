"""Checks `let` and assignments."""

from __future__ import annotations

from cardwright.contract.catalog import Shape
from cardwright.contract.codes import Fault
from cardwright.contract.layout import SiteKind
from cardwright.contract.names import nearest, spoken
from cardwright.contract.variables import KindVariable

from ..diagnostics import Rejected
from ..ir import build
from ..ir.nodes import Assign, Call, Const, Declared, Expr, Fail, If, Invoke, Local, Op, Read, Space
from ..ir.operations import Operation
from ..ir.types import FLAG, NUMBER, TAGS, Type
from ..model import linked
from ..model.cells import field_at
from ..syntax import tree as t
from . import abilities, calls, expressions, names, operators, order, pieces, records, veils
from .coercion import coerce, in_words
from .messages import Message
from .scope import Binding, Scope


def let(scope: Scope, node: t.Let) -> None:
    name = node.name.text
    try:
        declared = scope.checker.type(node.type) if node.type else None
        value = (
            expressions.typed(scope, node.value, declared)
            if declared
            else expressions.check(scope, node.value)
        )
        of_type = declared or _inferred(scope, node, value.type)
    except Exception:
        scope.bind(name, Binding(None))
        raise
    local = scope.declare(name, of_type, assignable=True)
    veils.follow(scope, local, value)
    if scope.acts and isinstance(value, Call) and _is_shown(scope, value.function):
        logged = Invoke(local, linked.logged(value.function), value.arguments)
        scope.emit(If(build.logging(), (logged,), (Assign(local, value),)))
    else:
        scope.emit(Assign(local, value))


def _is_shown(scope: Scope, function: str) -> bool:
    return any(found.shown_as is not None for found in scope.rules.routines.get(function, ()))


def _inferred(scope: Scope, node: t.Let, found: Type) -> Type:
    if found.shape not in (Shape.NUMBER, Shape.FLAG) and not found.of:
        hint = f'Give it a type, as in "let {node.name.text}: maybe Player = none".'
        raise Rejected(
            "wrong-type", node.value.span, f"This is {in_words(found)}, which tells no type.", hint
        )
    if found.shape == Shape.ZONE:
        name = node.name.text
        hint = f'Write "let {name}: set of {found.of}" or "let {name}: zone of {found.of}".'
        raise Rejected(
            "ambiguous", node.name.span, "This could be the zone itself, or the pieces in it now.", hint
        )
    if node.name.text not in scope.assigned:
        return found
    return NUMBER if found.shape == Shape.NUMBER else found.or_none if found.shape == Shape.MEMBER else found


def _new_value(scope: Scope, node: t.Assign, current: Expr, of_type: Type, is_capped: bool = False) -> Expr:
    value = expressions.check(scope, node.value, of_type)
    if node.operator != "=":
        value = operators.combine(
            scope, t.Binary(node.span, node.target, node.operator[0], node.value), current, value
        )
    if is_capped:
        value = build.arithmetic(
            Operation.MIN, coerce(scope, value, NUMBER, node.value), build.number(of_type.high), 0
        )
        value = build.arithmetic(Operation.MAX, value, build.number(of_type.low), 0)
    return coerce(scope, value, of_type, node.value)


def assign(scope: Scope, node: t.Assign) -> None:
    target = node.target
    if isinstance(target, t.Name) and (binding := scope.find(target.text)):
        local = expressions.check(scope, target)
        if not binding.assignable or not isinstance(local, Local):
            raise _fixed(node, f'Copy it first, with "let copy = {target.text}".')
        value = _new_value(scope, node, local, local.type)
        if binding.announced:
            value = scope.hold(value)
            scope.emit(announce_change(scope, node, spoken(target.text), local, value))
        veils.follow(scope, local, value)
        scope.emit(Assign(local, value))
        return
    if isinstance(target, t.Name) and node.operator == "=":
        _must_be_declared(scope, target)
    scope.must_act(node.span, "change the battle")
    if isinstance(target, t.Name) and scope.phrase:
        if target.text in scope.phrase.memory:
            current = expressions.check(scope, target)
            value = _new_value(scope, node, current, current.type)
            kept = abilities.memory_cell(scope.phrase, target.text)
            scope.emit(build.write(kept, build.convert(value, kept.type)))
            return
        if target.text in scope.rules.pronouns and node.operator == "=":
            cell = build.read(abilities.pronoun(scope, target).variable)
            scope.emit(build.write(cell, _new_value(scope, node, cell, cell.type)))
            scope.phrase.note_assigned(target.text)
            return
    if isinstance(target, t.Attribute) and target.name.text in ("tags", "face"):
        _assign_printed(scope, node, target)
    else:
        _assign_field(scope, node)


def _must_be_declared(scope: Scope, name: t.Name) -> None:
    known = names.all_known(scope)
    if name.text in known or name.text in scope.checker.excused or name.text in scope.checker.uses_for:
        return
    meant = nearest(name.text, known)
    hint = f'For a new variable, write "let {name.text} = ...".'
    if meant:
        hint = f'Did you mean "{meant}"? {hint}'
    raise Rejected("unknown-name", name.span, f'There is no name "{name.text}".', hint)


def announce_change(scope: Scope, node: t.Node, name: str, old: Expr, new: Expr) -> If:
    message = Message(scope)
    message.add(f"changes {name} from ", message.field("from", old), " to ", message.field("to", new))
    changed = build.conjunction(build.logging(), build.negation(build.equal(old, new)))
    return If(changed, (message.log(SiteKind.CHANGE, "A rule", node),))


def _fixed(node: t.Assign, hint: str) -> Rejected:
    return Rejected("not-assignable", node.target.span, "This cannot be changed.", hint)


def _held(scope: Scope, cell: Read) -> Read:
    indexes = (index if isinstance(index, Local) else scope.hold(index, "index") for index in cell.indexes)
    return Read(cell.type, cell.variable, tuple(indexes))


def _assign_field(scope: Scope, node: t.Assign) -> None:
    found = expressions.check(scope, node.target)
    cell, member = (
        found.operands if isinstance(found, Op) and found.operation == Operation.CONTAINS else (found, None)
    )
    if not isinstance(cell, Read) or cell.variable.space != Space.STATE or not _names_a_field(node.target):
        hint = "Only variables and fields can. Printed stats, options and constants stay as they are."
        raise _fixed(node, 'Move pieces with "put ... into ...".' if found.type.shape == Shape.ZONE else hint)
    field = field_at(scope.rules, cell)
    if cell.variable.role is KindVariable.ZONE or (
        field and field is order.position_field(scope.rules, field.of)
    ):
        raise _fixed(node, 'Move pieces with "put ... into ...", and add "at" for a position.')
    if field is None and cell.variable.role not in (KindVariable.OWNER, Declared.PRONOUN):
        raise _fixed(node, 'Use "create", "new" and "destroy".')
    if scope.at_once is not None and field and cell.variable.role is Declared.SECRET:
        scope.at_once.append(veils.revealing(scope, field, cell, None, node))
    cell = _held(scope, cell)
    if field and field.vocabulary:
        records.keep_phrase(scope, field, cell, node)
        return
    if cell.variable.role is KindVariable.OWNER and scope.rules.kinds[cell.variable.kind].secret:
        scope.rules.kinds[cell.variable.kind].changes_owner = True
        owner = _new_value(scope, node, cell, cell.type)
        scope.emit(Invoke(None, linked.set_owner(cell.variable.kind), (*cell.indexes, owner)))
        return
    if member is None:
        value = _new_value(scope, node, cell, cell.type, bool(field and field.is_capped))
        if field and cell.variable.role is Declared.SECRET:
            veils.store(scope, field, cell, value)
        else:
            scope.emit(build.write(cell, value))
        return
    member = member if isinstance(member, Local) else scope.hold(member, "index")
    value, bit = _new_value(scope, node, build.contains(cell, member), FLAG), build.single(member)
    if isinstance(value, Const):
        scope.emit(build.write(cell, build.union(cell, bit) if value.value else build.difference(cell, bit)))
    else:
        scope.emit(build.write(cell, build.union(build.difference(cell, bit), build.only_if(bit, value))))


def _names_a_field(target: t.Node) -> bool:
    return isinstance(target.callee if isinstance(target, t.Call) else target, t.Name | t.Attribute)


def _assign_printed(scope: Scope, node: t.Assign, target: t.Attribute) -> None:
    piece = scope.hold(calls.piece(scope, target.owner), "piece")
    kind, variables, place = (
        scope.rules.kinds[piece.type.of],
        scope.checker.variables(piece.type.of),
        scope.place(node),
    )
    if target.name.text == "face":
        if kind.faces == 1:
            raise _fixed(node, f'Give the kind {kind.name} a line such as "faces up to 2".')
        face = scope.hold(_new_value(scope, node, pieces.face_of(scope, piece), variables.face.type), "face")
        missing = build.op(
            Operation.AT_MOST, FLAG, build.read(variables.faces, pieces.row(scope, piece)), face
        )
        scope.emit(
            If(missing, (Fail(Fault.OUT_OF_RANGE, place),)),
            build.write(build.read(variables.face, piece), face),
        )
        return
    if not kind.changing_tags:
        raise _fixed(node, f'List the tags that may change in the kind {kind.name}, after "changing tags".')
    tags = _new_value(scope, node, pieces.tags_of(scope, piece), TAGS)
    changes = scope.hold(build.op(Operation.TOGGLE, TAGS, tags, pieces.printed_tags(scope, piece)), "changes")
    fixed = build.occupied(build.difference(changes, Const(TAGS, kind.changing_tags)))
    scope.emit(
        If(fixed, (Fail(Fault.FIXED_TAG, place),)),
        build.write(build.read(variables.changed_tags, piece), changes),
    )
