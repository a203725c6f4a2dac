"""What one player may know of a state, as JSON-ready data."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _abilities
from ._decisions import Decision, decision
from ._fields import Fields
from ._pieces import Pieces
from ._progress import Progress
from ._survey import Survey, survey
from .contract.catalog import DomainSort
from .contract.layout import Variables, members
from .contract.tokens import as_it_stands
from .contract.variables import KindVariable

if TYPE_CHECKING:
    from ._matchups import Matchup
    from ._state import State
    from .contract.match import Match


def whole_view(state: State, viewer: int | None) -> dict[str, Any]:
    machine = state._machine
    variables = machine.variables()
    match = as_it_stands(state._match, variables)
    progress = Progress(match, variables, viewer, machine.under_way())
    surveyed = survey(state, match, variables, viewer)
    asked = decision(state, match, variables, viewer, progress)
    return {
        "player": viewer,
        "status": state.status,
        "to_act": state.player,
        "winner": state.winner,
        **state._match.engine.copied(_position(match, variables, viewer, surveyed)),
        "in_progress": progress.to_json(),
        "decision": asked and asked.to_json(),
    }


def own_decision(state: State) -> Decision | None:
    """As whoever must answer it sees it. The caller who answers for chance sees everything."""
    machine, player = state._machine, state.player
    variables, viewer = machine.variables(), player if player is not None and player >= 0 else None
    match = as_it_stands(state._match, variables)
    return decision(state, match, variables, viewer, Progress(match, variables, viewer, machine.under_way()))


def view(match: Matchup, variables: Variables, viewer: int | None) -> dict[str, Any]:
    """The part that the variables alone give, as at a moment of a log. Current stats are the printed ones."""
    return match.engine.copied(_position(as_it_stands(match, variables), variables, viewer, {}))


class _Parts:
    """What the views of one match share."""

    def __init__(self, match: Match) -> None:
        sorts = {name: about["sort"] for name, about in match.catalog["domains"].items()}
        self.grids = [name for name, sort in sorts.items() if sort == DomainSort.GRID]
        self.records = [name for name, sort in sorts.items() if sort == DomainSort.RECORD]
        self.enums = [
            name
            for name, sort in sorts.items()
            if sort in (DomainSort.ENUM, DomainSort.TAG) and match.fields(name)
        ]
        self.fields = {
            of: Fields(match, of) for of in (None, "Player", *self.grids, *self.records, *self.enums)
        }
        self.pieces = [Pieces(match, kind) for kind in match.pieces]


def _position(match: Match, variables: Variables, viewer: int | None, surveyed: Survey) -> dict[str, Any]:
    """It shares its parts with other views."""
    domains = match.catalog["domains"]
    parts: _Parts = match.prepared.get(_Parts) or match.prepared.setdefault(_Parts, _Parts(match.as_listed))

    def listed(domain: str) -> list[dict[str, Any]]:
        return parts.fields[domain].listed(match, variables, viewer)

    return {
        "fields": parts.fields[None].rows(match, variables, viewer)[0],
        "players": listed("Player"),
        "pieces": [
            piece for kind in parts.pieces for piece in kind.listed(match, variables, viewer, surveyed)
        ],
        "grids": {
            name: {
                "rows": domains[name]["rows"],
                "hexagonal": domains[name]["hexagonal"],
                "cells": listed(name),
            }
            for name in parts.grids
        },
        "members": {name: listed(name) for name in parts.enums},
        "records": {
            name: [
                rows[number] for number in members(match.cell(variables, KindVariable.PRESENT.of(name), 0))
            ]
            for name in parts.records
            for rows in [listed(name)]
        },
        "lasting": _abilities.lasting(match, variables, viewer),
        "waiting": _abilities.waiting(match, variables, viewer),
        "remembered": _abilities.remembered(match, variables, viewer),
    }
