"""Checks keywords, sentences, triggers and the phrases of vocabularies."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from cardwright.contract.catalog import Shape, SlotRole
from cardwright.contract.names import fold, suggest

from ..diagnostics import AlreadyReported, Rejected
from ..ir.types import FLAG, NUMBER, VOID
from ..ir.variables import MEMORY
from ..ir.walk import walk
from ..model.linked import Method
from ..model.phrases import HOLDS, INSIDE, Clauses, Company, Fact, Phrase, Slot, SlotForm
from ..syntax import declarations as d
from ..syntax import tree as t
from ..syntax.declarations import ClauseWord
from ..syntax.modules import Declarations
from ..syntax.texts import plain
from . import abilities, advice, handlers, methods, routines, slots, statements
from .checker import Checker
from .fields import refuse_options
from .scope import PhraseScope, Scope
from .storage import operands

LINES = ("keyword", "sentence")
_LINE_CLAUSES = (
    ClauseWord.REMINDER,
    ClauseWord.CALLED,
    ClauseWord.LABEL,
    ClauseWord.STACKS,
    ClauseWord.IMPLIES,
    ClauseWord.INCLUDES,
    ClauseWord.EXCLUDES,
    ClauseWord.OVERRIDES,
)
_CLAUSES = (d.Clause, d.Handler, d.Requirement, d.Stored)


def declare_phrases(checker: Checker, declared: Declarations) -> list[tuple[d.Phrase, PhraseScope]]:
    found = []
    for node in sorted(declared.of(d.Phrase), key=_rank):
        is_for_any = isinstance(node.kinds, d.AnyKind)
        every_kind = tuple(t.Name(node.span, kind) for kind in checker.rules.kinds if is_for_any)
        for kind in (node.kinds if isinstance(node.kinds, tuple) else every_kind) or (None,):
            with checker.report:
                found.append((node, _declare(checker, node, checker.kind(kind).name if kind else None)))
                continue
            checker.excused.update(node.patterns[0].raw.split())
    return found


def _rank(node: d.Phrase) -> tuple[bool, str, str]:
    """An author's phrases come last, so that adding one renumbers nothing of a bundled game."""
    return not node.span.file.bundled, fold(node.patterns[0].raw), node.vocabulary.text


def _declare(checker: Checker, node: d.Phrase, named_kind: str | None) -> PhraseScope:
    rules, vocabulary = checker.rules, node.vocabulary.text
    if vocabulary not in (*LINES, "trigger", *rules.vocabularies):
        raise checker.unknown(node.vocabulary, "vocabulary", [*LINES, "trigger", *rules.vocabularies])
    kind = named_kind or rules.default_kind
    texts = tuple(text.raw for text in node.patterns)
    phrase = Phrase(len(rules.phrases) + 1, vocabulary, texts, node.patterns[0].span, kind)
    within = PhraseScope(
        phrase, kind, named_kind is not None, clauses=Clauses(stacks=vocabulary == "sentence")
    )
    if vocabulary in LINES:
        if kind is None and "kind" in checker.excused:
            raise AlreadyReported  # the kind that it would be for did not parse
        abilities.this(within, node.patterns[0])
    patterns, name = slots.read_patterns(checker, within, node.patterns), ""
    for clause in node.body:
        if isinstance(clause, d.Clause) and clause.word is ClauseWord.TOLD:
            within.slots += (_told(checker, fact) for fact in operands(clause)[0])
    called = [operands(c)[0] for c in node.body if isinstance(c, d.Clause) and c.word is ClauseWord.CALLED]
    if called and vocabulary in LINES:
        name = plain(called[0])
    elif vocabulary == "keyword":
        name = slots.default_name(patterns[0])
    within.phrase = replace(phrase, name=name, patterns=patterns)
    rules.phrases.append(within.phrase)
    return within


def _told(checker: Checker, name: t.Name) -> Slot:
    if name.text not in set(Fact) - {Fact.QUOTED} and not name.text.startswith((INSIDE, HOLDS)):
        raise checker.unknown(name, "fact", list(Fact))
    return Slot(name.text, SlotForm.TOLD, FLAG, name.span)


