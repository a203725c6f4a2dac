"""`cardwright studio`"""

import sys
import threading
import webbrowser
from typing import Annotated

import typer

from .. import extras, options, terminal


def command(
    source: options.Source,
    port: Annotated[
        int | None,
        typer.Option("--port", metavar="N", min=0, max=65535, help="By default, a free one is chosen."),
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
    engine: options.Engine = None,
    sheet_game: options.SheetGame = None,
) -> None:
    """Write, play, balance and print cards in the browser. SOURCE may be an empty folder."""
    extras.require("studio", "The studio")
    from ..studio.folder import Folder
    from ..studio.server import Server
    from ..studio.studio import Studio

    server = Server(Studio(Folder(source, sheet_game), engine), port)
    terminal.say(server.guard.address)
    sys.stdout.flush()
    terminal.note("The studio is open at that address. Ctrl-C closes it.")
    if not no_browser:
        # With some browsers, this waits until they are closed.
        threading.Thread(
            target=webbrowser.open, args=[server.guard.single_use_address()], daemon=True
        ).start()
    server.run()
