"""`cardwright keywords`"""

from __future__ import annotations

from typing import Annotated, Any

import typer

from cardwright import Error
from cardwright.contract.names import fold_word, nearest

from .. import options, terminal, vocabulary


def command(
    source: options.Source,
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="WORD", help="List only what has all these words.", show_default=False),
    ] = None,
    sheet_game: options.SheetGame = None,
    as_json: options.Json = False,
) -> None:
    """List or search the keywords and vocabulary that a game's cards can use."""
    project = options.open_project([source], sheet_game)
    found = vocabulary.phrases_with(project, words or [])
    if as_json:
        terminal.say_json({"game": project.rules.name, "phrases": found})
    elif found:
        _show(found)
    else:
        wanted = " ".join(words or [])
        meant = nearest(wanted, {phrase.name for phrase in project.rules.phrases if phrase.name})
        hint = f' Did you mean "{meant}"?' if meant else ""
        raise Error(f'No phrase of {project.rules.name} matches "{wanted}".{hint}')


def _show(entries: list[dict[str, Any]]) -> None:
    heading = None
    for entry in entries:
        if entry["vocabulary"] != heading:
            terminal.say(("\n" if heading else "") + entry["vocabulary"])
            heading = entry["vocabulary"]
        labels = f"  ({', '.join(entry['labels'])})" if entry["labels"] else ""
        terminal.say("  " + "\n  ".join(entry["patterns"]) + labels)
        if entry["reminder"]:
            terminal.say(f"      {entry['reminder']}")
        example = entry["example"]
        if example and fold_word(example["text"]).rstrip(".") not in map(fold_word, entry["patterns"]):
            terminal.say(f"      {example['card']}: {example['text']}")
