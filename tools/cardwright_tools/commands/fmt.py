"""`cardwright fmt`"""

from typing import Annotated

import typer

from cardwright import CompileError, Diagnostic, Error
from cardwright.contract.files import read_bytes, write_atomically
from cardwright.toolkit import built_folder

from .. import options, terminal


def command(
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="SOURCE...", help="Files or folders. By default, this folder."),
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing, and fail if a file would change.")
    ] = False,
    house_style: Annotated[
        bool, typer.Option("--house-style", help="Also rewrite each card line in its game's house wording.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Give .cards, .rules and .scenarios files one layout. Meanings and encoding are kept."""
    from cardwright_compiler import MOST_FILE_BYTES, files_of, is_sheet

    from ..editing.house_style import HouseStyle
    from ..editing.rewriting import formatted_bytes

    if sheet := next(filter(is_sheet, sources or []), None):
        raise Error(f'{sheet} is a spreadsheet. "cardwright import" turns it into a .cards file.')
    if built := next(filter(built_folder, sources or []), None):
        raise Error(f"{built} is a built module. Name the files that it was built from.")
    files = files_of(sources or ["."])
    if not check and any(source["bundled"] for source in files.values()):
        raise Error("A bundled game is not yours to format. Name a file or a folder, or add --check.")
    style = HouseStyle(sources or ["."]) if house_style else None
    changed, faults = [], list[Diagnostic](style.faults if style else ())
    faulty = {found.file for found in faults}
    for path, source in files.items():
        if source["name"] in faulty:
            continue
        before = read_bytes(path, MOST_FILE_BYTES)
        try:
            data = formatted_bytes(before, source["name"], style.reworded if style else None)
        except CompileError as error:
            faults += error.diagnostics
            continue
        if data != before:
            changed.append(source["name"])
            if not check:
                write_atomically(path, data)
    if as_json:
        terminal.say_json(
            {"files": len(files), "changed": changed, "diagnostics": [f.to_json() for f in faults]}
        )
    else:
        terminal.show_diagnostics(faults)
        verb = "would change" if check else "changed"
        for name in changed:
            terminal.say(f"{verb} {name}")
        skipped = f", {len({f.file for f in faults})} left alone for its mistakes" if faults else ""
        terminal.say(f"{terminal.counted(len(files), 'file')}: {len(changed)} {verb}{skipped}")
    if faults or (check and changed):
        raise typer.Exit(1)
