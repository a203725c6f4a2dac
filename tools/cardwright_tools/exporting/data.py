"""Cards as JSON data, as CSV that imports back to the same cards, and as the text of a .cards file."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from cardwright.contract.catalog import Catalog
from cardwright.contract.names import spoken
from cardwright_compiler import ALTERNATIVE, CheckedArmy, CheckedCard, Face, escaped, guarded, join_lines


def as_json(catalog: Catalog, cards: Sequence[CheckedCard], armies: Sequence[CheckedArmy]) -> dict[str, Any]:
    return {
        "game": catalog["game"],
        "cards": [_card_json(card) for card in cards],
        "armies": [{"name": army.name, "cards": list(_army_json(army, catalog))} for army in armies],
    }


def _card_json(card: CheckedCard) -> dict[str, Any]:
    faces = [{"name": face.name, **_face_json(face)} for face in card.faces if face.name]
    return {"name": card.name, "type": card.type, **_face_json(card.common), "faces": faces}


def _face_json(face: Face) -> dict[str, Any]:
    return {
        "tags": list(face.tags),
        "stats": {spoken(name): stat.shown for name, stat in face.stats.items()},
        "text": [line.text.plain for line in face.lines],
        "reminders": [line.reminder for line in face.lines],
        "flavor": face.flavor,
        "parts": [_card_json(part) for part in face.parts],
    }


def _army_json(army: CheckedArmy, catalog: Catalog) -> Iterator[dict[str, Any]]:
    for entry, copies in groupby(army.entries):
        card = catalog["cards"][entry["card"]]
        yield {
            "name": card["name"],
            "count": len(list(copies)),
            "face": card["faces"][entry["face"]]["name"],
            "section": spoken(catalog["domains"]["Section"]["members"][entry["section"]]),
        }


def _sides(card: CheckedCard) -> Iterator[Face]:
    """The common side, then each face without what it inherits."""
    common = card.common
    yield common
    inherited = {id(line.text) for line in common.lines}
    for face in card.faces if card.faces[0].name else ():
        yield Face(
            face.name,
            tuple(tag for tag in face.tags if tag not in common.tags),
            face.mask,
            {name: stat for name, stat in face.stats.items() if common.stats.get(name) is not stat},
            tuple(line for line in face.lines if id(line.text) not in inherited),
            face.parts[len(common.parts) :],
            face.flavor if face.flavor != common.flavor else "",
            face.keywords,
        )


def as_csv(catalog: Catalog, cards: Sequence[CheckedCard]) -> str:
    rows = [row for card in cards for row in _rows(card)]
    stats = dict.fromkeys(
        spoken(stat["name"]) for kind in catalog["kinds"].values() for stat in kind["stats"]
    )
    used = {column for row in rows for column, cell in row.items() if cell}
    columns = ["name", "face", "part", "type", "tags", *stats, "text", "flavor"]
    columns = [column for column in columns if column in used or column in ("name", "type", "tags", "text")]
    text = io.StringIO()
    cells = ([guarded(escaped(row.get(column, ""))) for column in columns] for row in rows)
    csv.writer(text, lineterminator="\n").writerows([columns, *cells])
    return text.getvalue()


def _rows(card: CheckedCard) -> Iterator[dict[str, str]]:
    for side in _sides(card):
        place = {"name": card.name, "type": card.type, "face": side.name}
        yield {**_cells(side), **place}
        for part in side.parts:
            yield {**_cells(part.common), **place, "part": f"{part.type} {part.name}"}


def _cells(side: Face) -> dict[str, str]:
    stats = {spoken(name): str(stat.shown) for name, stat in side.stats.items()}
    text = join_lines(line.text.plain for line in side.lines)
    return {**stats, "tags": ", ".join(side.tags), "text": text, "flavor": side.flavor}


def as_cards(game: str, cards: Sequence[CheckedCard]) -> str:
    blocks = ("\n".join([f"card {card.name}", *_indented(_card_lines(card))]) for card in cards)
    return "\n\n".join([f"game {game}", *blocks]) + "\n"


def _card_lines(card: CheckedCard) -> Iterator[str]:
    common, *faces = _sides(card)
    yield from _side_lines(common, [card.type] if card.block.sort == "card" else [])
    for face in faces:
        yield from (f"face {face.name}", *_indented(_side_lines(face, [])))


def _side_lines(side: Face, types: list[str]) -> Iterator[str]:
    stats = [f"{spoken(name)} {stat.shown}" for name, stat in side.stats.items()]
    yield from (", ".join(row) for row in ([*types, *side.tags], stats) if row)
    for line in side.lines:
        first, *alternatives = (text.strip() for text in line.text.plain.split(ALTERNATIVE))
        yield from (f"• {first}", *(f"  • {text}" for text in alternatives))
    for part in side.parts:
        yield from (f"{part.type} {part.name}", *_indented(_card_lines(part)))
    if side.flavor:
        yield f'flavor "{side.flavor}"'


def _indented(lines: Iterator[str]) -> Iterator[str]:
    return (f"  {line}" for line in lines)
