"""Writes what a line means in house wording: the first pattern of each phrase, with nothing left unsaid."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..model.inflection import plural
from ..model.phrases import Alternatives, Pattern, Sense, Slot, SlotForm, SlotUse, Words
from .grammar import CLOSE, OPEN
from .interpreter import Interpreter, Meaning, Setting
from .pool import Fill, Reading
from .senses import is_given
from .values import leaf_of

_INLINE = "\ue000"
"""Stands for the subject of a given line, which the words before it have named."""


@dataclass(frozen=True)
class _Style:
    inlines: bool = True
    is_plural: bool = False
    is_given: bool = False


class ReadBack:
    def __init__(self, interpreter: Interpreter) -> None:
        self._interpreter, self._senses = interpreter, interpreter.senses

    def of_text(self, text: str, setting: Setting) -> str:
        """The text itself, if no house wording means the same."""
        meanings = self._interpreter.read(text, setting).meanings
        return (len(meanings) == 1 and self.of(meanings[0], setting)) or " ".join(text.split())

    def of(self, meaning: Meaning, setting: Setting) -> str | None:
        for text in self.drafts(meaning.reading):
            again = self._interpreter.read(text, setting).meanings
            if [(found.identity, holder) for found, holder in again] == [
                (meaning.reading.identity, meaning.holder)
            ]:
                return text
        return None

    def drafts(self, reading: Reading) -> Iterator[str]:
        for style in (_Style(), _Style(inlines=False)):
            text = self._written(reading, style).replace(OPEN, "").replace(CLOSE, "")
            text = re.sub(rf"(?:\b(?:has|gains) )?{_INLINE} ?", "", " ".join(text.split()))
            text = re.sub(r"\b(?:a|an) (?=(\w))", lambda a: "an " if _is_vowel(a) else "a ", text)
            text = re.sub(r"(?:^|(?<=\. )|(?<=• ))[a-z]", lambda first: first[0].upper(), text)
            text = re.sub(r" (?=[,.:;]\s|[,.]$|'s\b)", "", text)
            is_sentence = self._senses.phrase(reading).vocabulary == "sentence"
            yield text + "." if is_sentence and text[-1] != "." else text

    def _written(self, reading: Reading, style: _Style) -> str:
        phrase = self._senses.phrase(reading)
        if style.is_given and Sense.THIS in phrase.clauses.means and phrase.vocabulary == "group":
            return "it"
        said = {n for n, slot in enumerate(phrase.slots) if _is_said(slot, reading.fills[n])}
        is_wordy = any(Sense.WORDY in self._senses.of(inner) for _, inner in self._senses.inner(reading))
        spellings = (
            _spelt(p, said, reading) for p in (phrase.patterns[::-1] if is_wordy else phrase.patterns)
        )
        parts = next((p for p in spellings if p is not None and said <= set(p)), [reading.text])
        text, number = "", 1
        for part in parts:
            if isinstance(part, int):
                text += self._filled(phrase.slots[part], reading.fills[part], style)
                number = value if isinstance(value := reading.fills[part].value, int) else number
            else:
                text += part if isinstance(part, str) else part[number != 1]
        if style.is_plural and Sense.NOUN in phrase.clauses.means:
            before, space, last = text.rpartition(" ")
            return before + space + plural(last)
        return text

    def _filled(self, slot: Slot, fill: Fill, style: _Style) -> str:
        inner = fill.source or fill.value
        if not isinstance(inner, Reading):
            values = self._interpreter.parser.values
            return (isinstance(inner, int) and values.written(leaf_of(slot), inner)) or fill.text
        if slot.form != SlotForm.KEYWORD:
            is_head = slot.of in ("class", "noun")
            is_plural = is_head and (style.is_plural or slot.spelt_as == "plural")
            return self._written(inner, replace(style, is_plural=is_plural))
        if self._senses.phrase(inner).vocabulary == "keyword" and not inner.quoted:
            return self._written(inner, _Style(style.inlines))
        if style.inlines and not inner.quoted:
            text = self._written(inner, _Style(is_given=is_given(slot) or style.is_given))
            return re.sub("^(?:this|it) ", _INLINE, text) if slot.spelt_as == "" else text
        text = self._written(inner, _Style(style.inlines)).replace('"', "'")
        return f'"{text[0].upper()}{text[1:]}"'


_Part = str | int | tuple[str, str]
"""Words, a slot, or the words after the number 1 and after any other."""


def _spelt(pattern: Pattern, said: set[int], reading: Reading) -> list[_Part] | None:
    parts: list[_Part] = []
    for part in pattern:
        if isinstance(part, Words):
            parts.append(part.text)
        elif isinstance(part, SlotUse):
            if part.slot not in said and not reading.fills[part.slot].text:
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
    texts = sorted(
        ("".join(p.text if isinstance(p, Words) else "?" for p in run) for run in part.runs), key=len
    )
    is_pair = len(texts) == 2 and texts[1] in (texts[0] + "s", texts[0] + "es", plural(texts[0]))
    return (texts[0], texts[1]) if is_pair else None


def _is_said(slot: Slot, fill: Fill) -> bool:
    if slot.form in (SlotForm.TOLD, SlotForm.LITERAL):
        return False
    if slot.form == SlotForm.OWN_NAME:
        return bool(fill.text)
    return fill.value is not None and (fill.value != slot.default or bool(fill.end))


def _is_vowel(article: re.Match[str]) -> bool:
    following = article.string[article.end() :].lower()
    return following[0] in "aeiou" and not following.startswith(("uni", "one"))
