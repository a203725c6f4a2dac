"""Drawings as pixels. They are drawn from the PDF, so the two cannot differ."""

from __future__ import annotations

import io
from collections.abc import Iterator, Sequence
from contextlib import closing

import PIL.Image
import pypdfium2

from ..printing import WIDTH, Drawing
from .pdf import ONE_AT_A_TIME, as_pages

DOTS_PER_INCH = 300
CARD_PIXELS = WIDTH * DOTS_PER_INCH // 72
_CARDS_AT_ONCE = 16


def rendered(cards: Sequence[Drawing], width: int = CARD_PIXELS, bleed: int = 0) -> Iterator[PIL.Image.Image]:
    """`width` is that of a card without its bleed."""
    # The renderer rounds sizes up, so an error in the last digit would add a row of pixels.
    scale = width / WIDTH - 1e-9
    for start in range(0, len(cards), _CARDS_AT_ONCE):
        yield from pages_of(as_pages(cards[start : start + _CARDS_AT_ONCE], bleed), scale)


def pages_of(pdf: bytes, scale: float) -> list[PIL.Image.Image]:
    images = []
    with ONE_AT_A_TIME, pypdfium2.PdfDocument(pdf) as document:
        for page in document:
            with closing(page), closing(page.render(scale=scale)) as bitmap:
                images.append(bitmap.to_pil().convert("RGB"))
    return images


def as_png(image: PIL.Image.Image) -> bytes:
    data = io.BytesIO()
    image.save(data, "PNG", dpi=(DOTS_PER_INCH, DOTS_PER_INCH), compress_level=2)
    return data.getvalue()
