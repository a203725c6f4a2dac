"""Keeps only those fixes with which the whole card compiles, and not just the line."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from cardwright import Diagnostic

from ..diagnostics import Report
from .outline import Outline, Side
from .tree import Text

_Changes = Mapping[Text, Text | None]


def with_sound_fixes(
    found: list[Diagnostic], outline: Outline, check: Callable[[Outline, Report], object]
) -> Iterator[Diagnostic]:
    """A fix may bring no error that the card would not have without its refused lines."""
    if not any(fault.fixes for fault in found):
        yield from found
        return
    bullets = [text for one in outline.walk() for side in (one.common, *one.faces) for text in side.bullets]

    def bullet_of(fault: Diagnostic) -> Text | None:
        place = (fault.line, fault.column)
        return next((text for text in reversed(bullets) if _holds(text, place)), None)

    def errors(changes: _Changes) -> set[tuple[str, str]]:
        check(_changed(outline, changes), report := Report())
        return {(one.code, one.message) for one in report.diagnostics if one.severity == "error"}

    refused: _Changes = {text: None for one in found if one.severity == "error" and (text := bullet_of(one))}
    others = errors(refused)
    for fault in found:
        if fault.fixes and (text := bullet_of(fault)):
            place = (replace(text.span, length=0),)
            sound = (fix for fix in fault.fixes if errors({**refused, text: Text(fix, place)}) <= others)
            fault = replace(fault, fixes=tuple(sound))
        yield fault


def _holds(text: Text, place: tuple[int, int]) -> bool:
    line, column = place
    return any(
        span.line == line and span.column <= column <= span.column + span.length for span in text.spans
    )


def _changed(outline: Outline, changes: _Changes) -> Outline:
    def of_side(side: Side) -> Side:
        bullets = [new for text in side.bullets if (new := changes.get(text, text))]
        parts = [(declared, _changed(part, changes)) for declared, part in side.parts]
        return replace(side, bullets=bullets, parts=parts)

    return replace(outline, common=of_side(outline.common), faces=list(map(of_side, outline.faces)))
