"""Splits card text into words, so that letter case, spacing and a closing full stop do not count."""

from __future__ import annotations

import re
from dataclasses import dataclass

from cardwright.contract.names import INVISIBLE, fold

from .tree import ALTERNATIVE

_ACCENTS = "\u0300-\u034e\u0350-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\u3099\u309a\ufe20-\ufe2f"
_LETTER = rf"(?:[^\W\d_{INVISIBLE}]|[{_ACCENTS}])"
_WORD = re.compile(rf"{_LETTER}(?:[{INVISIBLE}]*{_LETTER})*|[0-9](?:[{INVISIBLE}]*[0-9])*|[^\s{INVISIBLE}]")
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


def split(text: str) -> Words:
    """Every word, full stops included."""
    return tuple(_folded(word) for word in _WORD.findall(text))


def wording(text: str) -> Wording:
    found = list(_WORD.finditer(text))
    words = [_folded(word[0]) for word in found]
    kept = _without_closing_stops(words)
    return Wording(text, tuple(words[n] for n in kept), tuple(found[n].span() for n in kept))


def as_a_line(words: Words) -> Words:
    return tuple(words[n] for n in _without_closing_stops(list(words)))


def is_number(word: str) -> bool:
    return word.isascii() and word.isdigit()


def _folded(word: str) -> str:
    return word.lower() if word.isascii() else "x" if word == "×" else fold(word)


def _without_closing_stops(words: list[str]) -> list[int]:
    kept, following, quotes = [], "", words.count('"')
    for position in reversed(range(len(words))):
        word = words[position]
        quotes -= word == '"'
        opens_a_quote = following == '"' and quotes % 2 == 0
        if word != "." or opens_a_quote or following not in (*_CLOSERS, "."):
            kept.append(position)
            following = word
    return kept[::-1]


_IRREGULAR_PLURALS = {
    "child": "children",
    "foot": "feet",
    "goose": "geese",
    "mouse": "mice",
    "ox": "oxen",
    "die": "dice",
}


def plural(word: str) -> str:
    if word in _IRREGULAR_PLURALS:
        return _IRREGULAR_PLURALS[word]
    for ending, changed in (
        ("(?<!hu)(?<!sha)man", "men"),
        ("(?<=l|r)f|(?<=i)fe|(?<=ie|ea)f", "ves"),
        ("(?<=[^aeiou])y", "ies"),
    ):
        if re.search(f"(?:{ending})$", word):
            return re.sub(f"(?:{ending})$", changed, word)
    return word + ("es" if re.search("(?:s|x|z|ch|sh|hero)$", word) else "s")
