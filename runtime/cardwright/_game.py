"""A loaded game: the way in to simulations, odds and single battles."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from . import _many, _saves, _simulate
from ._history import begin
from ._matchups import Matchmaker, Options
from ._policies import Policies
from ._results import Odds, Simulation, Training
from ._simulate import Progress, read_run, read_seed, whole_number
from ._state import State
from .contract.engine import Build, EngineName
from .contract.errors import OverBudget, UsageError
from .contract.names import suggest
from .contract.sides import Side

_STATES_QUICKER_THAN_A_BUILD = 2000


class Game:
    """A game's rules and cards. Get one from `load`.

    A side is an army's name, card names joined by " + ", or a list of names. `mode` and `options`
    pick another way to play. A policy is "standard", "random", "trained", "search:N", or a function
    from a `State` to an action; give one for all sides or one for each.
    """

    def __init__(self, build: Build, engine: str | None = None) -> None:
        if engine is not None and engine not in list(EngineName):
            raise UsageError(f'There is no engine "{engine}". {suggest(str(engine), EngineName)}')
        self._catalog = build.catalog
        self._matchmaker = Matchmaker(self, build, None if engine is None else EngineName(engine))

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
        state = self._matchmaker.match(sides, mode, options, position).origin.clone()
        begin(state, read_seed(seed), whole_number("The battle", battle, 0, 2**61), chance == "manual")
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
        maker = self._matchmaker
        setup = maker.read_setup(sides, mode, options, position)
        if not specialize:
            run = read_run(battles, seed, first_battle, threads)
            if played := _many.simulate_briefly([maker.unfielded(setup)], policy, run)[0]:
                return played
        origin = maker.matched(setup).origin
        return _simulate.simulate(origin, battles, seed, policy, threads, progress, specialize, first_battle)

    def simulate_many(
        self,
        matchups: Iterable[Sequence[Side]],
        battles: int = 1000,
        *,
        seed: int | None = None,
        policy: Policies = "standard",
        threads: int | None = None,
        mode: str | None = None,
        options: Options | None = None,
        first_battle: int = 0,
    ) -> list[Simulation]:
        """For each matchup, a list of sides, what `simulate` gives for it. All have the same seed.

        The cores share the matchups, so this suits a search over many armies with a few battles for each.
        """
        run = read_run(battles, seed, first_battle, 1)
        return _many.simulate_many(self._matchmaker, matchups, mode, options, policy, run, threads)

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
        maker = self._matchmaker
        if maker.asked_engine is None and budget is None and maker.build.needs_building(maker.program(mode)):
            # A small position is solved sooner than a module is built.
            with contextlib.suppress(OverBudget):
                origin = (
                    Game(maker.build, EngineName.REFERENCE)
                    ._matchmaker.match(sides, mode, options, position)
                    .origin
                )
                return _simulate.odds(origin, policy, _STATES_QUICKER_THAN_A_BUILD)
        return _simulate.odds(self._matchmaker.match(sides, mode, options, position).origin, policy, budget)

    def train(
        self,
        *,
        mode: str | None = None,
        seed: int = 0,
        seconds: float | None = None,
        threads: int | None = None,
        progress: Callable[[float], object] | None = None,
    ) -> Training:
        """Makes the policy "trained" by self-play, and keeps it until the rules change.

        `seconds` sets the number of battles, and the clock is never read: the policy depends on the seed
        alone. `progress` is called now and then with the share that is done.
        """
        from ._bot.trained import trainer

        done: Training = trainer().train(self, self._matchmaker.mode(mode), seed, seconds, threads, progress)
        return done

    def restore(self, snapshot: bytes) -> State:
        """The state that `State.to_bytes` gave these bytes for."""
        return _saves.restore(self, snapshot)

    def resume(self, path: str | os.PathLike[str]) -> State:
        """Opens a saved game. If it was played under other sources, they are compiled for it."""
        return _saves.SavedGame.in_file(path).opened_in(self)

    def from_save(self, text: str | bytes) -> State:
        """Opens the text that `State.to_save` gave, as `resume` opens a file."""
        return _saves.SavedGame.in_text(text).opened_in(self)

    def __repr__(self) -> str:
        return f"<Game {self.name}>"

    def __deepcopy__(self, memo: dict[int, object]) -> Game:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        from ._loader import reopen

        return reopen, (
            self._matchmaker.build.address(),
            self._matchmaker.asked_engine,
            self._catalog["fingerprint"],
        )
