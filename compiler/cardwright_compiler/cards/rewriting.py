"""Applies the rules' rewrites, which bring readings of one meaning into one shape."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from functools import cached_property

from ..model.wordings import Paraphrase
from .pool import Fill, Reading
from .templates import Templates, instantiated
from .values import Context, Names

_MOST_STEPS = 200


class Rewriter:
    def __init__(self, rewrites: list[Paraphrase], templates: Templates) -> None:
        self._rewrites, self._templates = rewrites, templates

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
        steps = iter(range(_MOST_STEPS))

        def of(found: Reading) -> Reading:
            found = found.with_inner(lambda _, inner: of(inner), self._rewritable)
            changed = self._changed(found)
            return of(changed) if changed and next(steps, None) is not None else found

        return of(reading)

    def _changed(self, reading: Reading) -> Reading | None:
        for pattern, rewrite in self._by_phrase.get(reading.phrase, ()):
            holes: dict[str, Fill] = {}
            if not pattern.phrases & ~(reading.phrases | 1) and _matches(pattern, reading, holes):
                meanings = self._templates.skeletons(rewrite, rewrite.meaning, Context(Names()))
                for _, meaning in meanings[:1]:
                    changed = instantiated(meaning, holes, reading, {})
                    if changed.identity != reading.identity:
                        return replace(changed, quoted=reading.quoted, implied=reading.implied)
        return None


def _matches(pattern: Reading, reading: Reading, holes: dict[str, Fill]) -> bool:
    if not pattern.phrase:
        holes[pattern.text] = reading.as_fill()
        return True
    return pattern.phrase == reading.phrase and all(
        isinstance(fill.value, Reading) and _matches(wanted.value, fill.value, holes)
        if isinstance(wanted.value, Reading)
        else wanted.value == fill.value
        for wanted, fill in zip(pattern.fills, reading.fills, strict=True)
    )
