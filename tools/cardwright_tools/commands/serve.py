"""`cardwright serve`"""

import sys
from typing import Annotated

import typer

from .. import options


def command(
    source: Annotated[
        str | None, typer.Argument(metavar="[SOURCE]", help="A game to load at once.", show_default=False)
    ] = None,
    engine: options.Engine = None,
) -> None:
    """Answer JSON-RPC 2.0 on standard input and output, one message a line."""
    from ..serving.methods import Service, methods_of
    from ..serving.protocol import serve

    service = Service(engine)
    if source is not None:
        service.load(source)
    serve(methods_of(service), sys.stdin.buffer, sys.stdout.buffer)
