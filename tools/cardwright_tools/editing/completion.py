"""What may be typed next on a card: the game's phrases, types, tags and stats, and in an army its cards."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cardwright.contract.names import fold, spoken
from cardwright_compiler import (
    ALTERNATIVE,
    ART,
    BULLET,
    COPIES,
    LIST_JOINS,
    MOST_WORDS,
    Context,
    Leaf,
    Named,
    Names,
    Phrase,
    Project,
    SlotForm,
    Words,
    split,
    wording,
)

_WORDS_BACK = 4
_COUNT = re.compile(r"\s*(?:\d+ ?[x×] +)?")


@dataclass(frozen=True)
class Suggestion:
    text: str  # a slot in it is written <like this>
    replaces: int  # how many characters before the cursor
    sort: str
    reminder: str = ""
    has_slots: bool = False


def suggestions(project: Project, above: Sequence[str], typed: str) -> list[Suggestion]:
    """`above` holds the lines before the cursor's, and `typed` what is before the cursor on its own."""
    above = [line for line in above if line.strip() and not line.lstrip().startswith("#")]
    around = _enclosing(above, typed)
    openings = [fold(above[n]).partition(" ")[0] for n in around]
    if typed.lstrip().startswith("#"):
        return []
    if "card" not in openings and "army" in openings:
        count = _COUNT.match(typed)
        rest = len(typed) - (count.end() if count else 0)
        return [Suggestion(card.name, rest, card.type) for card in project.pool.cards.values()]
    if "card" not in openings:
        return []
    first_row = above[around[openings.index("card")] + 1 :][:1]
    holders = _holders(project, first_row[0] if first_row else "", openings)
    bullets = [line for line in (*(above[n] for n in reversed(around)), typed) if BULLET.match(line.strip())]
    if not bullets:
        return list(_entries(project, holders[:1], typed, is_first=not first_row and "," not in typed))
    since = [] if bullets[0] is typed else above[max(n for n in around if above[n] is bullets[0]) :]
    text = " ".join(
        BULLET.sub(f"{ALTERNATIVE} ", line.lstrip(), 1) if BULLET.match(line.lstrip()) else line.lstrip()
        for line in (*since, typed)
    )
    found = (one for holder in holders for one in _phrases(project, text[2:], holder))
    return list({one.text: one for one in found if one.replaces <= len(typed.lstrip())}.values())


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs())


def _enclosing(above: Sequence[str], typed: str) -> list[int]:
    """The lines that the cursor's is indented under, nearest first."""
    found, indent = [], _indent(typed)
    for number in reversed(range(len(above))):
        if _indent(above[number]) < indent:
            found.append(number)
            indent = _indent(above[number])
    return found


def _holders(project: Project, type_line: str, openings: list[str]) -> list[str]:
    rules, typed = project.rules, wording(type_line.split(",")[0]).words
    for card_type in rules.card_types.values():
        if split(spoken(card_type.name)) == typed:
            parts = [p.kind for p in rules.kinds[card_type.kind].parts.values() if fold(p.block) in openings]
            return parts or [card_type.kind, *filter(None, [card_type.lends_to])]
    return list(rules.kinds)


def _entries(project: Project, kinds: list[str], typed: str, is_first: bool) -> Iterator[Suggestion]:
    rules, begun = project.rules, len(typed.split(",")[-1].lstrip())
    if is_first:
        yield from (Suggestion(spoken(name), begun, "type") for name in rules.card_types)
        return
    yield from (Suggestion(spoken(name), begun, "stat") for kind in kinds for name in rules.kinds[kind].stats)
    tags = (name for name in rules.domains["Tag"].members if name not in rules.card_types)
    yield from (Suggestion(spoken(name), begun, "tag") for name in tags)
    if "," not in typed:
        yield from (Suggestion(word, begun, "word") for word in (COPIES, ART))


def _phrases(project: Project, text: str, holder: str) -> Iterator[Suggestion]:
    """Tries the cursor and each of the last few words as the place where a phrase or value begins."""
    line = wording(f"{text}?")
    count = len(line.words) - 1
    is_mid_word = text[-1:].isalnum()
    for position in sorted({0, *range(max(0, count - _WORDS_BACK), count + (not is_mid_word))}):
        begun = text[line.places[position][0] :]
        for label, phrase, sort in (
            _next(project, line.words[:position], holder) if count < MOST_WORDS else ()
        ):
            if fold(label).startswith(fold(begun)) and fold(label) != fold(begun):
                shown = label[0].upper() + label[1:] if not position else label
                yield Suggestion(shown, len(begun), sort, _reminder(phrase), phrase is not None)


def _next(project: Project, words: Words, holder: str) -> Iterator[tuple[str, Phrase | None, str]]:
    parser = project.checker.parser
    names = Names(Named(card.name, card.kind, False) for card in project.pool.cards.values())
    lists = [
        (leaf, start)
        for leaf, start, end, _ in parser.occurrences(parser.core, words, Context(names))
        if isinstance(leaf, Leaf) and leaf.form == SlotForm.LIST and end == len(words) - 1
    ]
    for leaf, start in lists[:1] if words[-1:] in LIST_JOINS else ():
        members = parser.values.choices(leaf)
        yield from (one for one in _next(project, words[:start], holder) if one[0] in members)
    # House wording is offered where the line has kept to it so far.
    stuck = parser.stuck(parser.core, words, [holder], Context(names))
    if stuck.position != len(words):
        stuck = parser.stuck(parser.english, words, [holder], Context(names))
    if stuck.position != len(words):
        return
    yield from ((word, None, "word") for word in sorted(stuck.expected) if word.isalpha() and words)
    for slot in sorted(stuck.slots, key=str):
        if isinstance(slot, Leaf):
            choices = parser.values.choices(slot) if slot.form in (SlotForm.MEMBER, SlotForm.LIST) else {}
            listed = names.of_kind(slot.of) if slot.form in (SlotForm.NAME, SlotForm.CARD) else choices
            yield from ((name, None, spoken(slot.of)) for name in listed)
            continue
        for form in parser.core.by_head.get(slot, ()):
            opens_plainly = isinstance(form.symbols[0], str) or form.vocabulary == "keyword"
            if form.phrase and opens_plainly and form.fits([holder]) and _can_be_typed(form.symbols[0]):
                yield parser.core.shown(form), project.rules.phrases[form.phrase - 1], spoken(form.vocabulary)


def _can_be_typed(symbol: object) -> bool:
    """Only wordings write the brackets that group a phrase."""
    return symbol != "⟦"


def _reminder(phrase: Phrase | None) -> str:
    if phrase is None:
        return ""
    return "".join(
        part if isinstance(part, str) else f"<{phrase.slots[part].name}>" for part in phrase.clauses.reminder
    )
