"""How the words of a scenario are cut up, and found in what a battle says."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from cardwright.contract.names import fold_word

from .model import Text

_MOST_LISTED = 12


def split(whole: Text, separator: str) -> list[Text]:
    """Cuts at each match of a pattern that stands outside double quotes."""
    cuts = [found for found in re.finditer(f'"[^"]*"|({separator})', whole.text, re.IGNORECASE) if found[1]]
    starts, ends = [0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), len(whole.text)]
    parts = []
    for start, end in zip(starts, ends, strict=True):
        part = whole.text[start:end].strip()
        offset = whole.text.index(part, start)
        inside = offset + len(part) <= whole.span.length  # A continued line runs past its span.
        parts.append(Text(part, whole.span.part(offset, max(1, len(part))) if inside else whole.span))
    return parts


@lru_cache(maxsize=8192)
def bare(text: str) -> str:
    return " ".join(fold_word(text).replace('"', "").split())


def reads(text: str, typed: str) -> bool:
    return bare(text) == re.sub(r" #1(?!\d)", "", bare(typed))


def contains(text: str, typed: str) -> bool:
    return _pattern(typed).search(bare(text)) is not None


@lru_cache(maxsize=4096)
def _pattern(typed: str) -> re.Pattern[str]:
    """A number is matched whole, and "#1" stands for the copy that has no number."""
    wanted = bare(typed)
    body = r"(?! #\d)".join(map(re.escape, re.split(r" #1(?!\d)", wanted)))
    before = r"(?<!\d)" if wanted[:1].isdigit() else ""
    after = r"(?!\d)" if wanted[-1:].isdigit() else ""
    return re.compile(before + body + after)


def listing(texts: Iterable[str]) -> str:
    listed = [f'"{text}"' for text in texts]
    more = f" and {len(listed) - _MOST_LISTED} more" if len(listed) > _MOST_LISTED else ""
    return ", ".join(listed[:_MOST_LISTED]) + more
