"""One battle on the reference engine, behind the contract's `SteppingMachine`."""

from __future__ import annotations

import json
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, cast

from cardwright import Error
from cardwright.contract.activities import UnderWay
from cardwright.contract.codes import MOST_PLAYERS, NOBODY, PolicyCode, Status
from cardwright.contract.engine import LogRecord, Outcome
from cardwright.contract.layout import Cells, Variables
from cardwright.contract.match import Match
from cardwright.contract.tally import tally_size
from cardwright.contract.terms import TRAINED
from cardwright.contract.validation import header_fits, variables_fit

from ..ir.nodes import Const, Local
from .odds import solve
from .redeal import redeal
from .run import Log, Run

if TYPE_CHECKING:
    from .engine import ReferenceEngine

_STORED = ("state", "streams", "frames", "steps", "manual", "status", "winner", "fault", "site", "player")
_OF_THE_PAST = ("streams", "steps", "manual")


class ReferenceMachine:
    def __init__(self, engine: ReferenceEngine, match: Match, battle: Run) -> None:
        self._engine = engine
        self._match = match
        self._battle = battle

    def player(self) -> int:
        return self._battle.player

    def answer(self, action: int) -> None:
        self._run([], action)

    def copy(self) -> ReferenceMachine:
        return ReferenceMachine(self._engine, self._match, self._battle.fork())

    def legal_actions(self) -> tuple[int, ...]:
        return tuple(sorted(action for action, _ in self._battle.options))

    def offered(self) -> list[int]:
        return [action for action, _ in self._battle.options]

    def _run(self, codes: list[int], answer: int | None = None) -> None:
        """Works on a copy, so that an interrupt or another thread never meets half a step."""
        battle = self._battle.fork()
        battle.log = self._battle.log
        self._engine.run(battle, [*codes, *[PolicyCode.ASK] * MOST_PLAYERS], answer)
        self._battle = battle

    def muster(self) -> None:
        self._battle = replace(self._battle.fork(), log=self._battle.log)
        self._engine.muster(self._battle)

    def advance(self, codes: list[int]) -> None:
        self._run(codes)

    def decide(self, code: int) -> int:
        if code == TRAINED:
            return int(self._match.bot.choose(self, self._battle.player, self.offered()))
        battle = self._battle.fork()
        battle.wants_scores = code == PolicyCode.STANDARD
        self._engine.run(battle)
        if battle.status != Status.PLAYING:
            raise Error("The standard policy faults at this choice. Play it out to see why.")
        best = max(score for _, score in battle.options)
        ties = [action for action, score in battle.options if score == best]
        return ties[battle.below(battle.player, len(ties))]

    def reseed(self, seed: int, battle: int) -> None:
        self._battle.seed(seed, battle, self._match.players)

    def streams(self) -> list[int]:
        return self._battle.streams[:]

    def set_streams(self, streams: list[int]) -> None:
        self._battle.streams = streams[:]

    def skip_draw(self, player: int) -> None:
        self._battle.skip(player)

    def is_manual(self) -> bool:
        return self._battle.manual

    def set_manual(self, manual: bool) -> None:
        self._battle.manual = manual

    def pending_site(self) -> int:
        return self._battle.site

    def outcome(self) -> Outcome:
        battle = self._battle
        return Outcome(battle.status, battle.winner, battle.fault, battle.site if battle.fault else 0)

    def variables(self) -> Variables:
        return self._battle.state

    def set_variables(self, cells: Cells) -> None:
        self._battle = replace(self._battle.copy(), log=self._battle.log)
        for name, values in self._battle.state.items():
            values[:] = [cells.get(name, {}).get(position, value) for position, value in enumerate(values)]

    def dump(self) -> bytes:
        return json.dumps([getattr(self._battle, name) for name in _STORED]).encode()

    def position(self) -> bytes:
        return json.dumps(
            [getattr(self._battle, name) for name in _STORED if name not in _OF_THE_PAST]
        ).encode()

    def load(self, data: bytes) -> None:
        try:
            battle = Run(tables=self._battle.tables, **dict(zip(_STORED, json.loads(data), strict=True)))
            battle.frames = [(name, position, tuple(values)) for name, position, values in battle.frames]
            if not _is_in_range(self._match, battle):
                raise ValueError
            if battle.frames:
                if not self._engine.interpreter.could_pause_in(self._engine.program.play, battle.frames):
                    raise ValueError
                self._engine.run(battle)
            restored = ReferenceMachine(self._engine, self._match, battle).dump()
        except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
            restored = b""
        if restored != data:
            raise Error("This snapshot is cut short or altered.")
        battle.log, self._battle = self._battle.log, battle

    def start_log(self) -> None:
        self._battle.log = Log()

    def log(self) -> list[LogRecord]:
        return list(self._battle.log or ())

    def under_way(self) -> UnderWay:
        found = []
        for function, position, kept in reversed(self._battle.frames):
            pause = self._engine.interpreter.routine(function).pauses[position]
            held = dict(zip((local.name for local in pause.kept), kept, strict=True))
            for activity in pause.statement.during or ():
                values = (
                    held[v.name] if isinstance(v, Local) else cast(Const, v).value for v in activity.values
                )
                found.append((activity.number, tuple(values)))
        return found

    def survey(self, asked: list[tuple[int, int]]) -> list[int | None]:
        return self._engine.survey(self._battle, asked)

    def drop_choice(self) -> None:
        self._battle = replace(self._battle, frames=[], options=[], player=NOBODY, status=Status.DRAWN)

    def tallied(self) -> list[int]:
        return self._engine.tallied(self._battle)

    def playouts(self, seed: int, first: int, count: int, codes: list[int], /) -> list[int]:
        tally = [0] * tally_size(self._match)
        for number in range(first, first + count):
            battle = self._battle.fork()
            battle.manual = False
            battle.seed(seed, number, self._match.players)
            self._engine.run(battle, codes)
            while battle.status == Status.PLAYING and codes[battle.player] == TRAINED:
                answer = ReferenceMachine(self._engine, self._match, battle).decide(TRAINED)
                self._engine.run(battle, codes, answer)
            for place in self._engine.tallied(battle):
                tally[place] += 1
        return tally

    def solve(self, codes: list[int], budget: int) -> tuple[list[float], int] | None:
        return solve(self._engine, self._match, self._battle, codes, budget)

    def redeal(self, player: int) -> tuple[int, ...] | None:
        dealt = redeal(self._engine, self._match, self._battle, player)
        if dealt is None:
            return None
        self._battle, actions = dealt
        return actions


def _is_in_range(match: Match, battle: Run) -> bool:
    header = {
        name: getattr(battle, name) for name in ("steps", "site", "status", "winner", "fault", "player")
    }
    header.update(manual=int(battle.manual), frame_words=len(battle.frames))
    kept = (values for *_, values in battle.frames)
    numbers = chain(header.values(), battle.streams, *battle.state.values(), *kept)
    return (
        set(map(type, numbers)) == {int}
        and len(battle.streams) == 1 + MOST_PLAYERS
        and header_fits(match, header)
        and variables_fit(match, battle.state)
    )
