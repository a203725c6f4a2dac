"""The keywords and other phrases that a game's cards can use, each with an example from a card."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, Any

from cardwright.contract.names import fold_word, spoken

if TYPE_CHECKING:
    from cardwright_compiler import Phrase, Project

_FIRST = ("keyword", "sentence", "trigger")


def phrases_with(project: Project, words: list[str]) -> list[dict[str, Any]]:
    """Those that have all these words."""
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
    found = [entry for entry in listed.values() if _has_words(entry, wordings[id(entry)], words)]
    found.sort(key=_order)
    return found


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
