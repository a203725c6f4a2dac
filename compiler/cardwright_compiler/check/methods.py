"""Checks the functions through which other phrases use a phrase. Each becomes a case of a dispatcher."""

from __future__ import annotations

from collections.abc import Sequence

from cardwright.contract.catalog import SlotRole
from cardwright.contract.layout import SiteKind

from ..diagnostics import Rejected, Span
from ..ir import build
from ..ir.nodes import Assign, Block, Const, Expr, If, Local, Log, Return, Role, Site
from ..ir.operations import Operation
from ..ir.types import FLAG, NODE, NUMBER, VOID, Type
from ..model.handlers import NODE_PARAMETER, SLOT_PARAMETER, Grant, Stage
from ..model.linked import Method, quoted
from ..model.rules import PointSort, Signature
from ..syntax import declarations as d
from ..syntax import tree as t
from . import abilities, choices, expressions, handlers, statements
from .checker import Checker
from .scope import PhraseScope, Scope


def _finish(scope: Scope, within: PhraseScope, method: Method, vocabulary: str, span: Span) -> None:
    if method.of(vocabulary) in within.methods:
        raise Rejected("duplicate", span, "This phrase has such a clause already.", "Join the two into one.")
    name = scope.checker.fresh_name(f"{method} {quoted(within.phrase.title)}")
    within.methods[method.of(vocabulary)] = scope.finish(name, span, role=Role.PHRASE)


def action(checker: Checker, within: PhraseScope, node: d.Phrase, body: Sequence[t.Node]) -> None:
    phrase, vocabulary = within.phrase, checker.rules.vocabularies[within.phrase.vocabulary]
    scope = Scope(
        checker,
        f"A phrase of the vocabulary {vocabulary.name}",
        vocabulary.acts,
        vocabulary.result,
        within,
        body,
    )
    for parameter in vocabulary.parameters:
        scope.parameter(*parameter)
    scope.emit(*checker.point(PointSort.PHRASE, f'{vocabulary.name} "{phrase.title}"', phrase.span)[1])
    scope.emit(*statements.routine_body(scope, body, node))
    _finish(scope, within, Method.DO, vocabulary.name, node.span)


def estimate_in_steps(
    checker: Checker, within: PhraseScope, method: Method, clause: d.Clause, body: t.Block, result: Type
) -> None:
    vocabulary = _estimated(checker, within, clause.span)
    scope = Scope(checker, "This clause", False, result, within, body)
    for parameter in vocabulary.parameters:
        scope.parameter(*parameter)
    scope.emit(*statements.routine_body(scope, body, clause))
    _finish(scope, within, method, vocabulary.name, clause.span)


def _estimated(checker: Checker, within: PhraseScope, span: Span) -> Signature:
    vocabulary = checker.rules.vocabularies.get(within.phrase.vocabulary)
    if vocabulary is None or vocabulary.fixed:
        hint = 'In a handler, use "if" or "preferring".'
        raise Rejected("misplaced", span, "This clause is for the phrases of a vocabulary.", hint)
    return vocabulary


def estimate(checker: Checker, within: PhraseScope, method: Method, node: t.Node, result: Type) -> None:
    if within.phrase.vocabulary in ("keyword", "sentence") and method is Method.WORTH:
        scope = Scope(checker, "This clause", False, result, within)
        scope.detached = True
        scope.emit(Return(choices.score(scope, node)))
        _finish(scope, within, method, "keyword", node.span)
        return
    vocabulary = _estimated(checker, within, node.span)
    scope = Scope(checker, "This clause", False, result, within)
    for parameter in vocabulary.parameters:
        scope.parameter(*parameter)
    scope.emit(Return(expressions.asked(scope, node) if result == FLAG else choices.score(scope, node)))
    _finish(scope, within, method, vocabulary.name, node.span)


