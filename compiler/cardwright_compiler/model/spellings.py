"""The ways in which a pattern can be written out.

Each optional part doubles them, so a pattern with many is spelt one word at a time, each spelling naming
the rest of the pattern that follows it.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from math import prod
from typing import NamedTuple

from .phrases import Alternatives, Pattern, SlotUse, Words

MOST_SPELLINGS_OF_A_WORD = 65_536
_MOST_SPELT_WHOLE = 256

Run = tuple[str | int, ...]
"""Texts and slot numbers. Texts that touch are joined: `card[s]` is one word."""


class Spelling(NamedTuple):
    run: Run
    rest: Pattern = ()


def spell(pattern: Pattern, most_spelt_whole: int = _MOST_SPELT_WHOLE) -> Iterator[Spelling]:
    by_word = _count(pattern) > most_spelt_whole
    pending: list[tuple[Run, Pattern]] = [((), pattern)]
    while pending:
        run, rest = pending.pop()
        if not rest:
            yield Spelling(run)
        elif by_word and _has_a_word(run) and (_ends_a_word(run) or _begins_a_word(rest)):
            yield Spelling(run, rest)
            if may_be_empty(rest):
                yield Spelling(run)
        elif isinstance(head := rest[0], Alternatives):
            pending += [(run, choice + rest[1:]) for choice in reversed(head.runs)]
        elif isinstance(head, SlotUse):
            pending.append(((*run, head.slot), rest[1:]))
        elif run and isinstance(run[-1], str):
            pending.append(((*run[:-1], run[-1] + head.text), rest[1:]))
        else:
            pending.append(((*run, head.text), rest[1:]))


def has_an_endless_word(pattern: Pattern) -> bool:
    """Whether so many optional parts touch that one word has too many spellings to list."""
    parts, seen = [pattern], {pattern}
    for part in parts:
        spellings = list(islice(spell(part), MOST_SPELLINGS_OF_A_WORD + 1))
        if len(spellings) > MOST_SPELLINGS_OF_A_WORD:
            return True
        rests = {spelling.rest for spelling in spellings} - seen
        seen |= rests
        parts += rests
    return False


def may_be_empty(pattern: Pattern) -> bool:
    return all(
        any(map(may_be_empty, part.runs))
        if isinstance(part, Alternatives)
        else isinstance(part, Words) and not part.text.strip(" .")
        for part in pattern
    )


def _count(pattern: Pattern) -> int:
    return prod(sum(map(_count, part.runs)) for part in pattern if isinstance(part, Alternatives))


def _has_a_word(run: Run) -> bool:
    return any(isinstance(part, int) or part.strip() for part in run)


def _ends_a_word(run: Run) -> bool:
    return isinstance(run[-1], str) and not run[-1][-1:].isalnum()


def _begins_a_word(pattern: Pattern) -> bool:
    """Whether no spelling of it could run on from the word before."""
    for part in pattern:
        if isinstance(part, SlotUse):
            return True
        if isinstance(part, Words):
            return not part.text[:1].isalnum()
        if not all(map(_begins_a_word, part.runs)):
            return False
        if not any(map(may_be_empty, part.runs)):
            break
    return True
