"""Checks functions, tables, procedures, values and events, and the code in kinds and card types."""

from __future__ import annotations

from collections.abc import Callable

from cardwright.contract.catalog import Shape, SlotRole
from cardwright.contract.layout import SiteKind

from ..diagnostics import Rejected
from ..ir.nodes import Block, Expr, Return
from ..ir.types import FLAG, NUMBER, VOID, Type, member_of
from ..model.phrases import Requirement
from ..model.rules import OVERLOADED, PointSort, RoutineSort, Signature
from ..syntax import declarations as d
from ..syntax import tree as t
from ..syntax.declarations import ClauseWord
from ..syntax.modules import Declarations
from ..syntax.texts import plain
from . import abilities, expressions, statements, tables
from .checker import Checker
from .coercion import as_set
from .messages import Message
from .scope import PhraseScope, Scope
from .storage import members_of, operands

_NOT_VOCABULARIES = ("keyword", "sentence", "trigger", "number", "name", "card")


def declare_routines(checker: Checker, declared: Declarations) -> list[tuple[d.Routine, Signature]]:
    found = []
    for routine in declared.of(d.Routine):
        with checker.declaring(routine.name.text):
            found.append((routine, _declare(checker, routine)))
    return found


def _declare(checker: Checker, routine: d.Routine) -> Signature:
    rules, name, sort = checker.rules, routine.name.text, routine.sort
    seen: dict[str, t.Name] = {}
    for parameter, _ in routine.parameters:
        if seen.setdefault(parameter.text, parameter) is not parameter:
            raise checker.duplicate(parameter, seen[parameter.text].span)
    parameters = [(parameter.text, checker.type(of_type)) for parameter, of_type in routine.parameters]
    result = checker.type(routine.result) if routine.result else FLAG if sort == RoutineSort.EVENT else VOID
    acts = sort in (RoutineSort.PROCEDURE, RoutineSort.EVENT) or routine.manner == "acts"
    signature = Signature(
        sort, name, name, parameters, result, routine.name.span, acts, routine.manner == "fixed"
    )
    if sort == RoutineSort.VOCABULARY:
        if name in rules.vocabularies or name in _NOT_VOCABULARIES:
            raise checker.duplicate(routine.name, rules.vocabularies.get(name, signature).span)
        if (signature.fixed and parameters) or (not acts and result == VOID):
            hint = 'Give it a type or the word "acts". A fixed one has a type and no parameters.'
            raise Rejected("wrong-type", routine.span, "Phrases of this vocabulary could do nothing.", hint)
        rules.vocabularies[name] = signature
        return signature
    for other in rules.routines.get(name, ()):
        same = [_outline(p) for _, p in other.parameters] == [_outline(p) for _, p in parameters]
        if same or sort not in OVERLOADED or other.sort not in OVERLOADED:
            raise checker.duplicate(routine.name, other.span)
    if name not in rules.routines:
        checker.claim(routine.name)
    signature.function, signature.in_chosen_order = checker.fresh_name(name), routine.in_chosen_order
    signature.shown_as = plain(routine.text) if sort == RoutineSort.VALUE and routine.text else None
    rules.routines.setdefault(name, []).append(signature)
    return signature


def _outline(of_type: Type) -> tuple[str, str]:
    return of_type.shape, of_type.of


def check_routine(checker: Checker, routine: d.Routine, signature: Signature) -> None:
    if routine.sort in (RoutineSort.ACTION, RoutineSort.VOCABULARY):
        return
    scope = Scope(
        checker, f"The {routine.sort} {signature.name}", signature.acts, signature.result, None, routine.body
    )
    scope.subject = signature.name
    parameters = [scope.parameter(*parameter) for parameter in signature.parameters]
    if routine.sort == RoutineSort.EVENT:
        # Its handlers are put around this when the game is linked.
        scope.exit = "event"
        if routine.text:
            message = Message(scope)
            for parameter in parameters:
                message.field(parameter.name, parameter)
            with checker.report:
                scope.emit(message.quote(routine.text).log(SiteKind.EVENT, signature.name, routine))
        scope.emit(Block(scope.exit, statements.block(scope, routine.body)))
    elif routine.entries:
        scope.emit(*tables.mapping(scope, routine, parameters))
    else:
        if routine.sort == RoutineSort.PROCEDURE:
            scope.emit(*checker.point(PointSort.PROCEDURE, signature.name, routine.name.span)[1])
        scope.emit(*statements.routine_body(scope, routine.body, routine))
    scope.finish(signature.function, routine.span, tabulated=routine.sort == RoutineSort.TABLE)
    if routine.sort == RoutineSort.TABLE:
        tables.check_parameters(checker, routine, signature)


