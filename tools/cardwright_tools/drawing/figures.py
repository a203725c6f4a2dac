"""Puts cards and fields into words."""

from __future__ import annotations

from typing import Any

from cardwright.contract.catalog import Card, Field
from cardwright.contract.listing import Piece
from cardwright.contract.match import Match
from cardwright.contract.names import spoken
from cardwright.toolkit import in_words

from .scene import Figure

_MOST_NAMES_IN_A_MARK = 3


def printed(match: Match, card: Card, face: int) -> Figure:
    """One face of a card. Its parts come before its own text."""
    parts = [part["card"] for part in card["parts"] if not part["faces"] or part["faces"] >> face & 1]
    values, face_name = card["faces"][face]["stats"], card["faces"][face]["name"]
    stats = [
        f"{spoken(stat['name'])} {_stat(match, stat, values[stat['name']])}"
        for stat in match.catalog["kinds"][card["kind"]]["stats"]
        if stat["name"] in values
    ]
    lines = [_in_one_line(printed(match, part, 0)) for part in parts]
    lines += [line["text"] for line in card["lines"] if not line["faces"] or line["faces"] >> face & 1]
    name = card["name"] + (f" ({face_name})" if face_name else "")
    return Figure(name, card["name"], stats=stats, lines=list(dict.fromkeys(lines)))


def _stat(match: Match, stat: Field, value: int) -> str:
    word = next((word for word, number in stat["words"].items() if number == value), None)
    return spoken(word) if word else in_words(match.show(value, stat["type"]))


def _in_one_line(figure: Figure) -> str:
    return f"{figure.name}: {', '.join(figure.stats + figure.lines)}".removesuffix(": ")


def marks(match: Match, of: str | None, values: dict[str, Any]) -> list[str]:
    """The fields that differ from how they start. A player's counts also show while they are full."""
    found = []
    for field in match.fields(of):
        if not field["shown"] or field["name"] not in values:
            continue
        start, held = match.show(field["default"], field["type"]), values[field["name"]]
        for index, value in held.items() if field["index"] else [("", held)]:
            if value != start or (of == "Player" and type(value) is int and value > 0):
                found.append(_mark(f"{spoken(field['name'])} {index}".strip(), value))
    return found


def _mark(name: str, value: object) -> str:
    if isinstance(value, bool):
        return name if value else f"not {name}"
    if isinstance(value, list) and len(value) > _MOST_NAMES_IN_A_MARK:
        value = len(value)
    return f"{name} {value}" if isinstance(value, int) else f"{name}: {in_words(value)}"


def labels(pieces: list[Piece]) -> dict[str, str]:
    """A few characters for each piece's name, no two alike."""
    names: dict[str, str] = {}
    for piece in pieces:
        words = ["".join(filter(str.isalnum, word)) for word in piece.card["name"].split()]
        words = [word for word in words if word] or ["X"]
        stem = words[0][0] + words[-1][0] if len(words) > 1 else words[0][:2]
        label, number = stem + piece.name.removeprefix(piece.card["name"]).removeprefix(" #"), 1
        while label in names:
            number += 1
            label = f"{stem}{number}"
        names[label] = piece.name
    return {name: label for label, name in names.items()}
