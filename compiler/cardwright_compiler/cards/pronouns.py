"""Checks that each pronoun in a line follows exactly one thing that it could stand for."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from cardwright.contract.catalog import SlotRole
from cardwright.contract.names import fold_word

from ..diagnostics import Rejected
from ..model.phrases import Phrase, Sense, Slot, SlotForm
from ..model.rules import Rules
from .pool import Reading
from .senses import Senses
from .tree import ALTERNATIVE, Text
from .words import Wording

_UNSETTLED = {Sense.PRONOUN, Sense.PERSONAL, Sense.PLURAL}


@dataclass(frozen=True)
class _Use:
    reading: Reading
    phrase: Phrase
    path: tuple[tuple[Reading, Slot], ...]  # the slots around it, outermost first


def check_pronouns(senses: Senses, text: Text, line: Wording, reading: Reading) -> None:
    if not reading.phrases & senses.such(_reads_a_pronoun):
        return
    rules = senses.rules
    uses = list(_uses(rules, reading, ()))
    for use in (use for use in uses if _reads_a_pronoun(use.phrase)):
        for pronoun in sorted(use.phrase.footprint.reads):
            start, end = _place(use.reading, pronoun, line)
            candidates = _candidates(rules, pronoun, use, start, uses, text.raw)
            if len(candidates) == 1:
                continue
            word, span = text.raw[start:end], text.at(start, end)
            if not candidates:
                message = f'Nothing earlier in this line says what "{word}" stands for.'
                raise Rejected("unknown-pronoun", span, message, "Name the piece that you mean in its place.")
            raise Rejected(
                "ambiguous-pronoun",
                span,
                f'"{word}" could refer to "{candidates[0].text}" or to "{candidates[1].text}".',
                "Name the piece that you mean in its place.",
                [(text.at(found.start, found.end), "it could mean this") for found in candidates],
            )


def _reads_a_pronoun(phrase: Phrase) -> bool:
    """A phrase that says what it means has been given its referent already."""
    return bool(phrase.footprint.reads) and not phrase.clauses.means - _UNSETTLED


def _uses(rules: Rules, reading: Reading, path: tuple[tuple[Reading, Slot], ...]) -> Iterator[_Use]:
    phrase = rules.phrases[reading.phrase - 1]
    yield _Use(reading, phrase, path)
    for slot, fill in zip(phrase.slots, reading.fills, strict=True):
        if isinstance(fill.value, Reading):
            yield from _uses(rules, fill.value, (*path, (reading, slot)))


def _place(reading: Reading, pronoun: str, line: Wording) -> tuple[int, int]:
    """The phrase's own word for the pronoun, or else its last word."""
    own = [
        (word, place)
        for word, place in zip(line.words, line.places, strict=True)
        if reading.start <= place[0] < reading.end
        and not any(f.start <= place[0] < f.end for f in reading.fills)
    ]
    spelt = [place for word, place in own if word.startswith(fold_word(pronoun))]
    return spelt[0] if spelt else own[-1][1] if own else (reading.end - 1, reading.end)


def _candidates(
    rules: Rules, pronoun: str, use: _Use, place: int, uses: list[_Use], raw: str
) -> list[Reading]:
    remembered = not rules.pronouns[pronoun].has_start
    own_scope = _scope(use, ())
    scopes = {own_scope, _scope(use, (SlotRole.LASTING,))} if remembered else {own_scope}
    sure: dict[int | tuple[int], Reading] = {}
    enclosing = []
    for other in uses:
        found = other.reading
        if other is use or pronoun not in other.phrase.footprint.assigns or _scope(other, ()) not in scopes:
            continue
        slot = next((slot for around, slot in use.path if around is found), None)
        if slot is None and (found.end > place or _in_another_alternative(found, place, raw)):
            continue
        if slot and not _acts(rules, slot.of):
            # A phrase such as "a piece next to it" asks its slots before it assigns.
            enclosing.append(found)
        elif (
            not found.fills
            and other.phrase.vocabulary != "trigger"
            and not _acts(rules, other.phrase.vocabulary)
        ):
            sure.setdefault((found.phrase,), found)  # Said twice, it is still the same piece.
        else:
            sure[id(found)] = found
    return list(sure.values()) or enclosing


def _scope(use: _Use, open_roles: tuple[SlotRole, ...]) -> int:
    """A line that is granted or given has pronouns of its own."""
    walls = [
        around for around, slot in use.path if slot.form == SlotForm.KEYWORD and slot.role not in open_roles
    ]
    return id(walls[-1]) if walls else 0


def _acts(rules: Rules, vocabulary: str) -> bool:
    return vocabulary in rules.vocabularies and rules.vocabularies[vocabulary].acts


def _in_another_alternative(candidate: Reading, place: int, raw: str) -> bool:
    return ALTERNATIVE in raw[: candidate.start] and ALTERNATIVE in raw[candidate.end : place]
