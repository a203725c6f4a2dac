"""Registers the OpenSpiel game "cardwright", which plays one matchup of any game.

Its parameters are `source`, `sides` and `options` (both separated by ";"), `mode` and `engine`.
OpenSpiel reserves commas, brackets and "=", so values are percent-encoded; `load` does that.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import quote, unquote

from .. import _loader
from .._game import Game
from .._history import take_step
from .._matchups import Options
from .._state import State
from ..contract.codes import CHANCE, MOST_PLAYERS, MOST_STEPS
from ..contract.digests import digest
from ..contract.errors import Error, UsageError
from ..contract.layout import Layout, SiteKind
from ._extra import needs_extra
from ._recall import Recall, view_text

with needs_extra():
    import numpy as np
    import pyspiel

    from ._observations import Observer

__all__ = ["load"]

NAME = __name__.partition(".")[0]  # A rules wheel registers its copy under its own name.
_PARAMETERS = dict.fromkeys(("source", "sides", "mode", "options", "engine"), "")


def load(
    source: str | os.PathLike[str],
    sides: Sequence[str] = (),
    *,
    mode: str | None = None,
    options: Options | None = None,
    engine: str | None = None,
) -> pyspiel.Game:
    """A `pyspiel.Game` whose dice and draws are chance nodes. Each state's `battle` is a `State`."""
    if isinstance(sides, str) or not all(isinstance(side, str) for side in sides):
        raise UsageError('Give the sides as a list of texts, such as ["Army", "Card + Card"].')
    settings = [
        f"{name}={' + '.join(map(str, value)) if isinstance(value, list | tuple | set) else value}"
        for name, value in (options or {}).items()
    ]
    parameters = {
        "source": [os.fspath(source)],
        "sides": sides,
        "mode": [mode or ""],
        "options": settings,
        "engine": [engine or ""],
    }
    return _Game(
        {name: ";".join(quote(v, safe=" +/:'") for v in values) for name, values in parameters.items()}
    )


def _game_type(players: range, secrets: bool, zero_sum: bool) -> pyspiel.GameType:
    about = pyspiel.GameType
    return about(
        short_name=NAME,
        long_name="Cardwright",
        dynamics=about.Dynamics.SEQUENTIAL,
        chance_mode=about.ChanceMode.EXPLICIT_STOCHASTIC,
        information=about.Information.IMPERFECT_INFORMATION
        if secrets
        else about.Information.PERFECT_INFORMATION,
        utility=about.Utility.ZERO_SUM if zero_sum else about.Utility.GENERAL_SUM,
        reward_model=about.RewardModel.TERMINAL,
        min_num_players=players[0],
        max_num_players=players[-1],
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_PARAMETERS,
        default_loadable=False,
    )


def _most_outcomes(layout: Layout) -> int:
    return max(
        (
            len(set(site["faces"])) or layout["sizes"].get(site["values"][0][1]["of"], 64)
            for site in layout["sites"]
            if site["kind"] in (SiteKind.ROLL, SiteKind.PICK)
        ),
        default=1,
    )


