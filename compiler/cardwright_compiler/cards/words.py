"""Splits card text into words, so that letter case, spacing and a closing full stop do not count."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from cardwright.contract.names import INVISIBLE, fold

from .tree import ALTERNATIVE

_ACCENTS = "\u0300-\u034e\u0350-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\u3099\u309a\ufe20-\ufe2f"
_LETTER = rf"(?:[^\W\d_{INVISIBLE}]|[{_ACCENTS}])"
_WORD = re.compile(rf"{_LETTER}(?:[{INVISIBLE}]*{_LETTER})*|[0-9](?:[{INVISIBLE}]*[0-9])*|[^\s{INVISIBLE}]")
_PLAIN_WORD = re.compile(r"[a-z]+|[0-9]+|\S")
_ICON = re.compile(r":[A-Za-z]\w*:|\{[A-Za-z][\w ]*\}|\[[A-Za-z][\w ]*\]")
_CLOSERS = ("", ALTERNATIVE, '"')

Words = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Wording:
    """A text and its folded words. A run of letters, a run of digits and any other mark are each a word."""

    text: str
    words: Words
    places: tuple[tuple[int, int], ...]

    def offsets(self, start: int, end: int) -> tuple[int, int]:
        """Where `words[start:end]` are in the text."""
        return self.places[start][0], self.places[end - 1][1]

    def typed(self, start: int, end: int) -> str:
        first, last = self.offsets(start, end)
        return " ".join(self.text[first:last].split())


@lru_cache(1024)
def split(text: str) -> Words:
    """Every word, full stops included."""
    return tuple(_folded(word) for word in _WORD.findall(text))


def wording(text: str, icons: Mapping[str, str] | None = None) -> Wording:
    """An icon counts as the words that it stands for, each at the icon's place."""
    return _wording(text, icons) if icons else _without_icons(text)


@lru_cache(1024)
def _without_icons(text: str) -> Wording:
    """Types, tags and stats are much the same from card to card."""
    return _wording(text, {})


def icons_in(text: str, icons: Mapping[str, str]) -> Iterator[tuple[str, int, int]]:
    """The name of each icon that is typed in a text, with where it starts and ends."""
    for icon in _ICON.finditer(text) if icons else ():
        if icons.get(name := "_".join(re.findall("[a-z0-9]+", icon[0].lower()))):
            yield name, *icon.span()


def _wording(text: str, icons: Mapping[str, str]) -> Wording:
    if text.isascii() and not (icons and _ICON.search(text)):
        return _plain_wording(text)
    found = [(_folded(word[0]), word.span()) for word in _WORD.finditer(text)]
    for name, start, end in icons_in(text, icons):
        before = [word for word in found if word[1][0] < start]
        after = [word for word in found if word[1][0] >= end]
        found = [*before, *((word, (start, end)) for word in split(icons[name])), *after]
    kept = _without_closing_stops([word for word, _ in found])
    return Wording(text, tuple(found[n][0] for n in kept), tuple(found[n][1] for n in kept))


def _plain_wording(text: str) -> Wording:
    found = list(_PLAIN_WORD.finditer(text.lower()))
    words = list(map(re.Match.group, found))
    kept = _without_closing_stops(words)
    return Wording(text, tuple([words[n] for n in kept]), tuple([found[n].span() for n in kept]))


def as_a_line(words: Words) -> Words:
    return tuple(words[n] for n in _without_closing_stops(list(words)))


def is_number(word: str) -> bool:
    return word.isascii() and word.isdigit()


def _folded(word: str) -> str:
    return word.lower() if word.isascii() else "x" if word == "×" else fold(word)


def _without_closing_stops(words: list[str]) -> list[int]:
    if "." not in words[:-1]:
        return list(range(len(words) - (words[-1:] == ["."])))
    kept, following, quotes = [], "", words.count('"')
    for position in reversed(range(len(words))):
        word = words[position]
        quotes -= word == '"'
        opens_a_quote = following == '"' and quotes % 2 == 0
        if word != "." or opens_a_quote or following not in (*_CLOSERS, "."):
            kept.append(position)
            following = word
    return kept[::-1]
