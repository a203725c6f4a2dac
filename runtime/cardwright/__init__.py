"""Cardwright's runtime: load a game, then simulate it, solve it or step through it.

This package uses the standard library alone. Only the names in `__all__` are public, and each is
imported when it is first used.
"""

import importlib

__version__ = "0.2.0"

__all__ = [
    "CHANCE",
    "CompileError",
    "Decision",
    "Diagnostic",
    "Error",
    "Event",
    "Game",
    "IllegalAction",
    "Odds",
    "Option",
    "Simulation",
    "State",
    "Training",
    "from_save",
    "load",
    "resume",
]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._decisions import Decision
    from ._events import Event
    from ._game import Game
    from ._loader import from_save, load, resume
    from ._options import Option
    from ._results import Odds, Simulation, Training
    from ._state import State
    from .contract.codes import CHANCE
    from .contract.errors import CompileError, Diagnostic, Error, IllegalAction
else:
    _MODULES = (
        "contract.errors",
        "contract.codes",
        "_results",
        "_events",
        "_decisions",
        "_state",
        "_game",
        "_loader",
    )

    def __getattr__(name: str) -> object:
        for module in _MODULES if name in __all__ else ():
            if found := vars(importlib.import_module(f".{module}", __name__)).get(name):
                globals()[name] = found
                return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
