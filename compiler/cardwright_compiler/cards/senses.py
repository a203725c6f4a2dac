"""What the phrases of a reading say that they mean, and the error for a reading that makes no sense."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache, cached_property

from cardwright.contract.catalog import SlotRole

from ..model.phrases import Phrase, Slot, SlotForm, Words
from ..model.rules import Rules
from ..model.wordings import PERSON
from .pool import Fill, Reading
from .words import split


class Senseless(Exception):
    """`about` holds the words at fault. Where a word could mean several things, `ways` counts them.

    A fault is final if no player would look for another reading of the line.
    """

    def __init__(
        self,
        code: str,
        about: Reading,
        message: str,
        hint: str,
        ways: Sequence[Reading] = (),
        is_final: bool = False,
    ) -> None:
        super().__init__(message)
        self.code, self.about, self.message, self.hint, self.ways = code, about, message, hint, ways
        self.is_final = is_final or bool(ways)


class Senses:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._means = [frozenset[str](), *(phrase.clauses.means for phrase in rules.phrases)]
        self._slots_by_name = [{slot.name: n for n, slot in enumerate(p.slots)} for p in rules.phrases]
        self._masks: dict[Hashable, int] = {}
        self.phrases = cache(self._phrases)

    @cached_property
    def words_for_persons(self) -> set[str]:
        listed = (found.pattern for found in self.rules.wordings.paraphrases if found.category == PERSON)
        return {
            word
            for pattern in listed
            for part in pattern
            if isinstance(part, Words)
            for word in split(part.text)
        }

    def phrase(self, reading: Reading) -> Phrase:
        return self.rules.phrases[reading.phrase - 1]

    def of(self, reading: Reading) -> frozenset[str]:
        return self._means[reading.phrase]

    def within(self, reading: Reading) -> frozenset[str]:
        return frozenset().union(*(self.of(found) for found in reading.walk()))

    def meaning(self, *senses: str) -> int:
        """A mask of the phrases that mean any of these."""
        if senses not in self._masks:
            self._masks[senses] = mask_of(
                p for p in self.rules.phrases if p.clauses.means.intersection(senses)
            )
        return self._masks[senses]

    def such(self, test: Callable[[Phrase], object]) -> int:
        """A mask of the phrases that pass a test, by which a walk passes over what has none of them."""
        if test not in self._masks:
            self._masks[test] = mask_of(filter(test, self.rules.phrases))
        return self._masks[test]

    def _phrases(self, sense: str) -> list[Phrase]:
        return [phrase for phrase in self.rules.phrases if sense in phrase.clauses.means]

    def inner(self, reading: Reading) -> list[tuple[Slot, Reading]]:
        slots = self.rules.phrases[reading.phrase - 1].slots
        return [(slots[n], f.value) for n, f in enumerate(reading.fills) if type(f.value) is Reading]

    def named(self, reading: Reading, name: str) -> Reading | None:
        number = self._slots_by_name[reading.phrase - 1].get(name)
        found = None if number is None else reading.fills[number].value
        return found if type(found) is Reading else None

    def bare(self, reading: Reading) -> Reading:
        """Without the phrases that only pass on what is in their one slot."""
        while not self.of(reading) and len(self.phrase(reading).patterns[0]) == 1:
            inner = [found for _, found in self.inner(reading)]
            if len(inner) != 1:
                break
            reading = inner[0]
        return reading


def mask_of(phrases: Iterable[Phrase]) -> int:
    """To test `Reading.phrases` against."""
    return sum(1 << phrase.number for phrase in phrases)


def is_given(slot: Slot) -> bool:
    """Whether the line in this slot is for some other holder, or for later."""
    return slot.form == SlotForm.KEYWORD and slot.role != SlotRole.INCLUDED


def gives_a_line(phrase: Phrase) -> bool:
    return any(map(is_given, phrase.slots))


def supplied(phrase: Phrase, at: Reading, *inner: Reading) -> Reading:
    """A phrase that nobody typed, in the place of some words."""
    fills = [found.as_fill() for found in inner]
    fills += [Fill("", None)] * (len(phrase.slots) - len(inner))
    return Reading(phrase.number, at.text, at.start, at.end, tuple(fills), implied=True)
