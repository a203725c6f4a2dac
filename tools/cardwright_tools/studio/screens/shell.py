"""What the page asks for whichever screen it shows."""

from __future__ import annotations

from ..routes import Answer, Asked, Routes
from ..studio import Studio

routes = Routes()


@routes.get("about")
def about(studio: Studio, asked: Asked) -> Answer:
    folder = studio.folder
    return {"name": folder.name, "folder": str(folder.root), "identity": folder.identity}


@routes.get("revision")
def revision(studio: Studio, asked: Asked) -> Answer:
    return {"revision": studio.folder.revision()}
