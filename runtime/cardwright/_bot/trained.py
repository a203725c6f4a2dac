"""Finds the weights that a game plays by. For that it reaches for the tools, which train and keep them."""

from __future__ import annotations

import importlib
from functools import cache, partial
from types import ModuleType
from typing import TYPE_CHECKING, Any

from .._prebuilt import Prebuilt
from ..contract.errors import Error
from ..contract.weights import rules_key, unpack_weights
from .bots import Seater, Seating

if TYPE_CHECKING:
    from .._game import Game
    from .._matchups import Matchup

_in_use: dict[str, bytes] = {}
"""By `rules_key`, so that versions of a game that differ in their cards play alike."""


class Trained:
    def __init__(self, game: Game) -> None:
        self._game, self._seater = game, Seater(game._catalog)
        self.key = cache(partial(rules_key, game._catalog))
        self.shipped = cache(self._read_shipped)
        self._lent: dict[str, bytes] = {}

    def _read_shipped(self, mode: str) -> bytes | None:
        build = self._game._matchmaker.build
        return unpack_weights(build.trained(mode)) if isinstance(build, Prebuilt) else None

    def ready(self, mode: str) -> bytes | None:
        """The weights, unless they have yet to be trained."""
        if found := self._lent.get(mode) or self.shipped(mode) or _in_use.get(self.key(mode)):
            return found
        kept: bytes | None = trainer().kept(self._game, mode)
        return kept and _in_use.setdefault(self.key(mode), kept)

    def weights(self, mode: str) -> bytes:
        """It trains first if it must."""
        if own := self._lent.get(mode) or self.shipped(mode):
            return own
        if (key := self.key(mode)) not in _in_use:
            _in_use.setdefault(key, trainer().kept_or_trained(self._game, mode))
        return _in_use[key]

    def adopt(self, mode: str, weights: bytes) -> None:
        _in_use[self.key(mode)] = weights

    def lend(self, mode: str, weights: bytes) -> None:
        """To this game alone, and not to others with its rules."""
        self._lent[mode] = weights

    def seating(self, match: Matchup) -> Seating:
        return self._seater.seating(match)

    def bot(self, match: Matchup) -> Any:
        weights, kept = self.weights(match.setup.mode), match.prepared.get(Trained)
        if kept is None or kept[0] is not weights:
            kept = match.prepared[Trained] = weights, self.seating(match).bot(weights)
        return kept[1]


def trainer() -> ModuleType:
    if __package__ != "cardwright._bot":
        raise Error(
            "This rule module holds no trained policy for this mode. "
            "Run cardwright train on the game's sources, and build it again."
        )
    return importlib.import_module("cardwright_tools.training")
