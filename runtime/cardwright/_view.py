"""What one player may know of a state, as JSON-ready data."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from ._events import cause
from ._layout import Variables, members
from ._names import spoken

if TYPE_CHECKING:
    from ._match import Match


def view(match: Match, variables: Variables, viewer: int | None) -> dict[str, Any]:
    domains = match.catalog["domains"]

    def listed(domain: str) -> list[dict[str, Any]]:
        return [
            {"name": name, "fields": _fields(match, variables, viewer, domain, number)}
            for number, name in enumerate(match.names(domain))
        ]

    return {
        "fields": _fields(match, variables, viewer, None, 0),
        "players": listed("Player"),
        "pieces": [piece for kind in match.pieces for piece in _pieces(match, variables, viewer, kind)],
        "grids": {
            name: {"rows": about["rows"], "hexagonal": about["hexagonal"], "cells": listed(name)}
            for name, about in domains.items()
            if about["sort"] == "grid"
        },
        "members": {
            name: listed(name)
            for name, about in domains.items()
            if about["sort"] in ("enum", "tag") and match.fields(name)
        },
        "lasting": _lasting(match, variables, viewer),
    }


def _fields(
    match: Match, variables: Variables, viewer: int | None, of: str | None, owner: int
) -> dict[str, Any]:
    found = {}
    for field in match.fields(of):
        known = match.known(variables, viewer, field["type"]["of"])
        if field["index"] is None:
            found[field["name"]] = match.show(match.read(variables, field, owner), field["type"], known)
            continue
        index_known = match.known(variables, viewer, field["index"])
        found[field["name"]] = {
            name: match.show(match.read(variables, field, owner, index), field["type"], known)
            for index, name in enumerate(match.names(field["index"]))
            if index_known >> index & 1
        }
    return found


def _pieces(match: Match, variables: Variables, viewer: int | None, kind: str) -> list[dict[str, Any]]:
    about = match.catalog["kinds"][kind]
    known = match.known(variables, viewer, kind)
    zones = match.zone_names(kind, {other: match.known(variables, viewer, other) for other in match.pieces})
    seen, unseen = [], []
    for piece in match.pieces[kind]:
        number = piece.number
        owner = match.owner(variables, kind, number)
        tags = match.tags(variables, kind, number)
        is_known = known >> number & 1
        shown: dict[str, Any] = {
            "kind": kind,
            "name": piece.name if is_known else None,
            "owner": owner if owner >= 0 else None,
            "zone": zones.get(variables[f"{kind}.zone"][number]) if f"{kind}.zone" in variables else None,
            "tags": match.show(tags if is_known else tags & about["back"], {"shape": "set", "of": "Tag"}),
            "fields": _fields(match, variables, viewer, kind, number),
        }
        if not is_known:
            unseen.append(shown)
            continue
        face = piece.card["faces"][match.face(variables, kind, number)]
        stats = {
            spoken(stat["name"]): match.show(face["stats"][stat["name"]], stat["type"])
            for stat in about["stats"]
            if stat["name"] in face["stats"]
        }
        seen.append({**shown, "card": piece.card["name"], "face": face["name"] or None, "stats": stats})
    # Listed order would give the unknown pieces away.
    return seen + sorted(unseen, key=lambda shown: json.dumps(shown, sort_keys=True))


def _lasting(match: Match, variables: Variables, viewer: int | None) -> list[dict[str, Any]]:
    found = []
    for slot in members(variables["lasting.used"][0]) if "lasting.holder" in variables else []:
        node = variables["lasting.node"][slot]
        if origin := match.abilities.origins[node]:
            known = match.known(variables, viewer, origin.holder)
            holder = match.show(
                variables["lasting.holder"][slot], {"shape": "member", "of": origin.holder}, known
            )
            found.append({"holder": holder, **cause(match, node, variables, viewer)})
    return found
