"""Gives a line the durations that it leaves out, and checks the company that its phrases keep."""

from __future__ import annotations

from collections.abc import Iterator

from ..model.phrases import Fact, Phrase, Sense, SlotForm
from .pool import Reading
from .senses import Senseless, Senses, is_given, supplied
from .words import split


def with_durations(senses: Senses, reading: Reading) -> Reading:
    """A gift that states no duration lasts for the game's default."""
    if not reading.phrases & (gifts := senses.meaning(Sense.GIFT)):
        return reading
    reading = reading.with_inner(lambda _, inner: with_durations(senses, inner), gifts)
    for number, slot in enumerate(senses.phrase(reading).slots) if Sense.GIFT in senses.of(reading) else ():
        if slot.of == "duration" and reading.fills[number].value is None:
            if not (defaults := senses.phrases(Sense.DEFAULT)):
                hint = "Say until when, since this game has no duration by default."
                raise Senseless("no-duration", reading, "This does not say how long it lasts.", hint)
            reading = reading.with_fill(number, supplied(defaults[0], reading))
    return reading


def with_fact(senses: Senses, reading: Reading, fact: Fact) -> Reading:
    for number, slot in enumerate(senses.phrase(reading).slots):
        if slot.form == SlotForm.TOLD and slot.name == fact:
            return reading.with_fill(number, 1)
    return reading


def check_company(senses: Senses, line: Reading) -> None:
    """The lines that one bullet joins run by themselves, so each keeps its own company."""
    if Sense.JOINED in senses.of(line):
        for _, part in senses.inner(line):
            check_company(senses, part)
        return
    for reading in line.those(senses.such(_keeps_company)):
        for company in senses.phrase(reading).clauses.company:
            among = senses.meaning(*company.meanings)
            others = line.those(among) if company.is_wanted else _beside(senses, line, reading, among)
            is_there = any(other is not reading for other in others)
            if is_there != company.is_wanted:
                raise Senseless("never-acts", reading, company.message, "Reword the line, or remove it.")


def _beside(senses: Senses, line: Reading, reading: Reading, among: int) -> Iterator[Reading]:
    """Those of a mask of phrases in the same line as a reading. A line that is given is one of its own."""
    if not line.phrases & among:
        return
    given = (inner for found in line.walk() for slot, inner in senses.inner(found) if is_given(slot))
    for own in (line, *given):
        if any(part is reading for part in own_parts(senses, own)):
            yield from own_parts(senses, own, among)


def check_company_of_later_lines(senses: Senses, line: Reading) -> None:
    """By the time a given line's own trigger fires, "the attacker" of the line that gave it is nobody."""
    for gift in line.those(senses.meaning(Sense.GIFT)):
        for later in (inner for slot, inner in senses.inner(gift) if is_given(slot)):
            if not any(slot.of == "trigger" for slot, _ in senses.inner(later)):
                continue
            for named in later.those(senses.such(_keeps_company) & senses.meaning(Sense.NAMED)):
                wanted = (company for company in senses.phrase(named).clauses.company if company.is_wanted)
                if any(not later.phrases & senses.meaning(*company.meanings) for company in wanted):
                    message = f'By the time this happens, "{named.text}" is nobody.'
                    raise Senseless("never-acts", named, message, "Give that piece the line, in quotes.")


def _keeps_company(phrase: Phrase) -> bool:
    return bool(phrase.clauses.company)


def _is_trigger_or_predicate(phrase: Phrase) -> bool:
    return phrase.vocabulary in ("trigger", "predicate")


def check_one_at_a_time(senses: Senses, line: Reading) -> None:
    """An event befalls one piece, so "when all enemies die" would act at each death."""
    plurals = senses.meaning(Sense.PLURAL)
    for around in line.those(senses.such(_is_trigger_or_predicate)):
        if not around.phrases & plurals:
            continue
        vocabulary = senses.phrase(around).vocabulary
        for slot, inner in senses.inner(around):
            if not {Sense.NAMED, Sense.PLURAL} <= senses.of(senses.bare(inner)):
                continue
            if vocabulary == "trigger":
                message = f'"{inner.text}" could mean any one of them, or the last of them.'
                hint = 'Write "a ..." for any one, or "when there is no ..." for the last.'
                raise Senseless("ambiguous-line", inner, message, hint)
            if vocabulary == "predicate" and slot.of == "someone":
                message = f'Here "{inner.text}" could mean any one of them, or every one.'
                raise Senseless("ambiguous-line", inner, message, 'Write "a ..." for any one.')


