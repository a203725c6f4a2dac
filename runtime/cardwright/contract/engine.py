"""What the runtime asks of a build, of an engine, and of one battle on that engine."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import NamedTuple, Protocol

from .activities import UnderWay
from .catalog import Catalog, Source
from .codes import Room
from .layout import Cells, Layout, Variables
from .match import Match


class EngineName(StrEnum):
    COMPILED = "compiled"
    REFERENCE = "reference"


class Outcome(NamedTuple):
    status: int
    winner: int
    fault: int
    place: int


class LogRecord(NamedTuple):
    site: int
    node: int  # the phrase that was running, or 0
    values: tuple[int, ...]
    variables: Variables


class Playouts(Protocol):
    def __call__(self, seed: int, first: int, count: int, policies: list[int], /) -> list[int]:
        """Plays those battles. Counts aborts, draws, each seat's wins, then each measure's values."""


class Machine(Protocol):
    """One battle as its engine holds it. A `State` adds the history, and all that is said in words."""

    def muster(self) -> None:
        """Runs the mode's muster for every player."""

    def advance(self, codes: list[int]) -> None:
        """Plays until the end, a manual die, or a choice of a seat whose code is ASK."""

    def decide(self, code: int) -> int:
        """The action that a policy takes at the pending choice. It may spoil the battle."""

    def reseed(self, seed: int, battle: int) -> None: ...
    def streams(self) -> list[int]: ...
    def set_streams(self, streams: list[int]) -> None: ...
    def skip_draw(self, player: int) -> None: ...
    def is_manual(self) -> bool: ...
    def set_manual(self, manual: bool) -> None: ...
    def pending_site(self) -> int: ...
    def outcome(self) -> Outcome: ...
    def variables(self) -> Variables: ...
    def set_variables(self, cells: Cells) -> None: ...
    def dump(self) -> bytes: ...

    def position(self) -> bytes:
        """Equal for two battles just when they stand alike, whatever their dice and their past."""

    def load(self, data: bytes) -> None: ...
    def start_log(self) -> None: ...
    def log(self) -> list[LogRecord]: ...
    def under_way(self) -> UnderWay: ...

    def survey(self, asked: list[tuple[int, int]]) -> list[int | None]:
        """For each of the layout's questions and a piece, the answer, or None where the rules have none."""

    def drop_choice(self) -> None:
        """Keeps the variables alone, so that a redeal has nothing else to fit. It cannot be played on."""

    def tallied(self) -> list[int]:
        """The places in a tally that this finished battle adds one to."""

    def playouts(self, seed: int, first: int, count: int, codes: list[int], /) -> list[int]:
        """See `Playouts`."""

    def solve(self, codes: list[int], budget: int) -> tuple[list[float], int] | None:
        """A tally of probabilities and the number of states, or None past the budget.

        The tally is empty if a seat plays `best` and some line of play aborts.
        """

    def redeal(self, player: int) -> tuple[int, ...] | None:
        """Shuffles what the player does not know. None if the pending choice did not survive.

        Otherwise gives what each of the player's legal actions has become, since it may name a piece.
        """


class SteppingMachine(Machine, Protocol):
    """For an engine written in Python. The compiled one has these on `State` itself, to save a call."""

    def player(self) -> int:
        """Who must answer: a seat, `CHANCE` or `NOBODY`."""

    def legal_actions(self) -> tuple[int, ...]: ...

    def offered(self) -> list[int]:
        """The legal actions, in the order in which the rules list them."""

    def answer(self, action: int) -> None: ...
    def copy(self) -> SteppingMachine: ...


class Interpreter(Protocol):
    """One mode of a game, ready to run without a C compiler."""

    layout: Layout

    def new_machine(self, match: Match) -> SteppingMachine:
        """A battle with the match's pieces, before muster."""


class BuiltModule(NamedTuple):
    """One mode of a game as native code, with the core module that drives it."""

    core: Path
    module: Path
    layout: Layout


class Build(Protocol):
    """A game's rules and cards, compiled now or shipped as a rule module. A program is a mode's code."""

    catalog: Catalog

    def fastest_engine(self) -> EngineName: ...
    def interpreter(self, program: str, room: Room = ()) -> Interpreter: ...
    def module(self, program: str, room: Room = ()) -> BuiltModule: ...

    def needs_building(self, program: str) -> bool:
        """Whether the fastest engine would probably have to wait for a C compiler."""

    def specialized(self, match: Match, start: Variables, policies: list[int]) -> Path | None:
        """A module for this matchup alone, or None where there can be none."""

    def address(self) -> str | list[Source]:
        """What finds this build again in another process: a rule module's SOURCE, or the sources."""
