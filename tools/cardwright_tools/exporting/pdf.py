"""Drawings as PDF: on sheets to print, or one to a page."""

from __future__ import annotations

import io
import threading
from collections.abc import Sequence

from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFError, TTFont
from reportlab.pdfgen.canvas import Canvas

from cardwright import Error

from ..printing import HEIGHT, WIDTH, Drawing
from ..printing.fonts import Font, Style, house_font, width_of
from ..printing.shapes import Box, Image, Letters
from .paper import Paper

ONE_AT_A_TIME = threading.Lock()
"""Neither the library that writes PDF nor the one that reads it may be used by two threads at once."""


def as_sheets(title: str, cards: Sequence[Drawing], paper: Paper, back: Drawing | None) -> bytes:
    """With a back, each page of fronts is followed by its reverse."""
    with ONE_AT_A_TIME:
        return _sheets(title, cards, paper, back)


def as_pages(cards: Sequence[Drawing], bleed: int) -> bytes:
    with ONE_AT_A_TIME:
        return _pages(cards, bleed)


def _sheets(title: str, cards: Sequence[Drawing], paper: Paper, back: Drawing | None) -> bytes:
    canvas = _canvas(file := io.BytesIO(), paper.width, paper.height)
    canvas.setTitle(title)
    canvas.setViewerPreference("PrintScaling", "None")
    if back:
        edge = "Long" if paper.height > paper.width else "Short"
        canvas.setViewerPreference("Duplex", f"DuplexFlip{edge}Edge")
    # A card is stored once, however many copies it has.
    forms: dict[int, str] = {}
    for drawing in (*cards, back):
        if drawing and id(drawing) not in forms:
            forms[id(drawing)] = f"card{len(forms)}"
            canvas.beginForm(
                forms[id(drawing)], -paper.bleed, -paper.bleed, WIDTH + paper.bleed, HEIGHT + paper.bleed
            )
            _draw(canvas, drawing, paper.bleed)
            canvas.endForm()
    for start in range(0, len(cards), paper.room):
        fronts = [forms[id(drawing)] for drawing in cards[start : start + paper.room]]
        _page(canvas, paper, fronts, is_reverse=False)
        if back:
            _page(canvas, paper, [forms[id(back)]] * len(fronts), is_reverse=True)
    canvas.save()
    return file.getvalue()


def _pages(cards: Sequence[Drawing], bleed: int) -> bytes:
    canvas = _canvas(file := io.BytesIO(), WIDTH + 2 * bleed, HEIGHT + 2 * bleed)
    for drawing in cards:
        canvas.translate(bleed, bleed)
        _draw(canvas, drawing, bleed)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def _canvas(file: io.BytesIO, width: float, height: float) -> Canvas:
    # Its own first font would be named in the file without being embedded, which print shops refuse.
    font = _registered(house_font(Style.REGULAR))
    canvas = Canvas(file, (width, height), invariant=True, initialFontName=font)  # type: ignore[arg-type]
    canvas.setCreator("Cardwright")
    canvas.setAuthor("")
    canvas.setSubject("")
    return canvas


def _page(canvas: Canvas, paper: Paper, forms: Sequence[str], is_reverse: bool) -> None:
    corners = [(x, paper.height - y - HEIGHT) for x, y in paper.places(is_reverse)[: len(forms)]]
    for form, corner in zip(forms, corners, strict=True):
        canvas.saveState()
        canvas.translate(*corner)
        canvas.doForm(form)
        canvas.restoreState()
    canvas.setLineWidth(0.3)
    if not is_reverse:
        canvas.lines([(x1, paper.height - y1, x2, paper.height - y2) for x1, y1, x2, y2 in paper.cut_marks()])
    if not is_reverse and not paper.bleed:
        # The first cut takes the marks away, and neighbours may be of one colour.
        canvas.setStrokeGray(0.8)
        for corner in corners:
            canvas.rect(*corner, WIDTH, HEIGHT)
    canvas.showPage()


def _draw(canvas: Canvas, drawing: Drawing, bleed: int) -> None:
    whole = (-bleed, -bleed, WIDTH + 2 * bleed, HEIGHT + 2 * bleed)
    _box(canvas, Box(*whole, drawing.ground))
    for shape in drawing.shapes:
        match shape:
            case Box():
                _box(canvas, shape)
            case Image():
                fills_the_card = (shape.width, shape.height) == (WIDTH, HEIGHT)
                _image(canvas, Image(*whole, shape.picture) if fills_the_card else shape)
            case Letters():
                _letters(canvas, shape)


def _box(canvas: Canvas, box: Box) -> None:
    canvas.setFillColor(box.colour)
    canvas.roundRect(box.x, HEIGHT - box.y - box.height, box.width, box.height, box.radius, stroke=0, fill=1)


def _image(canvas: Canvas, image: Image) -> None:
    picture, bottom = image.picture, HEIGHT - image.y - image.height
    scale = (max if image.covers else min)(image.width / picture.width, image.height / picture.height)
    width, height = picture.width * scale, picture.height * scale
    canvas.saveState()
    window = canvas.beginPath()
    window.rect(image.x, bottom, image.width, image.height)
    canvas.clipPath(window, stroke=0)
    corner = image.x + (image.width - width) / 2, bottom + (image.height - height) / 2
    canvas.drawImage(ImageReader(io.BytesIO(picture.data)), *corner, width, height, mask="auto")
    canvas.restoreState()


def _letters(canvas: Canvas, letters: Letters) -> None:
    x, y, size = letters.x, HEIGHT - letters.y, letters.size
    if letters.font:
        canvas.setFillColor(letters.colour)
        canvas.setFont(_registered(letters.font), size)
        canvas.drawString(x, y, letters.text)
        return
    canvas.setStrokeColor(letters.colour)
    canvas.setLineWidth(size / 18)
    for character in letters.text:
        width = width_of(character, None) * size
        canvas.rect(x + 0.12 * width, y, 0.76 * width, 0.66 * size)
        x += width


def _registered(font: Font) -> str:
    if font.name not in pdfmetrics.getRegisteredFontNames():
        try:
            pdfmetrics.registerFont(TTFont(font.name, io.BytesIO(font.data)))
        except TTFError as fault:
            raise Error(f"A font in the set's fonts/ folder cannot be put in a PDF: {fault}") from None
    return font.name
