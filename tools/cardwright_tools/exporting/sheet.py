"""Cards as CSV that imports back to the same cards, with the tags and stats that they declare."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator, Sequence

from cardwright.contract.names import fold_word, spoken
from cardwright_compiler import (
    ART,
    ART_FILE,
    COPIES,
    RULES,
    USUAL_GROUP,
    USUAL_STAT,
    Addition,
    AdditionSort,
    CheckedCard,
    Face,
    Rules,
    escaped,
    guarded,
    join_lines,
    suffix_of,
)

from .data import merged, sides_of

_ALWAYS = ("name", "type", "tags", "text")


def as_csv(rules: Rules, cards: Sequence[CheckedCard]) -> str:
    columns = _Columns(rules, cards)
    rows = [row for card in cards for row in columns.rows(card)]
    kept = {*_ALWAYS, *columns.declaring, *(title for row in rows for title, cell in row.items() if cell)}
    header = [title for title in columns.titles if title in kept]
    # The name of a file is read as it stands, with no markup.
    cells = (
        [
            guarded(row.get(title, "") if title == columns.art else escaped(row.get(title, "")))
            for title in header
        ]
        for row in rows
    )
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *cells])
    return text.getvalue()


class _Columns:
    def __init__(self, rules: Rules, cards: Sequence[CheckedCard]) -> None:
        used = {tag for card in cards for face in card.faces for tag in face.tags}
        self._groups = {
            _group_title(group, used, rules): [tag.spoken for tag in group.tags]
            for group in merged(rules.additions, AdditionSort.TAGS)
        }
        added = {
            stat.name.text: _stat_title(stat, rules) for stat in merged(rules.additions, AdditionSort.STAT)
        }
        own = (name for kind in rules.kinds.values() for name in kind.stats if name not in added)
        self._stats = {name: spoken(name) for name in own} | added
        by_word = {fold_word(name): title for name, title in self._stats.items()}
        self._copies = by_word.get(COPIES, COPIES)
        self.art = ART_FILE if ART in by_word else ART
        self.declaring = [*self._groups, *added.values()]
        titles = ["name", "face", "part", "type", "tags", *self._groups, *self._stats.values()]
        self.titles = list(dict.fromkeys([*titles, "text", "flavor", self._copies, self.art]))

    def rows(self, card: CheckedCard) -> Iterator[dict[str, str]]:
        for side in sides_of(card):
            place = {"name": card.name, "type": card.type, "face": side.name}
            copies = {self._copies: str(card.copies)} if card.copies != 1 and not side.name else {}
            yield {**self._cells(side), **place, **copies}
            for part in side.parts:
                yield {**self._cells(part.common), **place, "part": f"{part.type} {part.name}"}

    def _cells(self, side: Face) -> dict[str, str]:
        stats = {self._stats[name]: str(stat.shown) for name, stat in side.stats.items()}
        text = join_lines(line.text.plain for line in side.lines)
        return {**stats, **self._tags(side.tags), "text": text, "flavor": side.flavor, self.art: side.art}

    def _tags(self, tags: tuple[str, ...]) -> dict[str, str]:
        grouped = {title: [tag for tag in tags if tag in members] for title, members in self._groups.items()}
        later = list(dict.fromkeys(tag for members in grouped.values() for tag in members))
        others = [tag for tag in tags if tag not in later]
        # Where the columns would change their order on the card, the first lists them all.
        grouped["tags"] = others if (*others, *later) == tags else list(tags)
        return {title: ", ".join(members) for title, members in grouped.items()}


def _group_title(group: Addition, used: set[str], rules: Rules) -> str:
    """The heading lists the tags, unless the cells are enough to declare them."""
    is_usual = group.name.text == USUAL_GROUP and not any(
        fold_word(stat) == fold_word(USUAL_GROUP) for kind in rules.kinds.values() for stat in kind.stats
    )
    are_new = all(tag.spoken in used and tag.text in rules.added_tags for tag in group.tags)
    return USUAL_GROUP if is_usual and are_new else group.line


def _stat_title(stat: Addition, rules: Rules) -> str:
    """Where some kind has the stat from the rules, the bare heading would add it to no other."""
    fields = (kind.stats[USUAL_STAT] for kind in rules.kinds.values() if USUAL_STAT in kind.stats)
    is_usual = stat.name.text == USUAL_STAT and all(suffix_of(f.span.file.name) != RULES for f in fields)
    return USUAL_STAT if is_usual else f"stat: {stat.name.spoken}"
