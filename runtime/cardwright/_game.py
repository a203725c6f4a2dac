"""A loaded game: the way in to simulations, odds and single battles."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from . import _saves, _simulate
from ._catalog import Field
from ._engine import Build, Engine, Room, Status
from ._errors import Error, OverBudget, UsageError
from ._events import abort_reason
from ._facts import position_cells, read_value
from ._match import Match, Setup
from ._names import fold_word, spoken, suggest
from ._policies import Policies
from ._results import Odds, Simulation
from ._sides import Roster, Side
from ._simulate import Progress, read_seed, whole_number
from ._state import State

Options = Mapping[str, Any]

ENGINES = ("compiled", "reference")
_MATCHES_KEPT = 64
_STATES_QUICKER_THAN_A_BUILD = 2000


class Game:
    """A game's rules and cards. Get one from `load`.

    A side is an army's name, card names joined by " + ", or a list of names. `mode` and `options`
    pick another way to play. A policy is "standard", "random", "search:N", or a function from a
    `State` to an action; give one for all sides or one for each.
    """

    def __init__(self, build: Build, engine: str | None = None) -> None:
        if engine is not None and engine not in ENGINES:
            raise UsageError(f'There is no engine "{engine}". {suggest(str(engine), ENGINES)}')
        self._build = build
        self._catalog = build.catalog
        self._engine_name = engine
        self._matches: dict[Setup, Match] = {}

    @property
    def name(self) -> str:
        return self._catalog["game"]

    @property
    def cards(self) -> list[str]:
        return [card["name"] for card in self._catalog["cards"]]

    @property
    def armies(self) -> list[str]:
        return [army["name"] for army in self._catalog["armies"]]

    @property
    def modes(self) -> list[str]:
        """The ways to play, the default first."""
        return sorted(self._catalog["modes"], key=lambda mode: mode != self._catalog["default_mode"])

    def start(
        self,
        sides: Sequence[Side] = (),
        *,
        seed: int | None = None,
        battle: int = 0,
        mode: str | None = None,
        options: Options | None = None,
        position: str | None = None,
        chance: str = "auto",
    ) -> State:
        """A battle, played up to its first choice.

        It has the dice of battle number `battle` in a simulation with this seed. `position` holds facts,
        one a line, as in a scenario. With `chance="manual"` the caller also answers dice and draws.
        """
        if chance not in ("auto", "manual"):
            raise UsageError(f'chance must be "auto" or "manual", not {chance!r}.')
        state = self._match(sides, mode, options, position).origin.clone()
        state._begin(read_seed(seed), whole_number("The battle", battle, 0, 2**61), chance == "manual")
        return state

    def simulate(
        self,
        sides: Sequence[Side] = (),
        battles: int = 10_000,
        *,
        seed: int | None = None,
        policy: Policies = "standard",
        threads: int | None = None,
        mode: str | None = None,
        options: Options | None = None,
        position: str | None = None,
        specialize: bool | None = None,
        first_battle: int = 0,
        progress: Progress | None = None,
    ) -> Simulation:
        """Plays many battles, numbered from `first_battle`, on all cores.

        The counts depend on the seed, never on threads, engine or `specialize`, which builds a module for
        this matchup alone (by default, when the run would repay it). `progress` is called now and then
        with the number played; if it returns False the run stops and reports those.
        """
        origin = self._match(sides, mode, options, position).origin
        return _simulate.simulate(origin, battles, seed, policy, threads, progress, specialize, first_battle)

    def odds(
        self,
        sides: Sequence[Side] = (),
        *,
        policy: Policies = "standard",
        mode: str | None = None,
        options: Options | None = None,
        position: str | None = None,
        budget: int | None = None,
    ) -> Odds:
        """Exact odds, under "standard", "random" or "best". Raises `Error` past `budget` states."""
        program = self._catalog["modes"][self._mode(mode)]["program"]
        if self._engine_name is None and budget is None and self._build.needs_building(program):
            # A small position is solved sooner than a module is built.
            with contextlib.suppress(OverBudget):
                origin = Game(self._build, "reference")._match(sides, mode, options, position).origin
                return _simulate.odds(origin, policy, _STATES_QUICKER_THAN_A_BUILD)
        return _simulate.odds(self._match(sides, mode, options, position).origin, policy, budget)

    def restore(self, snapshot: bytes) -> State:
        """The state that `State.to_bytes` gave these bytes for."""
        return _saves.restore(self, snapshot)

    def resume(self, path: str | os.PathLike[str]) -> State:
        """Opens a saved game. If it was played under other sources, they are compiled for it."""
        saved = _saves.SavedGame(path)
        return saved.replay(self if saved.has_rules_of(self) else saved.own_game(self._engine_name))

    def __repr__(self) -> str:
        return f"<Game {self.name}>"

    def __deepcopy__(self, memo: dict[int, object]) -> Game:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        from ._loader import reopen

        return reopen, (self._build.address(), self._engine_name, self._catalog["fingerprint"])

    @cached_property
    def _roster(self) -> Roster:
        return Roster(self._catalog)

    def _mode(self, mode: str | None) -> str:
        if mode is None:
            return self._catalog["default_mode"]
        for name in self._catalog["modes"]:
            if fold_word(name) == fold_word(str(mode)):
                return name
        raise UsageError(f'{self.name} has no mode "{mode}". {suggest(str(mode), self.modes)}')

    def _engine(self, mode: str | None = None, room: Room = ()) -> Engine:
        return self._build.engine(
            self._catalog["modes"][self._mode(mode)]["program"], self._engine_name, room
        )

    def _match(
        self, sides: Sequence[Side], mode: str | None, options: Options | None, position: str | None
    ) -> Match:
        if isinstance(sides, str) or not isinstance(sides, Sequence):
            raise UsageError('Give the sides as a list, such as ["Army", "Card + Card"].')
        for side in sides:
            if not isinstance(side, Sequence) or not all(isinstance(name, str) for name in side[:1000]):
                raise UsageError(f"A side is a text or a list of names, not {side!r}.")
        if not isinstance(position, str | None):
            raise UsageError("A position is a text, with one fact a line.")
        mode = self._mode(mode)
        listed = tuple(side if isinstance(side, str) else tuple(side) for side in sides)
        return self._matched(Setup(listed, mode, self._read_options(mode, options), position or ""))

    def _read_options(self, mode: str, options: Options | None) -> tuple[tuple[str, int], ...]:
        values = dict(self._catalog["modes"][mode]["presets"])
        if not isinstance(options, Mapping | None):
            raise UsageError("Give the options as a dictionary from names to values.")
        for name, value in (options or {}).items():
            read = self._engine(mode).layout["tables"]["variables"]
            known = {
                o["name"]: o
                for o in self._catalog["options"]
                if o["variable"] in read or o["variable"] in values
            }
            option = next((o for o in known.values() if fold_word(o["name"]) == fold_word(str(name))), None)
            if option is None:
                raise UsageError(f'The mode {mode} has no option "{name}". {suggest(str(name), known)}')
            values[option["variable"]] = self._read_option(option, value)
        return tuple(sorted(values.items()))

    def _read_option(self, option: Field, value: object) -> int:
        domain = option["type"]["of"]
        names = self._catalog["domains"][domain]["members"] if domain else []
        text = " + ".join(map(str, value)) if isinstance(value, list | tuple | set) else str(value)
        try:
            number = read_value(text, option["type"], [spoken(name) for name in names])
        except Error as error:
            raise UsageError(f"Option {option['name']}: {error}") from None
        if option["type"]["shape"] not in ("set", "pool") and not option["low"] <= number <= option["high"]:
            raise UsageError(
                f"Option {option['name']} must be from {option['low']} to {option['high']}, not {value}."
            )
        return number

    def _matched(self, setup: Setup) -> Match:
        match = self._matches.get(setup)
        if match is None:
            if len(self._matches) >= _MATCHES_KEPT:
                self._matches.clear()
            match = self._matches[setup] = self._muster(setup)
        return match

    def _muster(self, setup: Setup, lone_side: bool = False) -> Match:
        if not lone_side:
            self._check_side_count(setup)
        sides = [self._roster.read_side(side) for side in setup.sides]
        engine = self._engine(setup.mode)
        match = Match(self, setup, engine.layout, sides)
        if room := match.abilities.missing_room():
            engine = self._engine(setup.mode, room)
            match = Match(self, setup, engine.layout, sides, room)
        origin = engine.new_state(match)
        origin._muster()
        if origin._outcome().status != Status.PLAYING:
            told = engine.new_state(match)
            told._start_log()
            told._muster()
            raise Error(
                f"These sides cannot be fielded: {abort_reason(match, told._outcome(), told._log(), None)}"
            )
        if setup.position:
            origin._set_variables(position_cells(match, origin._variables(), setup.position))
        match.origin = origin
        return match

    def _check_side_count(self, setup: Setup) -> None:
        mode = self._catalog["modes"][setup.mode]
        fewest, most = (mode["fewest_players"], mode["most_players"]) if mode["takes_sides"] else (0, 0)
        if not fewest <= len(setup.sides) <= most:
            wanted = f"{fewest or 'no'}" if fewest == most else f"{fewest} to {most}"
            raise UsageError(
                f"The mode {setup.mode} of {self.name} takes {wanted} sides, not {len(setup.sides)}. "
                'A side is an army, or cards joined as "A + B".'
            )
