"""Differences between lists of lines or of words."""

from __future__ import annotations

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple


class Hunk(NamedTuple):
    start: int
    end: int
    new: tuple[str, ...]


def hunks(old: Sequence[str], new: Sequence[str]) -> list[Hunk]:
    """What turns `old` into `new`."""
    # difflib is slow on thousands of lines that look alike, and most edits touch a few.
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    return [
        Hunk(head + start, head + end, tuple(new[first:last]))
        for tag, start, end, first, last in SequenceMatcher(None, old, new).get_opcodes()
        if tag != "equal"
    ]


def _shared(one: Sequence[str], other: Sequence[str]) -> int:
    differing = (n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def applied(old: Sequence[str], changes: Sequence[Hunk]) -> list[str]:
    parts = list(old)
    for start, end, new in reversed(changes):
        parts[start:end] = new
    return parts


def merged(base: Sequence[str], one: Sequence[str], other: Sequence[str]) -> list[str] | None:
    """With the changes of both, or None if two of them touch the same place."""
    changes = sorted({*hunks(base, one), *hunks(base, other)})
    if any(first.end > second.start or first.start == second.start for first, second in pairwise(changes)):
        return None
    return applied(base, changes)
