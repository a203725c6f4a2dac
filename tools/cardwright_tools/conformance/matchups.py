"""Finds legal sides by trial, since only a game's own muster knows what is legal."""

from __future__ import annotations

import random
import shlex
from collections import defaultdict
from dataclasses import dataclass

from cardwright import Error, Game, State
from cardwright._catalog import Entry, Field
from cardwright._match import SPARE_SECTION, Setup
from cardwright._names import spoken

_MATCHUP_TRIES = 20
_SIDE_TRIES = 60
_MOST_CHANGES = 20
_MOST_CARDS = 5
_SHARE_OF_SWAPS = 0.6
_SHARE_OF_OPTIONS = 0.25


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
        self._catalog = game._catalog
        self._of_type: dict[str, list[int]] = defaultdict(list)
        for number, card in enumerate(self._catalog["cards"]):
            self._of_type[card["type"]].append(number)
        self._found: dict[str, Matchup] = {}

    def pick(self, mode: str, dice: random.Random) -> Matchup | None:
        """None if no legal sides have ever turned up for this mode."""
        about = self._catalog["modes"][mode]
        for attempt in range(_MATCHUP_TRIES):
            players = dice.randint(about["fewest_players"], about["most_players"]) * about["takes_sides"]
            sides = [self._side(mode, dice) for _ in range(players)]
            options = self._options(mode, dice) if attempt < _MATCHUP_TRIES // 2 else {}
            try:
                self._game._match(sides, mode, options, None)
            except Error:
                continue
            self._found[mode] = Matchup(mode, sides, options)
            break
        return self._found.get(mode)

    def _options(self, mode: str, dice: random.Random) -> dict[str, str]:
        read = self._game._engine(mode).layout["tables"]["variables"]
        free = set(read) - set(self._catalog["modes"][mode]["presets"])
        return {
            option["name"]: value
            for option in self._catalog["options"]
            if option["variable"] in free and dice.random() < _SHARE_OF_OPTIONS
            if (value := self._option_value(option, dice))
        }

    def _option_value(self, option: Field, dice: random.Random) -> str | None:
        shape, domain = option["type"]["shape"], option["type"]["of"]
        if shape == "flag":
            return dice.choice(("true", "false"))
        if shape == "number":
            # Near the default, because the far ends of a range may make a battle very long.
            return str(min(option["high"], max(option["low"], option["default"] + dice.randint(-2, 2))))
        names = self._catalog["domains"][domain]["members"] if shape in ("member", "set") else []
        return spoken(dice.choice(names)) if names else None

    def _side(self, mode: str, dice: random.Random) -> str:
        """An army or a few cards at random, varied. It is illegal if all tries were."""
        entries: list[Entry] = []
        for _ in range(_SIDE_TRIES if self._catalog["cards"] else 0):
            if self._catalog["armies"] and dice.random() < 0.5:
                entries = list(dice.choice(self._catalog["armies"])["entries"])
            else:
                entries = self._handful(dice)
            if self._is_legal(entries, mode):
                return self._written(self._varied(entries, mode, dice))
        return self._written(entries)

    def _handful(self, dice: random.Random) -> list[Entry]:
        types = dice.sample(list(self._of_type), dice.randint(1, min(3, len(self._of_type))))
        return [self._entry(dice.choice(types), 0, dice) for _ in range(dice.randint(1, _MOST_CARDS))]

    def _entry(self, card_type: str, section: int, dice: random.Random) -> Entry:
        card = dice.choice(self._of_type[card_type])
        face = dice.randrange(len(self._catalog["cards"][card]["faces"])) if dice.random() < 0.3 else 0
        return {"card": card, "face": face, "section": section}

    def _varied(self, entries: list[Entry], mode: str, dice: random.Random) -> list[Entry]:
        """Swaps and adds cards one by one while the side stays legal. This brings in those of no army."""
        sections = [
            n for n in range(len(self._catalog["domains"]["Section"]["members"])) if n != SPARE_SECTION
        ]
        for _ in range(dice.randint(0, _MOST_CHANGES)):
            place = dice.randrange(len(entries))
            before, old, after = entries[:place], entries[place], entries[place + 1 :]
            if dice.random() < _SHARE_OF_SWAPS:
                new = [self._entry(self._catalog["cards"][old["card"]]["type"], old["section"], dice)]
            else:
                section = dice.choice((old["section"], dice.choice(sections)))
                new = [old, self._entry(dice.choice(list(self._of_type)), section, dice)]
            if self._is_legal([*before, *new, *after], mode):
                entries = [*before, *new, *after]
        return entries

    def _is_legal(self, entries: list[Entry], mode: str) -> bool:
        setup = Setup((self._written(entries),), mode, self._game._read_options(mode, None), "")
        try:
            self._game._muster(setup, lone_side=True)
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
