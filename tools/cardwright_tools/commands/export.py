"""`cardwright export`"""

import json
from typing import Annotated

import typer

from cardwright._errors import UsageError
from cardwright._names import suggest

from .. import options, readings

_FORMATS = ("json", "csv", "html")


def command(
    source: options.Source,
    form: Annotated[
        str | None,
        typer.Option("--format", metavar="json|csv|html", help="By default, the ending of --out, or json."),
    ] = None,
    out: options.Out = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Include the cards of the bundled game that SOURCE adds to.")
    ] = False,
    sheet_game: options.SheetGame = None,
    as_json: options.Json = False,
) -> None:
    """Write cards as JSON, as a spreadsheet, or as sheets to print."""
    from ..exporting import data, output, page

    ending = (out or "").rpartition(".")[2].lower()
    form = (form or (ending if ending in _FORMATS and not as_json else "json")).lower()
    if form not in _FORMATS:
        raise UsageError(f'There is no format "{form}". {suggest(form, _FORMATS)}')
    if as_json and form != "json":
        raise UsageError(f"Give either --json or --format {form}.")
    options.check_not_a_source(out, [source])
    project = options.open_project([source], sheet_game)
    options.show_remarks(project)
    catalog, pool = project.catalog, project.pool
    cards, armies = ([*pool.cards.values()], [*pool.armies.values()]) if everything else readings.own(project)
    if form == "json":
        document = json.dumps(data.as_json(catalog, cards, armies), ensure_ascii=False, indent=1) + "\n"
    elif form == "csv":
        # Without a byte-order mark, Excel opens a file as Windows-1252.
        document = ("\ufeff" if out else "") + data.as_csv(catalog, cards)
    else:
        document = page.as_html(catalog["game"], cards)
    output.deliver(document, out)
