"""The server's methods. They have the Python names, with numbers in place of games and states.

Arguments are passed on as they came, because the runtime checks them all.
"""

from __future__ import annotations

import base64
from collections.abc import Callable
from functools import partial
from typing import Any

import cardwright
from cardwright import Error, Game, State
from cardwright.contract.errors import UsageError
from cardwright.toolkit import forget_chronicle, from_sources, steps_of

from ..schemas import whole_schema
from .handles import Handles
from .protocol import Lengthy, Methods
from .texts import TextChecker, read_texts, with_their_game

MOST_GAMES = 10_000
_MANY_STATES, _MANY_GAMES = 1000, 100
_STORIES_KEPT = 1000
_PROPERTIES = ("player", "is_over", "status", "winner", "returns")
Json = dict[str, Any]


class Service:
    """Each public method is a method of the server."""

    def __init__(self, engine: str | None, first: Game | None, most_states: int) -> None:
        self._engine = engine
        self._games: Handles[Game] = Handles("game", _MANY_GAMES, MOST_GAMES)
        self._states: Handles[State] = Handles("state", _MANY_STATES, most_states)
        self._latest = None if first is None else self._games.add(first)
        self._with_stories: dict[int, None] = {}
        self._checker = TextChecker()

    def load(
        self, source: Any = None, engine: Any = None, text: Any = None, files: Any = None, game: Any = None
    ) -> Lengthy:
        engine = self._engine if engine is None else engine
        if text is None and files is None:
            return Lengthy(lambda _: cardwright.load(source, engine=engine), self._loaded)
        if source is not None:
            raise UsageError('Give a "source" or texts, not both. Texts add to the "game" that is loaded.')
        texts, base = read_texts(text, files), self._base(game)
        return Lengthy(lambda _: from_sources(with_their_game(texts, base), engine), self._loaded)

    def check(self, text: Any = None, files: Any = None, explain: Any = False, game: Any = None) -> Lengthy:
        texts, base = read_texts(text, files), self._base(game)
        return Lengthy(lambda _: self._checker.check(texts, base, bool(explain)))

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
    ) -> Lengthy:
        setup = {"mode": mode, "options": options, "position": position, "chance": chance}
        return self._opening(self._game(game).start, sides, seed=seed, battle=battle, **setup)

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
    ) -> Lengthy:
        subject, setup = self._subject(
            game, state, sides=sides, mode=mode, options=options, position=position
        )
        setup |= {"battles": battles, "seed": seed, "policy": policy, "threads": threads}
        total = battles if type(battles) is int else None
        return Lengthy(lambda advance: subject.simulate(progress=advance, **setup).to_json(), total=total)

    def simulate_many(
        self,
        matchups: Any,
        battles: Any = 1000,
        seed: Any = None,
        policy: Any = "standard",
        threads: Any = None,
        mode: Any = None,
        options: Any = None,
        game: Any = None,
    ) -> Lengthy:
        simulate = partial(self._game(game).simulate_many, seed=seed, policy=policy, threads=threads)
        return Lengthy(
            lambda _: simulate(matchups, battles, mode=mode, options=options),
            lambda results: [result.to_json() for result in results],
        )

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
    ) -> Lengthy:
        subject, setup = self._subject(
            game, state, sides=sides, mode=mode, options=options, position=position
        )
        return Lengthy(lambda _: subject.odds(policy=policy, budget=budget, **setup).to_json())

    def legal_actions(self, state: Any) -> tuple[int, ...]:
        return self._states.get(state).legal_actions()

    def chance_outcomes(self, state: Any) -> list[tuple[int, float]]:
        return self._states.get(state).chance_outcomes()

    def describe(self, state: Any, action: Any) -> str:
        return self._states.get(state).describe(_action(action))

    def suggest(self, state: Any, policy: Any = "standard") -> Lengthy:
        copy = self._states.get(state).clone()
        return Lengthy(lambda _: copy.suggest(policy))

    def apply(self, state: Any, action: Any) -> Json:
        self._states.get(state).apply(_action(action))
        return self._summary(state)

    def playout(self, state: Any, policy: Any = "standard") -> Lengthy:
        copy = self._states.get(state).clone()
        steps = len(steps_of(copy))

        def finish(_: None) -> Json:
            if len(steps_of(self._states.get(state))) != steps:
                raise Error(f"State {state} moved on during this playout, and stays as that left it.")
            self._states.replace(state, copy)
            return self._summary(state)

        return Lengthy(lambda _: copy.playout(policy), finish)

    def view(self, state: Any, player: Any) -> Json:
        return self._states.get(state).view(player)

    def events(self, state: Any, player: Any, since: Any = 0) -> list[Json]:
        return [event.to_json() for event in self._with_story(state).events(player, since)]

    def decision(self, state: Any) -> Json | None:
        decision = self._states.get(state).decision
        return decision.to_json() if decision else None

    def clone(self, state: Any, seed: Any = None) -> Json:
        return self._opened(self._states.get(state).clone(seed))

    def resample(self, state: Any, player: Any, seed: Any = None) -> Json:
        return self._opened(self._states.get(state).resample(player, seed))

    def to_bytes(self, state: Any) -> str:
        return base64.b64encode(self._states.get(state).to_bytes()).decode()

    def restore(self, snapshot: Any, game: Any = None) -> Lengthy:
        try:
            data = base64.b64decode(snapshot, validate=True)
        except (TypeError, ValueError):
            raise UsageError("A snapshot is the Base64 text that to_bytes gave.") from None
        return self._opening(self._game(game).restore, data)

    def to_save(self, state: Any) -> str:
        return self._with_story(state).to_save()

    def from_save(self, text: Any, game: Any = None) -> Lengthy:
        if base := self._base(game):
            return self._opening(base.from_save, text)
        return self._opening(cardwright.from_save, text, engine=self._engine)

    def save(self, state: Any, path: Any) -> None:
        self._with_story(state).save(path)

    def resume(self, path: Any, game: Any = None) -> Lengthy:
        if base := self._base(game):
            return self._opening(base.resume, path)
        return self._opening(cardwright.resume, path, engine=self._engine)

    def release(self, state: Any = None, game: Any = None) -> None:
        if state is None and game is None:
            raise UsageError('Give the "state", a list of states or the "game" to release.')
        listed = [] if state is None else state if isinstance(state, list) else [state]
        for number in listed:
            self._states.get(number)
        if game is not None:
            self._games.get(game)
            self._games.remove(game)
            self._latest = None if game == self._latest else self._latest
        for number in listed:
            self._states.remove(number)
            self._with_stories.pop(number, None)

    def schema(self, name: Any) -> Json:
        return whole_schema(name)

    def usage(self) -> Json:
        return {"games": len(self._games), "states": len(self._states), "max_states": self._states.most}

    def _loaded(self, game: Game) -> Json:
        self._latest = self._games.add(game)
        about = {"name": game.name, "cards": game.cards, "armies": game.armies, "modes": game.modes}
        return {"game": self._latest, **about}

    def _with_story(self, number: Any) -> State:
        """A state that has told its events keeps them all, so only the latest are left that large."""
        state = self._states.get(number)
        self._with_stories.pop(number, None)
        self._with_stories[number] = None
        if len(self._with_stories) > _STORIES_KEPT:
            oldest = next(iter(self._with_stories))
            del self._with_stories[oldest]
            forget_chronicle(self._states.get(oldest))
        return state

    def _base(self, game: object) -> Game | None:
        return None if game is None and self._latest is None else self._game(game)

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
        return self._states.get(state).clone(), {}

    def _opening(self, opener: Callable[..., State], *arguments: object, **named: object) -> Lengthy:
        """The first state of a mode may have to wait for a build."""
        return Lengthy(lambda _: opener(*arguments, **named), self._opened)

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
