"""One seat of a battle, which a person plays while policies play the others."""

from __future__ import annotations

from collections.abc import Sequence

from cardwright import Error, State
from cardwright.contract.codes import PolicyCode
from cardwright.toolkit import match_of, read_policies, take_step


class Seat:
    """Between calls, the battle is over or waits for the person."""

    def __init__(self, state: State, number: int, policy: Sequence[str]) -> None:
        self.number = number
        self._codes = read_policies(policy, state.players, match_of(state).engine.name).codes
        self._codes[number] = int(PolicyCode.ASK)
        self._earlier: list[State] = []
        take_step(state, ("manual", False))
        self.state = self._played_on(state)

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    @property
    def result(self) -> str:
        """Nothing until the battle is over."""
        state = self.state
        if not state.is_over:
            return ""
        if state.winner is None:
            return "Nobody wins."
        return "You win." if self.number % match_of(state).teams == state.winner else "You lose."

    def choose(self, action: int) -> None:
        """If it raises, nothing has changed."""
        state = self.state.clone()
        state.apply(action)
        state = self._played_on(state)
        self._earlier.append(self.state)
        self.state = state

    def undo(self) -> None:
        if not self._earlier:
            raise Error("There is no choice of yours to take back.")
        self.state = self._earlier.pop()

    def _played_on(self, state: State) -> State:
        if not state.is_over:
            take_step(state, ("play", tuple(self._codes)))
        return state
