"""The fields of a battle and of its members, as one player may know them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from ._causes import WITHHELD
from .contract.catalog import Field, Shape
from .contract.layout import Variables

if TYPE_CHECKING:
    from .contract.match import Match


class _Column(NamedTuple):
    """One field of every owner, with all that it was worked out from."""

    basis: tuple[list[int], int, int]
    values: list[Any]


def fields_of(match: Match, variables: Variables, viewer: int | None, of: str | None) -> list[dict[str, Any]]:
    """For each member of a domain, or for the battle. The match must be as it stands."""
    owners, fields = len(match.names(of)) if of else 1, match.fields(of)
    if not fields:
        return [{} for _ in range(owners)]
    names = [field["name"] for field in fields]
    columns = [_column(match, variables, viewer, field, owners) for field in fields]
    return [dict(zip(names, row, strict=False)) for row in zip(*columns, strict=False)]


def _column(match: Match, variables: Variables, viewer: int | None, field: Field, owners: int) -> list[Any]:
    """A big game has thousands of values, and few change between views. So the last column is kept."""
    of_type, index = field["type"], field["index"]
    known = match.known(variables, viewer, of_type["of"])
    basis = variables[field["variable"]], known, match.known(variables, viewer, index or "")
    latest: dict[str, _Column] = match.prepared.setdefault(("columns", viewer), {})
    column = latest.get(field["variable"])
    if column is None or column.basis != basis or match.token_kinds:
        column = _Column((list(basis[0]), *basis[1:]), _worked_out(match, field, owners, *basis))
        latest[field["variable"]] = column
    values, is_list = column.values, of_type["shape"] in (Shape.SET, Shape.POOL)
    if index and is_list:
        values = [{word: listed.copy() for word, listed in value.items()} for value in values]
    elif index or is_list:
        values = [value.copy() for value in values]
    if field["secret"]:
        return [_veiled(match, variables, viewer, field, *pair) for pair in enumerate(values)]
    return values


def _worked_out(
    match: Match, field: Field, owners: int, cells: list[int], known: int, indexes: int
) -> list[Any]:
    if field["index"] is None:
        return _shown(match, cells, field, owners, 0, known)
    columns = {
        word: _shown(match, cells, field, owners, index, known)
        for index, word in enumerate(match.names(field["index"]))
        if indexes >> index & 1
    }
    return [{word: column[owner] for word, column in columns.items()} for owner in range(owners)]


def _shown(match: Match, cells: list[int], field: Field, owners: int, index: int, known: int) -> list[Any]:
    if field["as_set"]:
        return [cells[index] >> owner & 1 == 1 for owner in range(owners)]
    values = cells[index :: match.offset(1, field["index"], 0)][:owners]
    words = {value: match.show(value, field["type"], known) for value in set(values)}
    return [words[value] for value in values]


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
