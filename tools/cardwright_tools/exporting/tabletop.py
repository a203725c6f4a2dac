"""A deck for Tabletop Simulator: a saved object, and the sheets that its cards are cut from.

Its knowledge base asks for RGB pictures within 4096 by 4096 pixels, and keeps the last place of a sheet for
the picture of a hidden card. A sheet has from 2 to 10 columns and from 2 to 7 rows.
"""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

import PIL.Image

from cardwright.contract.digests import digest

from ..printing import Drawing
from .pictures import CARD_PIXELS, as_png, rendered
from .printed import Printed

_MOST_PIXELS, _MOST_COLUMNS, _MOST_ROWS, _LEAST_ACROSS = 4096, 10, 7, 2
_CARDS_TO_A_SHEET = _MOST_COLUMNS * _MOST_ROWS - 1
_BB_CODE = re.compile(
    r"\[(?=/?(?:[biusc-]|sub|sup|url[^]]*|[0-9a-f]{2}|[0-9a-f]{6}|[0-9a-f]{8})\])", re.IGNORECASE
)
_FACE_DOWN = {"posX": 0, "posY": 1, "posZ": 0, "rotX": 0, "rotY": 180, "rotZ": 180}
_TRANSFORM = _FACE_DOWN | {"scaleX": 1, "scaleY": 1, "scaleZ": 1}


def files(file: str, faces: Sequence[Printed], back: Drawing, address: str) -> Iterator[tuple[str, bytes]]:
    """The pictures, and last the object, which finds them under `address`."""
    stem = file.rpartition(".")[0]
    back_name, data = _named(f"{stem}-back", *rendered([back]))
    yield back_name, data
    sheets: dict[str, Any] = {}
    cards: list[dict[str, Any]] = []
    for number, start in enumerate(range(0, len(faces), _CARDS_TO_A_SHEET), 1):
        on_sheet = faces[start : start + _CARDS_TO_A_SHEET]
        image, columns, rows = _sheet([face.drawing for face in on_sheet], back)
        name, data = _named(f"{stem}-{number}", image)
        yield name, data
        sheets[str(number)] = sheet = {
            "FaceURL": f"{address.rstrip('/')}/{quote(name)}",
            "BackURL": f"{address.rstrip('/')}/{quote(back_name)}",
            "NumWidth": columns,
            "NumHeight": rows,
            "BackIsHidden": True,
            "UniqueBack": False,
            "Type": 0,
        }
        for place, face in enumerate(on_sheet):
            card = _object("Card", face.drawing.title, face.text)
            card |= {"CardID": 100 * number + place, "CustomDeck": {str(number): sheet}, "Hands": True}
            cards += [card] * face.card.copies
    deck = _object("DeckCustom", stem, "")
    deck |= {"DeckIDs": [card["CardID"] for card in cards], "CustomDeck": sheets, "ContainedObjects": cards}
    # It has no deck of one card.
    saved = {"SaveName": stem, "ObjectStates": [deck if len(cards) > 1 else cards[0]]}
    yield file, json.dumps(saved, indent=1).encode()


def _sheet(cards: Sequence[Drawing], back: Drawing) -> tuple[PIL.Image.Image, int, int]:
    """The grid that leaves each card the most pixels."""
    grids = [
        (columns, max(_LEAST_ACROSS, math.ceil((len(cards) + 1) / columns)))
        for columns in range(_LEAST_ACROSS, _MOST_COLUMNS + 1)
    ]
    columns, rows = max(
        (grid for grid in grids if grid[1] <= _MOST_ROWS), key=lambda grid: (_unit(*grid), -grid[0] * grid[1])
    )
    width, height = 5 * _unit(columns, rows), 7 * _unit(columns, rows)
    sheet = PIL.Image.new("RGB", (columns * width, rows * height), back.ground)
    places = (*range(len(cards)), columns * rows - 1)
    for place, image in zip(places, rendered([*cards, back], width), strict=True):
        sheet.paste(image, (place % columns * width, place // columns * height))
    return sheet, columns, rows


def _unit(columns: int, rows: int) -> int:
    """A card is 5 of these by 7."""
    return min(CARD_PIXELS // 5, _MOST_PIXELS // (5 * columns), _MOST_PIXELS // (7 * rows))


def _named(stem: str, image: PIL.Image.Image) -> tuple[str, bytes]:
    """The program caches a picture by its address, so the name follows the contents."""
    data = as_png(image)
    return f"{stem}-{digest(data).hex()[:8]}.png", data


def _object(sort: str, name: str, description: str) -> dict[str, Any]:
    # A space of no width keeps a card's `[b]` from being taken for a code.
    name, description = (_BB_CODE.sub("[\u200b", text) for text in (name, description))
    return {"Name": sort, "Nickname": name, "Description": description, "Transform": _TRANSFORM}
