"""`cardwright keywords`"""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cardwright import Error
from cardwright.contract.names import fold_word, nearest, spoken

from .. import options, terminal

if TYPE_CHECKING:
    from cardwright_compiler import Phrase

_FIRST = ("keyword", "sentence", "trigger")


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
    examples = {
        reading.phrase: {"card": card.name, "text": line.text.typed}
        for card in reversed(project.pool.cards.values())
        for line in card.lines
        for reading in line.reading.walk()
    }
    # The words that cards have used for a phrase also find it.
    typed: dict[int, set[str]] = defaultdict(set)
    for card in project.pool.cards.values():
        for reading in (found for line in card.lines for found in line.reading.walk()):
            if not any(isinstance(fill.value, type(reading)) for fill in reading.fills):
                typed[reading.phrase].add(reading.text)
    listed: dict[tuple[str, ...], dict[str, Any]] = {}
    wordings: dict[int, set[str]] = defaultdict(set)
    for phrase in project.rules.phrases:
        entry = listed.setdefault((phrase.vocabulary, *phrase.texts), _entry(phrase))
        entry["example"] = entry["example"] or examples.get(phrase.number)
        wordings[id(entry)] |= typed[phrase.number]
    found = [entry for entry in listed.values() if _has_words(entry, wordings[id(entry)], words or [])]
    found.sort(key=_order)
    if as_json:
        terminal.say_json({"game": project.rules.name, "phrases": found})
    elif found:
        _show(found)
    else:
        wanted = " ".join(words or [])
        meant = nearest(wanted, {phrase.name for phrase in project.rules.phrases if phrase.name})
        hint = f' Did you mean "{meant}"?' if meant else ""
        raise Error(f'No phrase of {project.rules.name} matches "{wanted}".{hint}')


def _entry(phrase: Phrase) -> dict[str, Any]:
    return {
        "vocabulary": spoken(phrase.vocabulary),
        "name": phrase.name,
        "patterns": phrase.texts,
        "reminder": "".join(
            part if isinstance(part, str) else f"{{{phrase.slots[part].name}}}"
            for part in phrase.clauses.reminder
        ),
        "labels": [f"{spoken(label)}{' at times' if test else ''}" for label, test in phrase.clauses.labels],
        "example": None,
        "file": phrase.span.file.name,
        "line": phrase.span.line,
    }


def _order(entry: dict[str, Any]) -> tuple[int, str, str]:
    vocabulary = entry["vocabulary"]
    return (*_FIRST, vocabulary).index(vocabulary), vocabulary, entry["patterns"][0].casefold()


def _has_words(entry: dict[str, Any], wordings: set[str], words: list[str]) -> bool:
    text = " ".join(
        [
            entry["vocabulary"],
            entry["name"],
            *entry["patterns"],
            entry["reminder"],
            *entry["labels"],
            *wordings,
        ]
    )
    return all(word in fold_word(text) for word in fold_word(" ".join(words)).split())


def _show(entries: list[dict[str, Any]]) -> None:
    vocabulary = None
    for entry in entries:
        if entry["vocabulary"] != vocabulary:
            terminal.say(("\n" if vocabulary else "") + entry["vocabulary"])
            vocabulary = entry["vocabulary"]
        labels = f"  ({', '.join(entry['labels'])})" if entry["labels"] else ""
        terminal.say("  " + "\n  ".join(entry["patterns"]) + labels)
        if entry["reminder"]:
            terminal.say(f"      {entry['reminder']}")
        example = entry["example"]
        if example and fold_word(example["text"]).rstrip(".") not in map(fold_word, entry["patterns"]):
            terminal.say(f"      {example['card']}: {example['text']}")
