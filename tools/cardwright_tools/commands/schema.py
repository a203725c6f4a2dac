"""`cardwright schema`"""

import json
from typing import Annotated

import typer

from .. import terminal


def command(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="With none, list the names.", show_default=False)
    ] = None,
) -> None:
    """Print the JSON Schema of a view, a decision, an event, a saved game or a command's result."""
    from ..schemas import schema_names, whole_schema

    terminal.say("\n".join(schema_names()) if name is None else json.dumps(whole_schema(name), indent=2))
