"""The set as a whole: its list and pictures, what is added to it or taken away, and undo."""

from __future__ import annotations

import re
from dataclasses import asdict
from pathlib import PurePosixPath

from django.http import HttpResponse

from cardwright import Error
from cardwright.contract.names import fold
from cardwright_compiler import RULES, bundled_games, gather, suffix_of

from ... import options, starters
from ...printing import Printer, as_svg
from ..documents import arranging, importing
from ..documents.desk import Desk
from ..documents.listing import listing
from ..documents.text_file import typed_text
from ..routes import Answer, Asked, Routes
from ..studio import Studio

routes = Routes()


@routes.get("set")
def whole_set(studio: Studio, asked: Asked) -> Answer:
    history = studio.part(Desk).history
    steps = {"undo": history.done, "redo": history.undone}
    return listing(studio) | {name: kept[-1].label if kept else "" for name, kept in steps.items()}


@routes.get("picture")
def picture(studio: Studio, asked: Asked) -> Answer:
    project = studio.last_project()
    card = project.pool.cards.get(fold(asked.text("name"))) if project.has_rules else None
    if card is None:
        return HttpResponse(status=204)
    return HttpResponse(as_svg(Printer(project, studio.folder.root).draw(card)), "image/svg+xml")


@routes.get("starters")
def choices(studio: Studio, asked: Asked) -> Answer:
    examples = {name: path for name, path in sorted(starters.examples().items()) if any(path.glob("*.cards"))}
    return {
        "games": [_introduced(name, name) for name in bundled_games()],
        "examples": [_introduced(name, str(path)) for name, path in examples.items()],
    }


def _introduced(name: str, source: str) -> dict[str, str]:
    """By the first sentence of the comment above the line that defines its game, or else of any other."""
    files = [file for file in gather([source]) if suffix_of(file["name"]) == RULES]
    texts = [file["text"] for file in files if file["bundled"] == (name == source)]
    text = next((text for text in texts if f"\ndefine game {name}\n" in text), texts[0])
    opening = re.match(r"# (.+?\.)\s", text)
    return {"name": name, "about": opening[1] if opening else ""}


@routes.post("start")
def start(studio: Studio, asked: Asked) -> Answer:
    """Fills an empty folder, as `cardwright new` does."""
    desk, game, example = studio.part(Desk), asked.text("game", ""), asked.text("example", "")
    name = starters.name_for(studio.folder.root)
    with desk.lock:
        if not studio.folder.is_empty:
            raise Error("This folder has cards or rules in it now. Reload the page to see them.")
        if example in starters.examples():
            starter = starters.copy_of(starters.examples()[example])
        elif game in bundled_games():
            starter = starters.first_card(name, options.open_project([game]))
        else:
            starter = starters.new_game(name)
        desk.write("starting the set", {file: (None, text) for file, text in starter.files.items()})
        return {"name": next((found.entry.name for found in desk.own_entries()), "")}


@routes.post("add-card")
def add_card(studio: Studio, asked: Asked) -> Answer:
    with studio.compiler:
        body = arranging.first_body(studio.project(), asked.text("type"))
    with (desk := studio.part(Desk)).lock:
        return {"name": arranging.add(desk, "card", asked.text("name"), body)}


@routes.post("add-army")
def add_army(studio: Studio, asked: Asked) -> Answer:
    with (desk := studio.part(Desk)).lock:
        return {"name": arranging.add(desk, "army", asked.text("name"), typed_text(asked.text("body", "")))}


@routes.post("copy")
def copy(studio: Studio, asked: Asked) -> Answer:
    with (desk := studio.part(Desk)).lock:
        return {"name": arranging.copy(desk, desk.get(*asked.entry()))}


@routes.post("rename")
def rename(studio: Studio, asked: Asked) -> Answer:
    with (desk := studio.part(Desk)).lock:
        return {"name": arranging.rename(desk, desk.get(*asked.entry()), asked.text("to"))}


@routes.post("delete")
def delete(studio: Studio, asked: Asked) -> Answer:
    with (desk := studio.part(Desk)).lock:
        return {"armies": arranging.delete(desk, desk.get(*asked.entry()))}


@routes.post("import")
def import_sheet(studio: Studio, asked: Asked) -> Answer:
    contents = asked.file_contents()
    name = PurePosixPath(asked.text("name")).name
    with (desk := studio.part(Desk)).lock:
        return asdict(importing.bring_in(desk, name, contents, asked.get("replaces", bool, False)))


@routes.post("undo")
def undo(studio: Studio, asked: Asked) -> Answer:
    with (desk := studio.part(Desk)).lock:
        return {"label": desk.history.undo()}


@routes.post("redo")
def redo(studio: Studio, asked: Asked) -> Answer:
    with (desk := studio.part(Desk)).lock:
        return {"label": desk.history.redo()}
