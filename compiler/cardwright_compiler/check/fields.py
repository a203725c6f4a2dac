"""Checks the declaration of one field: its type, its start and the words after it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from cardwright.contract.catalog import Audience, DomainSort, Shape

from ..diagnostics import Rejected
from ..ir import build
from ..ir.nodes import Declared, Space, Variable
from ..ir.types import FLAG, NODE, NUMBER, Type, set_of
from ..model.cells import can_be_secret
from ..model.rules import Field
from ..syntax import declarations as d
from ..syntax import tree as t
from ..syntax.declarations import ClauseWord
from . import expressions, periods
from .checker import Checker
from .scope import Scope

_STARTS_AS_NONE = (DomainSort.KIND, DomainSort.GRID, DomainSort.PLAYER, DomainSort.RECORD, DomainSort.CARDS)


def stored_type(checker: Checker, node: t.Node) -> Type:
    """What holds a piece, card, cell, player, record or zone starts as none."""
    found = checker.type(node)
    starts_none = found.shape == Shape.MEMBER and checker.rules.domains[found.of].sort in _STARTS_AS_NONE
    return found.or_none if starts_none or found.shape == Shape.ZONE else found


def default_value(checker: Checker, node: t.Node | None, of_type: Type) -> int:
    if node is None:
        return build.blank(of_type)
    return expressions.fixed(Scope(checker, "A default"), node, of_type).value


def declare(checker: Checker, of: str | None, node: d.Field, space: Space) -> Field:
    vocabulary = _vocabulary(checker, of, node)
    of_type = NODE if vocabulary else stored_type(checker, node.type)
    index = checker.domain(node.index).name if node.index else None
    default = default_value(checker, node.default, of_type)
    name = f"{of}:{node.name.text}" if of else node.name.text
    variable = Variable(name, space, of_type, tuple(filter(None, (of, index))), default, role=Declared.FIELD)
    field = Field(node.name.text, of_type, variable, node.span, of, index, default, vocabulary=vocabulary)
    for option in node.options:
        _apply(checker, field, option)
    if field.seen_by != Audience.EVERYONE:
        field.variable = replace(variable, role=Declared.SECRET)
    elif of and of_type == FLAG:
        # Muster fills in a default of true, since it knows who is there.
        field.variable = Variable(name, space, set_of(of), (index,) if index else (), role=Declared.FIELD)
    return field


def _vocabulary(checker: Checker, of: str | None, node: d.Field) -> str | None:
    if not isinstance(node.type, t.TypeName) or node.type.form or node.type.name.text not in checker.effects:
        return None
    if node.type.name.text in checker.rules.domains:
        return None
    if of not in checker.rules.records or node.index or node.default:
        hint = 'Declare it in a "record", with no index or starting value.'
        raise Rejected("misplaced", node.span, "Only a record can hold a phrase.", hint)
    return node.type.name.text


def _apply(checker: Checker, field: Field, option: d.Clause) -> None:
    given: Any = option.operands
    if option.word is ClauseWord.NOT_SHOWN:
        field.is_shown = False
    elif option.word is ClauseWord.AFRESH:
        raise _misplaced(option)
    elif option.word is ClauseWord.UNTIL:
        field.until = periods.named(checker, given[0]).name
    elif option.word is ClauseWord.CAPPED:
        if field.type.shape != Shape.NUMBER or field.type == NUMBER:
            raise Rejected(
                "wrong-type", option.span, "This field has no cap.", 'Give it a range, as in "0..9".'
            )
        field.is_capped = True
    else:
        has_owner = field.of == "Player" or field.of in checker.rules.kinds
        allowed = [found for found in Audience if has_owner or found != Audience.OWNER]
        if given[0].text not in allowed:
            raise checker.unknown(given[0], "audience", allowed)
        field.seen_by = Audience(given[0].text)
        if field.seen_by != Audience.EVERYONE and not can_be_secret(checker.rules, field.type):
            hint = "For a set, declare a flag with an index. To hide cards, put them in a hidden zone."
            raise Rejected(
                "wrong-type", option.span, "A secret field holds one number, flag or member.", hint
            )


def refuse_options(field: d.Field) -> None:
    for option in field.options:
        raise _misplaced(option)


def _misplaced(option: d.Clause) -> Rejected:
    what = "what a phrase remembers" if option.word is ClauseWord.AFRESH else "a field"
    return Rejected("misplaced", option.span, f"This is only for {what}.", "Remove it, with its comma.")
