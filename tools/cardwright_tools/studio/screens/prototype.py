"""Prototype: the set as a PDF, as pictures, or as a deck for Tabletop Simulator."""

from __future__ import annotations

import base64
import io
import threading
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.utils.http import content_disposition_header

from cardwright import CompileError, Error
from cardwright.contract.files import read_bytes

from ... import readings
from ...exporting.printed import drawn, problems_of
from ...exporting.prototype import Order, Prototype
from ...printing import Printer
from ...writing import Writer, file_stem, make_folder
from ..faults import Refusal
from ..folder import Folder
from ..routes import Answer, Asked, Routes
from ..studio import Studio

routes = Routes()

_FOLDER = "exports"
_MOST_DOWNLOAD_BYTES = 1 << 30


@dataclass
class _Run:
    """One export. Its files are what may be downloaded."""

    order: Order
    files: list[Path] = field(default_factory=list)
    is_cancelled: bool = False

    def note(self, path: Path) -> None:
        self.files.append(path)
        if self.is_cancelled:
            raise Refusal("The export was stopped.", cancelled=True)


class _Press:
    def __init__(self, studio: Studio) -> None:
        self.run: _Run | None = None
        self.running = threading.Lock()


@dataclass(frozen=True)
class _WriterWithin(Writer):
    folder: Folder = field(kw_only=True)

    def check(self, path: str | Path, data: bytes | None = None) -> None:
        self.folder.inside(str(path))
        super().check(path, data)


def _order(asked: Asked) -> Order:
    if asked.text("form") not in ("pdf", "png", "tts"):
        raise BadRequest("form must be pdf, png or tts.")
    flags = asked.get("bleed", bool, False), asked.get("backs", bool, False)
    return Order(asked.text("form"), asked.text("paper", "a4"), *flags, asked.text("url", "").strip() or None)


def _prototype(studio: Studio, asked: Asked) -> Prototype:
    with studio.compiler:
        project = studio.project()
        if project.has_errors:
            raise CompileError(project.diagnostics)
        cards = [*project.pool.cards.values()] if asked.get("all", bool, False) else readings.own(project)[0]
        printer = Printer(project, studio.folder.root)
    return Prototype(printer, drawn(printer, cards), _order(asked))


@routes.get("prototype")
def about(studio: Studio, asked: Asked) -> Answer:
    if studio.folder.is_empty:
        return {"own": 0, "all": 0}
    with studio.compiler:
        project = studio.project()
        return {"own": len(readings.own(project)[0]), "all": len(project.pool.cards)}


@routes.post("prototype/preview")
def preview(studio: Studio, asked: Asked) -> Answer:
    prototype = _prototype(studio, asked)
    return {
        "cards": prototype.cards,
        "pages": prototype.pages,
        "pictures": [
            f"data:image/png;base64,{base64.b64encode(one).decode()}" for one in prototype.preview()
        ],
        "problems": [
            {"card": face.card.name, "message": found.message, "hint": found.hint}
            for face, found in problems_of(prototype.faces)
        ],
    }


@routes.post("prototype/export")
def export(studio: Studio, asked: Asked) -> Answer:
    press, folder = studio.part(_Press), studio.folder
    if not press.running.acquire(blocking=False):
        raise Error("Another export is under way. Try again when it has finished.")
    try:
        press.run = run = _Run(_order(asked))
        prototype = _prototype(studio, asked)
        name = {"pdf": f"{_stem(folder)}.pdf", "png": "pictures", "tts": f"tabletop/{_stem(folder)}.json"}
        out = folder.inside(f"{_FOLDER}/{name[run.order.form]}")
        make_folder(out.parent)
        prototype.write(out, _WriterWithin([], folder=folder), run.note)
    finally:
        press.running.release()
    return {"cards": prototype.cards, "path": str(out)}


@routes.get("prototype/progress")
def progress(studio: Studio, asked: Asked) -> Answer:
    run = studio.part(_Press).run
    return {"files": len(run.files) if run else 0}


@routes.post("prototype/cancel")
def cancel(studio: Studio, asked: Asked) -> Answer:
    if run := studio.part(_Press).run:
        run.is_cancelled = True
    return {}


@routes.get("prototype/download")
def download(studio: Studio, asked: Asked) -> Answer:
    """The last export. A deck's file finds its sheets where they were written."""
    run = studio.part(_Press).run
    if not run or not run.files:
        raise Error("Nothing has been exported yet.")
    name, data = run.files[-1].name, io.BytesIO()
    if run.order.form == "png":
        name = f"{_stem(studio.folder)}.zip"
        with zipfile.ZipFile(data, "w") as archive:
            for path in run.files:
                archive.writestr(path.name, _read(studio.folder, path))
    else:
        data.write(_read(studio.folder, run.files[-1]))
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(data.getvalue(), "application/octet-stream", headers=headers)


def _read(folder: Folder, path: Path) -> bytes:
    return read_bytes(folder.inside(str(path)), _MOST_DOWNLOAD_BYTES)


def _stem(folder: Folder) -> str:
    return file_stem(Path(folder.name).stem if folder.is_one_file else folder.name)
