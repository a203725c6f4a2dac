"""The states of an engine that is written in Python."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ._history import History
from ._state import State
from .contract.codes import NOBODY, Status
from .contract.engine import EngineName, Interpreter, Machine, SteppingMachine

if TYPE_CHECKING:
    from ._matchups import Matchup
    from ._simulate import Brief, BriefRun
    from .contract.ability_tables import Needs


class InterpretedState(State):
    __slots__ = ("_chronicle", "_history", "_match", "_stepper")

    def __init__(self, match: Matchup, machine: SteppingMachine, history: History = None) -> None:
        self._match = match
        self._stepper = machine
        self._history = history
        self._chronicle = None

    @property
    def _machine(self) -> Machine:
        return self._stepper

    @property
    def player(self) -> int | None:
        player = self._stepper.player()
        return None if player == NOBODY else player

    @property
    def is_over(self) -> bool:
        return self._stepper.outcome().status != Status.PLAYING

    def legal_actions(self) -> tuple[int, ...]:
        return self._stepper.legal_actions()

    def apply(self, action: int) -> None:
        number = self._as_action(action)
        if number not in self.legal_actions():
            self._refuse(action)
        self._stepper.answer(number)
        self._history = (self._history, number)

    def clone(self, seed: int | None = None) -> State:
        if seed is not None:
            return self._clone_seeded(seed)
        copy = InterpretedState(self._match, self._stepper.copy(), self._history)
        copy._chronicle = self._chronicle
        return copy


class InterpretedEngine:
    name = EngineName.REFERENCE

    def __init__(self, interpreter: Interpreter) -> None:
        self.interpreter = interpreter
        self.layout = interpreter.layout

    def needs(self, match: Matchup) -> Needs:
        return match.abilities.needs

    def play_briefly(self, matches: Sequence[tuple[Matchup, list[int]]], run: BriefRun) -> list[Brief | None]:
        """No run is brief on this engine."""
        return [None] * len(matches)

    def play_briefly_from(self, state: State, codes: list[int], run: BriefRun) -> Brief | None:
        return None

    def copied(self, data: dict[str, Any]) -> dict[str, Any]:
        """JSON-ready data that shares no list or dictionary with this."""
        return {name: _copied(value) for name, value in data.items()}

    def new_state(self, match: Matchup) -> State:
        return InterpretedState(match, self.interpreter.new_machine(match))


def _copied(value: Any) -> Any:
    if type(value) is dict:
        return {name: _copied(inner) for name, inner in value.items()}
    return [_copied(inner) for inner in value] if type(value) is list else value
