"""Makes the dispatchers that lead from a node of a card's line to its phrase's code."""

from __future__ import annotations

from functools import reduce

from ..check.checker import Checker, quoted
from ..check.model import Phrase, Signature, Slot
from ..check.scope import HOLDER_PARAMETER, NODE_PARAMETER
from ..ir import build
from ..ir.nodes import Argument, Body, Call, Case, Expr, Function, Invoke, Local, Return, Role, Switch
from ..ir.types import FLAG, NODE, NUMBER, VOID, Type
from ..ir.variables import of_node


def link_vocabularies(checker: Checker) -> None:
    vocabularies = [found for found in checker.rules.vocabularies.values() if not found.fixed]
    for method, result in (("can", FLAG), ("worth", NUMBER)):
        _add_defaults(checker, method, result)
    for vocabulary in vocabularies:
        name, parameters, place = vocabulary.name, _parameters(vocabulary), checker.place(vocabulary.span)
        _dispatcher(checker, f"do {name}", parameters, vocabulary.result, vocabulary.acts, place)
        _dispatcher(checker, f"can {name}", parameters, FLAG, False, place, otherwise=1)
        _dispatcher(checker, f"worth {name}", parameters, NUMBER, False, place)
    _dispatcher(checker, "worth keyword", (), NUMBER, False, 0)
    for name, result in (("do trigger", VOID), ("ready to proceed", FLAG), ("eagerness to proceed", NUMBER)):
        _dispatcher(checker, name, (Local(NODE, "trigger"),), result, result == VOID, 0)


def _parameters(vocabulary: Signature) -> tuple[Local, ...]:
    return tuple(Local(of_type, f"given {name}") for name, of_type in vocabulary.parameters)


def _dispatcher(
    checker: Checker,
    name: str,
    own: tuple[Local, ...],
    result: Type,
    acts: bool,
    place: int,
    otherwise: int | None = None,
) -> None:
    parameters = (NODE_PARAMETER, HOLDER_PARAMETER, *own)
    answer = Local(result, "answer")

    def run(function: str) -> Body:
        if not acts:
            return (Return(Call(result, function, parameters)),)
        return (
            (Invoke(None, function, parameters),)
            if result == VOID
            else (Invoke(answer, function, parameters), Return(answer))
        )

    phrases = [phrase for phrase in checker.rules.phrases if name in phrase.methods]
    cases = tuple(Case(phrase.number, run(phrase.methods[name])) for phrase in phrases)
    ending = () if result == VOID else (Return(build.constant(result, otherwise or build.blank(result))),)
    body = (Switch(of_node("phrase", NODE_PARAMETER), cases), *ending)
    place = place or next((checker.place(phrase.span) for phrase in phrases), 0)
    checker.define(
        Function(
            name,
            parameters,
            result,
            body,
            acts,
            place=place,
            role=Role.SENTENCE if name == "do trigger" else Role.PHRASE,
        )
    )


def _add_defaults(checker: Checker, method: str, result: Type) -> None:
    """A phrase with no clause of its own asks its slots, but only those whose phrases can have an answer."""
    rules = checker.rules
    phrases = [
        phrase for phrase in rules.phrases if phrase.vocabulary in rules.vocabularies and not phrase.fixed
    ]
    answering = {phrase.vocabulary for phrase in phrases if f"{method} {phrase.vocabulary}" in phrase.methods}

    def asked(phrase: Phrase) -> list[tuple[int, Slot]]:
        own = [of_type for _, of_type in rules.vocabularies[phrase.vocabulary].parameters]
        return [
            (position, slot)
            for position, slot in enumerate(phrase.slots)
            if slot.role == "phrase"
            and slot.of in answering
            and [of_type for _, of_type in rules.vocabularies[slot.of].parameters] in ([], own)
        ]

    while more := {phrase.vocabulary for phrase in phrases if asked(phrase)} - answering:
        answering |= more
    for phrase in phrases:
        dispatcher, own = f"{method} {phrase.vocabulary}", _parameters(rules.vocabularies[phrase.vocabulary])
        place = checker.place(phrase.span)
        answers: list[Expr] = []
        for position, slot in asked(phrase) if dispatcher not in phrase.methods else ():
            node = Argument(NODE, NODE_PARAMETER, tuple(other.type for other in phrase.slots[:position]))
            passed = own if rules.vocabularies[slot.of].parameters else ()
            answers.append(Call(result, f"{method} {slot.of}", (node, HOLDER_PARAMETER, *passed)))
        if answers:
            joined = build.conjunction(*answers) if result == FLAG else _total(answers, place)
            name = phrase.methods[dispatcher] = checker.fresh_name(f"{method} {quoted(phrase.title)}")
            parameters = (NODE_PARAMETER, HOLDER_PARAMETER, *own)
            checker.define(
                Function(
                    name, parameters, result, (Return(joined),), False, phrase.span, place, role=Role.PHRASE
                )
            )


def _total(numbers: list[Expr], place: int) -> Expr:
    return reduce(lambda total, number: build.arithmetic("add", total, number, place), numbers)
