"""Asks a game's muster about an army, many thousands of times a second."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cardwright import Error, Game
from cardwright.contract.codes import PolicyCode, Room, Status
from cardwright.contract.match import Setup
from cardwright.toolkit import BriefRun, Matchup, machine_of, matchmaker_of

from .army import Army
from .pool import Pool

TOO_LARGE, _AGAINST_THE_WISHES = -1, -2
_NO_BATTLES = BriefRun(seed=0, first=0, battles=0, patience=1.0)


class Wishes(NamedTuple):
    """What the user asks of every army, beyond the game's rules."""

    most_cards: int | None = None
    most_copies: int | None = None
    all_cards: bool = False  # The game's cards count as much as the author's.

    def objection(self, army: Army) -> str:
        if self.most_cards and len(army) > self.most_cards:
            return f"An army is to have at most {self.most_cards} cards."
        if self.most_copies and max(Counter(pick.card for pick in army.picks).values()) > self.most_copies:
            return f"An army is to have at most {self.most_copies} of a card."
        return ""


NO_WISHES = Wishes()


class Judge:
    """An army is legal if it can meet a copy of itself, so that any two legal armies have room in a battle.

    Where each seat wants its own sort of army, `company` holds the other sides, and None for the army's seat.
    """

    def __init__(
        self,
        game: Game,
        pool: Pool,
        mode: str | None,
        options: Mapping[str, str] | None,
        wishes: Wishes = NO_WISHES,
    ) -> None:
        self.wishes = wishes
        self._maker, self._pool = matchmaker_of(game), pool
        self.mode, self.roster = self._maker.mode(mode), self._maker.roster
        self._setup = Setup((), self.mode, self._maker.read_options(self.mode, options), "")
        about = self._maker.catalog["modes"][self.mode]
        self.seats = min(max(2, about["fewest_players"]), about["most_players"])
        self.company: Sequence[Army | None] = [None] * self.seats
        self._room: Room = ()
        self._engine = self._maker.engine(self.mode)

    def accepts(self, army: Army) -> bool:
        if not army.picks or self.wishes.objection(army):
            return False
        match = self._match(army)
        if match.engine.name == "reference":
            return self.objection(army) is None
        return (
            match.engine.play_briefly([(match, [PolicyCode.RANDOM] * match.players)], _NO_BATTLES)[0]
            is not None
        )

    def objection(self, army: Army) -> int | None:
        """A number for the place in the rules that refuses it, or None if it is legal."""
        if self.wishes.objection(army):
            return _AGAINST_THE_WISHES
        return self._hurdle(self._match(army))

    def lacks_only_room(self, army: Army, smaller: Army) -> bool:
        """Whether it can meet a smaller army, but a battle cannot hold two of its size."""
        company = [None, *(other or smaller for other in self.company[1:])]
        return self.objection(army) == TOO_LARGE and self._hurdle(self._match(army, company)) is None

    def _hurdle(self, match: Matchup) -> int | None:
        try:
            match.needs = match.engine.needs(match)
            if match.needs.missing_room(match.built_layout["sizes"]):
                return TOO_LARGE
        except Error:
            return TOO_LARGE
        machine = machine_of(match.engine.new_state(match))
        machine.muster()
        outcome = machine.outcome()
        return None if outcome.status == Status.PLAYING else outcome.place

    def reason(self, army: Army) -> str:
        """Why it is not legal, in the rules' own words, or nothing if it is."""
        if objection := self.wishes.objection(army):
            return objection
        try:
            match = self._match(army)
            if match.engine.needs(match).missing_room(match.built_layout["sizes"]):
                return "Its cards have more lines than a battle has room for."
            sides = tuple((other or army).side for other in self.company)
            self._maker.muster(Setup(sides, self.mode, self._setup.options, ""), lone_side=True)
        except Error as error:
            return str(error).removeprefix("These sides cannot be fielded: ")
        return ""

    def make_room_for(self, army: Army) -> None:
        """More room takes a build of its own, so it is made only for the armies that an author lists."""
        match = self._match(army)
        try:
            needed = match.engine.needs(match).missing_room(match.built_layout["sizes"])
        except Error:
            return
        self._room = tuple((dict(self._room) | dict(needed)).items())
        self._engine = self._maker.engine(self.mode, self._room)

    def _match(self, army: Army, company: Sequence[Army | None] = ()) -> Matchup:
        own = self._pool.entries(army.picks)
        company = company or self.company
        sides = [own if other is None else self._pool.entries(other.picks) for other in company]
        match = Matchup(self.roster, self._setup, self._engine.layout, sides, self._room)
        match.engine = self._engine
        return match
