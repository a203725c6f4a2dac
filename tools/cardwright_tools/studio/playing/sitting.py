"""A game in progress, as its one person may know it."""

from __future__ import annotations

import secrets
import threading
from dataclasses import asdict
from typing import Any

from cardwright import State
from cardwright.contract.names import spoken
from cardwright.toolkit import match_of

from ...drawing.stage import Stage
from ...seat import Seat


class Sitting:
    """Hold `lock` to use it. `turn` names the position, so that a click on an older one does nothing."""

    def __init__(self, state: State, seat: int, policy: str) -> None:
        self.seat, self._policy = Seat(state, seat, [policy]), policy
        self.lock = threading.Lock()
        self._stage = Stage(match_of(state), seat)
        self.saved_as = ""
        self.turn = self._kept_turn = secrets.token_hex(4)

    @property
    def told(self) -> int:
        return len(self.seat.state.events(self.seat.number))

    def choose(self, action: int) -> None:
        self.seat.choose(action)
        self.turn = secrets.token_hex(4)

    def undo(self) -> None:
        self.seat.undo()
        self.turn = secrets.token_hex(4)

    def note_saved(self, name: str) -> None:
        self.saved_as, self._kept_turn = name, self.turn

    def shown(self, since: int = 0) -> dict[str, Any]:
        """All that the page is ever sent of a game. It comes from that seat's view and events alone."""
        state, seat = self.seat.state, self.seat.number
        match, view = match_of(state), state.view(seat)
        sides = [side if isinstance(side, str) else " + ".join(side) for side in match.setup.sides]
        return {
            "turn": self.turn,
            "seat": seat,
            "mode": spoken(match.setup.mode),
            "sides": sides,
            "policy": self._policy,
            "decision": view["decision"],
            "scene": asdict(self._stage.scene_of(view)),
            "since": since,
            "events": [{"kind": event.kind, "text": event.text} for event in state.events(seat, since=since)],
            "result": self._result(),
            "canUndo": self.seat.can_undo,
            "savedAs": self.saved_as,
            "isUnsaved": self.turn != self._kept_turn and not state.is_over,
        }

    def _result(self) -> str:
        state = self.seat.state
        if state.status == "aborted":
            return "The rules could not go on. The log says why."
        has_score = state.is_over and match_of(state).mode["scores"]
        return self.seat.result + (
            f" Your score is {state.returns[self.seat.number]:g}." if has_score else ""
        )
