"""What one player may know of a state, as JSON-ready data."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from ._events import WITHHELD, cause
from .contract.catalog import DomainSort, Field, Shape
from .contract.layout import Variables, lasting_abilities, members
from .contract.match import HIDDEN
from .contract.names import spoken
from .contract.tokens import as_it_stands, present
from .contract.variables import KindVariable

if TYPE_CHECKING:
    from .contract.match import Match


def view(match: Match, variables: Variables, viewer: int | None) -> dict[str, Any]:
    match, domains = as_it_stands(match, variables), match.catalog["domains"]

    def listed(domain: str) -> list[dict[str, Any]]:
        rows = zip(match.names(domain), _fields(match, variables, viewer, domain), strict=True)
        return [{"name": name, "fields": fields} for name, fields in rows]

    return {
        "fields": _fields(match, variables, viewer, None)[0],
        "players": listed("Player"),
        "pieces": [piece for kind in match.pieces for piece in _pieces(match, variables, viewer, kind)],
        "grids": {
            name: {"rows": about["rows"], "hexagonal": about["hexagonal"], "cells": listed(name)}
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
        "lasting": _lasting(match, variables, viewer),
    }


def _fields(match: Match, variables: Variables, viewer: int | None, of: str | None) -> list[dict[str, Any]]:
    """The fields of each member of a domain, or of the battle."""
    owners = len(match.names(of)) if of else 1
    rows: list[dict[str, Any]] = [{} for _ in range(owners)]
    for field in match.fields(of):
        known, name = match.known(variables, viewer, field["type"]["of"]), field["name"]
        if field["index"] is None:
            values = _shown(match, variables, field, owners, 0, known)
        else:
            index_known = match.known(variables, viewer, field["index"])
            columns = {
                word: _shown(match, variables, field, owners, index, known)
                for index, word in enumerate(match.names(field["index"]))
                if index_known >> index & 1
            }
            values = [{word: column[owner] for word, column in columns.items()} for owner in range(owners)]
        if field["secret"]:
            values = [_veiled(match, variables, viewer, field, *pair) for pair in enumerate(values)]
        for row, value in zip(rows, values, strict=True):
            row[name] = value
    return rows


def _veiled(
    match: Match, variables: Variables, viewer: int | None, field: Field, owner: int, value: Any
) -> Any:
    if field["index"] is None:
        return value if match.knows(variables, viewer, field, owner, 0) else WITHHELD
    indexes = match.names(field["index"])
    return {
        word: shown if match.knows(variables, viewer, field, owner, indexes.index(word)) else WITHHELD
        for word, shown in value.items()
    }


def _shown(
    match: Match, variables: Variables, field: Field, owners: int, index: int, known: int
) -> list[Any]:
    """One field of every owner. A big game has thousands of values, so the common shapes are read at once."""
    cells, shape = variables[field["variable"]], field["type"]["shape"]
    if field["as_set"]:
        return [cells[index] >> owner & 1 == 1 for owner in range(owners)]
    values = cells[index :: match.offset(1, field["index"], 0)][:owners]
    if shape in (Shape.SET, Shape.POOL):
        return [match.show(value, field["type"], known) if value else [] for value in values]
    words = {value: match.show(value, field["type"], known) for value in set(values)}
    return [words[value] for value in values]


def _pieces(match: Match, variables: Variables, viewer: int | None, kind: str) -> list[dict[str, Any]]:
    about = match.catalog["kinds"][kind]
    known = match.known(variables, viewer, kind)
    zones = match.zone_names(kind, {other: match.known(variables, viewer, other) for other in match.pieces})
    seen, unseen, here = [], [], present(match, variables, kind)
    for piece, fields in zip(match.pieces[kind], _fields(match, variables, viewer, kind), strict=True):
        number = piece.number
        if not here >> number & 1:
            continue
        owner = match.owner(variables, kind, number)
        tags = match.tags(variables, kind, number)
        is_known = known >> number & 1
        shown: dict[str, Any] = {
            "kind": kind,
            "name": piece.name if is_known else None,
            "owner": owner if owner >= 0 else None,
            "zone": zones.get(variables[KindVariable.ZONE.of(kind)][number])
            if KindVariable.ZONE.of(kind) in variables
            else None,
            "tags": match.show(tags if is_known else tags & about["back"], {"shape": Shape.SET, "of": "Tag"}),
            "fields": fields,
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
    for node, piece in lasting_abilities(variables):
        if (origin := match.abilities.origins[node]) and present(
            match, variables, origin.holder
        ) >> piece & 1:
            known = match.known(variables, viewer, origin.holder)
            holder = match.show(piece, {"shape": Shape.MEMBER, "of": origin.holder}, known)
            found.append({"holder": holder, **cause(match, node, variables, viewer)})
    # Listed order would hint at the numbers of unknown holders.
    return sorted(found, key=json.dumps) if any(row["holder"] == HIDDEN for row in found) else found
