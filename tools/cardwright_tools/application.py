"""Reads a command line and runs it. Each subcommand is the function `command` in a file of `commands/`.

Only the file of the subcommand that was asked for is imported, so that start-up stays quick.
"""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

import cardwright
from cardwright.contract.errors import UsageError

from . import interrupts, terminal

FAULT, WRONG_CALL = 1, 2


def run(arguments: list[str], commands: Sequence[str]) -> int:
    """Gives the exit status. No exception but `KeyboardInterrupt` gets out."""
    terminal.prepare_streams()
    wanted = arguments[:1] if arguments and arguments[0] in commands else commands
    try:
        try:
            _application(wanted)(arguments, prog_name="cardwright")
        except SystemExit as stop:
            sys.stdout.flush()
            return stop.code if isinstance(stop.code, int) else int(stop.code is not None)
        except cardwright.Error as error:
            if interrupts.pressed.is_set():
                return interrupts.INTERRUPTED
            terminal.report_error(error, as_json="--json" in arguments)
            return WRONG_CALL if isinstance(error, UsageError) else FAULT
    except BrokenPipeError:
        # Otherwise Python complains when it flushes the closed pipe on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAULT
    except Exception as error:
        if interrupts.pressed.is_set():
            return interrupts.INTERRUPTED
        if os.environ.get("CARDWRIGHT_DEBUG"):
            raise
        terminal.note(f"error: {_unexpected(error)}")
        return FAULT
    return 0


def _unexpected(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    if isinstance(error, MemoryError):
        return "There is not enough memory for this."
    return (
        f"Cardwright has a bug ({type(error).__name__}: {error}). "
        "Run this again with CARDWRIGHT_DEBUG=1 for the details to report."
    )


def _application(commands: Sequence[str]) -> typer.Typer:
    application = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    application.callback()(_overview)
    for name in commands:
        module = f"{__package__}.commands.{'import_' if name == 'import' else name}"
        if importlib.util.find_spec(module):
            application.command(name)(importlib.import_module(module).command)
    return application


def _show_version(asked: bool) -> None:
    if asked:
        terminal.say(f"cardwright {cardwright.__version__}")
        raise typer.Exit


def _overview(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    """A rules compiler for tabletop combat games: the text on a card is its program."""
