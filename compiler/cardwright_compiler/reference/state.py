"""A `State` that runs on the reference engine."""

from __future__ import annotations

import json
from itertools import chain
from operator import index
from typing import TYPE_CHECKING

from cardwright._engine import MOST_PLAYERS, NOBODY, LogRecord, Outcome, PolicyCode, Status
from cardwright._errors import Error
from cardwright._layout import Cells, Variables
from cardwright._match import Match
from cardwright._results import tally_size
from cardwright._state import History, State
from cardwright._validation import header_fits, variables_fit

from .battle import Battle, Log
from .odds import solve
from .redeal import redeal

if TYPE_CHECKING:
    from .engine import ReferenceEngine

_STORED = ("state", "streams", "frames", "steps", "manual", "status", "winner", "fault", "site", "player")


class ReferenceState(State):
    __slots__ = ("_battle", "_engine", "_history", "_match", "_shadow")
    _engine_name = "reference"

    def __init__(
        self, engine: ReferenceEngine, match: Match, battle: Battle, history: History = None
    ) -> None:
        self._engine = engine
        self._match = match
        self._battle = battle
        self._history = history
        self._shadow = None

    @property
    def player(self) -> int | None:
        return None if self._battle.player == NOBODY else self._battle.player

    @property
    def is_over(self) -> bool:
        return self._battle.status != Status.PLAYING

    def legal_actions(self) -> tuple[int, ...]:
        return tuple(sorted(action for action, _ in self._battle.options))

    def apply(self, action: int) -> None:
        if (
            isinstance(action, bool)
            or not hasattr(action, "__index__")
            or index(action) not in self.legal_actions()
        ):
            self._refuse(action)
        self._run([], index(action))
        self._history = (self._history, index(action))

    def clone(self, seed: int | None = None) -> State:
        if seed is not None:
            return self._clone_seeded(seed)
        return ReferenceState(self._engine, self._match, self._battle.copy(), self._history)

    def _run(self, codes: list[int], answer: int | None = None) -> None:
        """Works on a copy, so that an interrupt or another thread never meets half a step."""
        battle = self._battle.copy()
        battle.log = self._battle.log
        self._engine.run(battle, [*codes, *[PolicyCode.ASK] * MOST_PLAYERS], answer)
        self._battle = battle

    def _muster(self) -> None:
        self._engine.muster(self._battle)

    def _advance(self, codes: list[int]) -> None:
        self._run(codes)

    def _decide(self, code: int) -> int:
        battle = self._battle.copy()
        battle.wants_scores = code == PolicyCode.STANDARD
        self._engine.run(battle)
        if battle.status != Status.PLAYING:
            raise Error("The standard policy faults at this choice. Play it out to see why.")
        best = max(score for _, score in battle.options)
        ties = [action for action, score in battle.options if score == best]
        return ties[battle.below(battle.player, len(ties))]

    def _reseed(self, seed: int, battle: int) -> None:
        self._battle.seed(seed, battle, self._match.players)

    def _streams(self) -> list[int]:
        return self._battle.streams[:]

    def _set_streams(self, streams: list[int]) -> None:
        self._battle.streams = streams[:]

    def _is_manual(self) -> bool:
        return self._battle.manual

    def _set_manual(self, manual: bool) -> None:
        self._battle.manual = manual

    def _pending_site(self) -> int:
        return self._battle.site

    def _outcome(self) -> Outcome:
        battle = self._battle
        return Outcome(battle.status, battle.winner, battle.fault, battle.site if battle.fault else 0)

    def _variables(self) -> Variables:
        return self._battle.state

    def _set_variables(self, cells: Cells) -> None:
        self._battle = self._battle.copy()
        for name, values in self._battle.state.items():
            values[:] = [cells.get(name, {}).get(position, value) for position, value in enumerate(values)]

    def _dump(self) -> bytes:
        return json.dumps([getattr(self._battle, name) for name in _STORED]).encode()

    def _load(self, data: bytes) -> None:
        try:
            battle = Battle(tables=self._battle.tables, **dict(zip(_STORED, json.loads(data), strict=True)))
            battle.frames = [(name, position, tuple(values)) for name, position, values in battle.frames]
            if not _is_in_range(self._match, battle):
                raise ValueError
            if battle.frames:
                self._engine.run(battle)
            restored = ReferenceState(self._engine, self._match, battle)._dump()
        except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
            restored = b""
        if restored != data:
            raise Error("This snapshot is cut short or altered.")
        battle.log, self._battle = self._battle.log, battle

    def _start_log(self) -> None:
        self._battle.log = Log()

    def _log(self) -> list[LogRecord]:
        return list(self._battle.log or ())

    def _tallied(self) -> list[int]:
        return self._engine.tallied(self._battle)

    def _playouts(self, seed: int, first: int, count: int, codes: list[int], /) -> list[int]:
        tally = [0] * tally_size(self._match)
        for number in range(first, first + count):
            battle = self._battle.copy()
            battle.manual = False
            battle.seed(seed, number, self._match.players)
            self._engine.run(battle, codes)
            for place in self._engine.tallied(battle):
                tally[place] += 1
        return tally

    def _solve(self, codes: list[int], budget: int) -> tuple[list[float], int] | None:
        return solve(self._engine, self._match, self._battle, codes, budget)

    def _redeal(self, player: int) -> tuple[int, ...] | None:
        dealt = redeal(self._engine, self._match, self._battle, player)
        if dealt is None:
            return None
        self._battle, actions = dealt
        return actions


def _is_in_range(match: Match, battle: Battle) -> bool:
    header = [battle.steps, int(battle.manual), battle.site, len(battle.frames)]
    header += [battle.status, battle.winner, battle.fault, battle.player]
    numbers = chain(header, battle.streams, *battle.state.values(), *(kept for *_, kept in battle.frames))
    return (
        set(map(type, numbers)) == {int}
        and len(battle.streams) == 1 + MOST_PLAYERS
        and header_fits(match, header)
        and variables_fit(match, battle.state)
    )
