"""Spells a reading out in its phrase's first pattern, as words and the things that stand between them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..model.inflection import plural
from ..model.phrases import Alternatives, Pattern, Sense, Slot, SlotForm, SlotUse, Words
from .pool import Fill, Reading
from .senses import Senses
from .values import Values, leaf_of

_PIECES = re.compile(r"\s+|[^\W_]+|.")
_NOUNS = ("class", "noun")
_SUBJECTS = ("group", "target", "someone")
_PLURAL_VERBS = {"is": "are", "has": "have", "was": "were", "does": "do"}


@dataclass(frozen=True)
class Word:
    """A word, a mark or a space. `agreeing` is its form for the number that it has here, if that differs."""

    text: str
    agreeing: str = ""


@dataclass(frozen=True)
class Value:
    text: str
    number: int | None = None
    agreeing: str = ""


@dataclass(frozen=True)
class Inner:
    slot: Slot
    reading: Reading
    is_plural: bool = False


Part = Word | Value | Inner
_Chosen = str | int | tuple[str, str]
"""Words, a slot, or a word without and with its closing "s"."""


def words_of(text: str) -> list[Word]:
    return [Word(piece) for piece in _PIECES.findall(text)]


def plural_verb(verb: str) -> str:
    """The verb for several subjects, given that for one."""
    if verb in _PLURAL_VERBS or not verb.islower():
        return _PLURAL_VERBS.get(verb, verb)
    return (
        re.sub(r"(?<=[^aeiou]{2})ies$", "y", verb) if verb.endswith("ies") and len(verb) > 4 else _stem(verb)
    )


def _stem(verb: str) -> str:
    return re.sub(r"(?:(?<=ss)|(?<=[xo])|(?<=[cs]h))es$|(?<!s)s$", "", verb)


class Speller:
    def __init__(self, senses: Senses, values: Values) -> None:
        self._senses, self._values = senses, values

    def parts(self, reading: Reading, is_plural: bool) -> list[Part]:
        phrase = self._senses.phrase(reading)
        parts: list[Part] = []
        is_several, is_subject = False, False
        for chosen in self._chosen(reading):
            if isinstance(chosen, int):
                slot = phrase.slots[chosen]
                inherits = phrase.vocabulary in (*_NOUNS, "predicate") and slot.of == "predicate"
                inherits |= phrase.vocabulary in _NOUNS and slot.of in _NOUNS
                is_counted = slot.spelt_as == "plural" and not _ends_in_one(parts)
                agrees = is_subject and is_several and slot.of == "predicate"
                part = self._filled(
                    slot, reading.fills[chosen], (inherits and is_plural) or is_counted or agrees
                )
                if is_plural and Sense.NOUN in phrase.clauses.means and isinstance(part, Value):
                    part = Value(part.text, None, _plural_noun(part.text))
                is_subject = slot.of in _SUBJECTS and isinstance(part, Inner)
                if isinstance(part, Inner) and is_subject:
                    is_several = self.is_several(part.reading)
                elif slot.of == "amount" or slot.form == SlotForm.NUMBER:
                    is_several = self._number(part) != 1
                parts.append(part)
            elif isinstance(chosen, tuple):
                parts += words_of(chosen[is_several != is_subject])
                is_subject = False
            else:
                words = words_of(chosen)
                if is_subject and is_several and phrase.vocabulary not in _SUBJECTS and _is_opening(parts):
                    words = agreeing(words)
                is_subject &= not chosen.strip()
                parts += words
        if is_plural and Sense.NOUN in phrase.clauses.means and isinstance(last := parts[-1], Word):
            parts[-1] = Word(last.text, _plural_noun(last.text))
        if is_plural and phrase.vocabulary == "predicate" and isinstance(first := parts[0], Word):
            parts[0] = Word(first.text, plural_verb(first.text))
        return parts

    def is_several(self, subject: Reading) -> bool:
        """Whether it takes a plural verb, which "each creature" does not."""
        bare = self._senses.bare(subject)
        chosen = self._chosen(bare)
        words = [word for part in chosen if isinstance(part, str) for word in part.lower().split()]
        if words == ["and"]:
            return True
        is_one = any(fill.value == 1 for n, fill in enumerate(bare.fills) if n in chosen)
        return Sense.PLURAL in self._senses.of(bare) and not is_one and not {"each", "every"} & set(words[:1])

    def _number(self, part: Part) -> int | None:
        if isinstance(part, Inner):
            inner = self.parts(part.reading, False)
            return self._number(inner[0]) if len(inner) == 1 else None
        return part.number if isinstance(part, Value) else None

    def _filled(self, slot: Slot, fill: Fill, is_plural: bool) -> Value | Inner:
        inner = fill.source or fill.value
        if isinstance(inner, Reading):
            return Inner(slot, inner, is_plural)
        if not isinstance(inner, int):
            return Value(fill.text)
        text = self._values.written(leaf_of(slot), inner) or fill.text
        if slot.form == SlotForm.MEMBER and slot.spelt_as == "plural":
            return Value(text, None, _plural_noun(text))
        return Value(text, inner if slot.form in (SlotForm.NUMBER, SlotForm.SIGNED) else None)

    def _chosen(self, reading: Reading) -> list[_Chosen]:
        """A long amount takes the phrase's last pattern, such as "damage equal to ..."."""
        senses = self._senses
        phrase = senses.phrase(reading)
        said = {n for n, slot in enumerate(phrase.slots) if _is_said(slot, reading.fills[n])}
        is_wordy = any(Sense.WORDY in senses.of(inner) for _, inner in senses.inner(reading))
        spellings = (
            _spelt(p, said, reading) for p in (phrase.patterns[::-1] if is_wordy else phrase.patterns)
        )
        found = next((p for p in spellings if p is not None and said <= set(p)), None)
        return list(_joined([reading.text] if found is None else found))


