"""Tells the phrases of a line what they ask to know of it, and checks the company that they keep."""

from __future__ import annotations

from collections.abc import Hashable

from ..model.phrases import HOLDS, INSIDE, Fact, Sense, SlotForm
from .pool import Reading
from .senses import Senseless, Senses, is_given, supplied


def with_durations(senses: Senses, reading: Reading) -> Reading:
    """A gift that states no duration lasts for the game's default."""
    reading = reading.with_inner(lambda _, inner: with_durations(senses, inner))
    for number, slot in enumerate(senses.phrase(reading).slots) if Sense.GIFT in senses.of(reading) else ():
        if slot.of == "duration" and reading.fills[number].value is None:
            if not (defaults := senses.phrases(Sense.DEFAULT)):
                hint = "Say until when, since this game has no duration by default."
                raise Senseless("no-duration", reading, "This does not say how long it lasts.", hint)
            reading = reading.with_fill(number, supplied(defaults[0], reading))
    return reading


def told(
    senses: Senses, reading: Reading, kept: set[Hashable], around: frozenset[str] = frozenset()
) -> Reading:
    phrase = senses.phrase(reading)
    around |= {Fact.QUOTED} if reading.quoted else set()
    inside = around | phrase.clauses.means
    reading = reading.with_inner(lambda _, inner: told(senses, inner, kept, inside))
    for number, slot in enumerate(phrase.slots):
        if slot.form != SlotForm.TOLD:
            continue
        if slot.name.startswith(HOLDS):
            held = (senses.within(inner) for own, inner in senses.inner(reading) if not is_given(own))
            fact = any(slot.name.removeprefix(HOLDS) in means for means in held)
        elif slot.name == Fact.KEPT:
            fact = (reading.start, reading.end) in kept
        else:
            fact = slot.name.removeprefix(INSIDE) in around
        reading = reading.with_fill(number, int(fact))
    return reading


def with_fact(senses: Senses, reading: Reading, fact: Fact) -> Reading:
    for number, slot in enumerate(senses.phrase(reading).slots):
        if slot.form == SlotForm.TOLD and slot.name == fact:
            return reading.with_fill(number, 1)
    return reading


def check_company(senses: Senses, line: Reading) -> None:
    every = list(line.walk())
    for reading in every:
        for company in senses.phrase(reading).clauses.company:
            is_there = any(other is not reading and company.meanings & senses.of(other) for other in every)
            if is_there != company.is_wanted:
                raise Senseless("never-acts", reading, company.message, "Reword the line, or remove it.")
