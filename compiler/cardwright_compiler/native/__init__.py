"""The C and Cython that every game shares: the headers of a game's module, and the core module."""

from pathlib import Path

INCLUDE = Path(__file__).parent / "include"
CORE = Path(__file__).parent / "core"
