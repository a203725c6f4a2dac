"""Checks what only a phrase can say: `this`, `you`, slots, memory, pronouns, and giving abilities."""

from __future__ import annotations

from dataclasses import replace

from cardwright.contract.abilities import NodeColumn, Route
from cardwright.contract.catalog import DomainSort, SlotRole

from ..diagnostics import Rejected
from ..ir import build
from ..ir.nodes import Argument, Call, Const, Expr, Invoke, Read
from ..ir.types import FLAG, HOLDER, NODE, NUMBER, between, member_of, set_of
from ..ir.variables import RUNNING_SLOT, of_node
from ..model import cells, linked
from ..model.handlers import HOLDER_PARAMETER, NODE_PARAMETER
from ..model.holders import controller, is_piece, source_in
from ..model.linked import Method
from ..model.phrases import Fact, Slot, SlotForm
from ..model.rules import Pronoun
from ..syntax import tree as t
from . import calls, expressions, periods, pieces, slots
from .coercion import as_set, mismatch
from .scope import PhraseScope, Scope

Arguments = tuple[t.Node, ...]


def names(scope: Scope) -> list[str]:
    within = scope.phrase
    return [*(slot.name for slot in within.slots), *within.memory, "this", "you"] if within else []


def enclosing(scope: Scope, node: t.Node, what: str) -> PhraseScope:
    if scope.phrase is None:
        hint = "Pass it to this routine as an argument."
        raise Rejected("misplaced", node.span, f"{what} has a meaning only inside a phrase.", hint)
    if scope.card_time:
        hint = "Use slots, and the printed stats, tags and keywords of this."
        raise Rejected("not-printed", node.span, f"{what} is not known when a card is checked.", hint)
    if scope.detached and not what.startswith(('What "', "worth", "present")):
        hint = "Use the phrase's slots alone."
        raise Rejected(
            "misplaced",
            node.span,
            f"A keyword's worth is asked before it is given, so {what} is unknown.",
            hint,
        )
    return scope.phrase


def slot_named(scope: Scope, name: str) -> Slot | None:
    return next((slot for slot in scope.phrase.slots if slot.name == name), None) if scope.phrase else None


def argument(within: PhraseScope, slot: Slot) -> Expr:
    listed = within.slots
    position = next(n for n, other in enumerate(listed) if other is slot)
    return Argument(slot.type, NODE_PARAMETER, tuple(other.type for other in listed[:position]))


def this(within: PhraseScope, node: t.Node) -> Expr:
    if within.kind is None:
        hint = 'Write "for Kind" after the pattern, or declare a "default kind".'
        raise Rejected("no-kind", node.span, "This phrase does not say what kind of piece has it.", hint)
    within.uses_this = True
    return build.convert(within.holder, member_of(within.kind))


def memory_cell(within: PhraseScope, name: str) -> Read:
    return cells.memory_cell(NODE_PARAMETER, within.holder, within.memory[name][0], len(within.memory))


def pronoun(scope: Scope, name: t.Name) -> Pronoun:
    if name.text not in scope.rules.pronouns:
        raise scope.checker.unknown(name, "pronoun", scope.rules.pronouns)
    found = scope.rules.pronouns[name.text]
    within = enclosing(scope, name, f'"{name.text}"')
    if not found.has_start:
        within.footprint = replace(within.footprint, uses_pronouns=True)
    scope.touches_pronouns = True
    return found


def is_tracked(scope: Scope, found: Pronoun) -> bool:
    domain = scope.rules.domains.get(found.variable.type.of)
    return domain is not None and domain.sort in (DomainSort.KIND, DomainSort.GRID, DomainSort.PLAYER)


def reference(scope: Scope, name: t.Name, arguments: Arguments) -> Expr | None:
    if (slot := slot_named(scope, name.text)) is not None and (slot.role != SlotRole.VALUE or not arguments):
        return _slot_value(scope, name, slot, arguments)
    if arguments:
        return None
    if name.text in ("this", "you"):
        within = enclosing(scope, name, f'"{name.text}"')
        return this(within, name) if name.text == "this" else _you(scope, within, name)
    if scope.phrase and name.text in scope.phrase.memory:
        within = enclosing(scope, name, "What a phrase remembers")
        return build.convert(memory_cell(within, name.text), within.memory[name.text][1])
    if name.text in scope.rules.pronouns:
        found = pronoun(scope, name)
        if scope.phrase and is_tracked(scope, found) and name.text not in scope.phrase.footprint.assigns:
            footprint = scope.phrase.footprint
            scope.phrase.footprint = replace(footprint, reads=footprint.reads | {name.text})
        return build.read(found.variable)
    return None


