"""Other ways to say what the phrases say. They have no code, so a battle pays nothing for them."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..diagnostics import Span
from .phrases import Pattern, Slot

GAP = "?"
"""Begins the name of a slot that a wording leaves for a wording around it to fill."""
CONTINUATION = "continuation"
"""The class of words with which a bullet carries on the one above it."""
PERSON = "person"
"""The class of words for pieces that a card may call "he" or "she"."""


@dataclass(frozen=True)
class WordingCategory:
    means: str  # a vocabulary, "trigger" or `LINE`; nothing for a class of words
    kind: str = ""


@dataclass(frozen=True, eq=False)
class Paraphrase:
    """A pattern, and the same in the words of phrases. A rewrite's pattern is in those words too."""

    category: str
    span: Span
    pattern: Pattern
    slots: tuple[Slot, ...] = ()
    meaning: Pattern = ()
    fillings: tuple[tuple[str, Pattern], ...] = ()  # each for the gaps of one vocabulary
    cost: int = 0


@dataclass
class Wordings:
    categories: dict[str, WordingCategory] = field(default_factory=dict)
    paraphrases: list[Paraphrase] = field(default_factory=list)
    rewrites: list[Paraphrase] = field(default_factory=list)
    readbacks: list[Paraphrase] = field(default_factory=list)  # house wordings for phrases that combine badly
    synonyms: dict[str, list[Paraphrase]] = field(default_factory=dict)  # by the words that they stand for
    icons: dict[str, str] = field(default_factory=dict)
