"""`--watch`: runs a command again whenever what it reads has changed."""

from __future__ import annotations

import time
from collections.abc import Callable

import typer

from cardwright import Error

from . import options, terminal

_SECONDS_BETWEEN_LOOKS = 0.3


def run(
    once: Callable[[], bool], sources: list[str], sheet_game: str | None, watch: bool, as_json: bool
) -> None:
    """`once` says whether all was well. A watch ends with Ctrl-C."""
    if not watch:
        raise typer.Exit(0 if once() else 1)
    seen = None
    while True:
        if (now := _contents(sources, sheet_game)) != seen:
            seen = now
            try:
                once()
            except Error as error:
                terminal.report_error(error, as_json)
            terminal.note(f"[{time.strftime('%H:%M:%S')}] Watching for changes. Ctrl-C stops.\n")
        time.sleep(_SECONDS_BETWEEN_LOOKS)


def _contents(sources: list[str], sheet_game: str | None) -> object:
    """The texts themselves, so that any way of saving is seen, and any file that another brings in."""
    from cardwright_compiler.sources import gather_scenarios

    try:
        return [
            (options.open_project(group, sheet_game).sources, gather_scenarios(options.without_sheets(group)))
            for group in options.by_game(sources)
        ]
    except Error as error:
        return str(error)
