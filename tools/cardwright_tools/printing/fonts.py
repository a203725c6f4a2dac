"""Fonts, with the widths and outlines of their characters."""

from __future__ import annotations

import importlib.resources
import io
import threading
import unicodedata
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import cache
from itertools import groupby

from fontTools.pens.svgPathPen import SVGPathPen
from fontTools.ttLib import TTFont

from cardwright.contract.digests import digest

_ALIKE = str.maketrans(dict.fromkeys("➣➢➤➔➜➝➞⇒⟶", "→") | dict.fromkeys("‐‑", "-"))
_UNSEEN = ("Cc", "Cf", "Cs")
_VARIATION_SELECTORS = range(0xFE00, 0xFE10)
_NONCHARACTERS = "\ufffe\uffff"
# From Hebrew to Myanmar, letters run from right to left, join or change places. They are set here one by one.
_SHAPED_SCRIPTS = range(0x0590, 0x10A0)


class Style(Enum):
    REGULAR = "Regular"
    BOLD = "Bold"
    ITALIC = "It"


class Font:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.name = f"f{digest(data).hex()[:8]}"
        tables = TTFont(io.BytesIO(data))
        self.units: int = tables["head"].unitsPerEm
        self._glyph_names: dict[int, str] = tables.getBestCmap()
        self.has_true_type_outlines = "glyf" in tables
        self._glyphs = tables.getGlyphSet()
        advances = tables["hmtx"]
        self.widths: dict[str, float] = {
            chr(code): advances[name][0] / self.units
            for code, name in self._glyph_names.items()
            if code not in _SHAPED_SCRIPTS
        }
        self._outlines: dict[str, str] = {}
        self._reading = threading.Lock()

    def outline(self, character: str) -> str:
        """An SVG path in the font's units, with y running up."""
        with self._reading:
            if character not in self._outlines:
                pen = SVGPathPen(self._glyphs, ntos=lambda number: f"{number:.0f}")
                self._glyphs[self._glyph_names[ord(character)]].draw(pen)
                self._outlines[character] = pen.getCommands()
            return self._outlines[character]


@cache
def house_font(style: Style) -> Font:
    files = importlib.resources.files("font_source_sans_pro") / "files"
    return Font((files / f"SourceSansPro-{style.value}.ttf").read_bytes())


def printable(text: str) -> str:
    """The same to the eye, in the characters that a font is most likely to have."""
    if text.isascii() and text.isprintable():
        return text
    return "".join(
        character
        for character in unicodedata.normalize("NFC", text).translate(_ALIKE)
        if character.isspace()
        or not (
            unicodedata.category(character) in _UNSEEN
            or ord(character) in _VARIATION_SELECTORS
            or character in _NONCHARACTERS
        )
    )


def runs(text: str, style: Style, others: Sequence[Font]) -> Iterator[tuple[str, Font | None]]:
    """Splits a text by the first font that has each character, or None."""
    fonts = (house_font(style), house_font(Style.REGULAR), *others)
    for font, characters in groupby(text, lambda one: next((f for f in fonts if one in f.widths), None)):
        yield "".join(characters), font


def width_of(text: str, font: Font | None) -> float:
    """In ems."""
    if font:
        return sum(map(font.widths.__getitem__, text))
    return sum(0.6 if unicodedata.east_asian_width(one) == "N" and one < "\u2000" else 1 for one in text)
