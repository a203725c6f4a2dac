"""How text is kept in one cell: several card lines, numbers as spreadsheets write them, and no formula."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator

from cardwright._names import PLAIN_PUNCTUATION

from ..cards.tree import ALTERNATIVE, BULLET

_GUARDED = re.compile(r"'*[=+\-@]")
_SCIENTIFIC = re.compile(r"[+-]?[0-9]([.,][0-9]+)?[eE][+-]?0*[0-9]")
_WHOLE_NUMBER = re.compile(r"([+-]?\d+)[.,]0{1,2}|([+-]?\d+)\.0{4,}")


def guarded(text: str) -> str:
    """A leading apostrophe tells a spreadsheet that this is no formula."""
    return f"'{text}" if _GUARDED.match(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _GUARDED.match(cell) else cell


def stat_value(cell: str) -> str:
    """`7.0` is 7, and a dash is no value. `1.000` may be a thousand, so it is left to be refused."""
    text = " ".join(unicodedata.normalize("NFKC", cell).translate(PLAIN_PUNCTUATION).split())
    if _SCIENTIFIC.fullmatch(text) and (number := float(text.replace(",", "."))).is_integer():
        return str(int(number))
    if whole := _WHOLE_NUMBER.fullmatch(text):
        return whole[1] or whole[2]
    return {"-": "", "n/a": "", "true": "yes", "false": "no"}.get(text.lower(), text)


def join_lines(lines: Iterable[str]) -> str:
    def is_plain(line: str) -> bool:
        return list(split_lines(line)) == [line] and not _GUARDED.match(line)

    return "\n".join(line if is_plain(line) else f"{ALTERNATIVE} {line}" for line in lines)


def split_lines(cell: str) -> Iterator[str]:
    """Lines are split at line breaks and, where they have no bullet, at each `;` outside brackets."""
    found: list[str] = []
    margin = 0
    for line in filter(str.strip, cell.expandtabs().split("\n")):
        text, indent = line.strip(), len(line) - len(line.lstrip())
        bullet = BULLET.match(text)
        text = text[bullet.end() :] if bullet else text
        if found and indent > margin + 1:
            found[-1] += f" {ALTERNATIVE} {text}" if bullet else f" {text}"
        else:
            margin = indent
            found += [text] if bullet else _split_at_semicolons(text)
    return (" ".join(line.split()) for line in found if line.strip())


def _split_at_semicolons(text: str) -> list[str]:
    parts, depth, quoted = [""], 0, False
    for character, plain in zip(text, text.translate(PLAIN_PUNCTUATION), strict=True):
        depth = max(0, depth + (plain in "([{") - (plain in ")]}"))
        quoted ^= plain == '"'
        if plain == ";" and not depth and not quoted:
            parts.append("")
        else:
            parts[-1] += character
    return parts
