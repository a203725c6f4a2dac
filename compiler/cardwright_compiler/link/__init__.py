"""Adds the IR that joins a game's parts: who hears an event, which phrase a card means, what a zone hides."""

from __future__ import annotations

from ..check.checker import Checker
from . import abilities, hooks, lasting, vocabularies, zones


def link(checker: Checker) -> None:
    hooks.link_hooks(checker)
    abilities.link_abilities(checker)
    vocabularies.link_vocabularies(checker)
    lasting.link_lasting(checker)
    zones.link_zones(checker)
    for kind in checker.rules.kinds.values():
        checker.rules.domains[f"{kind.name} listeners"].size = max(kind.listeners, 1)
        checker.rules.domains[f"{kind.name} groups"].size = max(kind.groups, 1)
