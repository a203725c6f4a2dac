"""Works out what a wording means, by reading its meaning in the core grammar and filling the holes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..model.phrases import ABILITY, LINE, Alternatives, Pattern, Sense, Slot, SlotForm, SlotUse, Words
from ..model.rules import Rules
from ..model.wordings import GAP, Paraphrase
from .composing import Costed, Fills
from .grammar import Category
from .pool import Fill, Reading
from .senses import is_given
from .values import NAMING_FORMS, Context, Values, leaf_of

_GAPS = 1  # as a mask of phrases
_FIRST_HOLE = 0xE000
"""A hole is one character of the private use area, and so one word."""

Holes = dict[str, tuple[Sequence[Category], Reading]]
"""For each hole's character: what it may be taken for, and a reading of phrase 0 that has its slot's name."""
ReadCore = Callable[[str, Category, Holes, Context], list[Costed]]


class _Skeleton(NamedTuple):
    readings: list[Costed]
    places: dict[tuple[int, int], int]  # where each slot's value stands in the text that was read


class Templates:
    def __init__(self, rules: Rules, values: Values, read: ReadCore) -> None:
        self._rules, self._values, self._read = rules, values, read
        self._skeletons: dict[tuple[object, ...], _Skeleton] = {}

    def expand(self, wording: Paraphrase, fills: Fills, whole: Reading, context: Context) -> Iterator[Costed]:
        if wording.fillings and self._lacks_its_gap(wording, fills):
            return
        found = list(self._filled(wording, wording.meaning, self.meaning_of(wording), fills, whole, context))
        for vocabulary, pattern in wording.fillings:
            if _chosen(pattern, wording.slots, fills):
                fillers = list(self._filled(wording, pattern, self._means(vocabulary), fills, whole, context))
                found = [
                    Costed(cost + more, closed)
                    for cost, reading in found
                    if vocabulary != "duration" or not self._has_a_passing_change(reading)
                    for more, filler in fillers
                    if (closed := self._closed(reading, vocabulary, filler)) is not reading
                ]
        for cost, meant in found:
            if meant.implied:
                meant = meant.marked(False, meant.quoted)
            yield Costed(cost, meant)

    def _lacks_its_gap(self, wording: Paraphrase, fills: Fills) -> bool:
        """Most lines have no gap, so a wording that is there to fill a category's gap is soon done with."""
        name, pattern = wording.fillings[0]
        return (
            name in self._rules.wordings.categories
            and not any(isinstance(fill.value, Reading) and fill.value.phrases & 1 for fill in fills.values())
            and not any(slot.name.startswith(GAP) for slot in wording.slots)
            and bool(_chosen(pattern, wording.slots, fills))
        )

    def meaning_of(self, wording: Paraphrase) -> str:
        return self._means(wording.category)

    def _means(self, name: str) -> str:
        if category := self._rules.wordings.categories.get(name):
            name = category.means
        return LINE if name in ("keyword", "sentence") else name

    def skeletons(self, wording: Paraphrase, pattern: Pattern, context: Context) -> list[Costed]:
        """A pattern's readings, with a hole for every slot."""
        fills = dict.fromkeys(range(len(wording.slots)), Fill("", None))
        return self._skeleton(wording, pattern, self.meaning_of(wording), fills, context).readings

    def _filled(
        self, wording: Paraphrase, pattern: Pattern, name: str, fills: Fills, whole: Reading, context: Context
    ) -> Iterator[Costed]:
        skeleton = self._skeleton(wording, pattern, name, fills, context)
        by_name = {wording.slots[number].name: fill for number, fill in fills.items()}
        typed = {place: fills[number] for place, number in skeleton.places.items()}
        for cost, reading in skeleton.readings:
            yield Costed(cost, instantiated(reading, by_name, whole, typed))

    def _skeleton(
        self, wording: Paraphrase, pattern: Pattern, name: str, fills: Fills, context: Context
    ) -> _Skeleton:
        texts = {number: self._text(wording.slots[number], fill) for number, fill in fills.items()}
        key = (wording, id(pattern), *texts.items())
        if key in self._skeletons:
            return self._skeletons[key]
        text, places, holes = "", {}, Holes()
        for part in _chosen(pattern, wording.slots, fills) or ():
            if isinstance(part, str):
                text += part
            elif (written := texts.get(part)) is not None:
                places[len(text), len(text) + len(written)] = part
                text += written
            else:
                slot, mark = wording.slots[part], chr(_FIRST_HOLE + part)
                holes[mark] = (_categories(slot), Reading(0, slot.name, 0, 0, ()))
                text += mark
        skeleton = _Skeleton(self._read(text, Category(name), holes, context) if text else [], places)
        if not any(slot.form in NAMING_FORMS[:3] for slot in wording.slots):
            self._skeletons[key] = skeleton
        return skeleton

    def _text(self, slot: Slot, fill: Fill) -> str | None:
        """What stands for a slot in a meaning. A phrase stands there as a hole, and has no text."""
        if slot.form == SlotForm.KEYWORD or (slot.form == SlotForm.VOCABULARY and slot.of):
            return None
        if slot.form == SlotForm.OWN_NAME:
            return ""
        written = self._values.written(leaf_of(slot), fill.value) if isinstance(fill.value, int) else ""
        return written or fill.text

    def _has_a_passing_change(self, reading: Reading) -> bool:
        """One in a line that is given belongs to that line's own time."""
        if not reading.phrase:
            return False
        phrase = self._rules.phrases[reading.phrase - 1]
        return Sense.PASSING in phrase.clauses.means or any(
            isinstance(fill.value, Reading) and not is_given(slot) and self._has_a_passing_change(fill.value)
            for slot, fill in zip(phrase.slots, reading.fills, strict=True)
        )

    def _closed(self, reading: Reading, vocabulary: str, filler: Reading) -> Reading:
        """Fills the gaps of a vocabulary, or else its slots that were left out."""

        def in_gaps(found: Reading) -> Reading:
            if not found.phrase:
                is_a_duration = vocabulary == "duration" == self._means(found.text.removeprefix(GAP))
                is_the_gap = found.text == GAP + vocabulary or (is_a_duration and found.text.startswith(GAP))
                return filler if is_the_gap else found
            return found.with_inner(lambda _, inner: in_gaps(inner), _GAPS)

        def in_slots(found: Reading) -> Reading:
            if not found.phrase or found.quoted:
                return found
            for number, slot in enumerate(self._rules.phrases[found.phrase - 1].slots):
                if (
                    slot.form == SlotForm.VOCABULARY
                    and slot.of == vocabulary
                    and found.fills[number].value is None
                ):
                    return found.with_fill(number, filler)
            return found.with_inner(lambda _, inner: in_slots(inner))

        closed = in_gaps(reading)
        # A duration is about every change under it.
        return in_slots(closed) if closed is reading or vocabulary == "duration" else closed


