"""An army as a value. It holds names, so it means the same in every version of a game."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

MAIN = "main"
_PLAIN_NAME = re.compile(r"[^\W\d][\w'!, -]*")


class Pick(NamedTuple):
    card: str
    face: str = ""  # empty for the face that a card starts on anyway
    section: str = MAIN

    @property
    def name(self) -> str:
        return f"{self.card} ({self.face})" if self.face else self.card

    def within(self, section: str) -> Pick:
        return Pick(self.card, self.face, section)


@dataclass(frozen=True)
class Army:
    picks: tuple[Pick, ...]
    model: str = field(default="", compare=False)
    quotes_names: bool = field(default=False, compare=False)  # as it must, where some name holds a plus

    def __len__(self) -> int:
        return len(self.picks)

    @property
    def side(self) -> str:
        items, section = [], MAIN
        for pick, run in groupby(self.picks):
            item = (
                pick.card if _PLAIN_NAME.fullmatch(pick.card) and not self.quotes_names else f'"{pick.card}"'
            )
            if pick.face:
                item += f" ({pick.face})"
            if (copies := len(list(run))) > 1:
                item = f"{copies}x {item}"
            if pick.section != section:
                section = pick.section
                item = f"{section}: {item}"
            items.append(item)
        return " + ".join(items)

    def places(self, card: str) -> list[int]:
        return [place for place, pick in enumerate(self.picks) if pick.card == card]

    def of(self, picks: Iterable[Pick]) -> Army:
        return Army(tuple(picks), self.model, self.quotes_names)

    def replaced(self, place: int, pick: Pick) -> Army:
        """The newcomer takes the section of the card that it replaces."""
        return self.of(
            (*self.picks[:place], pick.within(self.picks[place].section), *self.picks[place + 1 :])
        )

    def inserted(self, place: int, pick: Pick) -> Army:
        return self.of((*self.picks[:place], pick, *self.picks[place:]))

    def removed(self, place: int) -> Army:
        return self.of(self.picks[:place] + self.picks[place + 1 :])
