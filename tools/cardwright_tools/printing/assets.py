"""The pictures and fonts in a set's folder. Nothing outside that folder is opened."""

from __future__ import annotations

import io
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

import PIL.Image
import PIL.ImageOps

from cardwright import Error
from cardwright.contract.digests import digest

from .fonts import Font

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
_ENDINGS = (".png", ".jpg", ".jpeg", ".webp")
ART_PIXELS, ICON_PIXELS = 1200, 160
"""The longest side that is kept. Each is enough for 300 dots to the inch."""


class BadAsset(Error):
    """Its message says what is wrong with the file, and follows the file's name."""


@dataclass(frozen=True)
class Picture:
    name: str  # the same for the same contents
    data: bytes = field(repr=False)
    media_type: str
    width: int
    height: int


class Assets:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder and Path(os.path.realpath(folder))
        self.read: set[Path] = set()

    def art(self, name: str, card_file: str) -> Picture:
        """It is looked for beside the card's own file, and then from the top of the set's folder."""
        typed = name.replace("\\", "/")
        places = [Path(card_file).parent / typed, self._folder / typed] if self._folder else []
        within = [path for path in map(self._within, places) if path]
        if not within:
            raise BadAsset("is outside the set's folder")
        if not (found := next(filter(os.path.isfile, within), None)):
            raise BadAsset("is not in the set's folder")
        return self._picture(found, ART_PIXELS)

    def named(self, stem: str, pixels: int) -> Picture | None:
        """A picture that a set may have, such as `back` or `icons/attack`."""
        for ending in _ENDINGS if self._folder else ():
            if self._folder and (path := self._within(self._folder / f"{stem}{ending}")) and path.is_file():
                return self._picture(path, pixels)
        return None

    @cached_property
    def fonts(self) -> list[Font]:
        """Those in `fonts/`, for the characters that the house font lacks."""
        listed = sorted(self._folder.glob("fonts/*.[tT][tT][fF]")) if self._folder else []
        paths = [path for path in map(self._within, listed) if path and path.is_file()]
        self.read.update(paths)
        return [font for path in paths if (font := _font(path, path.stat().st_mtime_ns))]

    def _within(self, path: Path) -> Path | None:
        if "\0" in str(path) or not self._folder:
            return None
        real = Path(os.path.realpath(path))
        return real if real.is_relative_to(self._folder) else None

    def _picture(self, path: Path, pixels: int) -> Picture:
        self.read.add(path)
        status = path.stat()
        return _picture(path, pixels, (status.st_mtime_ns, status.st_size))


@lru_cache(8)
def _font(path: Path, _version: int) -> Font | None:
    """None if it is of no use. The characters that it should have had are then reported."""
    try:
        font = Font(path.read_bytes())
    except Exception:  # fontTools raises whatever a damaged table leads it to
        return None
    return font if font.has_true_type_outlines else None


@contextmanager
def _opened(file: Path | io.BytesIO) -> Iterator[PIL.Image.Image]:
    try:
        with warnings.catch_warnings(action="ignore"), PIL.Image.open(file, formats=_FORMATS) as opened:
            yield opened
    except PIL.Image.DecompressionBombError:
        raise BadAsset("has too many pixels") from None
    except (OSError, ValueError, SyntaxError):
        raise BadAsset("cannot be read as a PNG, JPEG, WebP, GIF, BMP or TIFF picture") from None


def ending_of(data: bytes) -> str:
    """For a file that holds this picture. Raises `BadAsset` if it is none."""
    with _opened(io.BytesIO(data)) as opened:
        opened.load()
        return ".jpg" if opened.format in ("JPEG", "MPO") else f".{opened.format}".lower()


@lru_cache(512)
def _picture(path: Path, pixels: int, _version: tuple[int, int]) -> Picture:
    with _opened(path) as opened:
        opened.draft(None, (pixels, pixels))
        image = PIL.ImageOps.exif_transpose(opened)
        if image.mode.startswith("I;16"):
            image = image.point(lambda level: level / 256)
        image = image.convert("RGBA")
    image.thumbnail((pixels, pixels))
    data = io.BytesIO()
    if is_opaque := image.getchannel("A").getextrema()[0] == 255:
        image.convert("RGB").save(data, "JPEG", quality=92, subsampling=0)
    else:
        image.save(data, "PNG")
    name = f"p{digest(data.getvalue()).hex()[:12]}"
    return Picture(name, data.getvalue(), "image/jpeg" if is_opaque else "image/png", *image.size)
