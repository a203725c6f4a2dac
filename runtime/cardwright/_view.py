"""What one player may know of a state, as JSON-ready data."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _abilities
from ._decisions import Decision, decision
from ._fields import fields_of
from ._pieces import Pieces
from ._progress import Progress
from ._survey import Survey, survey
from .contract.catalog import DomainSort
from .contract.layout import Variables, members
from .contract.tokens import as_it_stands
from .contract.variables import KindVariable

if TYPE_CHECKING:
    from ._state import State
    from .contract.match import Match


def whole_view(state: State, viewer: int | None) -> dict[str, Any]:
    machine = state._machine
    variables = machine.variables()
    match = as_it_stands(state._match, variables)
    progress = Progress(match, variables, viewer, machine.under_way())
    asked = decision(state, match, variables, viewer, progress)
    return {
        "player": viewer,
        "status": state.status,
        "to_act": state.player,
        "winner": state.winner,
        **_position(match, variables, viewer, survey(state, match, variables, viewer)),
        "in_progress": progress.to_json(),
        "decision": asked and asked.to_json(),
    }


def own_decision(state: State) -> Decision | None:
    """As whoever must answer it sees it. The caller who answers for chance sees everything."""
    machine, player = state._machine, state.player
    variables, viewer = machine.variables(), player if player is not None and player >= 0 else None
    match = as_it_stands(state._match, variables)
    return decision(state, match, variables, viewer, Progress(match, variables, viewer, machine.under_way()))


def view(match: Match, variables: Variables, viewer: int | None) -> dict[str, Any]:
    """The part that the variables alone give, as at a moment of a log. Current stats are the printed ones."""
    return _position(as_it_stands(match, variables), variables, viewer, {})


def _position(match: Match, variables: Variables, viewer: int | None, surveyed: Survey) -> dict[str, Any]:
    domains = match.catalog["domains"]
    if "pieces" not in match.prepared:
        match.prepared["pieces"] = [Pieces(match.as_listed, kind) for kind in match.pieces]

    def listed(domain: str) -> list[dict[str, Any]]:
        rows = zip(match.names(domain), fields_of(match, variables, viewer, domain), strict=True)
        return [{"name": name, "fields": fields} for name, fields in rows]

    return {
        "fields": fields_of(match, variables, viewer, None)[0],
        "players": listed("Player"),
        "pieces": [
            piece
            for kind in match.prepared["pieces"]
            for piece in kind.listed(match, variables, viewer, surveyed)
        ],
        "grids": {
            name: {"rows": about["rows"].copy(), "hexagonal": about["hexagonal"], "cells": listed(name)}
            for name, about in domains.items()
            if about["sort"] == DomainSort.GRID
        },
        "members": {
            name: listed(name)
            for name, about in domains.items()
            if about["sort"] in (DomainSort.ENUM, DomainSort.TAG) and match.fields(name)
        },
        "records": {
            name: [
                rows[number] for number in members(match.cell(variables, KindVariable.PRESENT.of(name), 0))
            ]
            for name, about in domains.items()
            if about["sort"] == DomainSort.RECORD
            for rows in [listed(name)]
        },
        "lasting": _abilities.lasting(match, variables, viewer),
        "waiting": _abilities.waiting(match, variables, viewer),
        "remembered": _abilities.remembered(match, variables, viewer),
    }
