"""Applies the rules' readbacks, which put better words in place of phrases that combine badly."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ..model.phrases import Pattern, Slot, SlotForm, SlotUse, Words
from ..model.wordings import Paraphrase
from .pool import Reading
from .senses import Senses
from .spelling import Inner, Part, Speller, Value, Word, plural_verb, words_of

Spell = Callable[[Reading, bool], list[Part]]
_Wanted = list[Word | int]
"""Words and slots. A readback has no optional parts."""


class Idioms:
    def __init__(self, senses: Senses, speller: Speller) -> None:
        self._senses, self._speller = senses, speller
        self._by_vocabulary: dict[str, list[tuple[Paraphrase, _Wanted]]] = defaultdict(list)
        for idiom in senses.rules.wordings.readbacks:
            if wanted := [w for w in _flat(idiom.pattern) if not _is_space(w)]:
                self._by_vocabulary[idiom.category].append((idiom, wanted))

    def speller(self, uses: Callable[[Reading, Paraphrase], bool]) -> Spell:
        """`uses` is asked about each readback that fits."""
        done: dict[tuple[int, bool], list[Part]] = {}

        def spell(reading: Reading, is_plural: bool) -> list[Part]:
            if (key := (id(reading), is_plural)) not in done:
                done[key] = self._parts(reading, is_plural, partial(uses, reading), spell)
            return done[key]

        return spell

    def _parts(
        self, reading: Reading, is_plural: bool, uses: Callable[[Paraphrase], bool], spell: Spell
    ) -> list[Part]:
        parts = self._speller.parts(reading, is_plural)
        for idiom, wanted in self._by_vocabulary.get(self._senses.phrase(reading).vocabulary, ()):
            for start in (n for n, part in enumerate(parts) if not _is_space(part)):
                holes: dict[int, Part] = {}
                rest = self._after(idiom, wanted, parts[start:], holes, spell)
                if rest is not None and uses(idiom):
                    parts = [*parts[:start], *_said(idiom, holes, parts[start]), *rest]
                    break
        return parts

    def _after(
        self, idiom: Paraphrase, wanted: _Wanted, parts: list[Part], holes: dict[int, Part], spell: Spell
    ) -> list[Part] | None:
        """What is left of the parts once the wanted ones are taken from their start."""
        if not wanted or not parts:
            return None if wanted else parts
        one, (first, *rest) = wanted[0], parts
        if self._fits(one if isinstance(one, Word) else idiom.slots[one], first):
            if isinstance(one, int):
                holes[one] = first
            if (left := self._after(idiom, wanted[1:], rest, holes, spell)) is not None:
                return left
        if isinstance(first, Inner) and first.slot.form != SlotForm.KEYWORD:
            opened = spell(first.reading, first.is_plural)
            return self._after(idiom, wanted, [*opened, *rest], holes, spell)
        return self._after(idiom, wanted, rest, holes, spell) if _is_space(first) else None

    def _fits(self, wanted: Word | Slot, part: Part) -> bool:
        if isinstance(wanted, Word):
            return not isinstance(part, Inner) and part.text.lower() == wanted.text.lower()
        if not isinstance(part, Inner):
            return isinstance(part, Value) and wanted.form not in (SlotForm.VOCABULARY, SlotForm.KEYWORD)
        if SlotForm.KEYWORD in (wanted.form, part.slot.form):
            return wanted.form == part.slot.form
        return self._senses.phrase(part.reading).vocabulary == wanted.of


def _said(idiom: Paraphrase, holes: dict[int, Part], replaced: Part) -> list[Part]:
    parts: list[Part] = []
    for one in _flat(idiom.meaning):
        part = one if isinstance(one, Word) else holes[one]
        # "For each" takes one of the things that "the number of" counts.
        if isinstance(part, Inner) and _last_word(parts) in ("each", "every"):
            part = replace(part, is_plural=False)
        parts.append(part)
    if isinstance(replaced, Word) and replaced.agreeing and isinstance(first := parts[0], Word):
        parts[0] = Word(first.text, plural_verb(first.text))
    return parts


def _flat(pattern: Pattern) -> _Wanted:
    found: _Wanted = []
    for part in pattern:
        if isinstance(part, Words):
            found += words_of(part.text)
        else:
            found += [part.slot] if isinstance(part, SlotUse) else _flat(part.runs[0])
    return found


def _is_space(part: Part | int) -> bool:
    return isinstance(part, Word) and part.text.isspace()


def _last_word(parts: list[Part]) -> str:
    last = next((part for part in reversed(parts) if not _is_space(part)), None)
    return last.text if isinstance(last, Word) else ""
