"""`cardwright lsp`"""

import signal
from typing import Annotated

import typer

from .. import extras


def command(
    stdio: Annotated[
        bool, typer.Option("--stdio", hidden=True, help="Some editors always pass this.")
    ] = False,
) -> None:
    """Run the language server for an editor, on standard input and output."""
    extras.require("lsp", "The language server")
    from ..editing.server import Server

    # The server has nothing to save, and its thread that waits for input would outlast a KeyboardInterrupt.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    raise typer.Exit(Server().serve())
