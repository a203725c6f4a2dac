"""Pig and Connect Four beside OpenSpiel's own rollouts, which run wholly in C++."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyspiel
from measuring import EXAMPLES, Disagreement, Row, race, timed

import cardwright

_GAMES = {"pig": "Pig", "connect_four": "Connect Four"}
_ROLLOUTS = 100_000
_STEPPED_GAMES = 200
_MOST_DEVIATIONS = 5


def against_openspiel(folder: Path) -> Iterator[Row]:
    for name, title in _GAMES.items():
        game, peer = cardwright.load(EXAMPLES / name, engine="compiled"), pyspiel.load_game(name)
        _step_together(title, game, peer)
        ours, theirs = _race_rollouts(title, game, peer)
        result = f"{theirs / ours:.1f} ({_ROLLOUTS / ours:,.0f} against {_ROLLOUTS / theirs:,.0f} a second)"
        yield Row(f"{title}, against OpenSpiel's rollouts", result, "faster", ours < theirs)


def _step_together(title: str, game: cardwright.Game, peer: Any) -> None:
    """Given the same moves and dice, both must offer as many options to the same player, and end alike."""
    dice = random.Random(1)
    for _ in range(_STEPPED_GAMES):
        ours, theirs = game.start(chance="manual"), peer.new_initial_state()
        while not theirs.is_terminal():
            options = theirs.legal_actions()
            position = dice.randrange(len(options))
            if len(options) > 1:  # Cardwright does not ask where there is no choice.
                if (ours.player, len(ours.legal_actions())) != (theirs.current_player(), len(options)):
                    raise Disagreement(f"{title}: the options differ after {theirs.history()}")
                ours.apply(ours.legal_actions()[position])
            theirs.apply_action(options[position])
        if not ours.is_over or ours.returns != theirs.returns():
            raise Disagreement(f"{title}: the ends differ after {theirs.history()}")


def _race_rollouts(title: str, game: cardwright.Game, peer: Any) -> list[float]:
    means: dict[str, float] = {}

    def ours() -> None:
        played = game.simulate((), _ROLLOUTS, seed=1, policy="random", threads=1, specialize=False)
        means["Cardwright"] = played.returns[0] if played.returns else math.inf

    def theirs() -> None:
        """A search of one simulation only evaluates its root, by that many rollouts."""
        bot = pyspiel.MCTSBot(
            peer, pyspiel.RandomRolloutEvaluator(_ROLLOUTS, 1), 2.0, 1, 100, False, 1, False
        )
        means["OpenSpiel"] = bot.mcts_search(peer.new_initial_state()).total_reward

    seconds = race(lambda: timed(ours), lambda: timed(theirs), heats=3)
    # A return lies between -1 and 1, so its variance is at most 1.
    if abs(means["Cardwright"] - means["OpenSpiel"]) > _MOST_DEVIATIONS * math.sqrt(2 / _ROLLOUTS):
        raise Disagreement(f"{title}: the first player's mean returns are {means}")
    return seconds
