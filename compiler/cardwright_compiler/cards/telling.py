"""Tells the phrases of a line what they ask to know of it."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cache
from typing import NamedTuple

from cardwright.contract.catalog import SlotRole

from ..model.phrases import HOLDS, INSIDE, Fact, Phrase, Sense, SlotForm
from .facts import own_parts
from .pool import Fill, Reading
from .senses import Senses, gives_a_line, is_given

_WITHIN_A_GIFT = frozenset[str]([Sense.GIVEN])
_NO, _YES = Fill("", 0), Fill("", 1)


class _Holding(NamedTuple):
    """A slot that asks whether some of the other slots hold one of a mask of phrases."""

    slot: int
    among: int
    asked: tuple[int, ...]


class _Questions(NamedTuple):
    """What one phrase asks, by the numbers of its slots."""

    means: frozenset[str]
    inner: tuple[tuple[int, bool, bool], ...]  # those that hold a phrase; whether it is given, or included
    holding: tuple[_Holding, ...]
    others: tuple[tuple[int, str], ...]


class Teller:
    def __init__(self, senses: Senses) -> None:
        self._senses, self._asking = senses, senses.such(_asks)
        self._giving = senses.such(gives_a_line)
        self._questions = cache(self._questions_of)

    def told(
        self,
        reading: Reading,
        kept: set[Hashable],
        around: frozenset[str] = frozenset(),
        quoted: int = 0,
        is_lent: bool = False,
        is_whole_gift: bool = False,
    ) -> Reading:
        means, slots, holding, others = self._questions(reading.phrase)
        if is_lent and self._is_shared(reading):
            around |= {Sense.SHARED}
        fills = list(reading.fills)
        for number, is_a_gift, is_included in slots:
            fill = fills[number]
            if type(inner := fill.value) is not Reading or not inner.phrases & self._asking:
                continue
            if is_a_gift:
                # A given line works by itself, whatever gave it.
                holder = self._holder(reading, number) if inner.quoted else quoted
                lasts = self._senses.phrase(reading).slots[number].role == SlotRole.LASTING
                inner = self.told(inner, kept, _WITHIN_A_GIFT, holder, is_whole_gift=lasts)
            else:
                inner = self.told(
                    inner, kept, around | means if means else around, quoted, is_lent and is_included
                )
            fills[number] = Fill(fill.text, inner, fill.start, fill.end)
        for number, among, asked in holding:
            is_held = reading.phrases & among and any(self._holds(fills[n].value, among) for n in asked)
            fills[number] = _YES if is_held else _NO
        for number, fact in others:
            if fact == Fact.QUOTED:
                fills[number] = Fill("", quoted)
            elif fact == Fact.WHOLE_GIFT:
                fills[number] = _YES if is_whole_gift else _NO
            elif fact == Fact.KEPT:
                fills[number] = _YES if (reading.start, reading.end) in kept else _NO
            else:
                fills[number] = _YES if fact.removeprefix(INSIDE) in around else _NO
        return reading.with_fills(fills)

    def _holder(self, reading: Reading, slot: int) -> int:
        return self._senses.rules.kinds[self._senses.phrase(reading).slots[slot].of].number + 1

    def _holds(self, value: object, among: int) -> bool:
        if type(value) is not Reading or not value.phrases & among:
            return False
        # An effect holds a keyword only by giving it.
        if not value.phrases & self._giving or not among & ~self._senses.such(_is_a_keyword):
            return True
        return any(own_parts(self._senses, value, among))

    def _questions_of(self, number: int) -> _Questions:
        phrase = self._senses.rules.phrases[number - 1]
        slots = list(enumerate(phrase.slots))
        holding, others = [], []
        for position, slot in slots:
            if slot.form == SlotForm.TOLD and slot.name.startswith(HOLDS):
                sense, _, name = slot.name.removeprefix(HOLDS).partition("_as_")
                asked = (n for n, own in slots if not is_given(own) and name in ("", own.name))
                holding.append(_Holding(position, self._senses.meaning(sense), tuple(asked)))
            elif slot.form == SlotForm.TOLD:
                others.append((position, slot.name))
        inner = ((n, is_given(s), s.role == SlotRole.INCLUDED) for n, s in slots if s.form != SlotForm.TOLD)
        return _Questions(phrase.clauses.means, tuple(inner), tuple(holding), tuple(others))

    def _is_shared(self, line: Reading) -> bool:
        """Whether a line is about something other than each piece that has it."""
        senses = self._senses
        if all(slot.name != INSIDE + Sense.SHARED for slot in senses.phrase(line).slots):
            return False
        subjects = [found for slot, found in senses.inner(line) if slot.of in ("trigger", "group")]
        subjects += [
            found for subject in subjects for slot, found in senses.inner(subject) if slot.of == "someone"
        ]
        return not any(senses.of(senses.bare(found)) & {Sense.THIS, Sense.OWN} for found in subjects)


def _is_a_keyword(phrase: Phrase) -> bool:
    return phrase.vocabulary == "keyword"


def _asks(phrase: Phrase) -> bool:
    return any(slot.form == SlotForm.TOLD for slot in phrase.slots)
