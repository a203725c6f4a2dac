"""Plays random battles of any game, and checks at each decision what embedders rely on.

`matchups` finds legal sides, `checks` holds the properties, and `pairs` checks secrets.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from cardwright import CHANCE, Error, Game, State
from cardwright.toolkit import matchmaker_of

from . import checks, pairs
from .matchups import Matchup, MatchupPicker

_MOST_FAILURES = 10
_SHARE_MANUAL = 0.25
# Wholly random play seldom gets far, so half of the battles mostly follow the game's own policy.
_SHARES_STANDARD = (0.0, 0.8)


@dataclass(frozen=True)
class Failure:
    message: str
    matchup: Matchup
    decision: int
    state: State | None
    """The battle where it failed, which can be saved and explained."""

    def __str__(self) -> str:
        return f"{self.message}\n  at decision {self.decision} of {self.matchup}"


@dataclass
class Findings:
    battles: int = 0
    decisions: int = 0
    pairs: int = 0
    """Pairs of positions that differed only in what one player could not know."""
    failures: list[Failure] = field(default_factory=list)
    unplayed_modes: list[str] = field(default_factory=list)
    """The modes for which no legal sides were found. An army for each mends that."""

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "failures": [str(failure) for failure in self.failures]}


def fuzz(
    games: Sequence[Game],
    battles: int,
    seed: int,
    *,
    modes: Sequence[str] = (),
    stride: int = 1,
    progress: Callable[[int], object] | None = None,
) -> Findings:
    """`games` is one game, loaded once for each engine. Modes take turns.

    With a `stride`, only one decision in that many gets the slow checks.
    """
    findings, picker = Findings(), MatchupPicker(games[0])
    playable = [matchmaker_of(games[0]).mode(mode) for mode in modes] or games[0].modes
    while playable and findings.battles < battles and len(findings.failures) < _MOST_FAILURES:
        dice = random.Random(f"{seed} {findings.battles}")
        mode = playable[findings.battles % len(playable)]
        matchup = picker.pick(mode, dice)
        if matchup is None:
            playable.remove(mode)
            findings.unplayed_modes.append(mode)
            continue
        _play(games, matchup, dice, stride, findings)
        findings.battles += 1
        if progress:
            progress(findings.battles)
    return findings


def _play(games: Sequence[Game], matchup: Matchup, dice: random.Random, stride: int, into: Findings) -> None:
    seed, chance = dice.getrandbits(32), "manual" if dice.random() < _SHARE_MANUAL else "auto"
    share_standard, offset = dice.choice(_SHARES_STANDARD), dice.randrange(stride)
    states: list[State] = []
    decision = 0
    try:
        states = [matchup.start(game, seed, chance) for game in games]
        while not states[0].is_over:
            action = _pick_action(states[0], dice, share_standard)
            checks.engines_wait_alike(states)
            if decision % stride == offset:
                checks.engines_look_alike(states)
                into.decisions += 1
            for state in states:
                if decision % stride == offset:
                    checks.check_and_apply(state, action, dice.getrandbits(32))
                else:
                    state.apply(action)
            decision += 1
        checks.check_ended(states)
        into.pairs += pairs.secrets_hold(states[0], dice, stride)
    except (checks.Broken, Error) as error:
        into.failures.append(Failure(str(error), matchup, decision, states[0] if states else None))


def _pick_action(state: State, dice: random.Random, share_standard: float) -> int:
    if state.player == CHANCE:
        actions, chances = zip(*state.chance_outcomes(), strict=True)
        return int(dice.choices(actions, chances)[0])
    return state.suggest() if dice.random() < share_standard else dice.choice(state.legal_actions())