def card_time_scope(
    checker: Checker, kind: str | None, result: Type, within: PhraseScope | None = None
) -> Scope:
    scope = Scope(checker, "What is worked out when a card is checked", result=result, phrase=within)
    scope.card_time, scope.parameters = True, []
    scope.parameter("this" if kind else "no piece", member_of(kind) if kind else NUMBER)
    for slot in within.slots if within else ():
        scope.parameter(slot.name if slot.role == SlotRole.VALUE else f"{slot.name} is there", slot.type)
    return scope


def card_time(
    checker: Checker, node: t.Node, kind: str | None, result: Type = FLAG, within: PhraseScope | None = None
) -> str:
    scope = card_time_scope(checker, kind, result, within)
    scope.emit(Return(expressions.typed(scope, node, result)))
    checker.card_time.append(scope.finish(checker.fresh_name("card check"), node.span))
    return checker.card_time[-1]


def requirement(
    checker: Checker, node: d.Requirement, kind: str | None, within: PhraseScope | None = None
) -> Requirement:
    return Requirement(card_time(checker, node.test, kind, FLAG, within), plain(node.message), node.span)


def _about_piece(checker: Checker, name: str, kind: str, node: t.Node, check: Callable[[Scope], Expr]) -> str:
    if name in checker.rules.functions:
        raise Rejected("duplicate", node.span, "This is said twice.", "Join the two into one.")
    scope = Scope(checker, "This clause")
    scope.parameter("this", member_of(kind))
    value = check(scope)
    scope.result = value.type
    return scope.finish(name, node.span, (Return(value),))


def check_piece_code(checker: Checker, declared: Declarations) -> None:
    for owner, member in members_of(declared):
        if owner.text in checker.rules.kinds:
            with checker.report:
                _kind_code(checker, owner.text, member)
    for card_type in declared.of(d.CardType):
        for member in card_type.members if card_type.name.text in checker.rules.card_types else ():
            with checker.report:
                _type_code(checker, card_type.name.text, member)


def _kind_code(checker: Checker, name: str, member: t.Node) -> None:
    kind = checker.rules.kinds[name]
    if isinstance(member, d.Requirement):
        kind.requirements.append(requirement(checker, member, name))
    elif isinstance(member, d.Clause) and member.word == ClauseWord.ACTIVE:
        pieces = operands(member)[0]
        test = t.Membership(pieces.span, t.Name(pieces.span, "this"), None, pieces)
        named = pieces.name if isinstance(pieces, t.Attribute) else pieces
        kind.active_in = named.text if isinstance(named, t.Name) else ""
        kind.active = _about_piece(
            checker, f"{name} is active", name, member, lambda s: expressions.asked(s, test)
        )
    elif isinstance(member, d.Clause) and member.word == ClauseWord.SILENCED:
        kind.silenced = _about_piece(
            checker, f"{name} is silenced", name, member, lambda s: expressions.asked(s, operands(member)[0])
        )


def _type_code(checker: Checker, name: str, member: t.Node) -> None:
    card_type = checker.rules.card_types[name]

    def borrowers(scope: Scope) -> Expr:
        node = operands(member)[0] if isinstance(member, d.Clause) else member
        found = expressions.check(scope, node)
        card_type.lends_to = abilities.holders(scope, node).type.of
        card_type.lends_to_many = found.type.shape != Shape.MEMBER
        return as_set(scope, found, node)

    if isinstance(member, d.Requirement):
        card_type.requirements.append(requirement(checker, member, card_type.kind))
    elif isinstance(member, d.Clause) and member.word == ClauseWord.LENDS:
        card_type.lends = _about_piece(checker, f"{name} lends to", card_type.kind, member, borrowers)
    else:
        hint = f"Move it into the kind {card_type.kind}."
        raise Rejected("misplaced", member.span, 'A card type has only "requires" and "lends to".', hint)
