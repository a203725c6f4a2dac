"""Finds the numbers that a card line prints, and writes each anew in the same style."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from cardwright.contract.names import spoken
from cardwright_compiler import CardLine, Reading, Rules, SlotForm

_SPELT = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_WORDS = _SPELT.split()
# Digits after a lone letter name a place or a die, as in b2 and d6.
_NUMBER = re.compile(
    rf"(?P<sign>(?<![\w)])[-+−–])?(?<!\d)(?<!\b[a-wyz])(?P<digits>\d{{1,9}})(?!\d|st\b|nd\b|rd\b|th\b)"
    rf"|\b(?P<word>{'|'.join(_WORDS)})\b",
    re.IGNORECASE,
)
_NEXT_WORD = re.compile(r" ([^\W\d]+)")
_COUNTABLE = re.compile(r"([^\W\d]+)\[(e?s)\]")
_WORDS_BEFORE_A_NOUN = 2
_ENDS_A_COUNT = {
    "to",
    "for",
    "from",
    "of",
    "in",
    "on",
    "or",
    "and",
    "if",
    "when",
    "per",
    "against",
    "by",
    "with",
}


@dataclass(frozen=True)
class TextNumber:
    start: int
    end: int
    value: int
    slot: str  # the name of the slot that it fills; empty if it is only one of a phrase's words
    is_signed: bool
    word: str  # as typed, if it is spelt out
    noun: tuple[int, int, str] | None  # the start and end of what it counts, and that word's other form

    def written(self, raw: str, value: int) -> tuple[int, str]:
        """Where the text that it replaces ends, and the new text. The noun agrees with the new number."""
        number = f"{value:+d}" if self.is_signed else str(value)
        if self.word and 0 <= value < len(_WORDS):
            number = _WORDS[value].capitalize() if self.word[0].isupper() else _WORDS[value]
        if self.noun and (abs(value) == 1) != (abs(self.value) == 1):
            start, end, other_form = self.noun
            return end, number + raw[self.end : start] + other_form
        return self.end, number


class _Slot(NamedTuple):
    name: str
    start: int
    end: int
    size: int | None  # of its value, if that has no place in the line

    def holds(self, typed: re.Match[str]) -> bool:
        return self.start < typed.end() <= self.end


def plurals_of(rules: Rules) -> dict[str, str]:
    """The nouns that the game's phrases take in either number."""
    texts = " ".join(text for phrase in rules.phrases for text in phrase.texts)
    return {"die": "dice"} | {noun: noun + ending for noun, ending in _COUNTABLE.findall(texts)}


def numbers_in(line: CardLine, rules: Rules, plurals: Mapping[str, str]) -> Iterator[TextNumber]:
    raw, slots = line.text.raw, list(_numeric_slots(line.reading, rules))
    found = list(_NUMBER.finditer(raw))
    names: dict[int, str] = {}
    free = [typed for typed in found if not any(slot.holds(typed) for slot in slots)]
    for slot in slots:
        if within := list(filter(slot.holds, found)):
            names.setdefault(within[-1].start(), slot.name)  # The number of a range is its last.
        elif alike := [typed for typed in free if abs(_value(typed)) == slot.size]:
            # A wording may work a number out, as "2 less" gives -2, and it then has no place in the line.
            names[alike[0].start()] = slot.name
            free.remove(alike[0])
    for typed in found:
        value = _value(typed)
        noun = _counted_noun(raw, typed.end(), abs(value) == 1, plurals)
        name = names.get(typed.start(), "")
        yield TextNumber(*typed.span(), value, name, bool(typed["sign"]), typed["word"] or "", noun)


def _value(typed: re.Match[str]) -> int:
    if typed["word"]:
        return _WORDS.index(typed["word"].casefold())
    return int(typed["digits"]) * (1 if typed["sign"] in (None, "+") else -1)


def _numeric_slots(reading: Reading, rules: Rules) -> Iterator[_Slot]:
    for slot, fill in zip(rules.phrases[reading.phrase - 1].slots, reading.fills, strict=True):
        inner = fill.source or fill.value
        if slot.form in (SlotForm.NUMBER, SlotForm.SIGNED, SlotForm.RANGE):
            is_worked_out = slot.form != SlotForm.RANGE and not fill.end
            size = abs(inner) if is_worked_out and isinstance(inner, int) else None
            yield _Slot(spoken(slot.name), fill.start, fill.end, size)
        elif isinstance(inner, Reading) and slot.form != SlotForm.LITERAL:
            yield from _numeric_slots(inner, rules)


def _counted_noun(
    raw: str, start: int, is_one: bool, plurals: Mapping[str, str]
) -> tuple[int, int, str] | None:
    other_forms = plurals if is_one else {several: one for one, several in plurals.items()}
    noun = None
    for _ in range(1 + _WORDS_BEFORE_A_NOUN):
        word = _NEXT_WORD.match(raw, start)
        if not word or word[1] in _ENDS_A_COUNT or (noun and word[1] not in other_forms):
            break
        if word[1] in other_forms:  # In "1 attack die", the last noun is the one that is counted.
            noun = (word.start(1), word.end(1), other_forms[word[1]])
        start = word.end()
    return noun
