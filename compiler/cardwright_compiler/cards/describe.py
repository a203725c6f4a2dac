"""Turns checked cards into the runtime's plain data, and readings into text for people."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from cardwright import _catalog
from cardwright._names import spoken

from ..check.model import Rules
from .outline import Outline
from .pool import CardLine, CheckedCard, Face, Reading

_LITERAL_ROLES = {"included": "implies", "granted": "grants", "lasting": "gives"}


def describe_card(outline: Outline, faces: tuple[Face, ...], parts: list[_catalog.Part]) -> _catalog.Card:
    return {
        "name": outline.block.name.typed,
        "type": outline.type.name if outline.type else outline.kind.name,
        "type_tag": outline.type.tag if outline.type else -1,
        "kind": outline.kind.name,
        "faces": [
            {"name": face.name, "tags": face.mask, "stats": {n: stat.value for n, stat in face.stats.items()}}
            for face in faces
        ],
        "lines": _lines(faces, bool(outline.type and outline.type.lends_to_many)),
        "parts": parts,
    }


def _lines(faces: tuple[Face, ...], lends_to_many: bool) -> list[_catalog.Line]:
    """A bullet that all faces share is one line, unless it means different things on them."""
    by_bullet: dict[int, list[_catalog.Line]] = {}
    for number, face in enumerate(faces):
        for line in face.lines:
            versions, nodes = by_bullet.setdefault(id(line.text), []), [_node(line.reading)]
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


def _node(reading: Reading) -> _catalog.Node:
    arguments: list[Any] = [
        _node(f.value) if isinstance(f.value, Reading) else f.value for f in reading.fills
    ]
    for fill, argument in zip(reading.fills, arguments, strict=True):
        if isinstance(fill.value, Reading) and not fill.end:
            argument["text"] = fill.text
    return {"phrase": reading.phrase, "arguments": arguments}


def show_reading(rules: Rules, reading: Reading, places: bool = False) -> str:
    """Each phrase of a line, indented under the one whose slot it fills."""
    return "\n".join(_shown(rules, reading, "", "", places))


def _shown(rules: Rules, reading: Reading, indent: str, label: str, places: bool) -> Iterator[str]:
    phrase = rules.phrases[reading.phrase - 1]
    place = f"  ({phrase.span.file.name}:{phrase.span.line})" if places else ""
    yield f'{indent}{label}{spoken(phrase.vocabulary)} "{phrase.texts[0]}"{place}'
    for slot, fill in zip(phrase.slots, reading.fills, strict=True):
        name = _LITERAL_ROLES[slot.role] if slot.form == "literal" else slot.name
        if isinstance(inner := fill.source or fill.value, Reading):
            yield from _shown(rules, inner, indent + "  ", f"{name}: ", places)
        elif fill.text and slot.form != "literal":
            yield f"{indent}  {name}: {fill.text}{'' if fill.end else ' (by default)'}"


def explain_card(rules: Rules, card: CheckedCard) -> str:
    """How each line of a card and of its parts was understood."""
    shown = [card.name]
    for line in card.lines:
        shown += [f"  {text}" for text in _explained(rules, line)]
    for part in {id(part): part for face in card.faces for part in face.parts}.values():
        shown += [f"  {text}" for text in f"{part.type} {explain_card(rules, part)}".split("\n")]
    return "\n".join(shown)


def _explained(rules: Rules, line: CardLine) -> Iterator[str]:
    remarks = [*map(spoken, line.labels), *([f"lent to a {spoken(line.holder)}"] if line.lent else [])]
    yield f"• {line.text.plain}" + (f"  [{', '.join(remarks)}]" if remarks else "")
    yield from _shown(rules, line.reading, "    ", "", False)
    if line.reminder:
        yield f"    reminder: {line.reminder}"
