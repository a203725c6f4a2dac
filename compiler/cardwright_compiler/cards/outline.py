"""Sorts out a card's rows: its type, tags and stats, its faces and its parts. Bullets are read later."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from cardwright.contract.names import fold, fold_word, nearest, spoken, suggest, visible

from ..diagnostics import Rejected, Report
from ..model.additions import ART, COPIES, AdditionSort
from ..model.rules import CardType, Field, Kind, Parts, Rules
from .additions import DECLARING, how_to_declare
from .pool import Stat
from .printing import ART_HINT, ART_LINE, read_art, read_copies
from .stats import read_stat
from .tree import Block, Bullet, Flavor, Item, Row, Text
from .words import Words, split, wording

FACE = "face"
_MISWRITTEN_ART = re.compile(rf"{ART}(:.*|\s.*\.\w+['’]?)?", re.IGNORECASE)
_ENTRY = re.compile(r"[^,;]+")


@dataclass
class Side:
    """What stands in a `face` block, or above the first one."""

    name: Text | None = None
    tags: list[int] = field(default_factory=list)
    stats: dict[str, Stat] = field(default_factory=dict)
    bullets: list[Text] = field(default_factory=list)
    parts: list[tuple[Parts, Outline]] = field(default_factory=list)
    flavor: str = ""
    art: str = ""


@dataclass
class Outline:
    block: Block
    kind: Kind
    type: CardType | None  # a part has none
    common: Side = field(default_factory=Side)
    faces: list[Side] = field(default_factory=list)
    has_errors: bool = False
    copies: int | None = None

    @property
    def stats(self) -> list[Field]:
        return [self.kind.stats[name] for name in (self.type.stats if self.type else self.kind.stats)]

    @property
    def noun(self) -> str:
        return spoken(self.type.name if self.type else self.kind.name)

    def walk(self) -> Iterator[Outline]:
        yield self
        for side in (self.common, *self.faces):
            for _, part in side.parts:
                yield from part.walk()


class Outliner:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._types = {split(spoken(name)): found for name, found in rules.card_types.items()}
        self.tag_names = [spoken(name) for name in rules.domains["Tag"].members]
        self.tags = {split(name): number for number, name in enumerate(self.tag_names)}
        grouped = rules.tag_groups.values()
        types = {found.tag for found in rules.card_types.values()}
        self._types_alone = {tag for tag in types if not any(mask >> tag & 1 for mask in grouped)}
        self._stat_words = {name: split(spoken(name)) for kind in rules.kinds.values() for name in kind.stats}

    def outline(self, block: Block, report: Report) -> Outline:
        """Raises `Rejected` if the card has no type."""
        first = block.items[0] if block.items else None
        entries = _entries(first.text) if isinstance(first, Row) else []
        types = sorted(spoken(name) for name in self._rules.card_types)
        if not isinstance(first, Row) or not entries:
            hint = f"Put its type on the line under its name. The types are: {', '.join(types)}."
            raise Rejected("missing-type", block.name.span, f"{block.name.typed} has no type line.", hint)
        if (card_type := self._types.get(wording(entries[0].raw).words)) is None:
            later = [entry.typed for entry in entries if wording(entry.raw).words in self._types]
            hint = f'Put the type, "{later[0]}", first.' if later else suggest(entries[0].typed, types)
            raise Rejected(
                "unknown-type", entries[0].span, f'"{entries[0].typed}" is not a type of card.', hint
            )
        outline, before = Outline(block, self._rules.kinds[card_type.kind], card_type), report.errors
        for entry in entries[1:]:
            with report:
                self._entry_or_copies(entry, outline, outline.common)
        self._fill(outline, outline.common, (*first.items, *block.items[1:]), report)
        return self._finished(outline, before, report)

    def _finished(self, outline: Outline, errors_before: int, report: Report) -> Outline:
        if report.errors == errors_before:
            for side in outline.faces or [outline.common]:
                with report:
                    _check_complete(outline, side)
        outline.has_errors = report.errors > errors_before
        return outline

    def _fill(self, outline: Outline, side: Side, items: tuple[Item, ...], report: Report) -> None:
        for item in items:
            with report:
                if isinstance(item, Row) and (opening := self._opening(item, outline)):
                    if opening[0] == FACE:
                        self._face(outline, side, opening[1], item, report)
                    else:
                        _check_order(outline, side, item)
                        self._part(outline, side, opening, item, report)
                    continue
                if isinstance(item, Row) and ART_LINE.match(visible(item.text.raw)):
                    _set_art(side, item.text)
                    self._fill(outline, side, item.items, report)
                    continue
                if not (isinstance(item, Row) and self._is_only_copies(item, outline)):
                    _check_order(outline, side, item)
                if isinstance(item, Bullet):
                    side.bullets.append(item.text)
                elif isinstance(item, Flavor):
                    side.flavor = f"{side.flavor} {item.words}".strip()
                else:
                    self._row(outline, side, item, report)

    def _row(self, outline: Outline, side: Side, row: Row, report: Report) -> None:
        entries = _entries(row.text)
        if entries and not (self._is_known(entries[0], outline) or self._is_copies(entries[0], outline)):
            _check_stray(row.text, side)
        for entry in entries:
            with report:
                self._entry_or_copies(entry, outline, side)
        self._fill(outline, side, row.items, report)

    def _is_copies(self, entry: Text, outline: Outline) -> bool:
        """The game's own stat or tag of that name comes first."""
        return wording(entry.raw).words[:1] == (COPIES,) and not self._is_known(entry, outline)

    def _is_only_copies(self, row: Row, outline: Outline) -> bool:
        return [self._is_copies(entry, outline) for entry in _entries(row.text)] == [True]

    def _entry_or_copies(self, entry: Text, outline: Outline, side: Side) -> None:
        if not self._is_copies(entry, outline):
            self._entry(entry, outline, side)
        elif side is not outline.common or outline.type is None:
            hint = "Line it up with the card's type line."
            raise Rejected("misplaced-line", entry.span, "Only a whole card has copies.", hint)
        elif outline.copies is not None:
            raise Rejected("bad-copies", entry.span, "Copies is given twice.", "Remove one.")
        else:
            outline.copies = read_copies(entry)

    def _is_known(self, entry: Text, outline: Outline) -> bool:
        words = wording(entry.raw).words
        return words in self.tags or self._stat_in(words, outline.kind) is not None

    def _opening(self, row: Row, outline: Outline) -> tuple[str, Text] | None:
        """The word and name of a row that opens a block."""
        word = row.text.raw.split(None, 1)[0].rstrip(":")
        if fold(word) != FACE and all(fold(word) != fold_word(p.block) for p in outline.kind.parts.values()):
            return None
        try:
            # A stat or a tag may begin with the same word as a block.
            self._entry(_entries(row.text)[0], outline, Side())
        except Rejected:
            name = row.text.raw[len(word) :].lstrip(":").removesuffix(":")
            end = len(row.text.raw.removesuffix(":"))
            return fold(word), row.text.cut(end - len(name), end)
        return None

    def _face(self, outline: Outline, side: Side, name: Text, row: Row, report: Report) -> None:
        span = row.text.span
        if not name.raw:
            raise Rejected("missing-name", span, "This face has no name.", 'Write "face NAME".')
        if side is not outline.common or outline.type is None:
            hint = "Line it up with the card's type line."
            raise Rejected("misplaced-line", span, "Only a whole card can have faces.", hint)
        for other in outline.faces:
            if other.name and fold(other.name.raw) == fold(name.raw):
                message = f'This card has two faces named "{name.typed}".'
                related = [(other.name.span, "the first is here")]
                raise Rejected("duplicate-name", name.span, message, "Rename one of them.", related)
        if len(outline.faces) == outline.kind.faces:
            most = "one face" if outline.kind.faces == 1 else f"{outline.kind.faces} faces"
            hint = "Remove this one, or make it a card of its own."
            raise Rejected("too-many-faces", span, f"{outline.noun} cards have at most {most}.", hint)
        outline.faces.append(Side(name))
        self._fill(outline, outline.faces[-1], row.items, report)

    def _part(
        self, outline: Outline, side: Side, opening: tuple[str, Text], row: Row, report: Report
    ) -> None:
        word, name = opening
        if not name.raw:
            raise Rejected(
                "missing-name", row.text.span, f"This {word} has no name.", f'Write "{word} NAME".'
            )
        parts = next(found for found in outline.kind.parts.values() if fold_word(found.block) == word)
        block = Block(word, name, row.items, outline.block.last_line)
        part, before = Outline(block, self._rules.kinds[parts.kind], None), report.errors
        self._fill(part, part.common, row.items, report)
        side.parts.append((parts, self._finished(part, before, report)))

    def _stat_in(self, words: Words, kind: Kind) -> Field | None:
        fitting = (
            name for name in kind.stats if words[: len(self._stat_words[name])] == self._stat_words[name]
        )
        return kind.stats.get(max(fitting, key=len, default=""))

    def _entry(self, entry: Text, outline: Outline, side: Side) -> None:
        line = wording(entry.raw)
        if (tag := self.tags.get(line.words)) is not None:
            return self._tag(tag, entry, outline, side)
        if (stat := self._stat_in(line.words, outline.kind)) is None:
            raise self._unknown(entry, outline)
        if outline.type and stat.name not in outline.type.stats:
            message = f"{outline.noun} cards have no {spoken(stat.name)}."
            raise Rejected("unknown-stat", entry.span, message, f"Remove it. {_listed_stats(outline)}")
        if earlier := side.stats.get(stat.name):
            related = [(earlier.text.span, "the first is here")]
            raise Rejected(
                "duplicate-stat", entry.span, f"{spoken(stat.name)} is given twice.", "Remove one.", related
            )
        side.stats[stat.name] = read_stat(self._rules, stat, entry, line, len(self._stat_words[stat.name]))
        return None

    def _tag(self, tag: int, entry: Text, outline: Outline, side: Side) -> None:
        if tag in side.tags or (outline.type and tag == outline.type.tag):
            raise Rejected("duplicate-tag", entry.span, f'"{entry.typed}" is given twice.', "Remove one.")
        if tag in self._types_alone and outline.type and not outline.type.tags >> tag & 1:
            message = f'"{entry.typed}" is a type, and this card already has the type {outline.noun}.'
            raise Rejected("second-type", entry.span, message, "A card has one type. Remove the other.")
        side.tags.append(tag)

    def _unknown(self, entry: Text, outline: Outline) -> Rejected:
        if ART_LINE.match(entry.raw):
            return Rejected("bad-art", entry.span, "Art needs a line of its own.", ART_HINT)
        stats = [spoken(stat.name) for stat in outline.stats]
        name = re.sub(r"[\s:=+-]*\d.*", "", entry.typed)
        first_word = entry.typed.split()[0]
        blocks = [parts.block for parts in outline.kind.parts.values()]
        if outline.kind.faces > 1:
            blocks.insert(0, FACE)
        tags = [name for tag, name in enumerate(self.tag_names) if tag not in self._types_alone]
        if name != entry.typed and len(name.split()) <= 2:
            meant = nearest(name or entry.typed.split()[-1], [*stats, COPIES])
            hint = f'Write the stat before its value, as in "{meant} 3".' if meant and not name else ""
            hint = hint or (f'Did you mean "{meant}"?' if meant else _listed_stats(outline))
            if len(name.split()) == 2:
                hint += ' If it is a card line, begin it with "•".'
            hint += "" if meant else how_to_declare(name, AdditionSort.STAT, self._rules)
            return Rejected("unknown-stat", entry.span, f'"{name or entry.typed}" is not a stat.', hint)
        meant = nearest(entry.typed, tags) or nearest(first_word, [*stats, *blocks])
        hint = f'Did you mean "{meant}"?' if meant else suggest(entry.typed, tags)
        hint += "" if meant else ' Put commas between tags, and begin a card line with "•".'
        hint += how_to_declare(entry.raw, AdditionSort.TAGS, self._rules)
        return Rejected("unknown-tag", entry.span, f'"{entry.typed}" is not a tag or a stat.', hint)