def _you(scope: Scope, within: PhraseScope, name: t.Name) -> Expr:
    rules = scope.rules
    player = controller(rules, scope.node, HOLDER_PARAMETER)
    if rules.wordings.paraphrases and within.phrase.vocabulary != "keyword":
        player = _unless_quoted(scope, within, name, player)
    if not within.uses_this or within.kind is None or len(rules.kinds) == 1 or rules.token_kinds:
        return player
    # The same, but quicker for a printed line, whose holder is the piece that prints it.
    owner = build.read(rules.kinds[within.kind].variables.owner, this(within, name))
    return build.either(
        player.type, build.equal(of_node(NodeColumn.ROUTE, scope.node), Route.PRINTED), owner, player
    )


def _unless_quoted(scope: Scope, within: PhraseScope, name: t.Name, player: Expr) -> Expr:
    """In card English, a line that is given in quotes is seen from the piece that has it."""
    rules = scope.rules
    if (quoted := slot_named(scope, Fact.QUOTED)) is None:
        quoted = Slot(Fact.QUOTED, SlotForm.TOLD, between(0, len(rules.kinds)), name.span)
        within.slots.append(quoted)
    kind = argument(within, quoted)
    owner = Call(player.type, linked.OWNER_OF_HOLDER, (kind, build.convert(within.holder, HOLDER)))
    return build.either(player.type, build.equal(kind, 0), player, owner)


def _sharers(scope: Scope, name: t.Name, subject: t.Node) -> Expr:
    """The pieces to which this line is lent. There are none if it came any other way."""
    if not (isinstance(subject, t.Name) and subject.text == "this"):
        raise Rejected("misplaced", name.span, "Only this has sharers.", 'Write "sharers(this)".')
    kind = this(enclosing(scope, name, "sharers(this)"), name).type.of
    is_lent = build.equal(of_node(NodeColumn.ROUTE, scope.node), Route.LENT)
    holding = Call(set_of(kind), linked.holding(kind), (scope.node,))
    return build.either(holding.type, is_lent, holding, Const(holding.type, 0))


def _slot_value(scope: Scope, name: t.Name, slot: Slot, arguments: Arguments) -> Expr:
    within = enclosing(scope, name, f'What "{name.text}" does')
    if slot.role == SlotRole.VALUE:
        value = argument(within, slot)
        return pieces.printed_as_any(scope, value) if slot.form == SlotForm.NAME else value
    if slot.form != SlotForm.VOCABULARY or slot.of == "trigger":
        use = f'"on {name.text}:"' if slot.of == "trigger" else '"includes", "grants" or "give"'
        raise Rejected("misplaced", name.span, f'"{name.text}" has no value.', f"Use it with {use}.")
    enclosing(scope, name, "the piece that has it")
    vocabulary = scope.rules.vocabularies[slot.of]
    values = calls.checked_arguments(scope, name, replace(vocabulary, name=name.text), arguments)
    scope.touches_pronouns = True
    return calls.invoke(
        scope, name, Method.DO.of(slot.of), vocabulary, [argument(within, slot), HOLDER_PARAMETER, *values]
    )


def built_in(scope: Scope, name: t.Name, arguments: Arguments) -> Expr:
    subject = arguments[0]
    if name.text == "sharers":
        return _sharers(scope, name, subject)
    if name.text == "source":
        enclosing(scope, name, "source(...)")
        kind = scope.checker.kind(subject if isinstance(subject, t.Name) else name)
        of_type = member_of(kind.name).or_none
        is_of_kind = build.equal(of_node(NodeColumn.SOURCE_KIND, scope.node), kind.number)
        card = build.assume(of_node(NodeColumn.SOURCE, scope.node), of_type)
        if kind.has_tokens:
            is_of_kind = build.conjunction(is_of_kind, is_piece(scope.rules, source_in(HOLDER_PARAMETER)))
            card = build.assume(source_in(HOLDER_PARAMETER), of_type)
        return build.either(of_type, is_of_kind, card, build.constant(of_type, -1))
    slot = slot_named(scope, subject.text) if isinstance(subject, t.Name) else None
    if slot and name.text == "present" and slot.role == SlotRole.VALUE:
        return _was_typed(scope, subject, slot)
    if slot and name.text == "worth" and slot.form == SlotForm.KEYWORD:
        return Call(
            NUMBER,
            Method.WORTH.of("keyword"),
            (argument(enclosing(scope, name, "worth(...)"), slot), HOLDER_PARAMETER),
        )
    is_phrase = slot is not None and slot.role == SlotRole.PHRASE and slot.of != "trigger"
    if slot is None or not (is_phrase or name.text == "present"):
        hint = "Give the name of one of this phrase's vocabulary slots."
        raise Rejected("wrong-arguments", subject.span, f"{name.text}(...) asks about a slot's phrase.", hint)
    if name.text == "present" and scope.card_time:
        return build.negation(build.equal(scope.parameters[1 + names(scope).index(slot.name)], 0))
    within = enclosing(scope, name, f"{name.text}(...)")
    if name.text == "present":
        return build.negation(build.equal(argument(within, slot), 0))
    enclosing(scope, name, "the piece that has it")
    values = calls.checked_arguments(scope, name, scope.rules.vocabularies[slot.of], arguments[1:])
    scope.touches_pronouns = True
    result = FLAG if name.text == "can" else NUMBER
    return Call(result, Method(name.text).of(slot.of), (argument(within, slot), HOLDER_PARAMETER, *values))


