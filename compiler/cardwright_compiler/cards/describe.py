"""Turns checked cards into the runtime's plain data, and readings into text for people."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from cardwright.contract import catalog
from cardwright.contract.names import spoken

from ..model.phrases import Sense
from ..model.rules import Rules
from .outline import Outline
from .pool import Face, Reading


def describe_card(
    rules: Rules, outline: Outline, faces: tuple[Face, ...], parts: list[catalog.Part]
) -> catalog.Card:
    return {
        "name": outline.block.name.typed,
        "type": outline.type.name if outline.type else outline.kind.name,
        "type_tag": outline.type.tag if outline.type else -1,
        "kind": outline.kind.name,
        "faces": [
            {"name": face.name, "tags": face.mask, "stats": {n: stat.value for n, stat in face.stats.items()}}
            for face in faces
        ],
        "lines": _lines(rules, faces, bool(outline.type and outline.type.lends_to_many)),
        "parts": parts,
    }


def _lines(rules: Rules, faces: tuple[Face, ...], lends_to_many: bool) -> list[catalog.Line]:
    """A bullet that all faces share is one line, unless it means different things on them."""
    by_bullet: dict[int, list[catalog.Line]] = {}
    for number, face in enumerate(faces):
        for line in face.lines:
            versions, nodes = by_bullet.setdefault(id(line.text), []), [_node(rules, line.reading)]
            if same := next((version for version in versions if version["nodes"] == nodes), None):
                same["faces"] |= 1 << number
                continue
            versions.append(
                {
                    "text": line.text.plain,
                    "faces": 1 << number,
                    "holder": line.holder,
                    "lent": line.lent,
                    "lent_to_many": line.lent and lends_to_many,
                    "nodes": nodes,
                }
            )
    lines = [version for versions in by_bullet.values() for version in versions]
    for described in lines:
        described["faces"] *= described["faces"] != (1 << len(faces)) - 1
    return lines


def _node(rules: Rules, reading: Reading) -> catalog.Node:
    """Lines that have the same words share their nodes."""
    arguments: list[Any] = []
    is_joined = Sense.JOINED in rules.phrases[reading.phrase - 1].clauses.means
    for fill in reading.fills:
        if type(inner := fill.value) is Reading:
            node = inner.node or _node(rules, inner)
            arguments.append({**node, "text": fill.text} if is_joined or not fill.end else node)
        else:
            arguments.append(inner)
    reading.node = {"phrase": reading.phrase, "arguments": arguments}
    return reading.node


def outline_reading(rules: Rules, reading: Reading) -> str:
    """The parts of a line in its own words, each indented under the part that holds it."""
    return "\n".join(_outlined(rules, reading, ""))


def _outlined(rules: Rules, reading: Reading, indent: str) -> Iterator[str]:
    phrase = rules.phrases[reading.phrase - 1]
    inner = [found for fill in reading.fills if isinstance(found := fill.source or fill.value, Reading)]
    # A phrase that adds no word to the one inside it would only be said twice.
    if len(inner) != 1 or inner[0].text != reading.text:
        yield f"{indent}{spoken(phrase.vocabulary)}: {reading.text}"
        indent += "  "
    for found in inner:
        yield from _outlined(rules, found, indent)
