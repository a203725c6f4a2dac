"""Decides where each piece is drawn. It reads one player's view, so it can give nothing away."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from typing import Any, NamedTuple

from cardwright.contract.catalog import Audience, DomainSort, Shape, Zone
from cardwright.contract.layout import Variables
from cardwright.contract.listing import SPARE_SECTION
from cardwright.contract.match import HIDDEN
from cardwright.contract.names import spoken
from cardwright.toolkit import Matchup, in_words, place_fields, view

from . import figures
from .scene import Area, Board, Cell, Figure, Group, Scene

COLUMN = "column"
"""A number field of this name lines a side's pieces up, as a cell's own `.column` does. 0 is no column."""

BOARD = "board"
"""A field of the battle with this name, which holds a set of cells, says which cells are drawn."""

_LAYOUTS = ("column", "full", "names", "count")
_MOST_IN_FULL = 12

Seen = dict[str, Any]
Cells = dict[tuple[str, str], Cell]


class _Heading(NamedTuple):
    """Groups are drawn in this order."""

    layout: int
    column: int
    title: str
    owner: int


_Placed = tuple[_Heading | tuple[str, str], Figure] | None
"""A figure with its group, or with its grid and cell."""


class _Lying(NamedTuple):
    """A zone, with the member that it belongs to."""

    zone: Zone
    holder: int
    holder_name: str


class Stage:
    """Makes the scenes of one match for one viewer."""

    def __init__(self, match: Matchup, viewer: int | None) -> None:
        self._match, self._viewer = match, viewer
        self._pieces = {piece.name: piece for pieces in match.pieces.values() for piece in pieces}
        self._parts = {id(part["card"]) for piece in self._pieces.values() for part in piece.card["parts"]}
        self._grids = [
            name for name, about in match.catalog["domains"].items() if about["sort"] == DomainSort.GRID
        ]
        self._places = {kind: place_fields(match, kind) for kind in match.pieces}
        by_need = sorted(self._pieces.values(), key=lambda piece: not self._places[piece.card["kind"]])
        self._labels = figures.labels(by_need)
        self._latest: dict[int, tuple[Seen, _Placed]] = {}
        self._printed: dict[tuple[str, str | None], Figure] = {}
        self._zones: dict[tuple[str, str], _Lying] = {}
        for kind, about in match.catalog["kinds"].items():
            for zone in about["zones"]:
                for holder, holder_name, index, _ in match.slots(zone["of"], zone["index"]):
                    number = zone["first"] + match.offset(holder, zone["index"], index)
                    self._zones[kind, match.zone_names(kind)[number]] = _Lying(zone, holder, holder_name)

    def positions(self, variables: Variables) -> set[tuple[str, int, int]]:
        """Which piece stands on which cell. It is much quicker than a scene."""
        return {
            (found["variable"], number, cell)
            for kind, places in self._places.items()
            for found in places
            for number, cell in enumerate(variables[found["variable"]][: len(self._match.pieces[kind])])
            if cell >= 0
        }

    def scene(self, variables: Variables) -> Scene:
        return self.scene_of(view(self._match, variables, self._viewer))

    def scene_of(self, seen: Seen) -> Scene:
        """It changes the view that it is given."""
        match = self._match
        cells = {
            (grid, cell["name"]): Cell(cell["name"], figures.marks(match, grid, cell["fields"]))
            for grid in self._grids
            for cell in seen["grids"][grid]["cells"]
        }
        groups: dict[_Heading, list[Figure]] = defaultdict(list)
        for number, piece in enumerate(seen["pieces"]):
            piece["lasting"] = [
                found.get("card", HIDDEN) for found in seen["lasting"] if found["holder"] == piece["name"]
            ]
            # Few pieces change from one scene to the next.
            if number not in self._latest or self._latest[number][0] != piece:
                self._latest[number] = piece, self._set_down(piece)
            match self._latest[number][1]:
                case _Heading() as heading, figure:
                    groups[heading].append(figure)
                case place, figure:
                    cells[place].figures.append(figure)
        # A grid with nothing on it is not in use now, as between two fights.
        used = {grid for (grid, _), cell in cells.items() if cell.figures or cell.marks}
        used |= {option["grid"] for option in (seen.get("decision") or {}).get("options", ())}
        boards = [self._board(grid, cells, seen["fields"]) for grid in self._grids if grid in used]
        areas = [Area("Table", None, self._table_marks(seen))]
        for seat, player in enumerate(seen["players"]):
            areas.append(Area(player["name"], seat, figures.marks(match, "Player", player["fields"])))
        for heading in sorted(groups):
            layout = _LAYOUTS[heading.layout]
            layout = "names" if layout == "full" and len(groups[heading]) > _MOST_IN_FULL else layout
            areas[heading.owner + 1].groups.append(Group(heading.title, layout, groups[heading]))
        return Scene(boards, areas)

    def _set_down(self, piece: Seen) -> _Placed:
        kind, fields = piece["kind"], dict(piece["fields"])
        lying = self._zones.get((kind, piece["zone"]))
        known = self._pieces.get(piece["name"])
        if known and id(known.card) in self._parts and not lying:
            return None  # It is drawn on its card.
        standing = [(found["type"]["of"], fields.pop(found["name"])) for found in self._places[kind]]
        standing += [(lying.zone["of"] or "", lying.holder_name)] if lying else []
        column = fields.pop(COLUMN) if type(fields.get(COLUMN)) is int else 0
        is_idle = self._is_idle(kind, lying, fields)
        figure = self._figure(piece, fields)
        for grid, cell in standing:
            if grid in self._grids and cell:
                return (grid, cell), figure
        is_boxed = not known or piece["owner"] is None or known.section == SPARE_SECTION
        if is_boxed and not (lying or column or figure.marks):
            return None
        return self._heading(piece, figure, lying, column, is_idle), figure

    def _heading(
        self, piece: Seen, figure: Figure, lying: _Lying | None, column: int, is_idle: bool
    ) -> _Heading:
        kind, owner = piece["kind"], -1 if piece["owner"] is None else piece["owner"]
        title = piece["zone"] or ("off the board" if self._places[kind] else spoken(kind))
        is_public, layout = not lying or lying.zone["seen_by"] == Audience.EVERYONE, "full"
        if lying and lying.zone["of"] == "Player":
            owner, title = lying.holder, title.removeprefix(f"{lying.holder_name}'s ")
            is_pile = is_public and lying.zone["name"] != self._match.catalog["kinds"][kind]["active_in"]
            layout = "names" if is_pile else layout
        if is_idle and is_public:
            layout, title, figure.marks = "names", title if lying and not column else "out of play", []
        elif column:
            figure.marks += [] if is_public else [f"in {title}"]
            return _Heading(0, column, f"{COLUMN} {column}", owner)
        elif lying and lying.zone["seen_by"] == Audience.NOBODY:
            layout = "count"
        return _Heading(_LAYOUTS.index(layout), 0, title, owner)

    def _is_idle(self, kind: str, lying: _Lying | None, fields: Seen) -> bool:
        """Whether a piece is outside the flag or zone that its kind is `active in`. It takes out the flag."""
        about = self._match.catalog["kinds"][kind]
        if isinstance(fields.get(about["active_in"]), bool):
            return not fields.pop(about["active_in"])
        is_zone = any(zone["name"] == about["active_in"] for zone in about["zones"])
        return is_zone and lying is not None and lying.zone["name"] != about["active_in"]

    def _figure(self, piece: Seen, fields: Seen) -> Figure:
        marks = figures.marks(self._match, piece["kind"], fields) + [
            f"effect of {card}" for card in piece["lasting"]
        ]
        if piece["name"] is None:
            name = HIDDEN + (f" ({in_words(piece['tags'])})" if piece["tags"] else "")
            return Figure(name, name, owner=piece["owner"], hidden=True, marks=marks)
        name, card = piece["name"], self._pieces[piece["name"]].card
        if (name, piece["face"]) not in self._printed:
            face = next((n for n, found in enumerate(card["faces"]) if found["name"] == piece["face"]), 0)
            figure = self._printed[name, piece["face"]] = figures.printed(self._match, card, face)
            figure.name, figure.label = name + figure.name.removeprefix(card["name"]), self._labels[name]
        changes = [
            f"{stat} {in_words(value)}"
            for stat, value in piece["current"].items()
            if value != piece["stats"].get(stat)
        ]
        now = {"id": piece["id"], "face": piece["face"], "owner": piece["owner"]}
        return replace(self._printed[name, piece["face"]], marks=marks, changes=changes, **now)

    def _board(self, grid: str, cells: Cells, fields: Seen) -> Board:
        about, names = self._match.catalog["domains"][grid], iter(self._match.names(grid))
        rows = [[cells[grid, next(names)] for _ in range(length)] for length in about["rows"]]
        of_cells = {"shape": Shape.SET, "of": grid}
        limits = any(
            f["name"] == BOARD and f["type"] == of_cells and not f["index"] for f in self._match.fields(None)
        )
        if limits and (drawn := fields.pop(BOARD)):
            rows = [
                [cell if cell.name in drawn or cell.figures else Cell("") for cell in row] for row in rows
            ]
            while not any(cell.name for cell in rows[-1]):
                rows.pop()
        return Board(spoken(grid), about["hexagonal"], rows, grid)

    def _table_marks(self, seen: Seen) -> list[str]:
        return figures.marks(self._match, None, seen["fields"]) + [
            f"{member['name']}: {', '.join(marks)}"
            for domain, members in seen["members"].items()
            for member in members
            if (marks := figures.marks(self._match, domain, member["fields"]))
        ]
