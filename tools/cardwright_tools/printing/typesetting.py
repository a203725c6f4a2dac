"""Breaks text into lines. Widths are in ems until a size is chosen."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from .assets import Picture
from .fonts import Font, Style, house_font, printable, runs, width_of
from .shapes import Box, Image, Letters, Shape

LEADING = 1.22
_BASELINE = 0.9
_SPACE = 0.2
_BADGE_SIZE, _BADGE_PADDING = 0.76, 0.28
_ICON_SIZE = 1.1


@dataclass(frozen=True, slots=True)
class Piece:
    """Characters of one font, an icon's picture, or the badge that stands for an icon that has none."""

    text: str
    font: Font | None
    colour: str
    width: float
    may_break: bool = False  # before it
    picture: Picture | None = None
    is_badge: bool = False

    @property
    def is_space(self) -> bool:
        return self.text == " "

    @property
    def is_text(self) -> bool:
        return not self.is_badge and not self.picture


def pieces_of(text: str, style: Style, colour: str, fonts: Sequence[Font]) -> list[Piece]:
    """A no-break space holds its words together."""
    found = []
    for word in re.findall(r"[^\S\xa0]+|[\S\xa0]+", printable(text)):
        if word.isspace() and word != "\xa0":
            found.append(Piece(" ", house_font(style), colour, _SPACE, may_break=True))
            continue
        for run, font in runs(word.replace("\xa0", " "), style, fonts):
            # Scripts with wide characters put no spaces between words.
            is_wide = width_of(run[0], font) >= 1 and run[0] > "\u2e7f"
            for part in run if is_wide else [run]:
                found.append(Piece(part, font, colour, width_of(part, font), is_wide))
    return found


def icon(words: str, picture: Picture | None, colour: str) -> Piece:
    if picture:
        return Piece(words, None, colour, _ICON_SIZE * picture.width / picture.height, picture=picture)
    font = house_font(Style.BOLD)
    label = "".join(one if one in font.widths else "?" for one in words.upper())
    return Piece(label, font, colour, width_of(label, font) * _BADGE_SIZE + 2 * _BADGE_PADDING, is_badge=True)


def wrapped(pieces: Sequence[Piece], width: float) -> list[list[Piece]]:
    lines: list[list[Piece]] = [[]]
    used = 0.0
    for word in _words(pieces, width):
        length = sum(piece.width for piece in word)
        if lines[-1] and used + length > width:
            lines.append([])
            used = 0
        if not lines[-1] and word[0].is_space:
            word, length = word[1:], length - word[0].width
        lines[-1] += word
        used += length
    return [line for line in lines if line]


def _words(pieces: Sequence[Piece], width: float) -> Iterator[list[Piece]]:
    """What cannot be split, each with the space before it. A word longer than a line is split anywhere."""
    words: list[list[Piece]] = []
    for piece in pieces:
        if piece.may_break or not words:
            words.append([])
        words[-1].append(piece)
    for word in words:
        if sum(piece.width for piece in word if not piece.is_space) <= width:
            yield word
            continue
        for piece in word:
            if piece.is_text:
                yield from ([replace(piece, text=c, width=width_of(c, piece.font))] for c in piece.text)
            else:
                yield [piece]


def length_of(line: Sequence[Piece]) -> float:
    return sum(piece.width for piece in line)


def set_line(line: Sequence[Piece], x: float, top: float, size: float) -> list[Shape]:
    shapes: list[Shape] = []
    y = top + _BASELINE * size
    for piece in _joined(line):
        width = piece.width * size
        if piece.picture:
            shapes.append(Image(x, y - 0.88 * size, width, _ICON_SIZE * size, piece.picture, covers=False))
        elif piece.is_badge:
            shapes.append(Box(x, y - 0.8 * size, width, size, piece.colour, 0.25 * size))
            left, small = x + _BADGE_PADDING * size, _BADGE_SIZE * size
            shapes.append(Letters(left, y - 0.05 * size, piece.text, piece.font, small, "#ffffff"))
        else:
            shapes.append(Letters(x, y, piece.text, piece.font, size, piece.colour))
        x += width
    return shapes


def _joined(line: Sequence[Piece]) -> list[Piece]:
    """Neighbours that look alike become one, so that a page's text can be searched and copied."""
    joined: list[Piece] = []
    for piece in line:
        last = joined[-1] if joined else None
        if last and last.is_text and piece.is_text and (last.font, last.colour) == (piece.font, piece.colour):
            joined[-1] = Piece(last.text + piece.text, last.font, last.colour, last.width + piece.width)
        else:
            joined.append(piece)
    return joined
