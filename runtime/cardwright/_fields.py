"""The fields of a battle and of its members, as one player may know them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ._causes import WITHHELD
from ._latest import Latest, LatestOfEach
from .contract.catalog import Field
from .contract.layout import Variables
from .contract.variables import KindVariable, Veil

if TYPE_CHECKING:
    from .contract.match import Match


Row = dict[str, Any]


class Fields:
    """The fields of each member of a domain, or of the battle. Pass the match as it stands."""

    def __init__(self, match: Match, of: str | None) -> None:
        self._of, self._fields = of, match.fields(of)
        self._names = [field["name"] for field in self._fields]
        self.variables = [name for field in self._fields for name in _read_for(field)]
        self._columns = LatestOfEach[list[Any]](match, [_read_for(field) for field in self._fields])
        self._rows, self._listed = (Latest[list[Row]](match, self.variables) for _ in range(2))

    def rows(self, match: Match, variables: Variables, viewer: int | None) -> list[Row]:
        def work_out() -> list[Row]:
            owners = len(match.names(self._of)) if self._of else 1
            columns = self._columns.get(
                variables, viewer, lambda at: _column(match, variables, viewer, self._fields[at], owners)
            )
            rows = zip(*columns, strict=True) if columns else [()] * owners
            return [dict(zip(self._names, row, strict=True)) for row in rows]

        return self._rows.get(variables, viewer, work_out)

    def listed(self, match: Match, variables: Variables, viewer: int | None) -> list[Row]:
        """Each member's name and fields."""

        def work_out() -> list[Row]:
            rows = zip(match.names(self._of or ""), self.rows(match, variables, viewer), strict=True)
            return [{"name": name, "fields": fields} for name, fields in rows]

        return self._listed.get(variables, viewer, work_out)


def _read_for(field: Field) -> list[str]:
    named = filter(None, (field["type"]["of"], field["index"]))
    return [field["variable"], Veil.KNOWERS.of(field["variable"]), *map(KindVariable.KNOWN.of, named)]


def _column(match: Match, variables: Variables, viewer: int | None, field: Field, owners: int) -> list[Any]:
    known, indexes = (
        match.known(variables, viewer, of) for of in (field["type"]["of"], field["index"] or "")
    )
    values = _worked_out(match, field, owners, variables[field["variable"]], known, indexes)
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
