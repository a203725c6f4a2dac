"""Makes the dispatchers that lead from a node of a card's line to its phrase's code."""

from __future__ import annotations

from functools import reduce

from cardwright.contract.abilities import NodeColumn
from cardwright.contract.catalog import SlotRole

from ..ir import build
from ..ir.nodes import Argument, Body, Call, Case, Expr, Function, Invoke, Local, Return, Role, Switch
from ..ir.operations import Operation
from ..ir.types import FLAG, NODE, NUMBER, VOID, Type
from ..ir.variables import of_node
from ..model.handlers import HOLDER_PARAMETER, NODE_PARAMETER
from ..model.linked import Method, quoted
from ..model.phrases import Phrase, Slot
from ..model.rules import Signature
from .linker import Linker


def link_vocabularies(linker: Linker) -> None:
    vocabularies = [found for found in linker.rules.vocabularies.values() if not found.fixed]
    for method, result in ((Method.CAN, FLAG), (Method.WORTH, NUMBER)):
        _add_defaults(linker, method, result)
    for vocabulary in vocabularies:
        name, parameters, place = vocabulary.name, _parameters(vocabulary), linker.place(vocabulary.span)
        _dispatcher(linker, Method.DO.of(name), parameters, vocabulary.result, vocabulary.acts, place)
        _dispatcher(linker, Method.CAN.of(name), parameters, FLAG, False, place, otherwise=1)
        _dispatcher(linker, Method.WORTH.of(name), parameters, NUMBER, False, place)
    _dispatcher(linker, Method.WORTH.of("keyword"), (), NUMBER, False, 0)
    trigger = (Local(NODE, "trigger"),)
    _dispatcher(linker, Method.DO.of("trigger"), trigger, VOID, True, 0, role=Role.SENTENCE)
    _dispatcher(linker, Method.READY.of("trigger"), trigger, FLAG, False, 0)
    _dispatcher(linker, Method.EAGERNESS.of("trigger"), trigger, NUMBER, False, 0)


def _parameters(vocabulary: Signature) -> tuple[Local, ...]:
    return tuple(Local(of_type, f"given {name}") for name, of_type in vocabulary.parameters)


def _dispatcher(
    linker: Linker,
    name: str,
    own: tuple[Local, ...],
    result: Type,
    acts: bool,
    place: int,
    otherwise: int | None = None,
    role: Role = Role.PHRASE,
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

    phrases = [phrase for phrase in linker.rules.phrases if name in phrase.methods]
    cases = tuple(Case(phrase.number, run(phrase.methods[name])) for phrase in phrases)
    ending = () if result == VOID else (Return(build.constant(result, otherwise or build.blank(result))),)
    body = (Switch(of_node(NodeColumn.PHRASE, NODE_PARAMETER), cases), *ending)
    place = place or next((linker.place(phrase.span) for phrase in phrases), 0)
    linker.define(
        Function(
            name,
            parameters,
            result,
            body,
            acts,
            place=place,
            role=role,
        )
    )


def _add_defaults(linker: Linker, method: Method, result: Type) -> None:
    """A phrase with no clause of its own asks its slots, but only those whose phrases can have an answer."""
    rules = linker.rules
    phrases = [
        phrase
        for phrase in rules.phrases
        if phrase.vocabulary in rules.vocabularies and not phrase.clauses.fixed
    ]
    answering = {phrase.vocabulary for phrase in phrases if method.of(phrase.vocabulary) in phrase.methods}

    def asked(phrase: Phrase) -> list[tuple[int, Slot]]:
        own = [of_type for _, of_type in rules.vocabularies[phrase.vocabulary].parameters]
        return [
            (position, slot)
            for position, slot in enumerate(phrase.slots)
            if slot.role == SlotRole.PHRASE
            and slot.of in answering
            and [of_type for _, of_type in rules.vocabularies[slot.of].parameters] in ([], own)
        ]

    while more := {phrase.vocabulary for phrase in phrases if asked(phrase)} - answering:
        answering |= more
    for phrase in phrases:
        dispatcher, own = method.of(phrase.vocabulary), _parameters(rules.vocabularies[phrase.vocabulary])
        place = linker.place(phrase.span)
        answers: list[Expr] = []
        for position, slot in asked(phrase) if dispatcher not in phrase.methods else ():
            node = Argument(NODE, NODE_PARAMETER, tuple(other.type for other in phrase.slots[:position]))
            passed = own if rules.vocabularies[slot.of].parameters else ()
            answers.append(Call(result, method.of(slot.of), (node, HOLDER_PARAMETER, *passed)))
        if answers:
            joined = build.conjunction(*answers) if result == FLAG else _total(answers, place)
            name = linker.fresh_name(f"{method} {quoted(phrase.title)}")
            linker.add_method(phrase, dispatcher, name)
            parameters = (NODE_PARAMETER, HOLDER_PARAMETER, *own)
            linker.define(
                Function(
                    name, parameters, result, (Return(joined),), False, phrase.span, place, role=Role.PHRASE
                )
            )


def _total(numbers: list[Expr], place: int) -> Expr:
    return reduce(lambda total, number: build.arithmetic(Operation.ADD, total, number, place), numbers)
