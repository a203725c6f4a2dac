"""`cardwright export`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from cardwright.contract.errors import UsageError
from cardwright.contract.names import suggest

from .. import options, readings
from ..writing import Force, Writer

_FORMATS = ("json", "csv", "html")
_ENDINGS = {"json": "json", "csv": "csv", "html": "html", "htm": "html"}
# Whatever opens a file with one of these endings would fail, so not even --format writes one.
_OTHER_FORMATS = ("pdf", "png", "tsv", "xlsx", "xlsm", "xls", "ods")


def command(
    source: options.Source,
    form: Annotated[
        str | None,
        typer.Option("--format", metavar="json|csv|html", help="By default, the ending of --out, or json."),
    ] = None,
    out: options.Out = None,
    force: Force = False,
    everything: Annotated[
        bool, typer.Option("--all", help="Include the cards of the bundled game that SOURCE adds to.")
    ] = False,
    sheet_game: options.SheetGame = None,
    as_json: options.Json = False,
) -> None:
    """Write cards as JSON, as a spreadsheet, or as sheets to print."""
    from ..exporting import data, output, page, sheet

    form = _format(form, out, as_json)
    project = options.open_project([source], sheet_game)
    options.show_remarks(project)
    catalog, pool = project.catalog, project.pool
    cards, armies = ([*pool.cards.values()], [*pool.armies.values()]) if everything else readings.own(project)
    if form == "json":
        document = (
            json.dumps(
                data.as_json(catalog, cards, armies, project.rules.additions), ensure_ascii=False, indent=1
            )
            + "\n"
        )
    elif form == "csv":
        # Without a byte-order mark, Excel opens a file as Windows-1252.
        document = ("\ufeff" if out else "") + sheet.as_csv(project.rules, cards)
    else:
        document = page.as_html(catalog["game"], cards)
    output.deliver(document, out, Writer([source, sheet_game], force))


def _format(asked: str | None, out: str | None, as_json: bool) -> str:
    ending = Path(out or "").suffix.lower().removeprefix(".")
    form = (asked or ("json" if as_json else _ENDINGS.get(ending, ending)) or "json").lower()
    if form not in _FORMATS and asked:
        raise UsageError(f'There is no format "{form}". {suggest(form, _FORMATS)}')
    if as_json and form != "json":
        raise UsageError(f"Give either --json or --format {form}.")
    if form not in _FORMATS or ending in _OTHER_FORMATS:
        hint = " For a PDF, print the .html file from a browser." if ending == "pdf" else ""
        raise UsageError(f"export writes no .{ending} file. End --out in .json, .csv or .html.{hint}")
    if _ENDINGS.get(ending, form) != form:
        raise UsageError(f"{out} is no name for a {form} file. End it in .{form}.")
    return form