def _was_typed(scope: Scope, subject: t.Node, slot: Slot) -> Expr:
    if not slots.tells_when_left_out(slot):
        hint = "Leave its default out, or give it one that cannot be typed."
        raise Rejected(
            "wrong-arguments",
            subject.span,
            f'"{slot.name}" reads the same whether it was typed or not.',
            hint,
        )
    if scope.phrase:
        scope.phrase.awaiting_test.discard(slot.name)
    value = expressions.check(scope, subject)
    return build.negation(build.equal(value, build.constant(value.type, slot.default or 0)))


def holders(scope: Scope, node: t.Node) -> Expr:
    return as_pieces(scope, expressions.check(scope, node), node)


def as_pieces(scope: Scope, value: Expr, node: t.Node) -> Expr:
    found = as_set(scope, value, node)
    if found.type.of not in scope.rules.kinds:
        raise mismatch(node, found.type, "a piece or a set of pieces")
    return found


def given_ability(scope: Scope, ability: t.Name | t.Text, kind: str, role: SlotRole) -> Expr:
    """The node in a keyword slot, or in a new slot for a line that the phrase spells out."""
    within = enclosing(scope, ability, "Giving an ability")
    if isinstance(ability, t.Text):
        return argument(within, slots.literal(within, ability, kind, role))
    slot = slot_named(scope, ability.text)
    if slot is None or slot.form != SlotForm.KEYWORD:
        known = [other.name for other in within.slots if other.form == SlotForm.KEYWORD]
        raise scope.checker.unknown(ability, "keyword slot", known)
    if slot.of != kind:
        message = f'"{slot.name}" is a keyword for {slot.of}, but it would go to a {kind}.'
        raise Rejected("wrong-type", ability.span, message, f'Declare the slot as "keyword for {kind}".')
    if slot.role not in (SlotRole.UNUSED, role):
        message = f'"{slot.name}" is already used in another way.'
        raise Rejected(
            "misplaced", ability.span, message, "A slot is included, granted or given, but only one."
        )
    return argument(within, within.change_slot(slot, replace(slot, role=role)))


def _moment(scope: Scope, node: t.Node) -> Expr:
    return calls.as_number(scope, node, expressions.check(scope, node))


def give(scope: Scope, node: t.Give) -> None:
    scope.must_act(node.span, "give an ability")
    chosen, until = scope.in_order(lambda: holders(scope, node.holders), lambda: _moment(scope, node.until))
    ability = given_ability(scope, node.ability, chosen.type.of, SlotRole.LASTING)
    scope.touches_pronouns = True
    giver = [controller(scope.rules, scope.node, HOLDER_PARAMETER)] if scope.rules.token_kinds else []
    scope.emit(
        Invoke(None, linked.give_to(chosen.type.of), (build.convert(ability, NODE), chosen, until, *giver))
    )


def expire(scope: Scope, node: t.Expire | t.ExpireOn | t.ExpireThis) -> None:
    scope.must_act(node.span, "end an ability")
    if isinstance(node, t.Expire) and node.holders:
        if not isinstance(node.when, t.Name):
            raise Rejected("wrong-type", node.when.span, "Only a period can end on some pieces.", "Name one.")
        period, some = periods.named(scope.checker, node.when), expressions.members(scope, node.holders)
        if some.type.of not in (*scope.rules.kinds, "Player"):
            raise mismatch(node.holders, some.type, "pieces or players")
        scope.emit(Invoke(None, linked.end_period(period.name, some.type.of), (some,)))
    elif isinstance(node, t.Expire):
        moment = _moment(scope, node.when)
        scope.emit(
            *periods.ending(scope.rules, scope.hold(moment, "moment") if scope.rules.periods else moment)
        )
    elif isinstance(node, t.ExpireOn):
        chosen = holders(scope, node.holder)
        scope.emit(Invoke(None, linked.expire_on(chosen.type.of), (chosen,)))
    else:
        within = enclosing(scope, node, '"this ability"')
        scope.touches_pronouns = True
        arguments = (scope.node, build.convert(within.holder, HOLDER), build.read(RUNNING_SLOT))
        scope.emit(Invoke(None, linked.EXPIRE_OWN, arguments))
