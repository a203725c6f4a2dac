"""Puts the words that a module is given into its texts.

`$Verb` is the pattern as it was given, and `$Verb.first` is its first spelling. An ending such as `$Verb.ed`
inflects each spelling.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping

from ..model.inflection import gerund, participle, past, plural, third_person

_USE = re.compile(r"\$([A-Z]\w*)(\.first\b)?(?:\.(plural|s|past|ed|ing)\b)?")
_VERB_ENDINGS: dict[str, Callable[[str], str]] = {
    "s": third_person,
    "past": past,
    "ed": participle,
    "ing": gerund,
}
_PASSED_ON = re.compile(r"^<([^<>]*)>$")
_OUTER_BAR = re.compile(r"\|(?![^<\[]*[>\]])")


def is_quoted(argument: str) -> bool:
    return argument.startswith('"')


def with_words(raw: str, given: Mapping[str, str]) -> str:
    def put(found: re.Match[str]) -> str:
        argument = given.get(found[1], "")
        if not is_quoted(argument):
            return found[0]
        spellings = _OUTER_BAR.split(_PASSED_ON.sub(r"\1", argument[1:-1]))
        inflected = [_inflected(one, found[3]) for one in (spellings[:1] if found[2] else spellings)]
        return inflected[0] if len(inflected) == 1 else f"<{'|'.join(inflected)}>"

    return _USE.sub(put, raw) if "$" in raw else raw


def _inflected(words: str, ending: str | None) -> str:
    """A verb changes its first word, and a noun its last."""
    if ending is None:
        return words
    if ending == "plural":
        before, space, last = words.rpartition(" ")
        return before + space + plural(last)
    first, space, rest = words.partition(" ")
    return _VERB_ENDINGS[ending](first) + space + rest
