"""A battle as a run of events, each with the position that it leads to."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise

from cardwright import Event, State
from cardwright.contract.layout import Variables
from cardwright.toolkit import machine_of, match_of, story_of

from . import text
from .scene import Scene
from .stage import Stage

_DETAILS = ("roll", "pick", "change", "reveal")


def told(events: Iterable[Event]) -> list[str]:
    """Dice and reasons stand further in than what happens."""
    return [f"    {event.text}" if event.kind in _DETAILS else event.text for event in events]


def cast(state: State) -> list[str]:
    """Who plays what."""
    match = match_of(state)
    sides = [side if isinstance(side, str) else " + ".join(side) for side in match.setup.sides]
    return [f"{player}: {side}" for player, side in zip(match.names("Player"), sides, strict=False)]


class Replay:
    def __init__(self, state: State, viewer: int | None) -> None:
        self.state = state
        self._stage = Stage(match_of(state), viewer)
        story = story_of(state, viewer)
        self.events = [event for event, _ in story]
        # An event is told before it takes effect, so its position is the one that the next event finds.
        self._moments: list[Variables] = [
            *(variables for _, variables in story),
            machine_of(state).variables(),
        ]

    @cached_property
    def scenes(self) -> list[Scene]:
        """The opening position, then one after each event."""
        scenes: list[Scene] = []
        for number, moment in enumerate(self._moments):
            unchanged = number and moment == self._moments[number - 1]
            scenes.append(scenes[-1] if unchanged else self._stage.scene(moment))
        return scenes

    def lines(self, every_move: bool) -> Iterator[str]:
        """The story with two pictures, and with `every_move` the board whenever a piece has moved."""
        positions = [self._stage.positions(moment) for moment in self._moments]
        opening = _end_of_set_up(positions)
        for step, line in enumerate([None, *told(self.events)]):
            if line is not None:
                yield line
            if step in (opening, len(self.events)):
                yield from ["", *text.draw(self._stage.scene(self._moments[step])), ""]
            elif every_move and step > opening and positions[step] != positions[step - 1]:
                yield from text.boards(self._stage.scene(self._moments[step]))


def _end_of_set_up(positions: list[set[tuple[str, int, int]]]) -> int:
    """The step at which the last piece is placed, before any has moved or left."""
    last = 0
    for step, (before, after) in enumerate(pairwise(positions), 1):
        if not before <= after:
            break
        last = step if after != before else last
    return last
