"""Turns the rows of armies into lists of cards. An army may list other armies."""

from __future__ import annotations

import re
from collections.abc import Iterator

from cardwright import Error
from cardwright.contract.catalog import Catalog, Entry
from cardwright.contract.names import fold, fold_word, spoken, suggest
from cardwright.contract.sides import Roster

from ..diagnostics import LATER_HINT, MOST_SUGGESTIONS, AlreadyReported, Rejected, Report
from .pool import CardPool, CheckedArmy
from .tree import BULLET, Block, Item, Row, Text

MOST_ARMY_CARDS = 10_000
_MOST_NESTING = 16
_HEADING = re.compile(r"(?://)? ?(.*?):?(?: ?\(\d+\))?:?")
_FACE = re.compile(r" \([^()]*\)$")

_Listing = tuple[Text, int | None, Entry]


def check_armies(
    pool: CardPool, blocks: dict[str, Block], broken: set[str], catalog: Catalog, report: Report
) -> dict[str, CheckedArmy]:
    """`broken` holds the folded names of cards that could not be read, which are no fault of an army's."""
    armies = _Armies(pool, blocks, broken, catalog, report)
    return {name: armies.checked(name, ()) for name in blocks}


class _Armies:
    def __init__(
        self, pool: CardPool, blocks: dict[str, Block], broken: set[str], catalog: Catalog, report: Report
    ) -> None:
        self._blocks, self._broken, self._report = blocks, broken, report
        self._names = list(blocks)
        self._done: dict[str, CheckedArmy] = {}
        self._section_names = [spoken(name) for name in catalog["domains"]["Section"]["members"]]
        self._sections = {fold_word(name): number for number, name in enumerate(self._section_names)}
        types = {fold(card.type) for card in pool.cards.values()}
        self._types = {f"{name}{ending}" for name in types for ending in ("", "s", "es")}
        # Until its own rows are read, an army stands in a list as a card with a negative number.
        self._roster = Roster(
            {
                **catalog,
                "cards": [card.described for card in pool.cards.values()],
                "armies": [
                    {"name": block.name.typed, "entries": [{"card": ~number, "face": 0, "section": 0}]}
                    for number, block in enumerate(blocks.values())
                ],
            }
        )

    def checked(self, name: str, around: tuple[str, ...]) -> CheckedArmy:
        if name not in self._done:
            block, entries, before = self._blocks[name], list[Entry](), self._report.errors
            with self._report:
                for text, section, entry in self._listed(block.items, None):
                    found = self._expanded(entry, text, (*around, name))
                    entries += (
                        [{**one, "section": section} for one in found] if section is not None else found
                    )
                    if len(entries) > MOST_ARMY_CARDS:
                        entries.clear()
                        message = f"This army has more than the limit of {MOST_ARMY_CARDS:,} cards."
                        raise Rejected("army-too-large", text.span, message, "List fewer.")
            if not entries and not block.broken and not before and not self._report.errors:
                hint = "List its cards under it, indented, one to a line."
                self._report.error("empty-army", block.name.span, f"{block.name.typed} has no cards.", hint)
            self._done[name] = CheckedArmy(block.name.typed, block, entries)
        return self._done[name]

    def _expanded(self, entry: Entry, text: Text, around: tuple[str, ...]) -> list[Entry]:
        if entry["card"] >= 0:
            return [entry]
        name = self._names[~entry["card"]]
        if name in around or len(around) > _MOST_NESTING:
            message = f"{self._blocks[name].name.typed} would hold itself, or armies within armies too deep."
            raise Rejected("army-in-itself", text.span, message, "List its cards in place of this line.")
        return self.checked(name, around).entries

    def _listed(self, rows: tuple[Item, ...], section: int | None) -> Iterator[_Listing]:
        for row in rows:
            assert isinstance(row, Row)
            title = self._title(row.text)
            heading = self._sections.get(title)
            if heading is None and title not in self._types:
                found = []
                with self._report:
                    found = self._entries(row.text)
                yield from ((row.text, entry["section"] or section, entry) for entry in found)
            elif heading is not None and not row.items:
                section = heading
            yield from self._listed(row.items, section if heading is None else heading)

    def _title(self, text: Text) -> str:
        """The words of a heading such as `Reserve:` or `// Units (4)`. A line that names a card has none."""
        is_card = not text.raw.endswith(":") and self._roster.readings_of_item(text.raw)
        found = None if is_card else _HEADING.fullmatch(fold(text.raw))
        return found[1] if found else ""

    def _entries(self, text: Text) -> list[Entry]:
        bullet = BULLET.match(text.typed)
        bare = text.typed[bullet.end() :] if bullet else text.typed
        for typed in dict.fromkeys((text.typed, bare, bare.rstrip("."), bare + ".")):
            if len(readings := self._roster.readings_of_item(typed)) == 1:
                return readings[0]
        # A bundled army takes the author's card of that name, whatever faces it has.
        if (
            text.span.file.bundled
            and len(readings := self._roster.readings_of_item(_FACE.sub("", bare))) == 1
        ):
            return readings[0]
        if self._report.errors > MOST_SUGGESTIONS and ":" not in bare and " + " not in bare:
            if self._broken:
                raise AlreadyReported
            raise Rejected("unknown-card", text.span, f'There is no card or army named "{bare}".', LATER_HINT)
        if any(map(fold(text.raw).__contains__, self._broken)):
            raise AlreadyReported
        if text.raw.endswith(":"):
            sections = [name for name in self._section_names if name not in ("main", "spare")]
            message = f'There is no army section "{text.typed[:-1]}".'
            raise Rejected("unknown-section", text.span, message, suggest(text.typed[:-1], sections))
        try:
            return self._roster.read_side(bare)
        except Error as error:
            message, _, hint = str(error).rpartition('". ')
            message, hint = (message + '".', hint) if message else (str(error), 'Write "Name" or "2x Name".')
            raise Rejected("unknown-card", text.span, message, hint) from None
