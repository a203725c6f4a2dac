"""Finds what a name or `owner.name` stands for."""

from __future__ import annotations

from functools import partial

from cardwright.contract.catalog import Audience, DomainSort, Shape
from cardwright.contract.variables import cards_domain

from ..diagnostics import AlreadyReported, Rejected
from ..ir import build
from ..ir.nodes import Const, Expr
from ..ir.types import NONE, TAGS, Type, member_of
from ..ir.variables import zone_type
from ..model.rules import Field, Zone
from ..syntax import tree as t
from ..syntax.texts import plain
from . import abilities, calls, expressions, pieces, tokens
from .coercion import mismatch
from .scope import Scope

Arguments = tuple[t.Node, ...]
_LITERALS = {"true": build.TRUE, "false": build.FALSE, "none": Const(NONE, -1)}


def reference(scope: Scope, node: t.Name | t.Attribute, arguments: Arguments, hint: Type | None) -> Expr:
    if isinstance(node, t.Attribute):
        return _attribute(scope, node, arguments)
    rules, name = scope.rules, node.text
    binding = scope.find(name)
    if binding and not arguments:
        if binding.value is None:
            raise AlreadyReported
        return binding.value
    if (found := abilities.reference(scope, node, arguments)) is not None:
        return found
    members = rules.members.get(name, [])
    if not arguments:
        if hint and (wanted := [member for member in members if member.type.of == hint.of]):
            return wanted[0]
        if (found := _LITERALS.get(name) or constant(scope, node)) is not None:
            return found
    if name in rules.routines:
        return calls.routine(scope, node, arguments)
    if stored := rules.fields.get((None, name)) or rules.options.get(name) or rules.zones.get((None, name)):
        return _stored(scope, node, stored, None, arguments)
    if name in rules.tag_groups and not arguments:
        return Const(TAGS, rules.tag_groups[name])
    if name in rules.domains and rules.domains[name].sort not in (DomainSort.INTERNAL, DomainSort.NUMBER):
        return calls.member_at(scope, node, arguments) if arguments else scope.checker.everyone(name)
    if arguments and (binding or members or name in rules.constants):
        raise Rejected("wrong-arguments", node.span, f'"{name}" takes no arguments.', "Remove the brackets.")
    if len(members) > 1:
        forms = " or ".join(f"{member.type.of}.{name}" for member in members)
        raise Rejected("ambiguous", node.span, f'"{name}" is a member of several types.', f"Write {forms}.")
    if members:
        return members[0]
    raise scope.checker.unknown(node, "name", all_known(scope))


def all_known(scope: Scope) -> list[str]:
    declared = [*scope.checker.taken, *scope.rules.members]
    return [*scope.visible(), *declared, *calls.BUILT_IN, *abilities.names(scope)]


def constant(scope: Scope, node: t.Name) -> Const | None:
    """Constants are worked out when first needed, so that they may stand in any order."""
    checker, name = scope.checker, node.text
    if name in checker.constants:
        declaration = checker.constants[name]
        if declaration is None:
            raise Rejected("not-constant", node.span, f'"{name}" is defined by itself.', "Give it a value.")
        checker.constants[name] = None
        with checker.declaring(name):
            checker.rules.constants[name] = expressions.fixed(Scope(checker, "A constant"), declaration.value)
        del checker.constants[name]
    return checker.rules.constants.get(name)


def needs_hint(scope: Scope, node: t.Node) -> bool:
    if not isinstance(node, t.Name) or scope.find(node.text) or node.text in abilities.names(scope):
        return isinstance(node, t.Text)
    return len(scope.rules.members.get(node.text, ())) > 1


def quoted(scope: Scope, node: t.Text, hint: Type | None) -> Expr:
    """In a scenario's expression, a name in quotes is one of the battle's pieces or players."""
    for kind in scope.rules.token_kinds:
        if hint and hint.of == cards_domain(kind.name):
            return tokens.card_named(scope, node, kind.name)
    if scope.quoted is None:
        message = "A text cannot stand here."
        raise Rejected("wrong-type", node.span, message, 'To test a card\'s name, write: piece is "Name".')
    return scope.quoted(plain(node))


def _attribute(scope: Scope, node: t.Attribute, arguments: Arguments) -> Expr:
    rules, name = scope.rules, node.name.text
    if (domain := _type_named(scope, node.owner)) is not None:
        field = rules.fields.get((domain, name))
        if field and field.is_set_of_owners:
            return build.read(field.variable, *_index(scope, node.name, field.index, arguments))
        for member in rules.members.get(name, []):
            if member.type.of == domain:
                return member
        flags = [
            found.name for (of, _), found in rules.fields.items() if of == domain and found.is_set_of_owners
        ]
        raise scope.checker.unknown(
            node.name, f"member or flag of {domain}", [*rules.domains[domain].members, *flags]
        )
    owner = expressions.check(scope, node.owner)
    domain = owner.type.of
    if owner.type.shape != Shape.MEMBER or not domain:
        raise mismatch(node.owner, owner.type, "one piece, cell, player or member")
    owner = build.present(owner, scope.place(node))
    if stored := rules.fields.get((domain, name)) or rules.zones.get((domain, name)):
        return _stored(scope, node.name, stored, owner, arguments)
    if (found := pieces.member(scope, owner, name)) is not None:
        _index(scope, node.name, None, arguments)
        return found
    known = [other for of, other in (*rules.fields, *rules.zones) if of == domain]
    if kind := rules.kinds.get(domain):
        known += [*kind.stats, *kind.parts, *pieces.BUILT_IN]
    if name in rules.routines:
        message = f'"{name}" is not a field of {domain}.'
        raise Rejected("unknown-name", node.name.span, message, f"Write {name}(...).")
    raise scope.checker.unknown(node.name, f"field of {domain}", known)


def _type_named(scope: Scope, node: t.Node) -> str | None:
    if not isinstance(node, t.Name) or scope.find(node.text) or node.text in abilities.names(scope):
        return None
    domain = scope.rules.domains.get("Tag" if node.text in scope.rules.tag_groups else node.text)
    return domain.name if domain and domain.sort not in (DomainSort.INTERNAL, DomainSort.NUMBER) else None


def _index(scope: Scope, name: t.Name, domain: str | None, arguments: Arguments) -> list[Expr]:
    if len(arguments) != (domain is not None):
        hint = f"Write {name.text}(a {domain})." if domain else "Remove the brackets."
        raise Rejected(
            "wrong-arguments", name.span, f'"{name.text}" takes {"one" if domain else "no"} index.', hint
        )
    return [expressions.typed(scope, argument, member_of(domain or "")) for argument in arguments]


def _stored(
    scope: Scope, name: t.Name, stored: Field | Zone, owner: Expr | None, arguments: Arguments
) -> Expr:
    def index() -> Expr:
        return next(iter(_index(scope, name, stored.index, arguments)), build.number(0))

    scope.peeks |= stored.seen_by != Audience.EVERYONE
    holder, position = scope.in_order(partial(lambda: owner or build.number(0)), index)
    if isinstance(stored, Zone):
        stride = scope.rules.domains[stored.index].size if stored.index else 1
        offset = build.add(build.scaled(holder, stride), position)
        return build.convert(build.add(offset, stored.first), zone_type(stored.kind))
    indexes = [position] if stored.index else []
    if owner and stored.is_set_of_owners:
        return build.contains(build.read(stored.variable, *indexes), holder)
    return build.read(stored.variable, *([holder] if owner else []), *indexes)
