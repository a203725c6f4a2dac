"""`cardwright import`"""

from typing import Annotated

import typer

from cardwright import CompileError, Error

from .. import options, terminal
from ..writing import Force, Writer


def command(
    sheet: Annotated[
        str, typer.Argument(metavar="SHEET", help="A .csv, .tsv, .xlsx or .ods file.", show_default=False)
    ],
    sheet_game: options.SheetGame = None,
    out: options.Out = None,
    force: Force = False,
    as_json: options.Json = False,
) -> None:
    """Turn a spreadsheet into a .cards file."""
    from cardwright_compiler import is_sheet

    from ..exporting import data, output

    data.check_is_sheet(sheet)
    project = options.open_project([sheet], sheet_game)
    remarks = [found for found in project.diagnostics if found.severity == "error" or is_sheet(found.file)]
    if project.has_errors:
        raise CompileError(remarks)
    cards, declared = data.of_sheets(project)
    if not cards:
        raise Error(f"{sheet} has no cards under its header row.")
    text = data.as_cards(project.catalog["game"], cards, declared)
    if out or not as_json:
        output.deliver(text, out, Writer([sheet, sheet_game], force))
    if as_json:
        terminal.say_json({"cards": len(cards), "text": text, "diagnostics": [r.to_json() for r in remarks]})
    else:
        terminal.show_diagnostics(remarks)
