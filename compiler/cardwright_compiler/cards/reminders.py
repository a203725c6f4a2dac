"""Tells reminder text, which may be deleted, from words that say something more."""

from __future__ import annotations

from difflib import SequenceMatcher

from ..model.phrases import Phrase
from .pool import Reading
from .words import Words, is_number, split

_LIKE = 0.6
_TELLING_LETTERS = 5
_LIMITS = frozenset(("only", "if", "unless", "except", "but", "against", "while", "once", "until", "instead"))


def reminder_of(phrase: Phrase, keyword: Reading) -> Words:
    parts = (part if isinstance(part, str) else keyword.fills[part].text for part in phrase.clauses.reminder)
    return split("".join(parts))


def is_copy(words: Words, reminder: Words) -> bool:
    return _bare(words) == _bare(reminder) != ()


def is_like(words: Words, reminder: Words) -> bool:
    return (
        _adds_nothing(words, reminder)
        and SequenceMatcher(None, _bare(words), _bare(reminder)).ratio() >= _LIKE
    )


def may_explain(words: Words, reminder: Words) -> bool:
    """Whether it could be the reminder in other words."""
    shared = any(len(word) >= _TELLING_LETTERS and word in reminder for word in words)
    return shared and len(_bare(words)) >= 4 and _adds_nothing(words, reminder)


def _adds_nothing(words: Words, reminder: Words) -> bool:
    """A number or a limit that the reminder lacks is a rule of its own."""
    return all(word in reminder for word in words if is_number(word) or word in _LIMITS)


def _bare(words: Words) -> Words:
    return tuple(word for word in words if word.isalnum())
