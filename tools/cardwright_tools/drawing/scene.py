"""Decides what to draw of a position. It reads one player's view, so it can give nothing away."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cardwright._catalog import Card, Field
from cardwright._events import in_words
from cardwright._layout import Variables
from cardwright._match import HIDDEN, SPARE_SECTION, Match
from cardwright._names import spoken
from cardwright._view import view

COLUMN = "column"
"""A number field of this name lines a side's pieces up, as a cell's own `.column` does. 0 is no column."""

_LAYOUTS = ("column", "full", "names", "count")
_MOST_NAMES_IN_A_MARK = 3
_MOST_IN_FULL = 12

Seen = dict[str, Any]


@dataclass
class Figure:
    """A piece. Its marks are the fields that have changed from how they start."""

    name: str
    label: str
    owner: int | None
    hidden: bool
    stats: list[str]
    marks: list[str]
    lines: list[str]


@dataclass
class Cell:
    name: str
    marks: list[str]
    figures: list[Figure] = field(default_factory=list)


@dataclass
class Board:
    name: str
    hexagonal: bool
    rows: list[list[Cell]]


@dataclass
class Group:
    """Pieces that lie together. `layout` is column, full, names or count."""

    title: str
    layout: str
    figures: list[Figure]


@dataclass
class Area:
    """What one player has, or with no owner what the table has."""

    title: str
    owner: int | None
    marks: list[str]
    groups: list[Group]


@dataclass
class Scene:
    boards: list[Board]
    areas: list[Area]


class _Heading(NamedTuple):
    """Groups are drawn in this order."""

    area: int
    layout: int
    column: int
    title: str


class Stage:
    """Makes the scenes of one match for one viewer."""

    def __init__(self, match: Match, viewer: int | None) -> None:
        self._match, self._viewer = match, viewer
        domains = match.catalog["domains"]
        self._pieces = {piece.name: piece for pieces in match.pieces.values() for piece in pieces}
        self._parts = {id(part["card"]) for piece in self._pieces.values() for part in piece.card["parts"]}
        self._labels = _labels([p.name for p in self._pieces.values() if id(p.card) not in self._parts])
        self._fields = {of: match.fields(of) for of in (None, "Player", *domains)}
        grids = [name for name, about in domains.items() if about["sort"] == "grid"]
        self._places = {
            kind: [found for found in self._fields[kind] if _is_place(found, grids)] for kind in match.pieces
        }
        self._grids = [
            grid
            for grid in grids
            if self._fields[grid]
            or any(f["type"]["of"] == grid for kind in self._places.values() for f in kind)
        ]
        self._zones = {
            (kind, names[zone["first"] + match.offset(owner, zone["index"], index)]): (
                zone,
                owner,
                owner_name,
            )
            for kind, about in match.catalog["kinds"].items()
            for names in [match.zone_names(kind)]
            for zone in about["zones"]
            for owner, owner_name, index, _ in match.slots(zone["of"], zone["index"])
        }

    def scene(self, variables: Variables) -> Scene:
        seen = view(self._match, variables, self._viewer)
        cells = {
            (grid, cell["name"]): Cell(cell["name"], self._marks(grid, cell["fields"]))
            for grid in self._grids
            for cell in seen["grids"][grid]["cells"]
        }
        groups: dict[_Heading, list[Figure]] = defaultdict(list)
        for piece in seen["pieces"]:
            # A part is drawn on its card, unless the rules have put it somewhere.
            if not piece["name"] or piece["zone"] or id(self._pieces[piece["name"]].card) not in self._parts:
                self._set_down(piece, cells, groups)
        boards = [self._board(grid, cells) for grid in self._grids]
        areas = [Area("Table", None, self._table_marks(seen), [])]
        for seat, player in enumerate(seen["players"]):
            areas.append(
                Area(player["name"], seat, self._marks("Player", player["fields"], numbers=True), [])
            )
        for heading, figures in sorted(groups.items(), key=lambda group: group[0]):
            layout = _LAYOUTS[heading.layout]
            crowded = layout == "full" and len(figures) > _MOST_IN_FULL
            areas[heading.area].groups.append(Group(heading.title, "names" if crowded else layout, figures))
        # A grid that nothing stands on is not in use now, as between two fights.
        used = [board for board in boards if any(c.figures or c.marks for row in board.rows for c in row)]
        return Scene(used, areas)

    def _set_down(
        self,
        piece: Seen,
        cells: dict[tuple[str, str], Cell],
        groups: dict[_Heading, list[Figure]],
    ) -> None:
        kind, fields, owner = piece["kind"], dict(piece["fields"]), piece["owner"]
        zone, holder, holder_name = self._zones.get((kind, piece["zone"]), (None, 0, ""))
        place = next((found for found in self._places[kind] if fields[found["name"]] is not None), None)
        cell = cells[place["type"]["of"], fields.pop(place["name"])] if place else None
        if zone and not cell:
            cell = cells.get((zone["of"] or "", holder_name))
        column = fields.pop(COLUMN) if type(fields.get(COLUMN)) is int else 0
        figure = self._figure(piece, fields)
        title = (piece["zone"] or spoken(kind)).removeprefix(f"{holder_name}'s " if zone else "")
        if zone and zone["of"] == "Player":
            owner = holder
        elif zone and zone["of"]:
            title = piece["zone"]
        if cell:
            cell.figures.append(figure)
            return
        if column:
            figure.marks += [f"in {title}"] if zone and zone["seen_by"] != "everyone" else []
            layout, title = "column", f"{COLUMN} {column}"
        elif zone and zone["seen_by"] == "nobody":
            layout = "count"
        elif zone and zone["of"] == "Player" and zone["seen_by"] == "everyone" and not figure.marks:
            layout = "names"
        elif zone or figure.marks or not self._is_waiting(piece):
            layout = "full"
        else:
            return
        groups[_Heading(0 if owner is None else owner + 1, _LAYOUTS.index(layout), column, title)].append(
            figure
        )

    def _is_waiting(self, piece: Seen) -> bool:
        """Spare and ownerless pieces are in the box until the rules do something with them."""
        return (
            piece["owner"] is None
            or not piece["name"]
            or self._pieces[piece["name"]].section == SPARE_SECTION
        )

    def _figure(self, piece: Seen, fields: Seen) -> Figure:
        marks = self._marks(piece["kind"], fields)
        if piece["name"] is None:
            back = f" ({in_words(piece['tags'])})" if piece["tags"] else ""
            return Figure(HIDDEN + back, "?", piece["owner"], True, [], marks, [])
        card = self._pieces[piece["name"]].card
        face = next((n for n, found in enumerate(card["faces"]) if found["name"] == piece["face"]), 0)
        name = piece["name"] + (f" ({piece['face']})" if piece["face"] else "")
        stats, lines = self._stats(card, face), self._lines(card, face)
        return Figure(name, self._labels.get(piece["name"], ""), piece["owner"], False, stats, marks, lines)

    def printed(self, card: Card) -> list[Figure]:
        """Each face of a card, as it is printed."""
        figures = []
        for number, face in enumerate(card["faces"]):
            name = card["name"] + (f" ({face['name']})" if face["name"] else "")
            tags = self._match.show(face["tags"], {"shape": "set", "of": "Tag"})
            figures.append(
                Figure(name, "", None, False, self._stats(card, number), tags, self._lines(card, number))
            )
        return figures

    def _stats(self, card: Card, face: int) -> list[str]:
        values = card["faces"][face]["stats"]
        return [
            f"{spoken(stat['name'])} {self._stat(stat, values[stat['name']])}"
            for stat in self._match.catalog["kinds"][card["kind"]]["stats"]
            if stat["name"] in values
        ]

    def _stat(self, stat: Field, value: int) -> str:
        word = next((word for word, number in stat["words"].items() if number == value), None)
        return spoken(word) if word else in_words(self._match.show(value, stat["type"]))

    def _lines(self, card: Card, face: int) -> list[str]:
        """Its parts, then its text."""
        parts = [part["card"] for part in card["parts"] if not part["faces"] or part["faces"] >> face & 1]
        lines = [line["text"] for line in card["lines"] if not line["faces"] or line["faces"] >> face & 1]
        printed = [(part["name"], self._stats(part, 0) + self._lines(part, 0)) for part in parts]
        return [f"{name}: {', '.join(words)}" for name, words in printed if words] + lines

    def _board(self, grid: str, cells: dict[tuple[str, str], Cell]) -> Board:
        about, names = self._match.catalog["domains"][grid], iter(self._match.names(grid))
        rows = [[cells[grid, next(names)] for _ in range(length)] for length in about["rows"]]
        return Board(spoken(grid), about["hexagonal"], rows)

    def _table_marks(self, seen: Seen) -> list[str]:
        return self._marks(None, seen["fields"]) + [
            f"{member['name']}: {', '.join(marks)}"
            for domain, members in seen["members"].items()
            for member in members
            if (marks := self._marks(domain, member["fields"]))
        ]

    def _marks(self, of: str | None, values: Seen, numbers: bool = False) -> list[str]:
        """With `numbers`, a count that starts above 0 shows even while it is full."""
        marks = []
        for found in self._fields[of]:
            start = self._match.show(found["default"], found["type"])
            held = values.get(found["name"], {} if found["index"] else start)
            for index, value in held.items() if found["index"] else [("", held)]:
                if value != start or (numbers and type(value) is int and value):
                    marks.append(_mark(f"{spoken(found['name'])} {index}".strip(), value))
        return marks


def _is_place(found: Field, grids: list[str]) -> bool:
    return found["type"]["shape"] == "member" and found["type"]["of"] in grids and not found["index"]


def _mark(name: str, value: object) -> str:
    if isinstance(value, bool):
        return name if value else f"not {name}"
    if isinstance(value, list) and len(value) > _MOST_NAMES_IN_A_MARK:
        value = len(value)
    return f"{name} {value}" if isinstance(value, int) else f"{name}: {in_words(value)}"


def _labels(names: list[str]) -> dict[str, str]:
    """Two or three characters for each piece, no two alike."""
    labels: dict[str, str] = {}
    taken: set[str] = set()
    for name in names:
        printed, _, copy = name.rpartition(" #") if name.rpartition(" #")[2].isdigit() else (name, "", "")
        words = [letters for word in printed.split() if (letters := "".join(filter(str.isalnum, word)))] or [
            "X"
        ]
        stem = words[0][0] + words[-1][0] if len(words) > 1 else words[0][:2]
        label, number = stem + copy, 1
        while label in taken:
            number += 1
            label = f"{stem}{number}"
        taken.add(label)
        labels[name] = label
    return labels
