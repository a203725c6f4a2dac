"""Resamples a battle whose waiting routines hold something of a secret, which a redeal would leave there.

It redeals the last wait at which they held none, and plays on from there with other hidden outcomes, until
the player has seen what they saw in the true battle. Nothing else of the true battle is used.
"""

from __future__ import annotations

import random
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from ._events import Event
from ._history import Step, forget_history, steps_of, take_step
from ._saves import manual_actions
from .contract.codes import CHANCE, PolicyCode
from .contract.errors import Error

if TYPE_CHECKING:
    from ._state import State

_Sight = Event | dict[str, Any]
"""An event, or the view wherever a player is asked."""

_FRESH_STARTS = 200
_STEPS_FROM_FRESH_STARTS = 3_000
_MOST_STEPS = 20_000


class NoHistory(Error):
    def __init__(self) -> None:
        super().__init__(
            "This battle is in the middle of using a secret, so it can be resampled only from its history. "
            "A restored state has none. Open a saved game, or restore a snapshot from an earlier choice."
        )


def holds_a_secret(state: State, player: int, is_asked: bool = False) -> bool:
    """If the player `is_asked`, their own options are no secret."""
    match = state._match
    if not match.layout["secret_kinds"] and not match.layout["has_telling_waits"]:
        return False
    machine = state._machine
    return match.secrets.is_told_by(machine.under_way(), machine.variables(), player, is_asked)


class _Moment(NamedTuple):
    """A wait of an imagined battle."""

    state: State
    steps: tuple[Step, ...]  # that led to it from the moment before
    told: int  # of its own events
    seen: int  # of the player's sights


class Imagination:
    """What one player has seen since the last wait that a redeal will do for."""

    def __init__(self, truth: State, player: int) -> None:
        self._truth, self._player = truth, player
        self._opening, self._anchor, steps = _since_a_plain_wait(truth, player)
        self._sights: list[_Sight] = []
        moment = _Moment(self._anchor.clone(), (), 0, 0)
        for step in steps:
            moment, sights = self._after(moment, step)
            self._sights += sights
        self._last_view = _seen(truth, player) if truth.player == CHANCE else None

    def imagined(self, seed: int) -> tuple[State, tuple[int, ...]]:
        """A battle that looks the same, and what each of the player's legal actions has become in it."""
        path = _Walk(self, seed).path()
        guess = path[-1].state.clone()
        guess._machine.set_manual(self._truth._machine.is_manual())
        guess._machine.reseed(seed, 0)
        forget_history(guess)
        take_step(guess, ("past", tuple(step for moment in path for step in moment.steps)))
        if guess.player != self._player:
            return guess, ()
        true, own = (sorted(state.legal_actions(), key=state.describe) for state in (self._truth, guess))
        return guess, tuple(action for _, action in sorted(zip(true, own, strict=True)))

    def start(self, seed: int, attempt: int) -> _Moment | None:
        if not self._opening:
            return self.redealt(_Moment(self._anchor, (), 0, 0), seed, attempt)
        steps = (*self._opening, ("seed", seed, attempt), ("redeal", self._player))
        state = self._truth._match.origin.clone()
        for step in steps:
            take_step(state, step)
        return _Moment(state, steps, 0, 0)

    def redealt(self, moment: _Moment, seed: int, attempt: int) -> _Moment | None:
        state = moment.state.clone()
        state._machine.reseed(seed, attempt)
        if not state.legal_actions() or state._machine.redeal(self._player) is None:
            return None
        forget_history(state)
        return _Moment(state, tuple(steps_of(state)), 0, moment.seen)

    def is_now(self, moment: _Moment) -> bool:
        if moment.seen < len(self._sights):
            return False
        return self._last_view is None or _seen(moment.state, self._player) == self._last_view

    def next_steps(self, moment: _Moment, dice: random.Random) -> list[Step]:
        """In a random order, but for one that the player was told of."""
        state = moment.state
        if not state.legal_actions():
            return [] if state.is_over else [_beginning(state)]
        weighed = state.chance_outcomes() or [(action, 1.0) for action in state.legal_actions()]
        actions = [action for action, _ in sorted(weighed, key=lambda pair: dice.expovariate(pair[1]))]
        due = self._sights[moment.seen] if moment.seen < len(self._sights) else None
        if isinstance(due, Event) and (due.kind == "pick" or "choice" in due.fields):
            told = list(due.fields.values())
            actions.sort(key=lambda action: state.describe(action).removeprefix("pick ") not in told)
        return list(actions)

    def following(self, moment: _Moment, step: Step) -> _Moment | None:
        """None if the player would see something that they did not."""
        after, sights = self._after(moment, step)
        return after if sights == self._sights[moment.seen : after.seen] else None

    def _after(self, moment: _Moment, step: Step) -> tuple[_Moment, list[_Sight]]:
        state = moment.state.clone()
        take_step(state, step)
        if _name_of(step) == "restore":
            forget_history(state)
            return _Moment(state, (step,), 0, moment.seen), []
        events = state.events(self._player, since=moment.told)
        sights: list[_Sight] = [*events, *([] if state.player == CHANCE else [_seen(state, self._player)])]
        return _Moment(state, (step,), moment.told + len(events), moment.seen + len(sights)), sights


