"""Checks secrets with pairs of battles that differ only in what one player cannot know.

The second of a pair is played, not resampled, so it owes nothing to the code that it checks. It takes
another card at one hidden draw or choice, and then follows the first for as long as the two look alike.
"""

from __future__ import annotations

import random
from collections.abc import Iterator
from itertools import groupby, zip_longest
from typing import Any

from cardwright import CHANCE, State
from cardwright.contract.layout import SiteKind, action_range
from cardwright.contract.variables import Builtin, KindVariable
from cardwright.toolkit import (
    begin,
    event_of,
    forget_history,
    holds_a_secret,
    log_of,
    machine_of,
    manual_actions,
    match_of,
    matchmaker_of,
    view,
)

from .checks import Broken

_MOST_STEPS = 24


class Leak(Broken):
    """Something tells a player's pair of battles apart. `source` is where it shows.

    That is in "events", the "view", a resampled state's "variables" or "locals", or a "policy": the
    standard one, and the trained one if there is one.
    """

    def __init__(self, source: str, message: str) -> None:
        super().__init__(message)
        self.source = source


def secrets_hold(state: State, dice: random.Random, stride: int = 1) -> int:
    """Checks the battle that led to a state. Gives the number of pairs of positions that were compared."""
    return sum(pair.check(dice) for pair in pairs_of(state, dice, stride))


def pairs_of(state: State, dice: random.Random, stride: int = 1) -> Iterator[Pair]:
    match = match_of(state)
    if not match.layout["secret_kinds"]:
        return
    actions, follower = list(manual_actions(state)), match.origin.clone()
    begin(follower, 0, 0, manual=True)
    for number, action in enumerate(actions):
        for player in range(state.players):
            others = _other_hidden_actions(follower, action, player)
            if others and not dice.randrange(stride):
                pair = Pair(follower, player, action, dice.choice(others))
                pair.follow(actions[number + 1 : number + _MOST_STEPS])
                yield pair
        follower.apply(action)


def _piece_of(state: State, action: int) -> tuple[str, int]:
    """The domain and the member that an action names."""
    layout = match_of(state).layout
    if state.player != CHANCE:
        found = action_range(layout, action)
        return found["of"] or "", action - found["base"]
    site = layout["sites"][machine_of(state).pending_site()]
    return site["values"][0][1]["of"] if site["kind"] == SiteKind.PICK else "", action


def _other_hidden_actions(state: State, action: int, player: int) -> list[int]:
    """The actions that do the same with another piece of a zone that the player cannot see."""
    match, (kind, piece) = match_of(state), _piece_of(state, action)
    if state.player == player or kind not in match.layout["secret_kinds"]:
        return []
    zones = machine_of(state).variables()[KindVariable.ZONE.of(kind)]
    if match.zone_viewers(kind, zones[piece]) >> player & 1:
        return []
    beside = {
        action - piece + other.number for other in match.pieces[kind] if zones[other.number] == zones[piece]
    }
    return [other for other in state.legal_actions() if other in beside and other != action]


def _first_difference(one: Any, two: Any) -> list[str]:
    pairs = zip_longest(one, two) if isinstance(one, list) else [(one, two)]
    return next([str(first), str(second)] for first, second in pairs if first != second)


