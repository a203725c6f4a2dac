"""Cards as JSON data, and as the text of a .cards file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from cardwright import Error
from cardwright.contract.catalog import Catalog
from cardwright.contract.names import spoken
from cardwright_compiler import (
    ALTERNATIVE,
    Addition,
    AdditionSort,
    CheckedArmy,
    CheckedCard,
    Face,
    Project,
    is_sheet,
)


def as_json(
    catalog: Catalog,
    cards: Sequence[CheckedCard],
    armies: Sequence[CheckedArmy],
    additions: Sequence[Addition],
) -> dict[str, Any]:
    groups, stats = merged(additions, AdditionSort.TAGS), merged(additions, AdditionSort.STAT)
    return {
        "game": catalog["game"],
        "tags": {group.name.spoken: [tag.spoken for tag in group.tags] for group in groups},
        "stats": [stat.name.spoken for stat in stats],
        "cards": [_card_json(card) for card in cards],
        "armies": [{"name": army.name, "cards": list(_army_json(army, catalog))} for army in armies],
    }


def merged(additions: Sequence[Addition], sort: AdditionSort) -> list[Addition]:
    """Each stat or group once, though several files or tabs may declare it."""
    found: dict[str, Addition] = {}
    for addition in additions:
        if addition.sort is sort and (addition.tags or sort is AdditionSort.STAT):
            first = found.get(addition.name.text, addition)
            tags = {tag.text: tag for tag in (*first.tags, *addition.tags)}
            found[addition.name.text] = replace(first, tags=tuple(tags.values()))
    return list(found.values())


def _card_json(card: CheckedCard) -> dict[str, Any]:
    faces = [{"name": face.name, **_face_json(face)} for face in card.faces if face.name]
    return {
        "name": card.name,
        "type": card.type,
        **_face_json(card.common),
        "copies": card.copies,
        "faces": faces,
    }


def _face_json(face: Face) -> dict[str, Any]:
    return {
        "tags": list(face.tags),
        "stats": {spoken(name): stat.shown for name, stat in face.stats.items()},
        "text": [line.text.plain for line in face.lines],
        "reminders": [line.reminder for line in face.lines],
        "flavor": face.flavor,
        "art": face.art,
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


def sides_of(card: CheckedCard) -> Iterator[Face]:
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
            face.art if face.art != common.art else "",
        )


def check_is_sheet(name: str) -> None:
    if not is_sheet(name):
        raise Error(f"{name} is not a spreadsheet. Its name must end in .csv, .tsv, .xlsx or .ods.")


def of_sheets(project: Project) -> tuple[list[CheckedCard], list[Addition]]:
    """The cards of its spreadsheets in the order of their rows, and what those declare."""
    cards = [card for card in project.pool.cards.values() if is_sheet(card.block.name.span.file.name)]
    cards.sort(key=lambda card: (card.block.name.span.file.name, card.block.name.span.line))
    return cards, [added for added in project.rules.additions if is_sheet(added.name.span.file.name)]


def as_cards(game: str, cards: Sequence[CheckedCard], additions: Sequence[Addition] = ()) -> str:
    declared = "\n".join(one.line for sort in AdditionSort for one in merged(additions, sort))
    blocks = ("\n".join([f"card {card.name}", *_indented(_card_lines(card))]) for card in cards)
    return "\n\n".join([f"game {game}", *filter(None, [declared]), *blocks]) + "\n"


def with_lines(card: CheckedCard, texts: Sequence[str]) -> str:
    """One card with these as its card lines, whether or not the game can read them."""
    return "\n".join([f"card {card.name}", *_indented(_card_lines(card, texts))]) + "\n"


def _card_lines(card: CheckedCard, texts: Sequence[str] = ()) -> Iterator[str]:
    common, *faces = sides_of(card)
    yield from _side_lines(common, [card.type] if card.block.sort == "card" else [], texts)
    if card.copies != 1:
        yield f"copies {card.copies}"
    for face in faces:
        yield from (f"face {face.name}", *_indented(_side_lines(face, [])))


def _side_lines(side: Face, types: list[str], texts: Sequence[str] = ()) -> Iterator[str]:
    stats = [f"{spoken(name)} {stat.shown}" for name, stat in side.stats.items()]
    yield from (", ".join(row) for row in ([*types, *side.tags], stats) if row)
    for line in texts or [line.text.plain for line in side.lines]:
        first, *alternatives = (text.strip() for text in line.split(ALTERNATIVE))
        yield from (f"• {first}", *(f"  • {text}" for text in alternatives))
    for part in side.parts:
        yield from (f"{part.type} {part.name}", *_indented(_card_lines(part)))
    if side.flavor:
        yield f'flavor "{side.flavor}"'
    if side.art:
        yield f'art "{side.art}"'


def _indented(lines: Iterator[str]) -> Iterator[str]:
    return (f"  {line}" for line in lines)
