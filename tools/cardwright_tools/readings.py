"""`check --explain`: what each card line means, and the tree of phrases that it was read as."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from cardwright_compiler import SlotForm

from . import terminal

if TYPE_CHECKING:
    from cardwright_compiler import CardLine, CheckedArmy, CheckedCard, Project, Reading, Rules

_ONE_SLOT = re.compile(r"\{[^{}]*\}(?:\[.*\])?")
"""The pattern of a phrase that adds no word to the one inside it."""


def own(project: Project) -> tuple[list[CheckedCard], list[CheckedArmy]]:
    """The author's cards and armies, without those of a bundled game that they add to."""
    everything = all(source["bundled"] for source in project.sources)
    pool = project.pool
    return (
        [card for card in pool.cards.values() if everything or not card.bundled],
        [army for army in pool.armies.values() if everything or not army.block.name.span.file.bundled],
    )


def lines_of(card: CheckedCard, within: str = "") -> Iterator[tuple[str, CheckedCard, CardLine]]:
    """Each line of a card and of its parts, with the name and the card or part that it is printed on."""
    name = f"{within}, {card.type} {card.name}" if within else card.name
    yield from ((name, card, line) for line in card.lines)
    for part in {id(part.block): part for face in card.faces for part in face.parts}.values():
        yield from lines_of(part, name)


def explained(cards: list[CheckedCard], project: Project) -> Iterator[dict[str, Any]]:
    from cardwright_compiler import diagnose

    read_back = project.checker.read_backs(project.pool)
    for card in cards:
        for name, holder, line in lines_of(card):
            (place,) = project.placed([diagnose("note", "", line.text.span, "", "")])
            yield {
                "card": name,
                "file": place.file,
                "line": place.line,
                "text": line.text.typed,
                "meaning": read_back(holder, line, card.name),
                "reminder": line.reminder,
                **_tree(line.reading, project.rules),
            }


def without_trees(lines: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [{key: line[key] for key in ("card", "file", "line", "text", "meaning")} for line in lines]


def _tree(reading: Reading, rules: Rules) -> dict[str, Any]:
    from cardwright_compiler import Reading

    phrase = rules.phrases[reading.phrase - 1]
    slots = []
    for slot, fill in zip(phrase.slots, reading.fills, strict=True):
        inner = fill.source or fill.value
        if isinstance(inner, Reading):
            name = "implies" if slot.form == SlotForm.LITERAL else slot.name
            slots.append({"slot": name, "text": fill.text or inner.text, **_tree(inner, rules)})
        elif fill.text and inner is not None:
            slots.append({"slot": slot.name, "text": fill.text})
    return {
        "vocabulary": phrase.vocabulary,
        "phrase": " | ".join(phrase.texts),
        "defined": f"{phrase.span.file.name}:{phrase.span.line}",
        "slots": slots,
    }


def show(lines: list[dict[str, Any]]) -> None:
    card = None
    for line in lines:
        if line["card"] != card:
            terminal.say(card := line["card"])
        terminal.say(f"  • {line['text']}")
        terminal.say(f"    = {line['meaning']}")
        terminal.say_table(_rows(line, "", 0), "<<", "      ")
        if line["reminder"]:
            terminal.say(f"      ({line['reminder']})")
    if lines:
        terminal.say()


def _rows(node: dict[str, Any], label: str, depth: int) -> Iterator[tuple[str, str]]:
    if "phrase" not in node:
        yield f"{'  ' * depth}{label}{node['text']}", ""
        return
    if len(node["slots"]) == 1 and "phrase" in node["slots"][0] and _ONE_SLOT.fullmatch(node["phrase"]):
        yield from _rows(node["slots"][0], label, depth)
        return
    yield f'{"  " * depth}{label}{node["vocabulary"]} "{node["phrase"]}"', node["defined"]
    for slot in node["slots"]:
        yield from _rows(slot, f"{slot['slot']} = ", depth + 1)