class _Game(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, parameters: dict[str, Any] | None = None, game: Game | None = None) -> None:
        self._given = given = {**_PARAMETERS, **(parameters or {})}
        values = {name: [unquote(part) for part in text.split(";") if part] for name, text in given.items()}
        if not values["source"]:
            raise UsageError('The game "cardwright" needs the parameter "source".')
        game = game or _loader.load(values["source"], engine=unquote(given["engine"]) or None)
        options = dict(setting.partition("=")[::2] for setting in values["options"])
        self._start = game.start(
            values["sides"], seed=0, mode=unquote(given["mode"]) or None, options=options, chance="manual"
        )
        take_step(self._start, ("reuse ids",))
        match, layout = self._start._match, self._start._match.layout
        secrets = bool(layout["secret_kinds"]) or any(site["secret"] for site in layout["sites"])
        secrets |= bool(layout["secret_variables"])
        zero_sum = match.teams == 2 and match.players % 2 == 0
        least, most = -1, 1
        if match.mode["scores"]:
            least, most = (match.mode["measures"][0][end] for end in ("low", "high"))
            zero_sum = match.mode["zero_sum"]
        info = pyspiel.GameInfo(
            num_distinct_actions=max(1, layout["action_count"]),
            max_chance_outcomes=_most_outcomes(layout),
            num_players=match.players,
            min_utility=float(min(least, 0)),
            max_utility=float(max(most, 0)),
            utility_sum=0.0 if zero_sum else None,
            max_game_length=MOST_STEPS,
        )
        super().__init__(_game_type(range(match.players, match.players + 1), secrets, zero_sum), info, given)

    def __reduce__(self) -> tuple[Any, ...]:
        """With the rules themselves, whose files may have changed or be elsewhere."""
        return _Game, (self._given, self._start._match.game)

    def __deepcopy__(self, memo: dict[int, object]) -> _Game:
        return self

    def new_initial_state(self) -> _State:
        return _State(self, Recall(self._start))

    def make_py_observer(self, wanted: Any = None, parameters: Any = None) -> _Observer:
        private = pyspiel.PrivateInfoType.SINGLE_PLAYER
        if parameters or (wanted and (wanted.private_info != private or not wanted.public_info)):
            raise UsageError("An observation is all that one player may know, and takes no parameters.")
        return _Observer(self._start, bool(wanted and wanted.perfect_recall))


class _State(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: _Game, recall: Recall) -> None:
        super().__init__(game)
        self.battle, self._recall = recall.start.clone(), recall

    def __reduce__(self) -> tuple[Any, ...]:
        return _replayed, (self.get_game(), self._recall)

    def __deepcopy__(self, memo: dict[int, object]) -> Any:
        return self.clone()

    def current_player(self) -> Any:
        player = self.battle.player
        if player is None:
            return pyspiel.PlayerId.TERMINAL
        return pyspiel.PlayerId.CHANCE if player == CHANCE else player

    def _legal_actions(self, player: int) -> list[int]:
        return list(self.battle.legal_actions())

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return self.battle.chance_outcomes()

    def _apply_action(self, action: int) -> None:
        self.battle.apply(action)
        self._recall.actions.append(int(action))

    def _action_to_string(self, player: int, action: int) -> str:
        is_due = player == self.battle.player and action in self.battle.legal_actions()
        return self.battle.describe(action) if is_due else f"action {action}"

    def is_terminal(self) -> bool:
        return self.battle.is_over

    def returns(self) -> list[float]:
        if self.battle.status == "aborted":
            # OpenSpiel has no truncation, and would take zeros for a draw.
            raise Error(f"This battle has no returns. {self.battle.events(None)[-1].text}.")
        return self.battle.returns

    def resample_from_infostate(self, player: int, uniform: Callable[[], float]) -> _State:
        """For information-set search. The new state has no history, and that player's information state."""
        battle = self.battle.resample(player, int(uniform() * 2**53))
        return _State(self.get_game(), self._recall.resampled(battle, player))

    def __str__(self) -> str:
        """Equal just when the positions are, however they were reached."""
        return f"{view_text(self.battle, None)}\nposition {digest(self.battle._machine.position()).hex()}"


def _replayed(game: _Game, recall: Recall) -> _State:
    actions, recall.actions = recall.actions, []
    state = _State(game, recall)
    for action in actions:
        state.apply_action(action)
    return state


class _Observer:
    def __init__(self, start: State, perfect_recall: bool) -> None:
        self._observer = None if perfect_recall else Observer(start)
        self.tensor = np.zeros(self._observer.size, np.float32) if self._observer else None
        self.dict = {"observation": self.tensor} if self._observer else {}

    def set_from(self, state: _State, player: int) -> None:
        if self._observer and self.tensor is not None:
            self.tensor[:] = self._observer.observe(state.battle, player)

    def string_from(self, state: _State, player: int) -> str:
        return view_text(state.battle, player) if self._observer else state._recall.text(player)


pyspiel.register_game(_game_type(range(1, MOST_PLAYERS + 1), secrets=True, zero_sum=False), _Game)