class _Walk:
    """One search for a path of moments that shows the player what they saw."""

    def __init__(self, imagination: Imagination, seed: int) -> None:
        self._imagination, self._seed, self._dice = imagination, seed, random.Random(seed)
        self._steps = 0

    def path(self) -> list[_Moment]:
        best: list[_Moment] = []
        attempt = 0
        while self._steps < _MOST_STEPS:
            attempt, self._steps = attempt + 1, self._steps + 1
            is_early = attempt <= _FRESH_STARTS and self._steps < _STEPS_FROM_FRESH_STARTS
            if not (path := self._beginning([] if is_early else best, attempt)):
                continue
            path += self._onwards(path[-1])
            if self._imagination.is_now(path[-1]):
                return path
            if not best or path[-1].seen >= best[-1].seen:
                best = path
        raise Error("No other battle was found that looks the same to this player. Try another seed.")

    def _beginning(self, best: list[_Moment], attempt: int) -> list[_Moment]:
        """Fresh starts are exact, but seldom get through a long past. So later ones keep part of the best.

        A redeal on the way leaves what the routines hold of the imagined secrets, which tells nothing.
        """
        kept = best[: len(best) + 1 - round((len(best) + 1) ** self._dice.random())]
        if kept and self._dice.random() < 0.5:
            return kept
        imagination, seed = self._imagination, self._seed
        moment = imagination.redealt(kept[-1], seed, attempt) if kept else imagination.start(seed, attempt)
        return [*kept, moment] if moment else []

    def _onwards(self, start: _Moment) -> Iterator[_Moment]:
        moment: _Moment | None = start
        while moment and self._steps < _MOST_STEPS and not self._imagination.is_now(moment):
            if moment := self._next(moment):
                yield moment

    def _next(self, moment: _Moment) -> _Moment | None:
        for step in self._imagination.next_steps(moment, self._dice):
            self._steps += 1
            if after := self._imagination.following(moment, step):
                return after
        return None


def _name_of(step: Step) -> str:
    return step[0] if isinstance(step, tuple) else ""


def _beginning(state: State) -> Step:
    return "play", (int(PolicyCode.ASK),) * state.players


def _seen(state: State, player: int) -> dict[str, Any]:
    """Without the numbers of the actions, which may name hidden pieces."""
    view = state.view(player)
    if view["decision"] and view["decision"]["options"]:
        view["decision"]["options"] = sorted(option["text"] for option in view["decision"]["options"])
    return view


def _with_manual_chance(state: State) -> list[Step]:
    """The steps that lead from the matchup's origin to this state, with a wait at each die and draw."""
    steps = steps_of(state)
    names = list(map(_name_of, steps))
    if "past" in names:
        opening = list(next(step[1] for step in steps if isinstance(step, tuple) and step[0] == "past"))
    elif "restore" in names:
        opening = [steps[0], ("manual", True)]
    else:
        opening = [step for step in steps if _name_of(step) in ("copies apart", "reuse ids")]
        opening += [("manual", True), _beginning(state)]
    return [*opening, *manual_actions(state)]


def _since_a_plain_wait(truth: State, player: int) -> tuple[list[Step], State, list[Step]]:
    """That wait, and the steps after it. If it is the origin, the first list has the steps that ready it."""
    steps, state = _with_manual_chance(truth), truth._match.origin.clone()
    waits = []
    for taken, step in enumerate(steps, 1):
        take_step(state, step)
        if state.legal_actions() and state._machine.is_manual():
            waits.append((taken, state.clone()))
    for taken, wait in reversed(waits):
        if not holds_a_secret(wait, player):
            forget_history(wait)
            return [], wait, steps[taken:]
    names = list(map(_name_of, steps))
    if "play" not in names:
        raise NoHistory
    origin, readying = truth._match.origin.clone(), steps[: names.index("play")]
    for step in readying:
        take_step(origin, step)
    return readying, origin, steps[len(readying) :]
