"""Warns of card lines whose triggers can set each other off without end."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Mapping
from itertools import pairwise

from cardwright._names import spoken

from ..check.model import Phrase, Rules
from ..diagnostics import Report
from .pool import CardLine, CardPool, CheckedCard, Reading

_Link = tuple[str, str]
"""An event that a line hears, and one that it then raises."""


def warn_of_loops(rules: Rules, pool: CardPool, added: Mapping[str, CheckedCard], report: Report) -> None:
    """Each line of the added cards that is part of a loop gets a warning."""
    if not any(True for card in added.values() for line in _lines(card) for _ in _links(rules, line)):
        return
    examples: dict[str, dict[str, tuple[CheckedCard, CardLine]]] = {}
    for card in pool.cards.values():
        for line in _lines(card):
            for heard, raised in _links(rules, line):
                examples.setdefault(heard, {}).setdefault(raised, (card, line))
    for card in added.values():
        for line in _lines(card):
            for heard, raised in _links(rules, line):
                if (way_back := _way(examples, raised, heard)) is not None:
                    _warn(
                        [heard, *way_back],
                        [examples[a][b] for a, b in pairwise(way_back)],
                        line,
                        report,
                    )
                    break


def _warn(
    events: list[str], others: list[tuple[CheckedCard, CardLine]], line: CardLine, report: Report
) -> None:
    names = list(dict.fromkeys(card.name for card, _ in others))
    subject = (
        f"This line and {' and '.join(names)} can set each other" if names else "This line can set itself"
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


def _links(rules: Rules, line: CardLine) -> list[_Link]:
    abilities = [line.reading, *(r for r in list(line.reading.walk())[1:] if _is_ability(rules, r))]
    return [link for ability in abilities for link in _links_of(list(_own_phrases(rules, ability)))]


def _is_ability(rules: Rules, reading: Reading) -> bool:
    return rules.phrases[reading.phrase - 1].vocabulary in ("keyword", "sentence")


def _own_phrases(rules: Rules, reading: Reading) -> Iterator[Phrase]:
    """A keyword or quoted line in a slot is an ability of its own: it does not run what gave it."""
    yield rules.phrases[reading.phrase - 1]
    for fill in reading.fills:
        if isinstance(inner := fill.source or fill.value, Reading) and not _is_ability(rules, inner):
            yield from _own_phrases(rules, inner)


def _links_of(phrases: list[Phrase]) -> list[_Link]:
    # A phrase that remembers something is taken to be counting its uses.
    if any(phrase.memory for phrase in phrases):
        return []
    raised = sorted({event for phrase in phrases for event in phrase.raises})
    return [
        (heard, event)
        for heard in sorted({e for phrase in phrases for e in phrase.hears})
        for event in raised
    ]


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