class Pair:
    """Two battles from one position on, at each step where they still look alike to the player."""

    def __init__(self, start: State, player: int, action: int, other: int) -> None:
        self._match, self._player, self._who = match_of(start), player, f"Player {player + 1}"
        self._kind, first = _piece_of(start, action)
        second = first + other - action
        self._swapped = {first: second, second: first}
        self._difference = f'"{start.describe(action)}" and "{start.describe(other)}"'
        self._steps: list[tuple[State, State]] = []
        self._is_trained = matchmaker_of(self._match.game).trained.ready(self._match.setup.mode) is not None
        start = start.clone()
        if not holds_a_secret(start, player):  # Resampling such a wait needs the history.
            forget_history(start)
        self._step(start, start, action, other)
        # Two cards drawn in either order make one position, but nobody hid the order of those turned up.
        for one, _ in self._steps[:1]:
            zones = machine_of(one).variables()[KindVariable.ZONE.of(self._kind)]
            if any(
                self._match.zone_viewers(self._kind, zones[piece]) >> player & 1 for piece in self._swapped
            ):
                self._steps.clear()

    def follow(self, actions: list[int]) -> None:
        for taken, action in enumerate(actions, 1):
            if len(self._steps) < taken:
                return
            one, two = self._steps[-1]
            kind, piece = _piece_of(one, action)
            swapped = action - piece + self._swapped.get(piece, piece) if kind == self._kind else action
            fitting = [other for other in (action, swapped) if other in two.legal_actions()]
            if not fitting or machine_of(one).pending_site() != machine_of(two).pending_site():
                return
            # A player knows their own answers and sees the dice, so only another's pieces may differ.
            if fitting[0] != action and one.player == self._player:
                return
            self._step(one, two, action, fitting[0])

    def _step(self, one: State, two: State, action: int, other: int) -> None:
        one, two = one.clone(), two.clone()
        one.apply(action)
        two.apply(other)
        if one.status != "aborted" and self._seen(one) == self._seen(two):
            self._steps.append((one, two))

    def _seen(self, state: State) -> tuple[object, ...]:
        """The position alone. All else in a view must follow from what the player has seen."""
        seen = view(self._match, machine_of(state).variables(), self._player)
        for piece in seen["pieces"]:
            del piece["id"]
        actions = state.legal_actions() if state.player == self._player else ()
        return seen, state.status, state.winner, state.player, actions

    def check(self, dice: random.Random) -> int:
        """Raises `Leak`, or gives the number of pairs of positions that were compared."""
        if not self._steps:
            return 0
        seed = dice.getrandbits(32)
        if self._event_leak(*self._steps[-1]) is None and not any(
            self._state_leak(*step, seed) for step in self._steps
        ):
            return len(self._steps)
        # This is slow, so it is only asked of a pair that would otherwise fail.
        for number, (one, two) in enumerate(self._steps):
            if self._glimpses(one) != self._glimpses(two):
                return number
            if leak := self._event_leak(one, two) or self._state_leak(one, two, seed):
                raise leak
        return len(self._steps)

    def _glimpses(self, state: State) -> tuple[object, ...]:
        """What the player saw between the pauses too, and what was shown or said to them alone."""
        match, player, log = self._match, self._player, log_of(state)
        views = [seen for seen, _ in groupby(view(match, record.variables, player) for record in log)]
        private: list[object] = []
        for record in log:
            site = match.layout["sites"][record.site]
            if site["kind"] == SiteKind.REVEAL and record.values[1] >> player & 1:
                private.append(record.values[0])
            elif (
                site["kind"] == SiteKind.NOTE
                and site["secret"]
                and (event := event_of(match, record, player))
            ):
                private.append(event)
        return views, private

    def _event_leak(self, one: State, two: State) -> Leak | None:
        for events in zip_longest(one.events(self._player), two.events(self._player)):
            if events[0] != events[1]:
                texts = [f'"{event.text}"' if event else "nothing" for event in events]
                details = [str(event and event.fields) for event in events]
                first, second = texts if texts[0] != texts[1] else details
                advice = 'Tell it with "say ... to PLAYER" if it is meant for them, or reveal the card first.'
                return self._leak("events", f"they are told {first} or {second}. {advice}")
        return None

    def _state_leak(self, one: State, two: State, seed: int) -> Leak | None:
        views = [state.view(self._player) for state in (one, two)]
        if parts := [part for part in views[0] if views[0][part] != views[1][part]]:
            shown = " or ".join(_first_difference(views[0][parts[0]], views[1][parts[0]]))
            advice = "Reveal the card before the rules go by it, or ask in secret."
            return self._leak("view", f'its "{parts[0]}" has {shown}. {advice}')
        guesses = [state.resample(self._player, seed) for state in (one, two)]
        first, second = (machine_of(guess).variables() for guess in guesses)
        if differing := [name for name in first if first[name] != second[name]]:
            is_lasting = Builtin.LASTING_NODE in differing
            advice = " Reveal a card before it gives a lasting ability." if is_lasting else ""
            return self._leak("variables", f"what is dealt afresh differs in {', '.join(differing)}.{advice}")
        if one.player != self._player:
            return None
        site = self._match.layout["sites"][machine_of(one).pending_site()]
        choice = f"their choice at {site['file']}:{site['line']}"
        if machine_of(guesses[0]).dump() != machine_of(guesses[1]).dump():
            return self._leak(
                "locals",
                f"a search can, from what the rules hold in locals during {choice}. Move the card before "
                "that choice, read its stats afterwards, and reveal it before its own text asks anything.",
            )
        if one.suggest() != two.suggest():
            return self._leak("policy", f'a "preferring" of {choice} reads a hidden card.')
        if self._is_trained and one.suggest("trained") != two.suggest("trained"):
            return self._leak("policy", f"the policy trained does, at {choice}.")
        return None

    def _leak(self, source: str, how: str) -> Leak:
        return Leak(source, f"{self._who}'s view does not tell {self._difference} apart, but {how}")
