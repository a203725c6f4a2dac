"""Finds legal sides by trial, since only a game's own muster knows what is legal."""

from __future__ import annotations

import random
import shlex
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from cardwright import Error, Game, State
from cardwright.contract.catalog import Entry, Field, Shape
from cardwright.contract.listing import SPARE_SECTION
from cardwright.contract.match import Setup
from cardwright.contract.names import spoken
from cardwright.toolkit import matchmaker_of

_TRIES = 60
_TRIES_WITH_A_FALLBACK = 15
_TRIES_OF_A_TYPE = 4
_MOST_CHANGES = 12
_MOST_CARDS = 5
_SHARE_OF_SWAPS = 0.6
_SHARE_OF_ARMIES = 0.6
_SHARE_OF_OPTIONS = 0.25

Sides = list[list[Entry]]


@dataclass(frozen=True)
class Matchup:
    mode: str
    sides: list[str]
    options: dict[str, str]

    def start(self, game: Game, seed: int, chance: str = "auto") -> State:
        return game.start(self.sides, seed=seed, mode=self.mode, options=self.options, chance=chance)

    def __str__(self) -> str:
        settings = [word for name, value in self.options.items() for word in ("--set", f"{name}={value}")]
        return shlex.join([*self.sides, "--mode", self.mode, *settings])


class MatchupPicker:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._catalog = matchmaker_of(game).catalog
        self._of_type: dict[str, list[int]] = defaultdict(list)
        for number, card in enumerate(self._catalog["cards"]):
            self._of_type[card["type"]].append(number)
        self._armies: dict[str, list[list[Entry]]] = {}
        self._found: dict[str, Sides] = {}

    def pick(self, mode: str, dice: random.Random) -> Matchup | None:
        """None if no legal sides turn up for this mode."""
        candidates = self._candidates(mode, dice) if self._catalog["cards"] else iter([[]])
        sides = next((sides for sides in candidates if self._is_legal(sides, mode)), None)
        if sides is None:
            return None
        self._found[mode] = sides
        sides = self._varied(sides, mode, dice)
        options = self._options(mode, dice)
        options = options if self._is_legal(sides, mode, options) else {}
        return Matchup(mode, [self._written(side) for side in sides], options)

    def _candidates(self, mode: str, dice: random.Random) -> Iterator[Sides]:
        """Armies, or sides with the same few card types. Failing those, other ways are tried."""
        about, types = self._catalog["modes"][mode], list(self._of_type)

        def seats() -> range:
            return range(dice.randint(about["fewest_players"], about["most_players"]) * about["takes_sides"])

        def of_types(wanted: list[str]) -> Sides:
            return [[self._entry(card_type, 0, dice) for card_type in wanted] for _ in seats()]

        for attempt in range(_TRIES):
            if mode in self._found and attempt == _TRIES_WITH_A_FALLBACK:
                yield self._found[mode]
            if self._armies_for(mode) and dice.random() < _SHARE_OF_ARMIES:
                yield [dice.choice(self._armies_for(mode)) for _ in seats()]
            else:
                few = dice.sample(types, dice.randint(1, min(3, len(types))))
                yield of_types(dice.choices(few, k=dice.randint(1, _MOST_CARDS)))
        # Armies that are made to meet are mostly written together.
        listed = [army["entries"] for army in self._catalog["armies"]]
        for first in range(len(listed) - about["fewest_players"] + 1):
            yield listed[first : first + about["fewest_players"]]
        if armies := self._seat_by_seat(mode, dice):
            yield armies
        for card_type in types * _TRIES_OF_A_TYPE:
            yield of_types([card_type])

    def _seat_by_seat(self, mode: str, dice: random.Random) -> Sides:
        """For a mode in which each seat needs an army of its own sort."""
        armies: Sides = [army["entries"] for army in self._catalog["armies"]]
        sides: Sides = []
        for _ in range(self._catalog["modes"][mode]["fewest_players"]):
            dice.shuffle(armies)
            sides += islice((army for army in armies if self._is_legal([*sides, army], mode)), 1)
        return sides if len(sides) == self._catalog["modes"][mode]["fewest_players"] else []

    def _armies_for(self, mode: str) -> list[list[Entry]]:
        """Those that muster alone. Where none does, the muster may need all the sides at once."""
        if mode not in self._armies:
            armies = [army["entries"] for army in self._catalog["armies"]]
            self._armies[mode] = [army for army in armies if self._is_legal([army], mode)] or armies
        return self._armies[mode]

    def _options(self, mode: str, dice: random.Random) -> dict[str, str]:
        read = matchmaker_of(self._game).engine(mode).layout["tables"]["variables"]
        free = set(read) - set(self._catalog["modes"][mode]["presets"])
        return {
            option["name"]: value
            for option in self._catalog["options"]
            if option["variable"] in free and dice.random() < _SHARE_OF_OPTIONS
            if (value := self._option_value(option, dice))
        }

    def _option_value(self, option: Field, dice: random.Random) -> str | None:
        shape, domain = option["type"]["shape"], option["type"]["of"]
        if shape == Shape.FLAG:
            return dice.choice(("true", "false"))
        if shape == Shape.NUMBER:
            # Near the default, because the far ends of a range may make a battle very long.
            return str(min(option["high"], max(option["low"], option["default"] + dice.randint(-2, 2))))
        names = self._catalog["domains"][domain]["members"] if shape in (Shape.MEMBER, Shape.SET) else []
        return spoken(dice.choice(names)) if names else None

    def _entry(self, card_type: str, section: int, dice: random.Random) -> Entry:
        card = dice.choice(self._of_type[card_type])
        face = dice.randrange(len(self._catalog["cards"][card]["faces"])) if dice.random() < 0.3 else 0
        return {"card": card, "face": face, "section": section}

    def _varied(self, sides: Sides, mode: str, dice: random.Random) -> Sides:
        """Swaps and adds cards one by one while the sides stay legal. This brings in those of no army."""
        sections = [
            n for n, _ in enumerate(self._catalog["domains"]["Section"]["members"]) if n != SPARE_SECTION
        ]
        for _ in range(dice.randint(0, _MOST_CHANGES * len(sides))):
            changed = [list(side) for side in sides]
            side = dice.choice(changed)
            place = dice.randrange(len(side))
            old = side[place]
            if dice.random() < _SHARE_OF_SWAPS:
                side[place] = self._entry(self._catalog["cards"][old["card"]]["type"], old["section"], dice)
            else:
                section = dice.choice((old["section"], dice.choice(sections)))
                side.insert(place + 1, self._entry(dice.choice(list(self._of_type)), section, dice))
            sides = changed if self._is_legal(changed, mode) else sides
        return sides

    def _is_legal(self, sides: Sides, mode: str, options: dict[str, str] | None = None) -> bool:
        try:
            setup = Setup(
                tuple(map(self._written, sides)),
                mode,
                matchmaker_of(self._game).read_options(mode, options),
                "",
            )
            matchmaker_of(self._game).muster(setup, lone_side=True)
        except Error:
            return False
        return True

    def _written(self, entries: list[Entry]) -> str:
        sections = self._catalog["domains"]["Section"]["members"]
        items, section = [], 0
        for entry in entries:
            card = self._catalog["cards"][entry["card"]]
            item = card["name"] if card["name"].replace(" ", "").isalpha() else f'"{card["name"]}"'
            if entry["face"]:
                item += f" ({card['faces'][entry['face']]['name']})"
            if entry["section"] != section:
                section = entry["section"]
                item = f"{spoken(sections[section])}: {item}"
            items.append(item)
        return " + ".join(items)