def check_phrase(checker: Checker, node: d.Phrase, within: PhraseScope) -> None:
    errors, earlier = checker.report.errors, len(checker.card_time)
    for clause in node.body:
        if isinstance(clause, d.Stored):
            with checker.report:
                _remember(checker, within, clause.field)
    for word in (ClauseWord.REMINDER, ClauseWord.CALLED):
        for again in [found for found in node.body if getattr(found, "word", "") == word][1:]:
            checker.report.error("duplicate", again.span, f'This phrase has "{word}" already.', "Keep one.")
    blocks: list[d.Handler] = []
    for ordinal, clause in enumerate(node.body):
        with checker.report:
            if isinstance(clause, d.Handler) and any(slot.name == clause.hook.text for slot in within.slots):
                blocks.append(clause)
            elif isinstance(clause, d.Handler):
                handlers.check_handler(checker, clause, within, ordinal)
            elif isinstance(clause, d.Requirement):
                added = routines.requirement(checker, clause, within.kind, within)
                within.clauses = replace(within.clauses, requirements=(*within.clauses.requirements, added))
            elif isinstance(clause, d.Clause):
                _clause(checker, within, clause)
    if worth := advice.given(Scope(checker, "", phrase=within), t.Name(node.span, "worth"), None):
        with checker.report:
            methods.estimate(checker, within, Method.WORTH, worth, NUMBER)
    with checker.report:
        methods.trigger_blocks(checker, within, blocks)
    with checker.report:
        _body(checker, node, within)
    for clause in node.body:
        if isinstance(clause, d.Clause) and clause.word == ClauseWord.MENTIONS:
            with checker.report:
                name = abilities.pronoun(Scope(checker, "", phrase=within), operands(clause)[0]).name
                within.note_assigned(name)
                within.footprint = replace(within.footprint, reads=within.footprint.reads - {name})
    for function in map(checker.rules.functions.__getitem__, checker.card_time[earlier:]):
        within.uses_this |= within.kind is not None and function.parameters[0] in walk(function.body)
    checker.rules.phrases[within.phrase.number - 1] = within.finished()
    if checker.report.errors == errors:
        _check_slots_used(checker, within, blocks)


def _check_slots_used(checker: Checker, within: PhraseScope, blocks: list[d.Handler]) -> None:
    for slot in within.slots:
        if slot.name in within.awaiting_test:
            hint = f"Give it one, as in {{{slot.name}: ... = 1}}, or test present({slot.name})."
            checker.report.error(
                "no-default", slot.span, f'"{slot.name}" may be left out, but has no default.', hint
            )
        if slot.role == SlotRole.UNUSED or (
            slot.of == "trigger" and all(b.hook.text != slot.name for b in blocks)
        ):
            use = f'"on {slot.name}:"' if slot.of == "trigger" else '"includes", "grants" or "give"'
            checker.report.error(
                "no-effect", slot.span, f'Nothing uses the slot "{slot.name}".', f"Use it with {use}."
            )


def _remember(checker: Checker, within: PhraseScope, field: d.Field) -> None:
    others = tuple(option for option in field.options if option.word is not ClauseWord.AFRESH)
    refuse_options(replace(field, options=others))
    of_type = checker.type(field.type)
    fits = MEMORY.type.low <= of_type.low <= 0 <= of_type.high <= MEMORY.type.high
    if of_type.shape not in (Shape.NUMBER, Shape.FLAG) or not fits or field.index or field.default:
        hint = 'Write "remember used: flag", or a range that holds 0, such as "remember uses: 0..9".'
        raise Rejected("wrong-type", field.span, "A phrase remembers flags and small numbers, from 0.", hint)
    if field.name.text in within.memory or any(slot.name == field.name.text for slot in within.slots):
        raise checker.duplicate(field.name, within.phrase.span)
    if field.options:
        renewed = within.footprint.renewed | {len(within.memory)}
        within.footprint = replace(within.footprint, renewed=renewed)
    within.memory[field.name.text] = (len(within.memory), of_type)


