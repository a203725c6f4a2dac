"""The server's methods. They have the Python names, with numbers in place of games and states.

Arguments are passed on as they came, because the runtime checks them all.
"""

from __future__ import annotations

import base64
import itertools
from collections.abc import Callable
from dataclasses import asdict
from typing import Any, Generic, TypeVar

import cardwright
from cardwright import Error, Game, State
from cardwright.contract.errors import UsageError

from .protocol import Methods

MOST_KEPT = 1_000_000
_PROPERTIES = ("player", "is_over", "status", "winner", "returns")
_Thing = TypeVar("_Thing")
Json = dict[str, Any]


class _Handles(Generic[_Thing]):
    """Numbers are never used twice, so a stale one cannot reach another thing."""

    def __init__(self, noun: str) -> None:
        self._noun = noun
        self._things: dict[int, _Thing] = {}
        self._numbers = itertools.count(1)

    def add(self, thing: _Thing) -> int:
        if len(self._things) >= MOST_KEPT:
            raise Error(f"{MOST_KEPT:,} {self._noun}s are open. Release those that you no longer need.")
        number = next(self._numbers)
        self._things[number] = thing
        return number

    def get(self, number: object) -> _Thing:
        if type(number) is not int or number not in self._things:
            raise UsageError(f"There is no {self._noun} {number!r}.")
        return self._things[number]

    def remove(self, number: int) -> None:
        self.get(number)
        del self._things[number]


class Service:
    """Each public method is a method of the server."""

    def __init__(self, engine: str | None, first: Game | None = None) -> None:
        self._engine = engine
        self._games: _Handles[Game] = _Handles("game")
        self._states: _Handles[State] = _Handles("state")
        self._latest = None if first is None else self._games.add(first)

    def load(self, source: Any, engine: Any = None) -> Json:
        game = cardwright.load(source, engine=self._engine if engine is None else engine)
        self._latest = self._games.add(game)
        about = {"name": game.name, "cards": game.cards, "armies": game.armies, "modes": game.modes}
        return {"game": self._latest, **about}

    def start(
        self,
        sides: Any = (),
        seed: Any = None,
        battle: Any = 0,
        mode: Any = None,
        options: Any = None,
        position: Any = None,
        chance: Any = "auto",
        game: Any = None,
    ) -> Json:
        return self._opened(
            self._game(game).start(
                sides, seed=seed, battle=battle, mode=mode, options=options, position=position, chance=chance
            )
        )

    def simulate(
        self,
        sides: Any = None,
        battles: Any = 10_000,
        seed: Any = None,
        policy: Any = "standard",
        threads: Any = None,
        mode: Any = None,
        options: Any = None,
        position: Any = None,
        game: Any = None,
        state: Any = None,
    ) -> Json:
        subject, setup = self._subject(
            game, state, sides=sides, mode=mode, options=options, position=position
        )
        return subject.simulate(battles=battles, seed=seed, policy=policy, threads=threads, **setup).to_json()

    def odds(
        self,
        sides: Any = None,
        policy: Any = "standard",
        budget: Any = None,
        mode: Any = None,
        options: Any = None,
        position: Any = None,
        game: Any = None,
        state: Any = None,
    ) -> Json:
        subject, setup = self._subject(
            game, state, sides=sides, mode=mode, options=options, position=position
        )
        return subject.odds(policy=policy, budget=budget, **setup).to_json()

    def legal_actions(self, state: Any) -> tuple[int, ...]:
        return self._states.get(state).legal_actions()

    def chance_outcomes(self, state: Any) -> list[tuple[int, float]]:
        return self._states.get(state).chance_outcomes()

    def describe(self, state: Any, action: Any) -> str:
        return self._states.get(state).describe(_action(action))

    def suggest(self, state: Any, policy: Any = "standard") -> int:
        return self._states.get(state).suggest(policy)

    def apply(self, state: Any, action: Any) -> Json:
        self._states.get(state).apply(_action(action))
        return self._summary(state)

    def playout(self, state: Any, policy: Any = "standard") -> Json:
        self._states.get(state).playout(policy)
        return self._summary(state)

    def view(self, state: Any, player: Any) -> Json:
        return self._states.get(state).view(player)

    def events(self, state: Any, player: Any) -> list[Json]:
        return [asdict(event) for event in self._states.get(state).events(player)]

    def clone(self, state: Any, seed: Any = None) -> Json:
        return self._opened(self._states.get(state).clone(seed))

    def resample(self, state: Any, player: Any, seed: Any = None) -> Json:
        return self._opened(self._states.get(state).resample(player, seed))

    def to_bytes(self, state: Any) -> str:
        return base64.b64encode(self._states.get(state).to_bytes()).decode()

    def restore(self, snapshot: Any, game: Any = None) -> Json:
        try:
            data = base64.b64decode(snapshot, validate=True)
        except (TypeError, ValueError):
            raise UsageError("A snapshot is the Base64 text that to_bytes gave.") from None
        return self._opened(self._game(game).restore(data))

    def save(self, state: Any, path: Any) -> None:
        self._states.get(state).save(path)

    def resume(self, path: Any, game: Any = None) -> Json:
        if game is None and self._latest is None:
            return self._opened(cardwright.resume(path, engine=self._engine))
        return self._opened(self._game(game).resume(path))

    def release(self, state: Any) -> None:
        self._states.remove(state)

    def _game(self, game: object) -> Game:
        if game is None and self._latest is None:
            raise UsageError("No game is loaded. Call load first, or run: cardwright serve SOURCE")
        return self._games.get(self._latest if game is None else game)

    def _subject(self, game: object, state: object, **setup: object) -> tuple[Game | State, Json]:
        given = {name: value for name, value in setup.items() if value is not None}
        if state is None:
            return self._game(game), given
        if given or game is not None:
            raise UsageError(f'A state has its own set-up, so leave out "{next(iter(given), "game")}".')
        return self._states.get(state), {}

    def _opened(self, state: State) -> Json:
        return self._summary(self._states.add(state))

    def _summary(self, number: int) -> Json:
        state = self._states.get(number)
        properties = {name: getattr(state, name) for name in _PROPERTIES}
        return {"state": number, **properties, "legal_actions": state.legal_actions()}

    def _property(self, name: str) -> Callable[[Any], object]:
        return lambda state: getattr(self._states.get(state), name)


def _action(action: object) -> int:
    if type(action) is not int:
        raise UsageError(f"An action is a whole number, not {action!r}.")
    return action


def methods_of(service: Service) -> Methods:
    named = {name: getattr(service, name) for name in vars(Service) if not name.startswith("_")}
    return named | {name: service._property(name) for name in (*_PROPERTIES, "players", "action_count")}
