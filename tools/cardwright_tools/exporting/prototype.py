"""Writes a set as a PDF, as pictures or as a deck for Tabletop Simulator."""

from __future__ import annotations

import os
import re
import threading
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cardwright import Diagnostic, Error
from cardwright.contract.errors import UsageError
from cardwright.contract.files import is_same_file
from cardwright_compiler import CheckedCard

from ..printing import Printer
from ..printing.fonts import printable
from ..writing import Writer
from . import pdf, pictures, tabletop
from .paper import BLEED, Paper
from .printed import Printed, drawn, problems_of, with_copies

_NOT_IN_A_FILE_NAME = re.compile(r'[<>:"/\\|?*\s]+')
# Windows keeps the first of these for devices, and a set's own back is named by the last.
_KEPT_NAMES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)|back$", re.IGNORECASE)
_MOST_NAME_BYTES = 160
_ONE_AT_A_TIME = threading.Lock()
"""Neither PDF library may be used by two threads at once."""


@dataclass(frozen=True)
class Order:
    form: str  # pdf, png or tts
    paper: str = "a4"
    has_bleed: bool = False
    has_backs: bool = False
    address: str | None = None  # where the sheets of a deck will be found, if not where they are written


@dataclass(frozen=True)
class Made:
    files: list[Path]
    cards: int
    problems: list[Diagnostic]


def make(
    printer: Printer,
    cards: Sequence[CheckedCard],
    order: Order,
    out: Path,
    writer: Writer,
    on_file: Callable[[Path], None] = lambda _: None,
) -> Made:
    """`out` is the PDF, or a folder. It may also be a deck's .json file, or the .png of a single picture."""
    faces = drawn(printer, cards)
    faces = faces if order.form == "png" else [face for face in faces if face.card.copies]
    if not faces:
        reason = "Every card has `copies 0`." if cards else "Add a card to the set."
        raise Error(f"There are no cards to export. {reason}")
    back = printer.back() if order.has_backs or order.form == "tts" else None
    bleed = BLEED if order.has_bleed else 0
    written = []
    with _ONE_AT_A_TIME:
        files: Iterable[tuple[Path, bytes]]
        if order.form == "pdf":
            _check(printer, [out], writer)
            copies = [face.drawing for face in with_copies(faces)]
            files = [(out, pdf.as_sheets(printer.game, copies, Paper.named(order.paper, bleed), back))]
        elif order.form == "png":
            drawings = [*(face.drawing for face in faces), *filter(None, [back])]
            paths = _picture_paths(
                out, [*(face.drawing.title for face in faces), *(["Card back"] if back else [])]
            )
            _check(printer, paths, writer)
            images = pictures.rendered(drawings, bleed=bleed)
            files = zip(paths, map(pictures.as_png, images), strict=True)
        else:
            files = _deck(printer, faces, order, out)
        for path, data in files:
            if order.form != "pdf":
                _make_folder(path.parent)
            writer.write(path, data)
            written.append(path)
            on_file(path)
    return Made(written, len(faces if order.form == "png" else with_copies(faces)), problems_of(faces))


def _deck(
    printer: Printer, faces: Sequence[Printed], order: Order, out: Path
) -> Iterator[tuple[Path, bytes]]:
    is_file = out.suffix.lower() == ".json"
    folder, stem = (out.parent, out.stem) if is_file else (out, file_stem(printer.game))
    for name, data in tabletop.files(stem, faces, printer.back(), order.address or folder.resolve().as_uri()):
        yield out if is_file and name.endswith(".json") else folder / name, data


def _picture_paths(out: Path, titles: Sequence[str]) -> list[Path]:
    if out.suffix.lower() == ".png" and not out.is_dir():
        if len(titles) > 1:
            raise UsageError(f"There are {len(titles)} pictures, so --out is a folder, such as {out.stem}.")
        return [out]
    taken: dict[str, Path] = {}
    for title in titles:
        name = stem = file_stem(title)
        number = 1
        while (key := unicodedata.normalize("NFKD", name).casefold()) in taken:
            number += 1
            name = f"{stem} {number}"
        taken[key] = out / f"{name}.png"
    return list(taken.values())


def file_stem(title: str) -> str:
    """A name that every system takes, and that leads into no other folder."""
    stem = _NOT_IN_A_FILE_NAME.sub(" ", printable(title)).encode()[:_MOST_NAME_BYTES].decode(errors="ignore")
    stem = stem.strip(". ") or "Card"
    return f"Card {stem}" if _KEPT_NAMES.match(stem) else stem


def _check(printer: Printer, paths: Iterable[Path], writer: Writer) -> None:
    for path in filter(os.path.isfile, paths):
        writer.check(path)
        if any(is_same_file(path, read) for read in printer.assets.read):
            raise UsageError(f"{path} is a picture or font that the cards use. Write somewhere else.")


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Error(f"The folder {folder} cannot be made: {error.strerror}.") from None