def _clause(checker: Checker, within: PhraseScope, clause: d.Clause) -> None:
    phrase, word, given = within.phrase, clause.word, operands(clause)
    if word in _LINE_CLAUSES and word != ClauseWord.REMINDER and phrase.vocabulary not in LINES:
        hint = "Move it into a keyword or sentence."
        raise Rejected("misplaced", clause.span, "This clause is about a whole card line.", hint)

    def condition(node: t.Node | None) -> str | None:
        return routines.card_time(checker, node, within.kind, FLAG, within) if node else None

    so_far, kind = within.clauses, within.kind or ""
    if word is ClauseWord.REMINDER:
        within.clauses = replace(so_far, reminder=slots.template(within, given[0]))
    elif word is ClauseWord.LABEL:
        within.clauses = replace(so_far, labels=(*so_far.labels, (given[0].text, condition(given[1]))))
    elif word is ClauseWord.MEANS:
        within.clauses = replace(so_far, means=so_far.means | {name.text for name in given[0]})
    elif word in (ClauseWord.EXPECTS, ClauseWord.REFUSES):
        meanings = frozenset(name.text for name in given[0])
        company = Company(meanings, word is ClauseWord.EXPECTS, plain(given[1]))
        within.clauses = replace(so_far, company=(*so_far.company, company))
    elif word is ClauseWord.STACKS:
        within.clauses = replace(so_far, stacks=True)
    elif word is ClauseWord.IMPLIES:
        test = condition(given[1])
        slot = slots.literal(within, given[0], kind, SlotRole.INCLUDED)
        within.change_slot(slot, replace(slot, condition=test))
    elif word is ClauseWord.INCLUDES:
        abilities.given_ability(Scope(checker, "", phrase=within), given[0], kind, SlotRole.INCLUDED)
    elif word is ClauseWord.EXCLUDES:
        within.clauses = replace(so_far, excludes=so_far.excludes + _keyword_names(checker, given[0]))
    elif word is ClauseWord.OVERRIDES:
        within.clauses = replace(so_far, overrides=so_far.overrides + _keyword_names(checker, given[0]))
    elif word is ClauseWord.GRANTS:
        methods.grant(checker, within, clause.span, *given)
    elif word in (ClauseWord.NEEDS, ClauseWord.WORTH):
        method, result = (Method.CAN, FLAG) if word is ClauseWord.NEEDS else (Method.WORTH, NUMBER)
        if isinstance(given[0], tuple):
            methods.estimate_in_steps(checker, within, method, clause, given[0], result)
        else:
            methods.estimate(checker, within, method, given[0], result)


def _keyword_names(checker: Checker, texts: Iterable[t.Text]) -> tuple[str, ...]:
    return tuple(_keyword_name(checker, text) for text in texts)


def _keyword_name(checker: Checker, text: t.Text) -> str:
    known = [phrase.name for phrase in checker.rules.phrases if phrase.name]
    if fold(plain(text)) not in map(fold, known) and not checker.excuses(text.raw):
        raise Rejected(
            "unknown-name", text.span, f'No keyword is called "{plain(text)}".', suggest(plain(text), known)
        )
    return plain(text)


def _body(checker: Checker, node: d.Phrase, within: PhraseScope) -> None:
    phrase = within.phrase
    body = [part for part in node.body if not isinstance(part, _CLAUSES)]
    vocabulary = checker.rules.vocabularies.get(phrase.vocabulary)
    if vocabulary is None:
        if body:
            message = f"A {phrase.vocabulary} does nothing by itself."
            raise Rejected("misplaced", body[0].span, message, 'Put this in a handler, such as "on EVENT:".')
    elif not body and vocabulary.result != VOID:
        hint = 'Add "= ..." after the pattern, or a "return".'
        raise Rejected("wrong-type", phrase.span, f"This phrase must give a {vocabulary.result}.", hint)
    elif vocabulary.fixed:
        scope = routines.card_time_scope(checker, within.kind, vocabulary.result, within)
        scope.emit(*statements.routine_body(scope, body, node))
        checker.card_time.append(scope.finish(checker.fresh_name("card check"), node.span))
        within.clauses = replace(within.clauses, fixed=checker.card_time[-1])
    elif body:
        methods.action(checker, within, node, body)
