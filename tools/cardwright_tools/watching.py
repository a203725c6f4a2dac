"""`--watch`: runs a command again whenever what it reads has changed."""

from __future__ import annotations

import time
from collections.abc import Callable
from pathlib import Path

import typer

from cardwright import Error

from . import options, terminal

_MILLISECONDS_BETWEEN_LOOKS = 2000


def run(
    once: Callable[[], bool], sources: list[str], sheet_game: str | None, watch: bool, as_json: bool
) -> None:
    """`once` says whether all was well. A watch ends with Ctrl-C."""
    if not watch:
        raise typer.Exit(0 if once() else 1)
    import watchfiles

    def run_once() -> None:
        try:
            once()
        except Error as error:
            terminal.report_error(error, as_json)
        terminal.note(f"[{time.strftime('%H:%M:%S')}] Watching for changes. Ctrl-C stops.\n")

    seen = _contents(sources, sheet_game)
    run_once()
    # It looks after a quiet while too, for a file that was saved during a run or lies in another folder.
    changes = watchfiles.watch(
        *_folders(sources),
        recursive=False,
        rust_timeout=_MILLISECONDS_BETWEEN_LOOKS,
        yield_on_timeout=True,
    )
    for _ in changes:
        if (now := _contents(sources, sheet_game)) != seen:
            seen = now
            run_once()


def _folders(sources: list[str]) -> set[Path]:
    """An editor may save by replacing a file, so it is the folder that is watched."""
    places = (place for source in sources for place in (Path(source), Path(source).parent))
    return {place for place in places if place.is_dir()} or {Path()}


def _contents(sources: list[str], sheet_game: str | None) -> object:
    """The texts themselves, so that any way of saving is seen, and any file that another brings in."""
    from cardwright_compiler import gather_scenarios

    try:
        return [
            (options.open_project(group, sheet_game).sources, gather_scenarios(options.without_sheets(group)))
            for group in options.by_game(sources)
        ]
    except Error as error:
        return str(error)
