"""Joins weights to a match, on either engine."""

from __future__ import annotations

import threading
from functools import cached_property
from typing import TYPE_CHECKING, Any

from .._native import NativeEngine
from ..contract.catalog import Catalog
from ..contract.lessons import Lessons, Matrices
from ..contract.weights import noise
from .cast import Cast
from .core_tables import native_cast, native_glances, native_senses
from .descriptions import Describer
from .glances import Glances
from .interpreted import InterpretedBot
from .senses import Senses

if TYPE_CHECKING:
    from .._matchups import Engine, Matchup

TEMPERATURE = 0.25
"""In play it is surer than in training. Some chance is left, so that it does not repeat itself for ever."""


class _Outlook:
    """What all matches of one engine and number of seats share."""

    def __init__(self, match: Matchup) -> None:
        layout, engine = match.built_layout, match.engine
        self.senses = [
            Senses(match.catalog, layout, match.players, match.teams, seat) for seat in range(match.players)
        ]
        self.glances = Glances(layout, self.senses[0])
        self.core: Any = engine.core if isinstance(engine, NativeEngine) else None
        if self.core:
            self.native_senses = [native_senses(self.core, layout, senses) for senses in self.senses]
            self.native_glances = native_glances(self.core, layout, self.glances)


class Seating:
    """All that a bot knows of one match, but for its weights."""

    def __init__(self, match: Matchup, outlook: _Outlook, describer: Describer) -> None:
        self._origin, self._outlook = match.origin, outlook
        self._cast = Cast(match, outlook.senses[0].numbers, describer)

    @cached_property
    def _native_cast(self) -> Any:
        return native_cast(self._outlook.core, self._cast)

    def bot(self, weights: bytes, temperature: float = TEMPERATURE) -> Any:
        """The core's `Bot`, or an `InterpretedBot`."""
        outlook = self._outlook
        if not outlook.core:
            return InterpretedBot(outlook.senses, outlook.glances, self._cast, weights, noise(temperature))
        tables = outlook.native_senses, outlook.native_glances, self._native_cast
        return outlook.core.Bot(*tables, weights, noise(temperature).tobytes())

    def lessons(self, weights: bytes, seed: int, most_battles: int, most_work: int) -> Lessons:
        """Plays every seat, and ends with the battle that reaches either limit. Work is counted in terms."""
        bot, origin = self.bot(weights, 1.0), self._origin
        if isinstance(bot, InterpretedBot):
            return bot.lessons(origin, seed, most_battles, most_work)
        choices, positions, *rest = self._outlook.core.lessons(origin, bot, seed, most_battles, most_work)
        return Lessons(Matrices(*choices), Matrices(*positions), *rest)


class Seater:
    """For the matches of one loaded game."""

    def __init__(self, catalog: Catalog) -> None:
        self._describer = Describer(catalog)
        self._outlooks: dict[tuple[Engine, int, int], _Outlook] = {}
        self._lock = threading.Lock()

    def seating(self, match: Matchup) -> Seating:
        with self._lock:
            key = match.engine, match.players, match.teams
            if key not in self._outlooks:
                self._outlooks[key] = _Outlook(match)
            return Seating(match, self._outlooks[key], self._describer)
