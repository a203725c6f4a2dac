"""Reads a SIDE: an army's name, or card names joined by " + "."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import TypeVar

from .catalog import Catalog, Entry
from .errors import Error
from .names import fold, fold_word, suggest

MOST_COPIES = 1000
_NAMES_KEPT = 1 << 15
_PLUS = re.compile(r"(?<= )\+(?= )")
_COPIES = re.compile(r"(?P<count>\d{1,9}) ?[x×] (?P<name>.+)")
# Deck builders write these. A name may look the same, so they count only where nothing else fits.
_LISTED_COPIES = (
    re.compile(r"[x×]?(?P<count>\d{1,9}) (?P<name>.+)"),
    re.compile(r"(?P<name>.+) [x×] ?(?P<count>\d{1,9})"),
    re.compile(r"(?P<name>.+) \([x×]?(?P<count>\d{1,9})\)"),
)
_FACE = re.compile(r"(.+) \(([^()]+)\)")
_SECTION = re.compile(r"([^:]+): ?(.+)")

Side = str | Sequence[str]
_Item = tuple[int | None, list[Entry]]
_Reading = TypeVar("_Reading")


def match_copies(text: str) -> re.Match[str] | None:
    """The `count` and `name`, if the text has the form of several copies."""
    return next(filter(None, (form.fullmatch(text) for form in (_COPIES, *_LISTED_COPIES))), None)


class Roster:
    """Finds a game's cards and armies by name."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.cards = {fold(card["name"]): number for number, card in enumerate(catalog["cards"])}
        self._armies = {fold(army["name"]): army for army in catalog["armies"]}
        sections = catalog["domains"]["Section"]["members"]
        self._sections = {fold_word(name): number for number, name in enumerate(sections)}
        self._most_parts = 1 + max((name.count(" + ") for name in (*self.cards, *self._armies)), default=0)
        self.token_kinds = [kind for kind, about in catalog["kinds"].items() if about["has_tokens"]]
        self._listed = lru_cache(_NAMES_KEPT)(self._read_listed)
        self._readings = lru_cache(_NAMES_KEPT)(lambda text: list(self._items(fold(text))))

    def read_side(self, side: Side) -> list[Entry]:
        items = self._read_joined(side) if isinstance(side, str) else map(self._listed, side)
        entries: list[Entry] = []
        section = None
        for named_section, found in items:
            section = section if named_section is None else named_section
            entries += found if section is None else [{**entry, "section": section} for entry in found]
        if not entries:
            raise Error("A side needs at least one card.")
        return entries

    def readings_of_item(self, text: str) -> list[list[Entry]]:
        """Each way to read one line of an army."""
        return list(self._counted(fold(text)))

    def _read_listed(self, name: str) -> _Item:
        exact = list(self._whole(fold(name), None))
        return (None, exact[0]) if exact else self._only(list(self._items(fold(name))), name)

    def _read_joined(self, side: str) -> list[_Item]:
        parts = _PLUS.split(" ".join(side.split()))
        if self._most_parts == 1:
            each = list(map(self._readings, parts))
            if set(map(len, each)) == {1}:
                return [only for (only,) in each]
        # readings[n] holds up to two ways to read the first n parts: a name may itself hold " + ".
        readings: list[list[list[_Item]]] = [[[]]]
        for end in range(1, len(parts) + 1):
            ways = (
                [*before, item]
                for start in range(max(0, end - self._most_parts), end)
                for before in readings[start]
                for item in self._readings("+".join(parts[start:end]))
            )
            readings.append(list(islice(ways, 2)))
        if not readings[-1]:
            raise self._unknown(parts[max(n for n, found in enumerate(readings) if found)].strip())
        return self._only(readings[-1], side)

    def _only(self, readings: list[_Reading], text: str) -> _Reading:
        if not readings:
            raise self._unknown(text.strip())
        if len(readings) > 1:
            raise Error(f'"{text}" can be read in two ways. Put each card\'s name in double quotes.')
        return readings[0]

    def _items(self, text: str) -> Iterator[_Item]:
        yield from ((None, entries) for entries in self._counted(text))
        if (found := _SECTION.fullmatch(text)) and found[1] in self._sections:
            yield from ((self._sections[found[1]], entries) for entries in self._counted(found[2]))

    def _counted(self, text: str) -> Iterator[list[Entry]]:
        readings = [*self._faced(text), *self._copies(text, _COPIES)]
        yield from readings or (entries for form in _LISTED_COPIES for entries in self._copies(text, form))

    def _copies(self, text: str, form: re.Pattern[str]) -> Iterator[list[Entry]]:
        if (found := form.fullmatch(text)) and 0 < int(found["count"]) <= MOST_COPIES:
            yield from (entries * int(found["count"]) for entries in self._faced(found["name"]))

    def _faced(self, text: str) -> Iterator[list[Entry]]:
        yield from self._quoted(text, None)
        if found := _FACE.fullmatch(text):
            yield from self._quoted(found[1], found[2])

    def _quoted(self, text: str, face: str | None) -> Iterator[list[Entry]]:
        yield from self._whole(text, face)
        if len(text) > 2 and text[0] == text[-1] == '"':
            yield from self._whole(text[1:-1].strip(), face)

    def _whole(self, name: str, face: str | None) -> Iterator[list[Entry]]:
        if name in self.cards:
            faces = [fold(found["name"]) for found in self.catalog["cards"][self.cards[name]]["faces"]]
            if face is None or face in faces:
                yield [{"card": self.cards[name], "face": faces.index(face) if face else 0, "section": 0}]
        elif name in self._armies and face is None:
            yield self._armies[name]["entries"]

    def _unknown(self, text: str) -> Error:
        if (found := _SECTION.fullmatch(text)) and fold(found[1]) in self._sections:
            text = found[2]
        if found := match_copies(text):
            if not 0 < int(found["count"]) <= MOST_COPIES:
                return Error(f'"{text}" has a wrong count. It must be from 1 to {MOST_COPIES}.')
            text = found["name"]
        if (found := _FACE.fullmatch(text)) and fold(found[1]).strip('"') in self.cards:
            card = self.catalog["cards"][self.cards[fold(found[1]).strip('"')]]
            faces = [face["name"] for face in card["faces"] if face["name"]]
            return Error(f'{card["name"]} has no face "{found[2]}". {suggest(found[2], faces)}')
        names = [thing["name"] for thing in (*self.catalog["cards"], *self.catalog["armies"])]
        hint = 'Join cards with " + ", spaces included.' if "+" in text else suggest(text, names)
        if re.search(r" (vs?\.?|versus) ", text):
            hint = 'Name each side by itself. In a scenario, put "against" between them.'
        return Error(f'There is no card or army named "{text}". {hint}')
