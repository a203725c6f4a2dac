"""One matchup of any game as a PettingZoo AEC environment."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

from .._game import Game
from .._loader import in_this_runtime
from .._matchups import Options
from .._simulate import read_seed
from ..contract.errors import Error, UsageError
from ..contract.sides import Side
from ._extra import needs_extra

with needs_extra():
    import numpy as np
    from gymnasium import spaces
    from numpy.typing import NDArray
    from pettingzoo import AECEnv

    from ._observations import Observer

__all__ = ["Env"]

_MOST_DEALS = 1000


class Env(AECEnv):  # type: ignore[misc]
    """Agents are `player_0`, `player_1` and so on. Each is rewarded with its `returns` at the end.

    An observation has `observation`, whose entries `feature_names` names, and `action_mask`.
    `battle` is the `State` being played. A battle that is aborted is truncated, with no reward.
    `portable` and `slots` are as in `BatchEnv`.
    """

    metadata: ClassVar[dict[str, Any]] = {
        "name": "cardwright_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        game: Game,
        sides: Sequence[Side] = (),
        *,
        mode: str | None = None,
        options: Options | None = None,
        position: str | None = None,
        render_mode: str | None = None,
        portable: bool = False,
    ) -> None:
        super().__init__()
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise UsageError(f'render_mode is "ansi", "human" or None, not {render_mode!r}.')
        self.render_mode = render_mode
        self._game = game = in_this_runtime(game)
        self._setup: dict[str, Any] = {"sides": sides, "mode": mode, "options": options, "position": position}
        self._seed, self._battles, self._rendered = read_seed(None), 0, 0
        self.battle = game.start(**self._setup)
        self._observer = Observer(self.battle, portable)
        self.feature_names, self.slots = self._observer.names, self._observer.slots
        self.possible_agents = [f"player_{seat}" for seat in range(self.battle.players)]
        actions = max(1, self.battle.action_count)
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(self._observer.low, self._observer.high, dtype=np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete[np.int64]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Starts the next battle of the seed, passing over any that ends before its first choice."""
        if seed is not None:
            self._seed, self._battles = read_seed(seed), 0
        for _ in range(_MOST_DEALS):
            self.battle = self._game.start(seed=self._seed, battle=self._battles, **self._setup)
            self._battles += 1
            if self.battle.player is not None:
                break
        else:
            raise Error("No player has a choice to make in this matchup, so there is nothing to learn.")
        self._rendered = 0
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[self.battle.player]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        seat = self.possible_agents.index(agent)
        mask = np.zeros(self.action_spaces[agent].n, np.int8)
        if self.battle.player == seat:
            mask[list(self.battle.legal_actions())] = 1
        return {"observation": self._observer.observe(self.battle, seat), "action_mask": mask}

    def step(self, action: int) -> None:
        """Raises `IllegalAction`, and changes nothing, if the mask does not allow the action."""
        if not self._battles:
            raise UsageError("Call reset first.")
        if self.battle.is_over:
            self._was_dead_step(action)
            return
        self.battle.apply(action)
        if (seat := self.battle.player) is not None:
            self.agent_selection = self.possible_agents[seat]
        else:
            ended = self.truncations if self.battle.status == "aborted" else self.terminations
            ended.update(dict.fromkeys(self.agents, True))
            self.rewards = dict(zip(self.agents, self.battle.returns, strict=True))
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """What has happened since the last call, secrets included."""
        events = self.battle.events(since=self._rendered)
        text = "\n".join(event.text for event in events)
        self._rendered += len(events)
        if self.render_mode != "human":
            return text
        print(text)
        return None

    def close(self) -> None:
        pass
