"""Opens the one battle that `explain` or `play` is about: a new one, or a saved game."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import cardwright
from cardwright import State
from cardwright.contract.errors import UsageError
from cardwright.toolkit import MANIFEST, match_of, read_seed, whole_number

from . import options

SAVE_SUFFIX = ".cwsave"


@dataclass(frozen=True)
class OpenedBattle:
    state: State
    title: str
    seed: int | None
    """None for a saved game."""

    def seat(self, player: int) -> int:
        """People count players from 1."""
        return whole_number("--player", player, 1, self.state.players) - 1


def _is_saved_game(source: str) -> bool:
    """Under another name it is known as JSON, which no source is but a built module's manifest."""
    if source.lower().endswith(SAVE_SUFFIX):
        return True
    try:
        with Path(source).open("rb") as file:
            return file.read(1) == b"{" and Path(source).name != MANIFEST
    except (OSError, ValueError):
        return False


def open_battle(
    source: str,
    sides: list[str] | None,
    *,
    seed: int | None,
    number: int | None,
    mode: str | None,
    settings: list[str] | None,
    engine: str | None,
    sheet_game: str | None,
) -> OpenedBattle:
    if _is_saved_game(source):
        if sides or settings or mode or seed is not None or number is not None:
            raise UsageError("A saved game holds its own sides, mode, options and dice, so leave them out.")
        state = cardwright.resume(source, engine=engine)
        return OpenedBattle(state, f"{match_of(state).game.name}, from {Path(source).name}", None)
    game, seed = options.open_game(source, engine, sheet_game), read_seed(seed)
    state = game.start(
        sides or [], seed=seed, battle=number or 0, mode=mode, options=options.read_settings(settings)
    )
    return OpenedBattle(state, f"{game.name}, seed {seed}" + (f", battle {number}" if number else ""), seed)
