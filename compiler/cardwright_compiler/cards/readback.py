"""Says what a line means, in house wording. A read-back has itself been read, and means the same."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import combinations, islice

from .composing import MOST_EFFORT
from .drafting import Draft, Liberty
from .idioms import Idioms
from .interpreter import Interpreter, Meaning, Setting
from .pool import Reading
from .spelling import Speller

_MOST_DRAFTS = 16


class ReadBack:
    def __init__(self, interpreter: Interpreter) -> None:
        speller = Speller(interpreter.senses, interpreter.parser.values)
        self._interpreter = interpreter
        self._draft = partial(Draft, interpreter.senses, Idioms(interpreter.senses, speller))

    def of_text(self, text: str, setting: Setting) -> str:
        """The text itself, if no house wording means the same."""
        meanings = self._interpreter.read(text, setting).meanings
        return (len(meanings) == 1 and self.of(meanings[0], setting)) or " ".join(text.split())

    def of(self, meaning: Meaning, setting: Setting, effort: int = 4 * MOST_EFFORT) -> str | None:
        wanted, parser = [(meaning.reading.identity, meaning.holder)], self._interpreter.parser
        most = parser.effort + effort
        for text in self.drafts(meaning.reading):
            if parser.effort > most:
                break
            again = self._interpreter.read(text, setting).meanings
            if [(found.identity, holder) for found, holder in again] == wanted:
                return text
        return None

    def drafts(self, reading: Reading) -> Iterator[str]:
        """From the best English to the phrases' own words. None has been read yet."""
        seen: set[str] = set()
        for draft in self._drafts(reading):
            if draft.text not in seen:
                seen.add(draft.text)
                yield draft.text

    def _drafts(self, reading: Reading) -> Iterator[Draft]:
        yield (best := self._draft(reading, frozenset()))
        liberties = best.liberties
        sets = (some for size in range(1, len(liberties) + 1) for some in combinations(liberties, size))
        for some in islice(sets, _MOST_DRAFTS):
            yield (draft := self._draft(reading, frozenset(some)))
            # Forgoing one liberty may make room for another.
            if instead := set(draft.liberties) - set(liberties):
                yield self._draft(reading, frozenset((*some, *instead)))
        forgone = frozenset[Liberty]()
        while liberties:
            forgone |= frozenset(liberties)
            liberties = (plain := self._draft(reading, forgone)).liberties
            yield plain
