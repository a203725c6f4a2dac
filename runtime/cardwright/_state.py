"""One battle in progress. Each engine supplies its first five members, and its `Machine`."""

from __future__ import annotations

import operator
import os
from collections import Counter
from typing import TYPE_CHECKING, Any, NoReturn

from . import _saves, _simulate
from ._chronicle import Chronicle, Recollection, events_of
from ._decisions import Decision
from ._events import Event
from ._history import History, forget_history, steps_of, take_step
from ._imagining import Imagination, NoHistory, holds_a_secret
from ._options import chance_options, describe_action
from ._policies import Chooser, Policies, Seats, read_policies
from ._results import Odds, Simulation
from ._simulate import Progress, read_seed, whole_number
from ._view import own_decision, whole_view
from .contract.codes import CHANCE, Status
from .contract.digests import digest
from .contract.engine import Machine
from .contract.errors import Error, IllegalAction
from .contract.tally import measure_starts
from .contract.tokens import as_it_stands

if TYPE_CHECKING:
    from ._matchups import Matchup


_RESAMPLE_TRIES = 200


class State:
    """A battle, paused at a choice or over. Get one from `Game.start`."""

    if TYPE_CHECKING:
        _match: Matchup
        _history: History
        _chronicle: Chronicle | None
    else:
        __slots__ = ()

    @property
    def player(self) -> int | None:
        """The seat that must act, `CHANCE` for a manual die or draw, or None when the battle is over."""
        raise NotImplementedError

    @property
    def is_over(self) -> bool:
        raise NotImplementedError

    def legal_actions(self) -> tuple[int, ...]:
        """The actions open to `player`, in rising order."""
        raise NotImplementedError

    def apply(self, action: int) -> None:
        """Takes an action and plays on to the next choice. Raises `IllegalAction` if it is not open."""
        raise NotImplementedError

    def clone(self, seed: int | None = None) -> State:
        """An independent copy. It rolls the same dice as this state, unless given a seed of its own."""
        raise NotImplementedError

    @property
    def status(self) -> str:
        """One of "playing", "won", "drawn" and "aborted"."""
        return Status(self._machine.outcome().status).name.lower()

    @property
    def winner(self) -> int | None:
        """The winning side, or team where the mode has teams."""
        outcome = self._machine.outcome()
        return outcome.winner if outcome.status == Status.WON else None

    @property
    def returns(self) -> list[float]:
        """For each player: their score if the mode has scores, or else 1 for a win and -1 for a loss.

        All are 0 until the battle has finished.
        """
        match, winner = self._match, self.winner
        seats = range(match.players)
        if match.mode["scores"] and self.status in ("won", "drawn"):
            places, starts = self._machine.tallied()[1:], measure_starts(match)
            return [float(places[seat] - starts[seat]) for seat in seats]
        return [0.0 if winner is None else 1.0 if seat % match.teams == winner else -1.0 for seat in seats]

    @property
    def players(self) -> int:
        return self._match.players

    @property
    def action_count(self) -> int:
        """Every player's action is below this number, which depends on the rules, mode and sides."""
        return self._match.layout["action_count"]

    @property
    def decision(self) -> Decision | None:
        """What `player` is asked, as they may know it. None when the battle is over."""
        return own_decision(self)

    def describe(self, action: int) -> str:
        """An action in words, as the player to act would see it."""
        match, player = self._match, self.player
        try:
            action = operator.index(action)
        except TypeError:
            raise IllegalAction(f"There is no action {action!r}.") from None
        if player != CHANCE:
            if not 0 <= action < self.action_count:
                raise IllegalAction(f"There is no action {action!r}.")
            return describe_action(match, action, self._machine.variables(), player)
        if action not in self.legal_actions():
            self._refuse(action)
        now = as_it_stands(match, self._machine.variables())
        return chance_options(now, self._machine.pending_site(), [action], -1)[0].text

    def chance_outcomes(self) -> list[tuple[int, float]]:
        """The (action, probability) pairs of the manual die or draw that is due, if one is."""
        if self.player != CHANCE:
            return []
        actions = self.legal_actions()
        faces = self._match.layout["sites"][self._machine.pending_site()]["faces"] or actions
        counts = Counter(faces)
        return [
            (action, counts[face] / len(faces)) for action, face in zip(actions, sorted(counts), strict=True)
        ]

    def view(self, player: int | None) -> dict[str, Any]:
        """What a player may know, as JSON-ready data. With None, everything."""
        return whole_view(self, self._viewer(player))

    def events(self, player: int | None = None, since: int = 0) -> list[Event]:
        """What has happened, as a player saw it. With None, everything.

        `since` skips that many, at no cost. A restored or resampled state tells only what came after.
        """
        return events_of(self, self._viewer(player), whole_number("since", since, 0, 2**62))

    def playout(self, policy: Policies = "standard") -> None:
        """Plays this battle to its end."""
        self._finish(read_policies(policy, self.players, self._match.engine.name))

    def suggest(self, policy: Policies = "standard") -> int:
        """The action that a policy would take now. The state is unchanged."""
        player = self.player
        if player is None or player == CHANCE:
            raise Error("No player is to act now.")
        seats = read_policies(policy, self.players, self._match.engine.name)
        if player in seats.choosers:
            return self._ask(seats.choosers[player], player)
        copy = self.clone()
        # `apply` leaves the policy's stream alone, so each suggestion would otherwise draw the same number.
        copy._machine.reseed(self._machine.streams()[1 + player], len(steps_of(self)))
        return copy._machine.decide(seats.codes[player])

    def simulate(
        self,
        battles: int = 10_000,
        *,
        seed: int | None = None,
        policy: Policies = "standard",
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> Simulation:
        """Win rates from here, each battle with dice of its own. See `Game.simulate`."""
        return _simulate.simulate(self.clone(), battles, seed, policy, threads, progress)

    def odds(self, *, policy: Policies = "standard", budget: int | None = None) -> Odds:
        """Exact odds from here. See `Game.odds`."""
        return _simulate.odds(self.clone(), policy, budget)

    def resample(self, player: int, seed: int | None = None) -> State:
        """A state that looks the same to a player, with all that they do not know drawn afresh."""
        return self._resampled(whole_number("The player", player, 0, self.players - 1), read_seed(seed))[0]

    def to_bytes(self) -> bytes:
        """A snapshot for `Game.restore`, good for this build of the rules only. It holds all secrets."""
        return _saves.snapshot(self)

    def to_save(self) -> str:
        """A saved game as JSON text, for `Game.from_save`. It holds all secrets."""
        return _saves.saved_game(self).decode()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a saved game, which `resume` opens in this and every later release."""
        _saves.save(self, path)

    def __copy__(self) -> State:
        return self.clone()

    def __deepcopy__(self, memo: dict[int, object]) -> State:
        return self.clone()

    def __reduce__(self) -> tuple[Any, ...]:
        return _saves.unpickle, (self._match.game, self._match.setup, steps_of(self))

    def __repr__(self) -> str:
        waiting = (
            "" if self.is_over else " for chance" if self.player == CHANCE else f" for player {self.player}"
        )
        return f"<State of {self._match.catalog['game']}: {'waiting' if waiting else self.status}{waiting}>"

    @property
    def _machine(self) -> Machine:
        raise NotImplementedError

    def _viewer(self, player: int | None) -> int | None:
        return None if player is None else whole_number("The player", player, 0, self.players - 1)

    def _refuse(self, action: object) -> NoReturn:
        if self.is_over:
            raise IllegalAction("The battle is over.")
        raise IllegalAction(f"Action {action!r} is not legal now. The legal ones are {self.legal_actions()}.")

    def _as_action(self, action: Any) -> int:
        if not hasattr(action, "__index__") or isinstance(action, bool):
            self._refuse(action)
        try:
            return int(action.__index__())
        except TypeError:
            self._refuse(action)

    def _clone_seeded(self, seed: int) -> State:
        copy = self.clone()
        take_step(copy, ("seed", read_seed(seed), 0))
        return copy

    def _resampled(self, player: int, seed: int) -> tuple[State, tuple[int, ...]]:
        """Also gives what `_redeal` does."""
        if holds_a_secret(self, player):
            try:
                return Imagination(self, player).imagined(seed)
            except NoHistory:
                if holds_a_secret(self, player, is_asked=self.player == player):
                    raise
        for attempt in range(_RESAMPLE_TRIES):
            copy = self.clone()
            copy._machine.reseed(seed, attempt)
            if (actions := copy._machine.redeal(player)) is not None:
                forget_history(copy)
                return copy, actions
        raise Error("No other deal was found in which the battle waits for the same choice.")

    def _ask(self, chooser: Chooser, player: int) -> int:
        """A function's answer for the player to act. It is shown only what that player may know."""
        # The hash keeps the battle's own seed from being worked out of the new dice.
        seed = int.from_bytes(digest(str(self._machine.streams()[1 + player]))[:8])
        guess, actions = self._resampled(player, seed)
        take_step(guess, ("recall", Recollection(player, self.clone())))
        answer = chooser(guess.clone())
        if actions == self.legal_actions():
            return answer
        guess.apply(answer)  # This refuses an illegal answer.
        return self.legal_actions()[actions.index(answer)]

    def _finish(self, seats: Seats) -> None:
        take_step(self, ("manual", False))
        while not self.is_over:
            take_step(self, ("play", tuple(seats.codes)))
            if (player := self.player) is not None:
                self.apply(self._ask(seats.choosers[player], player))
