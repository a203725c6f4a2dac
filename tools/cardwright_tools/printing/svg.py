"""A drawing as SVG."""

from __future__ import annotations

import base64
import io
from collections.abc import Iterable, Iterator
from html import escape

from .assets import Picture
from .fonts import Font, printable, width_of
from .shapes import HEIGHT, WIDTH, Box, Drawing, Image, Letters


def as_svg(drawing: Drawing) -> str:
    """A file that needs no other, for an `<img>`. Its letters are outlines, and it has no script or style."""
    glyphs = {
        _glyph_id(shape.font, character): shape.font.outline(character)
        for shape in drawing.shapes
        if isinstance(shape, Letters) and shape.font
        for character in shape.text.replace(" ", "")
    }
    paths = "".join(f'<path id="{name}" d="{outline}"/>' for name, outline in glyphs.items())
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" '
        'width="2.5in" height="3.5in">'
        f"<title>{escape(printable(drawing.title))}</title><defs>{paths}{shared_pictures([drawing])}</defs>"
        f"{''.join(_shapes(drawing, has_outlines=True))}</svg>"
    )


def in_a_page(drawing: Drawing) -> str:
    """For a page that holds `shared_pictures` and `shared_fonts` once, for all its cards."""
    shapes = "".join(_shapes(drawing, has_outlines=False))
    return f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" aria-hidden="true">{shapes}</svg>'


def shared_pictures(drawings: Iterable[Drawing]) -> str:
    pictures = {s.picture.name: s.picture for one in drawings for s in one.shapes if isinstance(s, Image)}
    return "".join(map(_picture, pictures.values()))


def shared_fonts(drawings: Iterable[Drawing]) -> str:
    """CSS that holds the characters in use."""
    used: dict[Font, set[str]] = {}
    for shape in (shape for drawing in drawings for shape in drawing.shapes):
        if isinstance(shape, Letters) and shape.font:
            used.setdefault(shape.font, set()).update(shape.text)
    return "\n".join(
        f"@font-face {{ font-family: {font.name}; src: url({_address('font/ttf', _subset(font, text))}); }}"
        for font, text in used.items()
    )


def _subset(font: Font, characters: set[str]) -> bytes:
    from fontTools import subset
    from fontTools.ttLib import TTFont

    options = subset.Options(layout_features=[], hinting=False)
    options.drop_tables += ["GSUB", "GPOS", "GDEF", "BASE", "FFTM", "kern"]
    tables, subsetter = TTFont(io.BytesIO(font.data), recalcTimestamp=False), subset.Subsetter(options)
    subsetter.populate(text="".join(characters))
    subsetter.subset(tables)
    tables.save(data := io.BytesIO())
    return data.getvalue()


def _address(media_type: str, data: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


def _picture(picture: Picture) -> str:
    address = _address(picture.media_type, picture.data)
    return f'<image id="{picture.name}" width="{picture.width}" height="{picture.height}" href="{address}"/>'


def _glyph_id(font: Font, character: str) -> str:
    return f"{font.name}-{ord(character):x}"


def _shapes(drawing: Drawing, has_outlines: bool) -> Iterator[str]:
    yield f'<rect width="{WIDTH}" height="{HEIGHT}" fill="{drawing.ground}"/>'
    for shape in drawing.shapes:
        match shape:
            case Box():
                yield f'<rect {_area(shape)} rx="{shape.radius:.2f}" fill="{shape.colour}"/>'
            case Image(picture=picture):
                yield (
                    f'<svg {_area(shape)} viewBox="0 0 {picture.width} {picture.height}" '
                    f'preserveAspectRatio="xMidYMid {"slice" if shape.covers else "meet"}">'
                    f'<use href="#{picture.name}"/></svg>'
                )
            case Letters(font=font):
                yield _outlines(shape, font) if font and has_outlines else _text(shape)


def _area(shape: Box | Image) -> str:
    return f'x="{shape.x:.2f}" y="{shape.y:.2f}" width="{shape.width:.2f}" height="{shape.height:.2f}"'


def _outlines(letters: Letters, font: Font) -> str:
    uses, x = [], 0.0
    for character in letters.text:
        if character != " ":
            uses.append(f'<use href="#{_glyph_id(font, character)}" x="{x:.0f}"/>')
        x += font.widths[character] * font.units
    scale = letters.size / font.units
    place = f"translate({letters.x:.2f} {letters.y:.2f}) scale({scale:.5f} {-scale:.5f})"
    return f'<g transform="{place}" fill="{letters.colour}">{"".join(uses)}</g>'


def _text(letters: Letters) -> str:
    """With no font, the browser finds one, and is told how much room there is."""
    length = width_of(letters.text, None) * letters.size
    font = (
        f'font-family="{letters.font.name}"'
        if letters.font
        else f'font-family="sans-serif" textLength="{length:.2f}" lengthAdjust="spacingAndGlyphs"'
    )
    return (
        f'<text x="{letters.x:.2f}" y="{letters.y:.2f}" font-size="{letters.size:.2f}" {font} '
        f'fill="{letters.colour}">{escape(letters.text)}</text>'
    )
