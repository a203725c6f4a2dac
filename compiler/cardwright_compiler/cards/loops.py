"""Warns of card lines whose triggers can set each other off without end."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, partial
from itertools import pairwise, product

from cardwright.contract.catalog import SlotRole
from cardwright.contract.names import spoken

from ..diagnostics import Report
from ..model.rules import Rules
from .pool import CardLine, CardPool, CheckedCard, Reading
from .senses import mask_of

_Link = tuple[str, str]
"""An event that a line hears, and one that it then raises."""


def warn_of_loops(rules: Rules, pool: CardPool, added: Mapping[str, CheckedCard], report: Report) -> None:
    """Each line of the added cards that is part of a loop gets a warning."""
    known: dict[tuple[str, str], list[_Link]] = {}
    linker = _Linker(rules)

    def links(cards: Iterable[CheckedCard]) -> Iterator[tuple[CheckedCard, CardLine, list[_Link]]]:
        for card in cards:
            for line in _lines(card):
                if (key := (line.text.raw, line.holder)) not in known:
                    known[key] = linker.links(line.reading)
                if known[key]:
                    yield card, line, known[key]

    suspects = list(links(added.values()))
    examples: dict[str, dict[str, tuple[CheckedCard, CardLine]]] = {}
    for card, line, found in links(pool.cards.values() if suspects else ()):
        for heard, raised in found:
            examples.setdefault(heard, {}).setdefault(raised, (card, line))
    way = cache(partial(_way, examples))
    for _, line, found in suspects:
        for heard, raised in found:
            if (way_back := way(raised, heard)) is not None:
                _warn([heard, *way_back], [examples[a][b] for a, b in pairwise(way_back)], line, report)
                break


def _warn(
    events: list[str], others: list[tuple[CheckedCard, CardLine]], line: CardLine, report: Report
) -> None:
    names = list(dict.fromkeys(card.name for card, _ in others))
    subject = (
        f"This line and {' and '.join(names)} may set each other" if names else "This line may set itself"
    )
    report.warning(
        "trigger-loop",
        line.text.span,
        f"{subject} off without end: {', then '.join(map(spoken, events))}.",
        "A battle in which that goes on too long is aborted. Limit how often one of the lines can be used.",
        [(other.text.span, f"{card.name} carries the loop on here") for card, other in others],
    )


def _lines(card: CheckedCard) -> Iterator[CardLine]:
    yield from card.lines
    for part in {id(part): part for face in card.faces for part in face.parts}.values():
        yield from _lines(part)


class _Linker:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._hearing = mask_of(phrase for phrase in rules.phrases if phrase.footprint.hears)
        self._raising = mask_of(phrase for phrase in rules.phrases if phrase.footprint.raises)
        prints = ((phrase, phrase.footprint) for phrase in rules.phrases)
        self._telling = (
            self._hearing | self._raising | mask_of(p for p, own in prints if own.memory or own.sets)
        )

    def links(self, line: Reading) -> list[_Link]:
        if not line.phrases & self._hearing or not line.phrases & self._raising:
            return []
        return [link for ability in self._abilities(line) for link in _links_of(self._rules, ability)]

    def _abilities(self, reading: Reading) -> list[list[Reading]]:
        """This line's phrases that matter, then those of each line within it, which listens on its own."""
        own, within = [reading], []
        for slot, fill in zip(self._rules.phrases[reading.phrase - 1].slots, reading.fills, strict=True):
            if type(fill.value) is Reading and fill.value.phrases & self._telling:
                first, *others = self._abilities(fill.value)
                own += first if slot.role == SlotRole.PHRASE else []
                within += others if slot.role == SlotRole.PHRASE else [first, *others]
        return [own, *within]


def _links_of(rules: Rules, ability: list[Reading]) -> list[_Link]:
    phrases = [rules.phrases[reading.phrase - 1] for reading in ability]
    heard = sorted({event for phrase in phrases for event in phrase.footprint.hears})
    raised = sorted({event for phrase in phrases for event in phrase.footprint.raises})
    if not heard or not raised:
        return []
    triggers = (r for r, phrase in zip(ability, phrases, strict=True) if phrase.footprint.hears)
    seen = {
        name
        for trigger in triggers
        for r in trigger.walk()
        for name in rules.phrases[r.phrase - 1].footprint.sees
    }
    # The rules are taken to have a brake if the line counts its uses, or changes what its trigger asks about.
    if any(phrase.footprint.memory or phrase.footprint.sets & seen for phrase in phrases):
        return []
    return list(product(heard, raised))


def _way(links: Mapping[str, Mapping[str, object]], start: str, goal: str) -> list[str] | None:
    """The shortest run of events from one to another, with both ends."""
    ways, waiting = {start: [start]}, deque([start])
    while waiting and goal not in ways:
        event = waiting.popleft()
        for following in links.get(event, ()):
            if following not in ways:
                ways[following] = [*ways[event], following]
                waiting.append(following)
    return ways.get(goal)
