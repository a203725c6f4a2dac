"""Checks calls of routines and of the built-in functions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from cardwright.contract.catalog import Shape
from cardwright.contract.codes import MOST_ALIKE_DICE
from cardwright.contract.names import fold_word

from ..diagnostics import Rejected
from ..ir import build
from ..ir.nodes import Call, Const, Expr, Invoke, Lookup
from ..ir.operations import Operation
from ..ir.types import FLAG, NUMBER, PLAYER, VOID, Type, between, member_of, set_of
from ..model import linked
from ..model.rules import RoutineSort, Signature
from ..syntax import tree as t
from . import abilities, chance, expressions, names, order, pieces
from .coercion import as_set, coerce, fit, mismatch
from .scope import Scope

Arguments = tuple[t.Node, ...]


def call(scope: Scope, node: t.Call, callee: t.Name | t.Attribute, hint: Type | None) -> Expr:
    arguments = node.arguments or ()
    if isinstance(callee, t.Name) and callee.text in BUILT_IN and callee.text not in scope.checker.taken:
        fewest, most, built_in = BUILT_IN[callee.text]
        if not fewest <= len(arguments) <= most:
            wanted = f"{fewest} argument{'s' if fewest > 1 else ''}" + (" or more" if most > fewest else "")
            hint_text = "See Expressions in the language reference."
            raise Rejected("wrong-arguments", node.span, f"{callee.text} takes {wanted}.", hint_text)
        return built_in(scope, callee, arguments)
    return names.reference(scope, callee, arguments, hint)


def form(signature: Signature) -> str:
    return f"{signature.name}({', '.join(f'{name}: {of_type}' for name, of_type in signature.parameters)})"


def checked_arguments(scope: Scope, name: t.Name, signature: Signature, arguments: Arguments) -> list[Expr]:
    if len(arguments) != len(signature.parameters):
        message = f"{signature.name} takes {len(signature.parameters)} arguments, not {len(arguments)}."
        raise Rejected("wrong-arguments", name.span, message, f"It is {form(signature)}.")
    types = [of_type for _, of_type in signature.parameters]
    return scope.in_order(
        *(partial(expressions.typed, scope, *pair) for pair in zip(arguments, types, strict=True))
    )


def routine(scope: Scope, name: t.Name, arguments: Arguments) -> Expr:
    overloads = scope.rules.routines[name.text]
    candidates = [found for found in overloads if len(found.parameters) == len(arguments)] or overloads[:1]
    if len(candidates) == 1:
        signature, values = candidates[0], checked_arguments(scope, name, candidates[0], arguments)
    else:
        signature, values = _overload(scope, name, candidates, arguments)
    if signature.sort == RoutineSort.ACTION:
        hint = f'Write "any {name.text}(...)" in a menu, or offered({name.text}(...)).'
        raise Rejected("misplaced", name.span, "An action is not called; a player picks it.", hint)
    return invoke(scope, name, signature.function, signature, values)


def invoke(scope: Scope, name: t.Name, function: str, signature: Signature, values: Sequence[Expr]) -> Expr:
    if not signature.acts:
        return Call(signature.result, function, tuple(values))
    scope.must_act(name.span, f'use "{name.text}", which acts')
    target = None if signature.result == VOID else scope.local(f"{name.text}_result", signature.result)
    scope.emit(Invoke(target, function, tuple(values)))
    return target or Const(VOID, 0)


def _overload(
    scope: Scope, name: t.Name, candidates: list[Signature], arguments: Arguments
) -> tuple[Signature, list[Expr]]:
    def argument(position: int, node: t.Node) -> Expr:
        wanted = [found.parameters[position][1] for found in candidates]
        domains = {member.type.of for member in scope.rules.members.get(getattr(node, "text", ""), [])}
        return expressions.check(scope, node, next((w for w in wanted if w.of in domains), None))

    values = scope.in_order(*(partial(argument, *pair) for pair in enumerate(arguments)))
    fitting = []
    for found in candidates:
        pairs = [(value, wanted) for value, (_, wanted) in zip(values, found.parameters, strict=True)]
        fitted = [fit(scope, value, wanted, name) for value, wanted in pairs]
        if None not in fitted:
            changes = sum(value.type.shape != wanted.shape for value, wanted in pairs)
            fitting.append((changes, found, [value for value in fitted if value]))
    fitting.sort(key=lambda entry: entry[0])
    if not fitting or (len(fitting) > 1 and fitting[0][0] == fitting[1][0]):
        message = (
            f"These arguments fit {'several' if fitting else 'none'} of the routines called {name.text}."
        )
        raise Rejected(
            "wrong-arguments", name.span, message, f"They are: {'; '.join(map(form, candidates))}."
        )
    return fitting[0][1:]


def hook(scope: Scope, name: t.Name, sort: RoutineSort) -> Signature:
    found = scope.rules.routines.get(name.text)
    if not found or found[0].sort != sort:
        known = [other[0].name for other in scope.rules.routines.values() if other[0].sort == sort]
        if found:
            message = f'"{name.text}" is declared as a {found[0].sort}, and this needs {sort}s.'
            raise Rejected("wrong-type", name.span, message, f'Declare it with "{sort}".')
        raise scope.checker.unknown(name, sort, known)
    return found[0]


def action(scope: Scope, node: t.Node) -> tuple[str, list[Expr]]:
    callee, arguments = (node.callee, node.arguments or ()) if isinstance(node, t.Call) else (node, ())
    if not isinstance(callee, t.Name):
        raise Rejected("wrong-type", node.span, "An action is needed here.", "Write its name and arguments.")
    return callee.text, checked_arguments(scope, callee, hook(scope, callee, RoutineSort.ACTION), arguments)


def offers(name: str, values: Sequence[Expr]) -> Expr:
    return Call(set_of("offers"), linked.offers_of(name), tuple(values))


def member_at(scope: Scope, name: t.Name, arguments: Arguments) -> Expr:
    if len(arguments) != 1:
        raise Rejected(
            "wrong-arguments", name.span, f"{name.text}(n) takes one number.", "Give its position."
        )
    given = expressions.check(scope, arguments[0], NUMBER)
    if given.type.shape == Shape.MEMBER and given.type.of:
        return _namesake(scope, name, build.present(given, scope.place(name)))
    position = coerce(scope, given, NUMBER, arguments[0])
    everyone = scope.checker.everyone(name.text)
    return build.op(Operation.MEMBER_AT, member_of(name.text), position, everyone, place=scope.place(name))


def _namesake(scope: Scope, name: t.Name, member: Expr) -> Expr:
    """The member of another enum that has the same name."""
    source, target = (scope.rules.domains[domain].members for domain in (member.type.of, name.text))
    folded = [fold_word(found) for found in target]
    table = tuple(folded.index(fold_word(found)) if fold_word(found) in folded else -1 for found in source)
    if max(table, default=-1) < 0:
        message = f"No member of {name.text} is named like one of {member.type.of}."
        raise Rejected("wrong-type", name.span, message, 'Declare a "map" between them, or give a position.')
    of_type = replace(member_of(name.text), maybe=-1 in table)
    if isinstance(member, Const):
        return Const(of_type, table[member.value])
    return Lookup(of_type, f"{name.text} named like {member.type.of}", table, member)


def _neighbour(scope: Scope, name: t.Name, arguments: Arguments) -> Expr:
    value, step = expressions.check(scope, arguments[0]), 1 if name.text == "next" else -1
    if step > 0 and any(value == build.number(period.end) for period in scope.rules.periods.values()):
        return build.add(value, 1)
    if value.type.shape != Shape.MEMBER or not value.type.of:
        raise mismatch(arguments[0], value.type, "a member", "Give it a player, an enum member or a period.")
    position = build.add(as_number(scope, arguments[0], build.present(value, scope.place(name))), step)
    of_type, exists = value.type.or_none, build.contains(scope.checker.everyone(value.type.of), position)
    return build.either(of_type, exists, build.assume(position, of_type), Const(of_type, -1))


def _count(scope: Scope, name: t.Name, arguments: Arguments) -> Expr:
    if arguments[1:] and (hits := chance.count_showing(scope, *arguments)) is not None:
        return hits
    value = expressions.check(scope, arguments[0])
    if value.type.shape != Shape.POOL:
        if len(arguments) > 1:
            raise mismatch(arguments[0], value.type, "a pool", "For sets, write count(A & B).")
        members = as_set(scope, value, arguments[0])
        return build.op(Operation.COUNT, between(0, scope.rules.domains[members.type.of].size), members)
    wanted = set_of(value.type.of)
    everything = Const(wanted, (1 << min(16, scope.rules.domains[wanted.of].size)) - 1)
    faces = (
        partial(expressions.typed, scope, arguments[1], wanted) if len(arguments) > 1 else lambda: everything
    )
    return build.op(
        Operation.POOL_COUNT, between(0, 16 * MOST_ALIKE_DICE), *scope.in_order(lambda: value, faces)
    )


def _faces(scope: Scope, name: t.Name, arguments: Arguments) -> Expr:
    pool = expressions.check(scope, arguments[0])
    if pool.type.shape != Shape.POOL:
        raise mismatch(arguments[0], pool.type, "a pool")
    return build.op(Operation.POOL_FACES, set_of(pool.type.of), pool)


def _end(scope: Scope, name: t.Name, arguments: Arguments) -> Expr:
    listed, end = (
        expressions.check(scope, arguments[0]),
        Operation.FIRST if name.text == "first" else Operation.LAST,
    )
    members = as_set(scope, listed, arguments[0])
    return order.end_of(scope, members, end) if order.has_order(scope, listed) else build.first(members, end)


def _extreme(scope: Scope, name: t.Name, arguments: Arguments) -> Expr:
    best, *others = scope.in_order(*(partial(expressions.typed, scope, node, NUMBER) for node in arguments))
    for other in others:
        best = build.arithmetic(Operation.MIN if name.text == "min" else Operation.MAX, best, other, 0)
    return best


def _abs(scope: Scope, name: t.Name, arguments: Arguments) -> Expr:
    value = expressions.typed(scope, arguments[0], NUMBER)
    low, high = build.bounds(value)
    return build.op(
        Operation.ABS, between(0, max(-low, high)), value, place=scope.place(name) if low == NUMBER.low else 0
    )


def as_number(scope: Scope, node: t.Node, value: Expr) -> Expr:
    found = value.type
    if found.shape == Shape.MEMBER and found.of:
        return build.convert(value, between(-found.maybe, scope.rules.domains[found.of].size - 1))
    return build.convert(value, between(0, 1)) if found == FLAG else coerce(scope, value, NUMBER, node)


def _number(scope: Scope, name: t.Name, arguments: Arguments) -> Expr:
    return as_number(scope, arguments[0], expressions.check(scope, arguments[0]))


def piece(scope: Scope, node: t.Node) -> Expr:
    value = expressions.check(scope, node)
    if value.type.shape != Shape.MEMBER or value.type.of not in scope.rules.kinds:
        raise mismatch(node, value.type, "a piece")
    return build.present(value, scope.place(node))


def _knows(scope: Scope, name: t.Name, arguments: Arguments) -> Expr:
    player, known = scope.in_order(
        partial(expressions.typed, scope, arguments[0], PLAYER), partial(piece, scope, arguments[1])
    )
    if not scope.rules.kinds[known.type.of].secret:
        return build.TRUE
    return build.contains(build.read(scope.checker.variables(known.type.of).known, player), known)


def _face_with(scope: Scope, name: t.Name, arguments: Arguments) -> Expr:
    card, tag = scope.in_order(
        partial(piece, scope, arguments[0]), partial(expressions.typed, scope, arguments[1], member_of("Tag"))
    )
    return Call(
        between(-1, scope.rules.kinds[card.type.of].faces - 1),
        linked.face_with(card.type.of),
        (build.convert(pieces.row(scope, card), card.type), tag),
    )


def _offered(scope: Scope, name: t.Name, arguments: Arguments) -> Expr:
    return build.occupied(offers(*action(scope, arguments[0])))


def _about_phrase(scope: Scope, name: t.Name, arguments: Arguments) -> Expr:
    return abilities.built_in(scope, name, arguments)


BUILT_IN: dict[str, tuple[int, int, Callable[[Scope, t.Name, Arguments], Expr]]] = {
    "count": (1, 2, _count),
    "faces": (1, 1, _faces),
    "first": (1, 1, _end),
    "last": (1, 1, _end),
    "next": (1, 1, _neighbour),
    "previous": (1, 1, _neighbour),
    "min": (2, 20, _extreme),
    "max": (2, 20, _extreme),
    "abs": (1, 1, _abs),
    "number": (1, 1, _number),
    "knows": (2, 2, _knows),
    "face_with": (2, 2, _face_with),
    "offered": (1, 1, _offered),
    "present": (1, 1, _about_phrase),
    "source": (1, 1, _about_phrase),
    "sharers": (1, 1, _about_phrase),
    "can": (1, 20, _about_phrase),
    "worth": (1, 20, _about_phrase),
}
