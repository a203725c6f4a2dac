"""`cardwright serve`"""

import sys
from typing import Annotated

import typer

from cardwright.contract.errors import UsageError

from .. import options


def command(
    source: Annotated[
        str | None, typer.Argument(metavar="[SOURCE]", help="A game to load at once.", show_default=False)
    ] = None,
    engine: options.Engine = None,
    sheet_game: options.SheetGame = None,
    max_states: Annotated[
        int, typer.Option("--max-states", metavar="N", min=1, help="Refuse to open more states than this.")
    ] = 1_000_000,
) -> None:
    """Answer JSON-RPC 2.0 on standard input and output, one message a line."""
    from ..serving.methods import Service, methods_of
    from ..serving.server import serve

    if source is None and sheet_game is not None:
        raise UsageError("--game says which game a SOURCE is for, so name a SOURCE too.")
    first = None if source is None else options.open_game(source, engine, sheet_game)
    service = Service(engine, first, max_states)
    serve(methods_of(service), sys.stdin.buffer, sys.stdout.buffer)
