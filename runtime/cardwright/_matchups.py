"""Turns the sides, mode, options and position that a caller asks for into a battle that can start."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache, cached_property, lru_cache
from itertools import repeat
from typing import TYPE_CHECKING, Any

from ._events import abort_reason
from ._facts import position_cells, read_value
from ._interpreted import InterpretedEngine
from ._native import NativeEngine
from .contract.catalog import Field, Shape
from .contract.codes import Room, Status
from .contract.engine import Build, EngineName, Playouts
from .contract.errors import Error, UsageError
from .contract.match import Match, Setup
from .contract.names import fold_word, spoken, suggest
from .contract.sides import Roster, Side

if TYPE_CHECKING:
    from ._bot.trained import Trained
    from ._game import Game
    from ._state import State

Options = Mapping[str, Any]


_MATCHES_KEPT = 64
_SEQUENCES = (list, tuple, Sequence)  # The first two are far quicker to test for.

Engine = NativeEngine | InterpretedEngine


class Matchup(Match):
    """A match on one engine of a loaded game."""

    game: Game
    engine: Engine
    origin: State
    """The state after muster and position, from which every battle of this matchup is copied."""

    @property
    def bot(self) -> Any:
        return self.game._matchmaker.trained.bot(self)

    def specialized(self, policies: list[int]) -> Playouts | None:
        """A quicker way to play its battles, which takes a build. None where there can be none."""
        if not isinstance(self.engine, NativeEngine):
            return None
        module = self.game._matchmaker.build.specialized(self, self.origin._machine.variables(), policies)
        return self.engine.specialized_playouts(module, self) if module else None


def read_sides(sides: Sequence[Side]) -> tuple[str | tuple[str, ...], ...]:
    if isinstance(sides, str) or not isinstance(sides, _SEQUENCES):
        raise UsageError('Give the sides as a list, such as ["Army", "Card + Card"].')
    listed: list[str | tuple[str, ...]] = []
    for side in sides:
        if isinstance(side, str):
            listed.append(side)
        elif isinstance(side, _SEQUENCES) and all(map(isinstance, side, repeat(str))):
            listed.append(tuple(side))
        else:
            raise UsageError(f"A side is a text or a list of names, not {side!r}.")
    return tuple(listed)


class Matchmaker:
    def __init__(self, game: Game, build: Build, engine: EngineName | None) -> None:
        self._game = game
        self.build = build
        self.catalog = build.catalog
        self.asked_engine = engine
        self.matched = lru_cache(_MATCHES_KEPT)(self.muster)
        self._engine_for = cache(self._load_engine)

    @cached_property
    def roster(self) -> Roster:
        return Roster(self.catalog)

    @cached_property
    def trained(self) -> Trained:
        from ._bot.trained import Trained

        return Trained(self._game)

    def program(self, mode: str | None) -> str:
        return self.catalog["modes"][self.mode(mode)]["program"]

    def engine(self, mode: str | None = None, room: Room = ()) -> Engine:
        return self._engine_for(self.program(mode), room)

    def _load_engine(self, program: str, room: Room) -> Engine:
        if (self.asked_engine or self.build.fastest_engine()) is EngineName.COMPILED:
            return NativeEngine(self.build.module(program, room), self.roster)
        return InterpretedEngine(self.build.interpreter(program, room))

    def mode(self, mode: str | None) -> str:
        if mode is None:
            return self.catalog["default_mode"]
        for name in self.catalog["modes"]:
            if fold_word(name) == fold_word(str(mode)):
                return name
        raise UsageError(f'{self._game.name} has no mode "{mode}". {suggest(str(mode), self._game.modes)}')

    def match(
        self,
        sides: Sequence[Side],
        mode: str | None = None,
        options: Options | None = None,
        position: str | None = None,
    ) -> Matchup:
        return self.matched(self.read_setup(sides, mode, options, position))

    def read_setup(
        self, sides: Sequence[Side], mode: str | None, options: Options | None, position: str | None
    ) -> Setup:
        listed = read_sides(sides)
        if position is not None and not isinstance(position, str):
            raise UsageError("A position is a text, with one fact a line.")
        mode = self.mode(mode)
        return Setup(listed, mode, self.read_options(mode, options), position or "")

    def options_of(self, mode: str) -> list[Field]:
        """Those that the mode reads or sets."""
        used = {*self.engine(mode).layout["tables"]["variables"], *self.catalog["modes"][mode]["presets"]}
        return [option for option in self.catalog["options"] if option["variable"] in used]

    def read_options(self, mode: str, options: Options | None) -> tuple[tuple[str, int], ...]:
        values = dict(self.catalog["modes"][mode]["presets"])
        if options is not None and not isinstance(options, Mapping):
            raise UsageError("Give the options as a dictionary from names to values.")
        for name, value in (options or {}).items():
            known = {option["name"]: option for option in self.options_of(mode)}
            option = next((o for o in known.values() if fold_word(o["name"]) == fold_word(str(name))), None)
            if option is None:
                raise UsageError(f'The mode {mode} has no option "{name}". {suggest(str(name), known)}')
            values[option["variable"]] = self._read_option(option, value)
        return tuple(sorted(values.items()))

    def _read_option(self, option: Field, value: object) -> int:
        domain = option["type"]["of"]
        names = self.catalog["domains"][domain]["members"] if domain else []
        text = " + ".join(map(str, value)) if isinstance(value, list | tuple | set) else str(value)
        try:
            number = read_value(text, option["type"], [spoken(name) for name in names])
        except Error as error:
            raise UsageError(f"Option {option['name']}: {error}") from None
        if (
            option["type"]["shape"] not in (Shape.SET, Shape.POOL)
            and not option["low"] <= number <= option["high"]
        ):
            raise UsageError(
                f"Option {option['name']} must be from {option['low']} to {option['high']}, not {value}."
            )
        return number

    def _check_side_count(self, setup: Setup) -> None:
        mode = self.catalog["modes"][setup.mode]
        fewest, most = (mode["fewest_players"], mode["most_players"]) if mode["takes_sides"] else (0, 0)
        if not fewest <= len(setup.sides) <= most:
            wanted = f"{fewest or 'no'}" if fewest == most else f"{fewest} to {most}"
            raise UsageError(
                f"The mode {setup.mode} of {self._game.name} takes {wanted} sides, not {len(setup.sides)}. "
                'A side is an army, or cards joined as "A + B".'
            )

    def unfielded(self, setup: Setup, lone_side: bool = False, room: Room = ()) -> Matchup:
        """A matchup with no `origin`, whose sides have been read and no more."""
        if not lone_side:
            self._check_side_count(setup)
        sides = list(map(self.roster.read_side, setup.sides))
        engine = self._engine_for(self.catalog["modes"][setup.mode]["program"], room)
        match = Matchup(self.roster, setup, engine.layout, sides, room)
        match.game, match.engine = self._game, engine
        return match

    def muster(self, setup: Setup, lone_side: bool = False) -> Matchup:
        """A matchup of its own, where `matched` may give a shared one."""
        match = self.unfielded(setup, lone_side)
        needs = match.engine.needs(match)
        if room := needs.missing_room(match.built_layout["sizes"]):
            match = self.unfielded(setup, lone_side, room)
        engine, match.needs = match.engine, needs
        match.origin = engine.new_state(match)
        machine = match.origin._machine
        machine.muster()
        if machine.outcome().status != Status.PLAYING:
            logged = engine.new_state(match)._machine
            logged.start_log()
            logged.muster()
            reason = abort_reason(match, logged.outcome(), logged.log(), None)
            raise Error(f"These sides cannot be fielded: {reason}")
        if setup.position:
            machine.set_variables(position_cells(match, machine.variables(), setup.position))
        return match
