"""A battle as a run of events, each with the position that it leads to."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from cardwright import Event, State
from cardwright._layout import Variables

from . import text
from .scene import Scene, Stage

_DETAILS = ("roll", "pick", "change", "reveal")


def told(events: Iterable[Event]) -> list[str]:
    """Dice and reasons stand further in than what happens."""
    return ["    " * (event.kind in _DETAILS) + event.text for event in events]


def cast(state: State) -> list[str]:
    """Who plays what."""
    match = state._match
    sides = [side if isinstance(side, str) else " + ".join(side) for side in match.setup.sides]
    return [f"{player}: {side}" for player, side in zip(match.names("Player"), sides, strict=False)]


class Replay:
    def __init__(self, state: State, viewer: int | None) -> None:
        self.state = state
        self._stage = Stage(state._match, viewer)
        story = state._story(viewer)
        self.events = [event for event, _ in story]
        # An event is told before it takes effect, so its position is the one that the next event finds.
        self._moments: list[Variables] = [*(variables for _, variables in story), state._variables()]

    @cached_property
    def scenes(self) -> list[Scene]:
        """The opening position, then one after each event."""
        scenes: list[Scene] = []
        for number, moment in enumerate(self._moments):
            unchanged = number and moment == self._moments[number - 1]
            scenes.append(scenes[-1] if unchanged else self._stage.scene(moment))
        return scenes

    def lines(self, every_move: bool) -> Iterator[str]:
        """The story between its first and last pictures, and with `every_move` the board as it changes."""
        shown = self._stage.scene(self._moments[0])
        yield from [*text.draw(shown), ""]
        for number, line in enumerate(told(self.events), 1):
            yield line
            if every_move and (board := text.boards(self.scenes[number])) != text.boards(shown):
                shown = self.scenes[number]
                yield from board
        yield from ["", *text.draw(self._stage.scene(self._moments[-1]))]
