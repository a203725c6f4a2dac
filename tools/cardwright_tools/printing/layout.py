"""The one layout of a card: a heading, a window for art, the text, and the stats at the foot."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from .assets import Picture
from .content import Paragraph, Voice
from .fonts import Style
from .shapes import HEIGHT, WIDTH, Box, Image, Shape
from .typesetting import LEADING, Piece, length_of, set_line, wrapped

Setter = Callable[[str, Style, str], list[Piece]]
"""Gives the pieces of a text, in a style and a colour."""

WHITE, _BLACK, _GREY, _RED = "#ffffff", "#1c1c1e", "#55555a", "#b3261e"
_FRAME, _MARGIN = 6, 12
_MEASURE = WIDTH - 2 * _MARGIN
_GAP = 5
_USUAL_SIZE, _SIZE_BESIDE_ART, _LEAST_SIZE = 9.0, 6.5, 3.0
_TALLEST_WINDOW, _USUAL_WINDOW, _LEAST_WINDOW = 112, 64, 32
_MOST_HEADING, _MOST_STATS = 34, 70
_STAT_HEIGHT, _STAT_GAP = 23, 2.5
_INDENT = 1.0
_CUT_OFF = "… the rest does not fit on the card."


def tint(colour: str, share: float) -> str:
    """A colour mixed with white."""
    levels = (round(255 - (255 - level) * share) for level in bytes.fromhex(colour[1:]))
    return f"#{bytes(levels).hex()}"


@dataclass(frozen=True)
class Block:
    """Shapes that are set at some size."""

    shapes: list[Shape]
    height: float


class Layout:
    """`smallest` and `is_cut_off` tell how well the text fitted."""

    def __init__(self, setter: Setter, ink: str) -> None:
        self._set, self._ink = setter, ink
        self.smallest = _USUAL_SIZE
        self.is_cut_off = False

    def front(
        self,
        name: str,
        face_name: str,
        type_line: str,
        art: Picture | None,
        paragraphs: Sequence[Paragraph],
        stats: Sequence[tuple[str, str]],
    ) -> list[Shape]:
        title = self._fitted(self._set(name, Style.BOLD, WHITE), 9, 13, 10)
        label = [*self._set(face_name, Style.BOLD, WHITE), *self._set(" · ", Style.REGULAR, WHITE)]
        kinds = self._set(type_line, Style.REGULAR, tint(self._ink, 0.12))
        subtitle = self._fitted([*label, *kinds] if face_name else kinds, 9 + title.height, 7.5, 6.5)
        top = 9 + title.height + subtitle.height + 3.5
        foot = self._stats(stats)
        panel = Box(_FRAME, top, WIDTH - 2 * _FRAME, HEIGHT - _FRAME - top, WHITE, 4)
        body = self._body(name, art, paragraphs, top + 3, HEIGHT - _FRAME - 3 - foot.height)
        return [panel, *title.shapes, *subtitle.shapes, *body, *foot.shapes]

    def back(self, game: str) -> list[Shape]:
        shapes: list[Shape] = [
            Box(inset, inset, WIDTH - 2 * inset, HEIGHT - 2 * inset, colour, 6)
            for inset, colour in ((14, tint(self._ink, 0.55)), (15, self._ink))
        ]
        pieces = self._set(game, Style.BOLD, WHITE)
        size = max(8, min(22, (_MEASURE - 30) / max(length_of(pieces), 1)))
        lines = wrapped(pieces, (_MEASURE - 29) / size)
        for number, line in enumerate(lines):
            top = HEIGHT / 2 + (number - len(lines) / 2) * size * LEADING
            shapes += set_line(line, (WIDTH - length_of(line) * size) / 2, top, size)
        return shapes

    def _fitted(self, pieces: list[Piece], top: float, usual: float, least_on_one_line: float) -> Block:
        """One line if a little shrinking will do, and otherwise as few as will fit."""
        size = max(least_on_one_line, min(usual, (_MEASURE - 0.01) / max(length_of(pieces), 1)))
        for size in _sizes(size, _LEAST_SIZE):  # noqa: B020
            lines = wrapped(pieces, _MEASURE / size)
            if len(lines) * size * LEADING <= _MOST_HEADING:
                break
        room = int(_MOST_HEADING / (size * LEADING))
        self._note(size, len(lines) > room)
        height = max(usual * LEADING, len(lines[:room]) * size * LEADING)
        top += (height - len(lines[:room]) * size * LEADING) / 2
        placed = (
            set_line(one, _MARGIN, top + n * size * LEADING, size) for n, one in enumerate(lines[:room])
        )
        return Block([shape for line in placed for shape in line], height)

    def _stats(self, stats: Sequence[tuple[str, str]]) -> Block:
        tiles = [
            (
                self._set(name, Style.REGULAR, _GREY),
                self._set(value, Style.BOLD, self._ink),
                _value_size(value),
            )
            for name, value in stats
        ]
        if not tiles:
            return Block([], 0)
        left, width = _FRAME + 3, WIDTH - 2 * _FRAME - 6
        needs = [max(length_of(name) * 6.2, length_of(value) * size) + 3 for name, value, size in tiles]
        for scale in _sizes(1, 0.1, 0.05):
            rows = _rows([need + _STAT_GAP for need in needs], (width + _STAT_GAP) / scale)
            pitch = (_STAT_HEIGHT + _STAT_GAP) * scale
            if len(rows) * pitch <= _MOST_STATS and max(needs) * scale <= width:
                break
        self._note(6.2 * scale, max(needs) * scale > width)
        shapes: list[Shape] = []
        top = HEIGHT - _FRAME - 3 - len(rows) * pitch + _STAT_GAP * scale
        for row in rows:
            room = width - (len(row) - 1) * _STAT_GAP * scale
            x: float = left
            for number, share in zip(row, _shares([needs[n] * scale for n in row], room), strict=True):
                name, value, size = tiles[number]
                shapes.append(Box(x, top, share, _STAT_HEIGHT * scale, tint(self._ink, 0.11), 2.5))
                for line, points, down in ((value, size, 8.6 - size * 0.58), (name, 6.2, 14.2)):
                    start = x + (share - length_of(line) * points * scale) / 2
                    shapes += set_line(line, start, top + down * scale, points * scale)
                x += share + _STAT_GAP * scale
            top += pitch
        return Block(shapes, len(rows) * pitch)

    def _body(
        self, name: str, art: Picture | None, paragraphs: Sequence[Paragraph], top: float, bottom: float
    ) -> list[Shape]:
        """Text shrinks a little to leave room for art. After that the art gives way, to a strip."""
        text = _Text(paragraphs, self._set, self._ink)
        room = bottom - top - _GAP - 2
        tries = [(size, 0) for size in _sizes(_USUAL_SIZE, _LEAST_SIZE)]
        if art:
            tries = [(size, _USUAL_WINDOW) for size in _sizes(_USUAL_SIZE, _SIZE_BESIDE_ART)]
            tries += [(size, _LEAST_WINDOW) for size in _sizes(_SIZE_BESIDE_ART, _LEAST_SIZE)]
        size, least = next((one for one in tries if text.height(one[0]) + one[1] <= room), tries[-1])
        spare = room - text.height(size)
        self._note(size, spare < least)
        window = max(least, min(spare, _TALLEST_WINDOW) if paragraphs else bottom - top)
        left, width = _FRAME + 3, WIDTH - 2 * _FRAME - 6
        shapes: list[Shape] = []
        if art:
            shapes.append(Image(left, top, width, window, art))
        elif window >= _LEAST_WINDOW:
            shapes += [
                Box(left, top, width, window, tint(self._ink, 0.07), 2.5),
                *self._initial(name, top, window),
            ]
        else:
            window = -3
        return [*shapes, *text.shapes(size, top + window + _GAP, bottom if spare < least else math.inf)]

    def _initial(self, name: str, top: float, height: float) -> list[Shape]:
        """It stands in a window that has no art, and is pale enough to sketch over."""
        letter = next((one for one in name if one.isalnum()), "").upper()
        line = [piece for piece in self._set(letter, Style.BOLD, tint(self._ink, 0.2)) if piece.font]
        size = min(64, height * 0.8)
        return set_line(line, (WIDTH - length_of(line) * size) / 2, top + height / 2 - size * 0.57, size)

    def _note(self, size: float, is_cut_off: bool) -> None:
        self.smallest = min(self.smallest, size)
        self.is_cut_off |= is_cut_off


class _Text:
    def __init__(self, paragraphs: Sequence[Paragraph], setter: Setter, ink: str) -> None:
        looks = {
            Voice.PLAIN: (Style.REGULAR, _BLACK),
            Voice.KEYWORD: (Style.BOLD, _BLACK),
            Voice.REMINDER: (Style.ITALIC, _GREY),
            Voice.HEADING: (Style.BOLD, ink),
            Voice.LABEL: (Style.REGULAR, _GREY),
            Voice.FLAVOR: (Style.ITALIC, _GREY),
        }
        self._paragraphs = [
            (one, [piece for text, voice in one.runs for piece in setter(text, *looks[voice])])
            for one in paragraphs
        ]
        self._set, self._ink = setter, ink

    def _lines(self, size: float) -> Iterator[tuple[Paragraph, int, list[Piece], float]]:
        """Each line with its paragraph, its number there, and how far down it begins."""
        down = 0.0
        for paragraph, pieces in self._paragraphs:
            if down:
                down += size * (0.75 if paragraph.is_ruled_off else 0.08 if paragraph.is_close else 0.4)
            for number, line in enumerate(
                wrapped(pieces, _MEASURE / size - _INDENT * paragraph.is_alternative)
            ):
                yield paragraph, number, line, down
                down += size * LEADING

    def height(self, size: float) -> float:
        return max((down + size * LEADING for *_, down in self._lines(size)), default=0)

    def shapes(self, size: float, top: float, bottom: float) -> Iterator[Shape]:
        for paragraph, number, line, down in self._lines(size):
            if top + down + size * LEADING > bottom - 10:
                yield from set_line(self._set(_CUT_OFF, Style.BOLD, _RED), _MARGIN, bottom - 9, 7)
                return
            if number == 0 and paragraph.is_ruled_off and down:
                yield Box(_MARGIN, top + down - 0.35 * size, _MEASURE, 0.4, tint(self._ink, 0.35))
            if number == 0 and paragraph.is_alternative:
                yield from set_line(
                    self._set("•", Style.BOLD, self._ink), _MARGIN + 0.3 * size, top + down, size
                )
            yield from set_line(line, _MARGIN + _INDENT * size * paragraph.is_alternative, top + down, size)


def _sizes(largest: float, least: float, step: float = 0.25) -> list[float]:
    return [largest - number * step for number in range(int((largest - least) / step + 1e-6) + 1)]


def _value_size(value: str) -> float:
    return 9 if any(one.isalpha() for one in value) else 12.5


def _rows(widths: Sequence[float], room: float) -> list[range]:
    """The fewest rows of about the same number of tiles."""
    for count in range(1, len(widths) + 1):
        length = math.ceil(len(widths) / count)
        rows = [range(start, min(start + length, len(widths))) for start in range(0, len(widths), length)]
        if all(sum(widths[number] for number in row) <= room for row in rows):
            break
    return rows


def _shares(needs: Sequence[float], room: float) -> list[float]:
    """Equal widths, unless one needs more."""
    if max(needs) <= room / len(needs):
        return [room / len(needs)] * len(needs)
    return [need + (room - sum(needs)) / len(needs) for need in needs]
