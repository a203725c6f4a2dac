"""How text is kept in one cell: several card lines, numbers as spreadsheets write them, and no formula."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator

from cardwright.contract.names import PLAIN_PUNCTUATION, fold

from ..cards.tree import ALTERNATIVE, BULLET

UNCALCULATED = "#UNCALCULATED"
# Programs translate the names of errors, but keep their form.
_ERROR = re.compile(r"#[¡¿]?[A-ZÀ-ÞĄ-ŽА-Я][A-ZÀ-ÞĄ-ŽА-Я/_0.]+[!?]|#N/?[ADV]|#GETTING_DATA|Err:\d{3}|#{3,}")
_TAG = re.compile(r"[^,;/|\n]+")
_TICKS = {
    **dict.fromkeys(("yes", "y", "x", "1", "✓", "✔", "☑", "✅"), True),
    **dict.fromkeys(("", "no", "n", "0", "☐"), False),
}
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


def is_error_value(cell: str) -> bool:
    return bool(_ERROR.fullmatch(cell))


def tick(cell: str) -> bool | None:
    """None if the cell says neither yes nor no."""
    return _TICKS.get(fold(stat_value(cell)))


def split_tags(cell: str) -> list[str]:
    return [tag.strip() for tag in _TAG.findall(cell) if tag.strip()]


def split_list(line: str) -> list[str]:
    return [piece.strip() for piece in _split_outside_brackets(line, ",;/|") if piece.strip()]


def join_lines(lines: Iterable[str]) -> str:
    def is_plain(line: str) -> bool:
        return list(split_lines(line)) == [line] and not _GUARDED.match(line)

    return "\n".join(line if is_plain(line) else f"{ALTERNATIVE} {line}" for line in lines)


def split_lines(cell: str) -> Iterator[str]:
    """Lines are split at line breaks and, where they have no bullet, at each `;` outside brackets.

    A line goes on where it is indented, after a comma, and with the bullets that follow a colon.
    """
    found: list[str] = []
    margin, takes_alternatives = 0, False
    for line in filter(str.strip, cell.expandtabs().split("\n")):
        text, indent = line.strip(), len(line) - len(line.lstrip())
        bullet = BULLET.match(text)
        text = text[bullet.end() :] if bullet else text
        goes_on = takes_alternatives if bullet else bool(found) and found[-1].endswith(",")
        if goes_on or (found and indent > margin + 1):
            found[-1] += f" {ALTERNATIVE} {text}" if bullet else f" {text}"
        else:
            margin = indent
            found += [text] if bullet else _split_outside_brackets(text, ";")
        if not bullet:
            takes_alternatives = text.endswith(":")
    return (" ".join(line.split()) for line in found if line.strip())


def _split_outside_brackets(text: str, marks: str) -> list[str]:
    parts, depth, quoted = [""], 0, False
    for character, plain in zip(text, text.translate(PLAIN_PUNCTUATION), strict=True):
        depth = max(0, depth + (plain in "([{") - (plain in ")]}"))
        quoted ^= plain == '"'
        if plain in marks and not depth and not quoted:
            parts.append("")
        else:
            parts[-1] += character
    return parts
