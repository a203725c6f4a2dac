"""Writes a set as a PDF, as pictures or as a deck for Tabletop Simulator."""

from __future__ import annotations

import math
import os
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cardwright import Error
from cardwright.contract.errors import UsageError
from cardwright.contract.files import is_same_file
from cardwright.contract.names import suggest

from ..printing import Drawing, Printer
from ..writing import Writer, file_stem, make_folder
from . import pdf, pictures, tabletop
from .paper import BLEED, PAPERS, Paper
from .printed import Printed, with_copies

_PREVIEWED_CARDS = 8
_PREVIEW_SCALE = 2


@dataclass(frozen=True)
class Order:
    form: str  # pdf, png or tts
    paper: str = "a4"
    has_bleed: bool = False
    has_backs: bool = False
    address: str | None = None  # where the sheets of a deck will be found, if not where they are written

    def __post_init__(self) -> None:
        if self.paper not in PAPERS:
            raise UsageError(f'There is no paper "{self.paper}". {suggest(self.paper, PAPERS)}')
        if self.address and not self.address.startswith(("https://", "http://", "file:///")):
            raise UsageError("Give the sheets' address in full, such as https://example.com/cards.")


class Prototype:
    """There is a picture of every face. The other forms hold as many of each as its card has copies."""

    def __init__(self, printer: Printer, faces: Sequence[Printed], order: Order) -> None:
        self.faces = [face for face in faces if face.card.copies or order.form == "png"]
        if not self.faces:
            reason = "Every card has copies 0." if faces else "Add a card to the set."
            raise Error(f"There are no cards to export. {reason}")
        self._printer, self._order = printer, order
        self._fronts = [face.drawing for face in (faces if order.form == "png" else with_copies(faces))]
        self._back = printer.back() if order.has_backs or order.form == "tts" else None
        self._paper = Paper.named(order.paper, BLEED if order.has_bleed else 0)

    @property
    def cards(self) -> int:
        return len(self._fronts)

    @property
    def pages(self) -> int:
        """Of a PDF."""
        return math.ceil(self.cards / self._paper.room) * (2 if self._back else 1)

    def preview(self) -> list[bytes]:
        """PNGs of the first sheet of paper, or else of the first few cards."""
        if self._order.form == "pdf":
            document = self._sheets(self._fronts[: self._paper.room])
        else:
            few = [*(face.drawing for face in self.faces[: _PREVIEWED_CARDS - bool(self._back)]), self._back]
            document = pdf.as_pages([drawing for drawing in few if drawing], self._paper.bleed)
        return [pictures.as_png(image) for image in pictures.pages_of(document, _PREVIEW_SCALE)]

    def write(self, out: Path, writer: Writer, on_file: Callable[[Path], None] = lambda _: None) -> Path:
        """`out` is the PDF, or a folder. It may also be a deck's .json file, or the .png of a single picture.

        Gives the last file written, which for a deck is the saved object.
        """
        for path, data in self._files(out, writer):
            if self._order.form != "pdf":
                make_folder(path.parent)
            writer.write(path, data)
            on_file(path)
        return path

    def _files(self, out: Path, writer: Writer) -> Iterator[tuple[Path, bytes]]:
        if self._order.form == "pdf":
            self._check([out], writer)
            yield out, self._sheets(self._fronts)
        elif self._order.form == "png":
            drawings = [*self._fronts, *filter(None, [self._back])]
            paths = _picture_paths(out, [drawing.title for drawing in drawings])
            self._check(paths, writer)
            images = pictures.rendered(drawings, bleed=self._paper.bleed)
            yield from zip(paths, map(pictures.as_png, images), strict=True)
        else:
            saved = out if out.suffix.lower() == ".json" else out / f"{file_stem(self._printer.game)}.json"
            self._check([saved], writer)
            address = self._order.address or saved.parent.resolve().as_uri()
            for name, data in tabletop.files(saved.name, self.faces, self._printer.back(), address):
                yield saved.parent / name, data

    def _sheets(self, fronts: Sequence[Drawing]) -> bytes:
        return pdf.as_sheets(self._printer.game, fronts, self._paper, self._back)

    def _check(self, paths: Iterable[Path], writer: Writer) -> None:
        for path in filter(os.path.isfile, paths):
            writer.check(path)
            if any(is_same_file(path, read) for read in self._printer.assets.read):
                raise UsageError(f"{path} is a picture or font that the cards use. Write somewhere else.")


def _picture_paths(out: Path, titles: Sequence[str]) -> list[Path]:
    if out.suffix.lower() == ".png" and not out.is_dir():
        if len(titles) > 1:
            raise UsageError(f"There are {len(titles)} pictures, so --out is a folder, such as {out.stem}.")
        return [out]
    # This name would be taken for the back that the set's author drew.
    taken: dict[str, Path | None] = {"back": None}
    for title in titles:
        name = stem = file_stem(title)
        number = 1
        while (key := unicodedata.normalize("NFKD", name).casefold()) in taken:
            number += 1
            name = f"{stem} {number}"
        taken[key] = out / f"{name}.png"
    return [path for path in taken.values() if path]
