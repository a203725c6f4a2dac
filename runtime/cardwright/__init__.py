"""Cardwright's runtime: load a game, then simulate it, solve it or step through it.

This package uses the standard library alone. Only the names in `__all__` are public.
"""

from ._engine import CHANCE
from ._errors import CompileError, Diagnostic, Error, IllegalAction
from ._events import Event
from ._game import Game
from ._loader import load, resume
from ._results import Odds, Simulation
from ._state import State

__version__ = "0.1.0"

__all__ = [
    "CHANCE",
    "CompileError",
    "Diagnostic",
    "Error",
    "Event",
    "Game",
    "IllegalAction",
    "Odds",
    "Simulation",
    "State",
    "load",
    "resume",
]