def grant(
    checker: Checker,
    within: PhraseScope,
    span: Span,
    ability: t.Name | t.Text,
    to: t.Node,
    guard: t.Node | None,
) -> None:
    abilities.this(within, ability)
    scope = Scope(checker, 'A "grants" clause', phrase=within)
    scope.parameters.append(SLOT_PARAMETER)
    enabled, mark = checker.point(PointSort.HANDLER, f'"{within.phrase.title}": grants', span)
    test = expressions.asked(scope, guard)
    pieces = abilities.holders(scope, to)
    granted = abilities.given_ability(scope, ability, pieces.type.of, SlotRole.GRANTED)
    scope.result, result = pieces.type, scope.local("granted", pieces.type)
    inner = handlers.with_own_pronouns(
        scope, (If(build.conjunction(enabled, test), (*mark, Assign(result, pieces))),)
    )
    body = (Assign(result, Const(pieces.type, 0)), *inner, Return(result))
    function = scope.finish(
        checker.fresh_name(f"{quoted(within.phrase.title)} grants"), span, body, role=Role.SENTENCE
    )
    checker.grants.append(Grant(function, within.phrase.number, granted, pieces.type.of))


def trigger_blocks(checker: Checker, within: PhraseScope, blocks: Sequence[d.Handler]) -> None:
    """The `on slot` blocks of a phrase, which the trigger in that slot runs with `proceed`."""
    if not blocks:
        return
    abilities.this(within, blocks[0])
    for method, result in (
        (Method.DO, VOID),
        (Method.READY, FLAG),
        (Method.EAGERNESS, NUMBER),
    ):
        source = [statement for block in blocks for statement in block.body]
        scope = Scope(checker, "The condition of a trigger's block", result == VOID, result, within, source)
        scope.proceeds = within.phrase.vocabulary == "trigger"
        trigger = Local(NODE, scope.local("trigger", NODE).name)
        scope.parameters.append(trigger)
        for position, block in enumerate(blocks):
            enabled, mark = checker.point(
                PointSort.HANDLER, f'"{within.phrase.title}": on {block.hook.text}', block.span
            )
            is_its_own = build.conjunction(_is_for(scope, within, block, trigger), enabled)
            test = build.conjunction(is_its_own, expressions.asked(scope, block.guard))
            if result == VOID:
                scope.exit = f"block_{position}"
                logged = (
                    () if scope.proceeds else (Log(Site(SiteKind.TRIGGER, "trigger", 0), NODE_PARAMETER),)
                )
                scope.emit(If(test, (*mark, *logged, Block(scope.exit, statements.block(scope, block.body)))))
            elif result == FLAG:
                passed_on = handlers.PARENT_IS_READY if scope.proceeds else build.TRUE
                scope.emit(If(build.conjunction(test, passed_on), (Return(build.TRUE),)))
            else:
                preference = choices.score(scope, block.preference)
                if scope.proceeds:
                    preference = build.arithmetic(
                        Operation.ADD, preference, handlers.PARENT_PREFERENCE, scope.place(block)
                    )
                scope.emit(If(is_its_own, (Return(preference),)))
        if result != VOID:
            scope.emit(Return(build.constant(result, 0)))
        _finish(scope, within, method, "trigger", blocks[0].span)


def _is_for(scope: Scope, within: PhraseScope, block: d.Handler, trigger: Local) -> Expr:
    slot = abilities.slot_named(scope, block.hook.text)
    if (
        slot is None
        or slot.of != "trigger"
        or block.stage != Stage.ON
        or block.pattern
        or block.order
        or block.bindings
    ):
        hint = f'For a trigger slot, write "on {block.hook.text}:", with "if" and "preferring" at most.'
        raise Rejected("misplaced", block.span, f'"{block.hook.text}" is a slot of this phrase.', hint)
    if sum(other.of == "trigger" for other in within.slots) == 1:
        return build.TRUE
    return build.equal(trigger, abilities.argument(within, slot))
