"""Describes numbers, cards and lines as lists of traits. No trait holds a card's name."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from math import isqrt
from typing import Any, cast

from ..contract.catalog import Card, Catalog, Line, Node, Shape
from ..contract.digests import digest
from ..contract.layout import members
from ..contract.terms import LEAST_NUMBER, MOST_NUMBER, WHOLE_TRAIT

Description = bytes
"""Each trait's salt and value, as 32-bit numbers."""

Traits = dict[int, int]

_HALF = WHOLE_TRAIT // 2
_LARGEST_AMOUNT = 8 * WHOLE_TRAIT
_MOST_TRAITS, _MOST_OF_A_LINE, _MOST_PAIRED = 48, 16, 12
"""Training pays for each pair of traits in a term."""


@lru_cache(1 << 16)
def salt(*words: object) -> int:
    """A number below 2**31 that stands for these words in any game."""
    return int.from_bytes(digest(ascii(words))[:4]) >> 1


def _exactly(value: int, *words: object) -> int:
    """A salt with the value in its top byte. Two such have one weight for each difference of their values."""
    return (salt(*words) + (value << 24) + (1 << 31)) % (1 << 32) - (1 << 31)


def _amount(number: int) -> int:
    """It grows slowly, so that a large stat does not drown the rest."""
    size = min(isqrt(_HALF**2 * abs(number)), _LARGEST_AMOUNT)
    return size if number > 0 else -size


def _packed(traits: Traits, most: int = _MOST_TRAITS) -> Description:
    """Every description starts with the trait that all share."""
    pairs = [(0, WHOLE_TRAIT), *((trait, value) for trait, value in traits.items() if value)]
    return array("i", [number for pair in pairs[:most] for number in pair]).tobytes()


@cache
def common_descriptions() -> list[Description]:
    """The blank one, and those of the numbers."""
    numbers = (
        {_exactly(n, "is"): WHOLE_TRAIT, salt("near", (n + 2) // 4): _HALF, salt("amount"): _amount(n)}
        for n in range(LEAST_NUMBER, MOST_NUMBER + 1)
    )
    return [_packed({}), *map(_packed, numbers)]


def _nodes(arguments: list[Any]) -> Iterator[Node]:
    for found in arguments:
        if isinstance(found, Mapping) and "phrase" in found:
            yield cast(Node, found)
            yield from _nodes(found["arguments"])


class Describer:
    """It keeps what it has made, since a search over armies meets each card often."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._faces: dict[int, list[Description]] = {}
        self._lines: dict[int, Description] = {}

    def faces(self, card: Card) -> list[Description]:
        """Each `Facet` of each face."""
        if card["type_tag"] < 0 and not card["lines"] and not card["faces"][0]["stats"]:
            return [_packed({})] * 3 * len(card["faces"])  # Not all such cards last as long as the catalog.
        if id(card) not in self._faces:
            faces = range(len(card["faces"]))
            self._faces[id(card)] = [found for face in faces for found in self._facets(card, face)]
        return self._faces[id(card)]

    def line(self, line: Line) -> Description:
        if id(line) not in self._lines:
            self._lines[id(line)] = _packed(self._of_line(line), _MOST_OF_A_LINE)
        return self._lines[id(line)]

    def _facets(self, card: Card, face: int) -> list[Description]:
        numbers, tags = self._numbers(card, face), self._catalog["domains"]["Tag"]["members"]
        stats = {salt("amount", name): _amount(value) for name, value in numbers.items()}
        exact = {_exactly(value, "stat", name): _HALF for name, value in numbers.items() if value}
        abilities = {salt("tag", tags[tag]): _HALF for tag in members(card["faces"][face]["tags"])}
        for stat in self._catalog["kinds"][card["kind"]]["stats"]:
            if stat["type"]["shape"] == Shape.MEMBER:
                exact[salt("stat", stat["name"], card["faces"][face]["stats"].get(stat["name"]))] = _HALF
        for line in card["lines"]:
            if not line["faces"] or line["faces"] >> face & 1:
                abilities |= self._of_line(line)
        paired = (_packed(traits, _MOST_PAIRED) for traits in (stats | exact, abilities))
        return [_packed(stats | exact | abilities), *paired]

    def _numbers(self, card: Card, face: int) -> dict[str, int]:
        """Its stats, and the highest of each that its parts have."""
        printed = card["faces"][face]["stats"]
        numbers = {
            stat["name"]: printed.get(stat["name"], stat["default"])
            for stat in self._catalog["kinds"][card["kind"]]["stats"]
            if stat["type"]["shape"] in (Shape.NUMBER, Shape.FLAG)
        }
        numbers["later faces"] = len(card["faces"]) - 1 - face
        for part in card["parts"]:
            if not part["faces"] or part["faces"] >> face & 1:
                for name, value in self._numbers(part["card"], 0).items():
                    numbers[f"part {name}"] = max(value, numbers.get(f"part {name}", value))
        return numbers

    def _of_line(self, line: Line) -> Traits:
        """Each phrase, and each with the numbers in its slots. A phrase is known by its meaning."""
        traits: Traits = {}
        for node in _nodes(line["nodes"]):
            phrase = self._catalog["meanings"]["phrases"][node["phrase"]]
            traits[salt(phrase)] = _HALF
            if numbers := [found for found in node["arguments"] if type(found) is int]:
                traits[salt(phrase, *numbers)] = _HALF
        return traits