def agreeing(words: list[Word]) -> list[Word]:
    """The first word is a verb, and its subject is plural."""
    first = next((n for n, word in enumerate(words) if word.text.strip()), None)
    return [Word(word.text, plural_verb(word.text)) if n == first else word for n, word in enumerate(words)]


def _is_opening(parts: list[Part]) -> bool:
    """Whether the last part is a subject, and not an object."""
    before = [part.text for part in parts[:-1] if not isinstance(part, Inner) and part.text.strip()]
    return not before or before[-1] in (",", "when")


def _ends_in_one(parts: list[Part]) -> bool:
    return [part.number for part in parts if isinstance(part, Value)][-1:] == [1]


def _plural_noun(text: str) -> str:
    before, space, last = text.rpartition(" ")
    several = plural(last.lower())
    same = next((n for n, (a, b) in enumerate(zip(last.lower(), several, strict=False)) if a != b), len(last))
    return before + space + last[:same] + several[same:]


def _joined(chosen: list[_Chosen]) -> Iterator[_Chosen]:
    """Texts that touch are one text, and `card[s]` is one word."""
    text = ""
    for part in chosen:
        if isinstance(part, str):
            text += part
            continue
        if isinstance(part, tuple) and not part[0]:
            stem = re.split(r"\W", text)[-1]
            text, part = text.removesuffix(stem), (stem, stem + part[1])
        yield from filter(None, [text])
        yield part
        text = ""
    yield from filter(None, [text])


def _spelt(pattern: Pattern, said: set[int], reading: Reading) -> list[_Chosen] | None:
    parts: list[_Chosen] = []
    for part in pattern:
        if isinstance(part, Words):
            parts.append(part.text)
        elif isinstance(part, SlotUse):
            fill = reading.fills[part.slot]
            if part.slot not in said and not fill.text and not isinstance(fill.value, int):
                return None
            parts.append(part.slot)
        elif by_number := _by_number(part):
            parts.append(by_number)
        else:
            runs = [run for run in (_spelt(run, said, reading) for run in part.runs) if run is not None]
            runs = [run for run in runs if all(p in said for p in run if isinstance(p, int))] or runs
            if not runs:
                return None
            parts += max(runs, key=lambda run: (len(said.intersection(run)), bool(run)))
    return parts


def _by_number(part: Alternatives) -> tuple[str, str] | None:
    texts = ["".join(p.text if isinstance(p, Words) else "?" for p in run) for run in part.runs]
    for one, other in (texts, texts[::-1]) if len(texts) == 2 else ():
        if other in (one + "s", one + "es", plural(one)) or _PLURAL_VERBS.get(other) == one:
            return one, other
    return None


def _is_said(slot: Slot, fill: Fill) -> bool:
    if slot.form in (SlotForm.TOLD, SlotForm.LITERAL):
        return False
    if slot.form == SlotForm.OWN_NAME:
        return bool(fill.text)
    return fill.value is not None and fill.value != slot.default