def check_departed(senses: Senses, line: Reading) -> None:
    """Nothing can be done to a piece by a line that waits for it to be gone."""
    if not line.phrases & senses.meaning(Sense.DEPARTING):
        return
    trigger = next((found for _, found in senses.inner(line) if Sense.DEPARTING in senses.of(found)), None)
    gone = Sense.THIS if trigger and Sense.THIS in senses.of(trigger) else Sense.DOER
    for effect in own_parts(senses, line, senses.meaning(Sense.HARM, Sense.HELP)) if trigger else ():
        targets = (senses.bare(found) for slot, found in senses.inner(effect) if slot.of == "target")
        if any(gone in senses.of(one) for one in targets):
            hint = 'To act before it is gone, write "When ... would ..., ... instead".'
            raise Senseless(
                "never-acts",
                effect,
                "By then the piece is gone, so this would do nothing.",
                hint,
                is_final=True,
            )


def own_parts(senses: Senses, reading: Reading, among: int = -1) -> Iterator[Reading]:
    """Those of a mask of phrases, but for the lines that it gives."""
    if among >> reading.phrase & 1:
        yield reading
    for slot, inner in senses.inner(reading):
        if inner.phrases & among and not is_given(slot):
            yield from own_parts(senses, inner, among)


def check_fronted(senses: Senses, line: Reading) -> None:
    """In "for the combat, A and B", the duration is about both."""
    if not line.phrases & senses.meaning(Sense.PASSING):
        return
    for sequence in line.those(senses.meaning(Sense.SEQUENCE)):
        opening, *rest = (inner for _, inner in senses.inner(sequence))
        durations = (inner for slot, inner in senses.inner(opening) if slot.of == "duration")
        is_fronted = any(found.start == sequence.start and found.end < opening.end for found in durations)
        parts = (part for inner in rest for part in own_parts(senses, inner))
        if is_fronted and not {"then", "."} & set(split(sequence.text)):
            for part in (part for part in parts if Sense.PASSING in senses.of(part)):
                message = "This is over at once, so the time at the start of the sentence cannot be about it."
                raise Senseless("never-acts", part, message, "Say it in a sentence of its own.")


def check_two_sided(senses: Senses, line: Reading) -> None:
    """A deed with no slot `who` is done by this."""
    for deed in line.those(senses.meaning(Sense.TWO_SIDED)):
        others = [senses.bare(inner) for slot, inner in senses.inner(deed) if slot.name != "who"]
        if (who := senses.named(deed, "who")) is None:
            is_itself = any(Sense.THIS in senses.of(other) for other in others)
        else:
            is_one_piece = not senses.of(who := senses.bare(who)) & {Sense.CHOOSER, Sense.PLURAL}
            # The "a creature" of a trigger is a different one each time.
            is_one_piece &= senses.phrase(deed).vocabulary != "trigger" or Sense.THIS in senses.of(who)
            is_itself = is_one_piece and any(other.identity == who.identity for other in others)
        if is_itself:
            message = "This would have one piece do it to itself."
            raise Senseless("never-acts", deed, message, "Name each of the two pieces.")


def check_apart(senses: Senses, line: Reading) -> None:
    """No piece stands in a relation such as "attacking" to itself."""
    for statement in line.walk() if line.phrases & senses.meaning(Sense.APART) else ():
        who = senses.named(statement, "who")
        relations = (found for _, found in senses.inner(statement) if Sense.APART in senses.of(found))
        subject = senses.of(who) & {Sense.THIS, Sense.CHOSEN} if who else None
        for relation in relations if subject else ():
            for _, other in senses.inner(relation):
                if subject and subject & senses.of(senses.bare(other)):
                    whom = "this card" if Sense.THIS in subject else "that piece"
                    message = f'"{other.text}" would be {whom} itself, so this could never hold.'
                    raise Senseless("never-acts", other, message, "Name the pieces that you mean.")
