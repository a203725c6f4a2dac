"""`cardwright export`"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cardwright.contract.errors import UsageError
from cardwright.contract.names import suggest

from .. import extras, options, readings, terminal
from ..writing import Force, Writer

if TYPE_CHECKING:
    from cardwright_compiler import CheckedCard, Project

    from ..exporting.prototype import Order

_PROTOTYPES = ("pdf", "png", "tts")
_FORMATS = ("json", "csv", "html", *_PROTOTYPES)
_ENDINGS = {"json": "json", "csv": "csv", "html": "html", "htm": "html", "pdf": "pdf", "png": "png"}
# Whatever opens a file with one of these endings would fail, so not even --format writes one.
_OTHER_FORMATS = ("tsv", "xlsx", "xlsm", "xls", "ods")
_FORMATS_OF_OPTIONS = {
    "--paper": ("pdf",),
    "--bleed": ("pdf", "png"),
    "--backs": _PROTOTYPES,
    "--url": ("tts",),
}


def command(
    source: options.Source,
    form: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="FORMAT",
            help="json, csv, html, pdf, png or tts. By default, the ending of --out, or json.",
        ),
    ] = None,
    out: options.Out = None,
    force: Force = False,
    everything: Annotated[
        bool, typer.Option("--all", help="Include the cards of the bundled game that SOURCE adds to.")
    ] = False,
    paper: Annotated[str | None, typer.Option(metavar="a4|letter", help="For a PDF. By default, a4.")] = None,
    bleed: Annotated[bool, typer.Option("--bleed", help="Add an eighth of an inch round each card.")] = False,
    backs: Annotated[bool, typer.Option("--backs", help="Add the backs of the cards.")] = False,
    url: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Where you will publish the sheets of a tts deck.")
    ] = None,
    sheet_game: options.SheetGame = None,
    as_json: options.Json = False,
) -> None:
    """Write cards as data, a spreadsheet, sheets to print, pictures or a Tabletop Simulator deck."""
    from ..exporting import data, output, sheet

    form = _format(form, out, as_json)
    for option, value in {"--paper": paper, "--bleed": bleed, "--backs": backs, "--url": url}.items():
        if value and form not in _FORMATS_OF_OPTIONS[option]:
            raise UsageError(f"{option} is for --format {' or '.join(_FORMATS_OF_OPTIONS[option])}.")
    order = _order(form, out, paper, bleed, backs, url) if form in _PROTOTYPES else None
    project = options.open_project([source], sheet_game)
    options.show_remarks(project)
    catalog, pool = project.catalog, project.pool
    cards, armies = ([*pool.cards.values()], [*pool.armies.values()]) if everything else readings.own(project)
    writer = Writer([source, sheet_game], force)
    if order and out:
        _write_prototype(project, source, cards, order, out, writer)
    elif form == "json":
        found = data.as_json(catalog, cards, armies, project.rules.additions)
        output.deliver(json.dumps(found, ensure_ascii=False, indent=1) + "\n", out, writer)
    elif form == "csv":
        # Without a byte-order mark, Excel opens a file as Windows-1252.
        output.deliver(("\ufeff" if out else "") + sheet.as_csv(project.rules, cards), out, writer)
    else:
        output.deliver(_page(project, source, cards), out, writer)


def _page(project: "Project", source: str, cards: "list[CheckedCard]") -> str:
    from ..exporting import page, printed
    from ..printing import MISSING_CHARACTER, Printer, folder_of

    faces = printed.with_copies(printed.drawn(Printer(project, folder_of(source)), cards))
    # A browser has fonts of its own.
    problems = [found for _, found in printed.problems_of(faces) if found.code != MISSING_CHARACTER]
    terminal.show_diagnostics(project.placed(problems))
    return page.as_html(project.catalog["game"], faces)


def _order(
    form: str, out: str | None, paper: str | None, bleed: bool, backs: bool, url: str | None
) -> "Order":
    if not out:
        raise UsageError(
            f"Say where the {form} goes, as in --out {'cards.pdf' if form == 'pdf' else 'cards'}."
        )
    extras.require("studio", f"Exporting as {form}")
    from ..exporting.prototype import Order

    return Order(form, (paper or "a4").lower(), bleed, backs, url)


def _write_prototype(
    project: "Project", source: str, cards: "list[CheckedCard]", order: "Order", out: str, writer: Writer
) -> None:
    from ..exporting.printed import drawn, problems_of
    from ..exporting.prototype import Prototype
    from ..printing import Printer, folder_of

    printer = Printer(project, folder_of(source))
    prototype = Prototype(printer, drawn(printer, cards), order)
    last = prototype.write(Path(out), writer)
    terminal.show_diagnostics(project.placed(found for _, found in problems_of(prototype.faces)))
    terminal.note(
        f"Wrote {terminal.counted(prototype.cards, 'card')} to {last if order.form == 'tts' else out}"
    )
    if order.form == "tts":
        terminal.note("Copy that file into Tabletop Simulator's folder Saves/Saved Objects.")


def _format(asked: str | None, out: str | None, as_json: bool) -> str:
    ending = Path(out or "").suffix.lower().removeprefix(".")
    form = (asked or ("json" if as_json else _ENDINGS.get(ending, ending)) or "json").lower()
    if form not in _FORMATS and asked:
        raise UsageError(f'There is no format "{form}". {suggest(form, _FORMATS)}')
    if as_json and form != "json":
        raise UsageError(f"Give either --json or --format {form}.")
    if form not in _FORMATS or ending in _OTHER_FORMATS:
        raise UsageError(f"export writes no .{ending} file. End --out in .json, .csv, .html or .pdf.")
    usual_ending = "json" if form == "tts" else form
    if _ENDINGS.get(ending, usual_ending) != usual_ending:
        raise UsageError(f"{out} is no name for a {form} file. End it in .{usual_ending}.")
    return form
