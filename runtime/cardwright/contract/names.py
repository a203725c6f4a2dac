"""How typed names are compared, and what to suggest when one is not found."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable

PLAIN_PUNCTUATION = str.maketrans("‘’‚‛ʼ“”„‟‐‑‒–—−", "'''''\"\"\"\"------")
INVISIBLE = (
    "\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    "\u3164\ufe00-\ufe0f\ufeff\uffa0\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
)
"""Unicode's default ignorable code points, as the inside of a regular expression's character class."""


def visible(text: str) -> str:
    return text if text.isascii() else re.sub(f"[{INVISIBLE}]", "", text)


def fold(name: str) -> str:
    """The form in which names match: whatever the case, spacing, quotes, composition and invisible marks."""
    if not name.isascii():
        name = unicodedata.normalize("NFC", unicodedata.normalize("NFD", visible(name)).casefold())
        name = name.translate(PLAIN_PUNCTUATION)
    return " ".join(name.lower().split())


def spoken(identifier: str) -> str:
    """A name from the rules as it is printed and typed on cards."""
    return identifier.replace("_", " ")


def fold_word(identifier: str) -> str:
    return fold(spoken(identifier))


def nearest(typed: str, known: Iterable[str]) -> str | None:
    import difflib

    by_fold = {fold_word(name): name for name in sorted(known)}
    wanted = fold_word(typed)[:200]
    close = difflib.get_close_matches(wanted, by_fold, n=1, cutoff=0.6)
    close = close or [name for name in by_fold if len(wanted) > 2 and wanted in name]
    return by_fold[close[0]] if close else None


def suggest(typed: str, known: Iterable[str]) -> str:
    """One sentence: the nearest name, or else some of the names there are."""
    names = sorted(set(known))
    if (best := nearest(typed, names)) is not None:
        return f'Did you mean "{best}"?'
    if not names:
        return "There are none."
    return f"The choices are: {', '.join(names[:12])}{', ...' if len(names) > 12 else '.'}"
