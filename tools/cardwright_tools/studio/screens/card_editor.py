"""One card or army, as it is typed."""

from __future__ import annotations

from dataclasses import asdict

from django.core.exceptions import BadRequest

from ... import vocabulary
from ...editing.completion import suggestions
from ...printing import Printer, as_svg
from ..documents import art
from ..documents.desk import Desk
from ..documents.entries import Entry
from ..documents.proofs import proof_of
from ..documents.text_file import typed_text
from ..routes import Answer, Asked, Routes
from ..studio import Studio

routes = Routes()


def typed_entry(asked: Asked, body: str = "text") -> Entry:
    if (sort := asked.text("sort")) not in ("card", "army"):
        raise BadRequest("sort must be card or army.")
    return Entry.new(sort, " ".join(typed_text(asked.text("name")).split()), typed_text(asked.text(body)))


@routes.post("entry/read")
def read(studio: Studio, asked: Asked) -> Answer:
    found = studio.part(Desk).get(*asked.entry())
    entry, is_own = found.entry, found.file_text is not None
    about = {"sort": entry.sort, "name": entry.name, "file": entry.file if is_own else ""}
    return {**about, "text": entry.body, "read_only": studio.folder.why_read_only}


@routes.post("entry/save")
def save(studio: Studio, asked: Asked) -> Answer:
    bases, as_utf_8 = [typed_text(base) for base in asked.texts("bases")], asked.get("utf8", bool, False)
    return {"text": studio.part(Desk).save_entry(typed_entry(asked), asked.entry()[1], bases, as_utf_8)}


@routes.post("entry/check")
def check(studio: Studio, asked: Asked) -> Answer:
    entry = typed_entry(asked)
    with studio.compiler:
        return {"marks": proof_of(studio.project(but_for=entry.key), entry).marks}


@routes.post("entry/preview")
def preview(studio: Studio, asked: Asked) -> Answer:
    """What is slower than the check, and can follow it."""
    entry = typed_entry(asked)
    with studio.compiler:
        proof = proof_of(project := studio.project(but_for=entry.key), entry)
        answer = {"readings": proof.readings(), "listed": proof.listed()}
        remarks = proof.refusals()
    printer, card = Printer(project, studio.folder.root), proof.card
    drawings = [printer.draw(card, face) for face in card.faces] if card else []
    remarks += (found for drawing in drawings for found in drawing.problems)
    return answer | {
        "pictures": [{"title": drawing.title, "svg": as_svg(drawing)} for drawing in drawings],
        "remarks": list(dict.fromkeys(f"{found.message} {found.hint}" for found in remarks)),
    }


@routes.post("entry/complete")
def complete(studio: Studio, asked: Asked) -> Answer:
    """`text` ends at the cursor."""
    entry = typed_entry(asked)
    *above, typed = (entry.margin + row for row in typed_text(asked.text("text")).split("\n"))
    with studio.compiler:
        found = suggestions(studio.project(but_for=entry.key), [entry.lines[0], *above], typed)
    return {"suggestions": [asdict(one) for one in found]}


@routes.get("words")
def words(studio: Studio, asked: Asked) -> Answer:
    with studio.compiler:
        return {"phrases": vocabulary.phrases_with(studio.project(), asked.text("search", "").split())}


@routes.post("art")
def add_art(studio: Studio, asked: Asked) -> Answer:
    with studio.part(Desk).lock:
        return {"name": art.keep(studio.folder, asked.text("name"), asked.file_contents())}
