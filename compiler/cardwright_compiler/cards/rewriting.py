"""Applies the rules' rewrites, which bring readings of one meaning into one shape."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property

from ..model.wordings import Paraphrase
from .pool import Fill, Reading
from .templates import Templates, instantiated
from .values import Context, Names

_MOST_STEPS = 200


class Rewriter:
    def __init__(self, rewrites: list[Paraphrase], templates: Templates) -> None:
        self._rewrites, self._templates = rewrites, templates
        self._meanings = cache(self._first_meaning)

    @cached_property
    def _by_phrase(self) -> dict[int, list[tuple[Reading, Paraphrase]]]:
        found = defaultdict(list)
        for rewrite in self._rewrites:
            for _, pattern in self._templates.skeletons(rewrite, rewrite.pattern, Context(Names())):
                found[pattern.phrase].append((pattern, rewrite))
        return found

    @cached_property
    def _rewritable(self) -> int:
        return sum(1 << phrase for phrase in self._by_phrase)

    def rewritten(self, reading: Reading) -> Reading:
        return self._shaped(reading, iter(range(_MOST_STEPS)))

    def _shaped(self, reading: Reading, steps: Iterator[int]) -> Reading:
        fills, rewritable = None, self._rewritable
        for number, fill in enumerate(reading.fills):
            if type(old := fill.value) is not Reading or old.is_in_shape or not old.phrases & rewritable:
                continue
            if (new := self._shaped(old, steps)) is not old:
                fills = fills or list(reading.fills)
                fills[number] = Fill(fill.text, new, fill.start, fill.end)
        found = reading.with_fills(fills) if fills else reading
        if found.phrase in self._by_phrase and (changed := self._changed(found)):
            return found if next(steps, None) is None else self._shaped(changed, steps)
        found.is_in_shape = True
        return found

    def _changed(self, reading: Reading) -> Reading | None:
        lacking = ~(reading.phrases | 1)
        for pattern, rewrite in self._by_phrase[reading.phrase]:
            holes: dict[str, Fill] = {}
            if not pattern.phrases & lacking and _matches(pattern, reading, holes):
                for meaning in self._meanings(rewrite):
                    changed = instantiated(meaning, holes, reading, {})
                    if changed.identity != reading.identity:
                        return changed.marked(reading.implied, reading.quoted)
        return None

    def _first_meaning(self, rewrite: Paraphrase) -> list[Reading]:
        meanings = self._templates.skeletons(rewrite, rewrite.meaning, Context(Names()))
        return [meaning for _, meaning in meanings[:1]]


def _matches(pattern: Reading, reading: Reading, holes: dict[str, Fill]) -> bool:
    if not pattern.phrase:
        holes[pattern.text] = reading.as_fill()
        return True
    if pattern.phrase != reading.phrase:
        return False
    for wanted, fill in zip(pattern.fills, reading.fills, strict=True):
        if type(wanted.value) is not Reading:
            if wanted.value != fill.value:
                return False
        elif type(fill.value) is not Reading or not _matches(wanted.value, fill.value, holes):
            return False
    return True
