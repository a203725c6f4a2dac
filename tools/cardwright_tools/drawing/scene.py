"""What is drawn of one position."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass
class Figure:
    """A piece. Its marks are the fields that have changed from how they start."""

    name: str
    card: str
    label: str = "?"
    owner: int | None = None
    hidden: bool = False
    stats: list[str] = field(default_factory=list)
    marks: list[str] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    id: str | None = None  # as in the view, unless it is hidden
    face: str | None = None
    changes: list[str] = field(default_factory=list)  # each stat that is not as printed, as it is now


@dataclass
class Cell:
    """One with no name is a gap in the board."""

    name: str
    marks: list[str] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)


@dataclass
class Board:
    name: str
    hexagonal: bool
    rows: list[list[Cell]]
    grid: str = ""  # as the view names it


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
    groups: list[Group] = field(default_factory=list)


@dataclass
class Scene:
    boards: list[Board]
    areas: list[Area]
