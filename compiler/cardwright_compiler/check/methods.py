"""Checks the functions through which other phrases use a phrase. Each becomes a case of a dispatcher."""

from __future__ import annotations

from collections.abc import Sequence

from ..diagnostics import Rejected, Span
from ..ir import build
from ..ir.nodes import Assign, Block, Const, Expr, If, Local, Log, Return, Role, Site
from ..ir.types import FLAG, NODE, NUMBER, VOID, Type
from ..syntax import declarations as d
from ..syntax import tree as t
from . import abilities, choices, expressions, handlers, statements
from .checker import Checker, Grant, quoted
from .model import Phrase
from .scope import NODE_PARAMETER, SLOT_PARAMETER, PhraseScope, Scope


def _finish(scope: Scope, phrase: Phrase, dispatcher: str, span: Span) -> None:
    if dispatcher in phrase.methods:
        raise Rejected("duplicate", span, "This phrase has such a clause already.", "Join the two into one.")
    name = scope.checker.fresh_name(f"{dispatcher.partition(' ')[0]} {quoted(phrase.title)}")
    phrase.methods[dispatcher] = scope.finish(name, span, role=Role.PHRASE)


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
    scope.emit(*checker.point("phrase", f'{vocabulary.name} "{phrase.title}"', phrase.span)[1])
    scope.emit(*statements.routine_body(scope, body, node))
    _finish(scope, phrase, f"do {vocabulary.name}", node.span)


def estimate(checker: Checker, within: PhraseScope, method: str, node: t.Node, result: Type) -> None:
    vocabulary = checker.rules.vocabularies.get(within.phrase.vocabulary)
    if within.phrase.vocabulary in ("keyword", "sentence") and method == "worth":
        scope = Scope(checker, "This clause", False, result, within)
        scope.detached = True
        scope.emit(Return(choices.score(scope, node)))
        _finish(scope, within.phrase, "worth keyword", node.span)
        return
    if vocabulary is None or vocabulary.fixed:
        hint = 'In a handler, use "if" or "preferring".'
        raise Rejected("misplaced", node.span, "This clause is for the phrases of a vocabulary.", hint)
    scope = Scope(checker, "This clause", False, result, within)
    for parameter in vocabulary.parameters:
        scope.parameter(*parameter)
    scope.emit(Return(expressions.asked(scope, node) if result == FLAG else choices.score(scope, node)))
    _finish(scope, within.phrase, f"{method} {vocabulary.name}", node.span)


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
    enabled, mark = checker.point("handler", f'"{within.phrase.title}": grants', span)
    test = expressions.asked(scope, guard)
    pieces = abilities.holders(scope, to)
    granted = abilities.given_ability(scope, ability, pieces.type.of, "granted")
    scope.result, result = pieces.type, scope.local("granted", pieces.type)
    inner = handlers.with_own_pronouns(
        scope, (If(build.conjunction(enabled, test), (*mark, Assign(result, pieces))),)
    )
    body = (Assign(result, Const(pieces.type, 0)), *inner, Return(result))
    function = scope.finish(
        checker.fresh_name(f"{quoted(within.phrase.title)} grants"), span, body, role=Role.SENTENCE
    )
    checker.grants.append(Grant(function, within.phrase, granted, pieces.type.of))


def trigger_blocks(checker: Checker, within: PhraseScope, blocks: Sequence[d.Handler]) -> None:
    """The `on slot` blocks of a phrase, which the trigger in that slot runs with `proceed`."""
    if not blocks:
        return
    abilities.this(within, blocks[0])
    for dispatcher, result in (
        ("do trigger", VOID),
        ("ready to proceed", FLAG),
        ("eagerness to proceed", NUMBER),
    ):
        source = [statement for block in blocks for statement in block.body]
        scope = Scope(checker, "The condition of a trigger's block", result == VOID, result, within, source)
        scope.proceeds = within.phrase.vocabulary == "trigger"
        trigger = Local(NODE, scope.local("trigger", NODE).name)
        scope.parameters.append(trigger)
        for position, block in enumerate(blocks):
            enabled, mark = checker.point(
                "handler", f'"{within.phrase.title}": on {block.hook.text}', block.span
            )
            is_its_own = build.conjunction(_is_for(scope, within, block, trigger), enabled)
            test = build.conjunction(is_its_own, expressions.asked(scope, block.guard))
            if result == VOID:
                scope.exit = f"block_{position}"
                told = [Log(Site("trigger", "trigger", 0), NODE_PARAMETER)] * (not scope.proceeds)
                scope.emit(If(test, (*mark, *told, Block(scope.exit, statements.block(scope, block.body)))))
            elif result == FLAG:
                passed_on = handlers.PARENT_IS_READY if scope.proceeds else build.TRUE
                scope.emit(If(build.conjunction(test, passed_on), (Return(build.TRUE),)))
            else:
                preference = choices.score(scope, block.preference)
                if scope.proceeds:
                    preference = build.arithmetic(
                        "add", preference, handlers.PARENT_PREFERENCE, scope.place(block)
                    )
                scope.emit(If(is_its_own, (Return(preference),)))
        scope.emit(*[Return(build.constant(result, 0))] * (result != VOID))
        _finish(scope, within.phrase, dispatcher, blocks[0].span)


def _is_for(scope: Scope, within: PhraseScope, block: d.Handler, trigger: Local) -> Expr:
    slot = abilities.slot_named(scope, block.hook.text)
    if (
        slot is None
        or slot.of != "trigger"
        or block.stage != "on"
        or block.pattern
        or block.order
        or block.bindings
    ):
        hint = f'For a trigger slot, write "on {block.hook.text}:", with "if" and "preferring" at most.'
        raise Rejected("misplaced", block.span, f'"{block.hook.text}" is a slot of this phrase.', hint)
    if sum(other.of == "trigger" for other in within.phrase.slots) == 1:
        return build.TRUE
    return build.equal(trigger, abilities.argument(within, slot))
