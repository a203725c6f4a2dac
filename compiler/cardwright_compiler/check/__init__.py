"""Resolves names, checks types, and turns a game's declarations into typed IR."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..diagnostics import Report, SourceFile
    from .model import Rules


def check_rules(files: list[SourceFile], report: Report) -> Rules | None:
    """The checked rules, or None if they have errors."""
    from . import game  # Rules that come from the cache need the model alone, and no parser.

    return game.check_rules(files, report)