def instantiated(
    skeleton: Reading, holes: dict[str, Fill], whole: Reading, typed: dict[tuple[int, int], Fill]
) -> Reading:
    """A value that the author typed keeps its place in the line, so that tools can edit it."""
    if not skeleton.phrase:
        found = holes[skeleton.text].value if skeleton.text in holes else skeleton
        assert isinstance(found, Reading)
        return found.marked(found.implied, True) if skeleton.quoted else found
    fills = []
    for fill in skeleton.fills:
        if isinstance(fill.value, Reading):
            inner = instantiated(fill.value, holes, whole, typed)
            fills.append(inner.as_fill() if inner.phrase else Fill(whole.text, inner, whole.start, whole.end))
        elif fill.end:
            own = typed.get((fill.start, fill.end))
            fills.append(
                Fill(fill.text, fill.value, own.start, own.end) if own else Fill(fill.text, fill.value)
            )
        else:
            fills.append(fill)
    return Reading(skeleton.phrase, whole.text, whole.start, whole.end, tuple(fills), True, skeleton.quoted)


def _categories(slot: Slot) -> list[Category]:
    if slot.form == SlotForm.KEYWORD:
        return [Category(LINE), Category(ABILITY)]
    return [Category(slot.of)]


def _chosen(pattern: Pattern, slots: Sequence[Slot], fills: Fills) -> list[str | int] | None:
    """The texts and slots of a meaning. Of several runs it takes the first whose slots are all filled."""
    found: list[str | int] = []
    for part in pattern:
        if isinstance(part, Words):
            found.append(part.text)
        elif isinstance(part, SlotUse):
            if part.slot not in fills and not slots[part.slot].name.startswith(GAP):
                return None
            found += [] if slots[part.slot].name.startswith("if_") else [part.slot]
        elif isinstance(part, Alternatives):
            runs = (_chosen(run, slots, fills) for run in sorted(part.runs, key=lambda run: not run))
            if (run := next((run for run in runs if run is not None), None)) is None:
                return None
            found += run
    return found
