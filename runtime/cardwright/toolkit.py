"""More of the runtime than a game's client needs, for tools that are built on it.

Like `contract`, it may change in any release.
"""

from ._causes import cause
from ._chronicle import forget_chronicle, log_of, story_of
from ._events import abort_reason, end_event, event_of
from ._facts import Fact, FactReader, Property, Thing
from ._game import Game
from ._history import begin, begin_dictated, forget_history, steps_of, take_step
from ._imagining import holds_a_secret
from ._loader import from_sources
from ._matchups import Matchmaker, Matchup
from ._options import describe_action, in_words
from ._pieces import place_fields
from ._policies import read_policies
from ._prebuilt import MANIFEST, built_folder, holds_sources
from ._quicker import Quicker
from ._results import histograms, simulation
from ._saves import manual_actions, saved_game, without_folders
from ._simulate import BriefRun, first_aborted, next_chunk, read_seed, read_threads, whole_number
from ._state import State
from ._view import view
from .contract.cores import count_cores
from .contract.engine import Machine
from .contract.wanted import check_wanted, until

__all__ = [
    "MANIFEST",
    "BriefRun",
    "Fact",
    "FactReader",
    "Matchmaker",
    "Matchup",
    "Property",
    "Quicker",
    "Thing",
    "abort_reason",
    "begin",
    "begin_dictated",
    "built_folder",
    "cause",
    "check_wanted",
    "count_cores",
    "describe_action",
    "end_event",
    "event_of",
    "first_aborted",
    "forget_chronicle",
    "forget_history",
    "from_sources",
    "histograms",
    "holds_a_secret",
    "holds_sources",
    "in_words",
    "log_of",
    "machine_of",
    "manual_actions",
    "match_of",
    "matchmaker_of",
    "next_chunk",
    "place_fields",
    "read_policies",
    "read_seed",
    "read_threads",
    "saved_game",
    "simulation",
    "steps_of",
    "story_of",
    "take_step",
    "until",
    "view",
    "whole_number",
    "without_folders",
]


def matchmaker_of(game: Game) -> Matchmaker:
    return game._matchmaker


def match_of(state: State) -> Matchup:
    return state._match


def machine_of(state: State) -> Machine:
    return state._machine