def _entries(text: Text) -> list[Text]:
    return [Text(raw, (text.span.part(start, len(raw)),)) for start, raw in _entries_in(text.raw)]


@lru_cache(1024)
def _entries_in(row: str) -> list[tuple[int, str]]:
    """Types, tags and stats are much the same from card to card."""
    found = (entry for entry in _ENTRY.finditer(row) if fold(entry[0].replace(".", "")))
    return [(entry.end() - len(entry[0].lstrip()), entry[0].strip()) for entry in found]


def _listed_stats(outline: Outline) -> str:
    stats = ", ".join(spoken(stat.name) for stat in outline.stats)
    return f"{outline.noun} cards have {f'these stats: {stats}' if stats else 'no stats'}."


def _set_art(side: Side, line: Text) -> None:
    if side.art:
        raise Rejected("bad-art", line.span, "Art is given twice.", "Remove one.")
    side.art = read_art(line)


def _check_stray(line: Text, side: Side) -> None:
    """For a row that begins with no tag or stat."""
    if _MISWRITTEN_ART.fullmatch(line.raw):
        raise Rejected("bad-art", line.span, "This line names no picture.", ART_HINT)
    if DECLARING.match(line.raw):
        hint = "To declare a tag or a stat, move it to the margin. A card's own tags follow its type."
        raise Rejected("misplaced-line", line.span, "This line cannot be part of a card.", hint)
    if side.bullets:
        hint = 'Begin a card line with "•", or indent it further to continue the line above. '
        hint += "If it is reminder text, delete it: the keyword brings its own."
        raise Rejected("stray-text", line.span, "This line has no bullet.", hint)


def _check_order(outline: Outline, side: Side, item: Item) -> None:
    if side is outline.common and outline.faces and not isinstance(item, Flavor):
        hint = "Move it above the first face to put it on all of them, or indent it under one."
        raise Rejected(
            "misplaced-line", item.text.span, "This line is after a face but not part of it.", hint
        )


def _check_complete(outline: Outline, side: Side) -> None:
    typed = {*outline.common.stats, *side.stats}
    if missing := [spoken(stat.name) for stat in outline.stats if stat.required and stat.name not in typed]:
        name = outline.block.name.typed + (f" ({side.name.typed})" if side.name else "")
        span = (side.name or outline.block.name).span
        hint = f"Add {'it' if len(missing) == 1 else 'them'} to its stats line. {_listed_stats(outline)}"
        raise Rejected("missing-stat", span, f"{name} has no {' or '.join(missing)}.", hint)
