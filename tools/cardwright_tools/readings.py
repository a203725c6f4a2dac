"""`check --explain`: each card line as the tree of phrases that it was read as."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from cardwright_compiler import SlotForm

from . import terminal

if TYPE_CHECKING:
    from cardwright_compiler import CheckedArmy, CheckedCard, Project, Reading, Rules


def own(project: Project) -> tuple[list[CheckedCard], list[CheckedArmy]]:
    """The author's cards and armies, without those of a bundled game that they add to."""
    everything = all(source["bundled"] for source in project.sources)
    pool = project.pool
    return (
        [card for card in pool.cards.values() if everything or not card.bundled],
        [army for army in pool.armies.values() if everything or not army.block.name.span.file.bundled],
    )


def explained(cards: list[CheckedCard], rules: Rules, within: str = "") -> Iterator[dict[str, Any]]:
    for card in cards:
        name = f"{within}, {card.type} {card.name}" if within else card.name
        for line in card.lines:
            yield {
                "card": name,
                "text": line.text.typed,
                "reminder": line.reminder,
                **_tree(line.reading, rules),
            }
        parts = {id(part.block): part for face in card.faces for part in face.parts}
        yield from explained(list(parts.values()), rules, name)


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
        terminal.say_table(_rows(line, "", 0), "<<", "      ")
        if line["reminder"]:
            terminal.say(f"      ({line['reminder']})")
    if lines:
        terminal.say()


def _rows(node: dict[str, Any], label: str, depth: int) -> Iterator[tuple[str, str]]:
    if "phrase" not in node:
        yield f"{'  ' * depth}{label}{node['text']}", ""
        return
    yield f'{"  " * depth}{label}{node["vocabulary"]} "{node["phrase"]}"', node["defined"]
    for slot in node["slots"]:
        yield from _rows(slot, f"{slot['slot']} = ", depth + 1)
