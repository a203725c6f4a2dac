"""Adds the IR that joins a game's parts: who hears an event, which phrase a card means, what a zone hides."""

from __future__ import annotations

from ..model.handlers import CheckedGame
from ..model.rules import Rules
from . import abilities, hooks, lasting, resets, tokens, vocabularies, zones
from .linker import Linker


def link(checked: CheckedGame) -> Rules:
    """The checked rules stay as they are."""
    linker = Linker(checked)
    hooks.link_hooks(linker)
    abilities.link_abilities(linker)
    vocabularies.link_vocabularies(linker)
    lasting.link_lasting(linker)
    zones.link_zones(linker)
    tokens.link_tokens(linker)
    resets.link_resets(linker)
    return linker.rules
