"""What a card is drawn with. Lengths are in points, from its top left corner."""

from __future__ import annotations

from dataclasses import dataclass

from cardwright import Diagnostic

from .assets import Picture
from .fonts import Font

WIDTH, HEIGHT = 180, 252
"""Poker size: 2.5 by 3.5 inches."""


@dataclass(frozen=True, slots=True)
class Box:
    x: float
    y: float
    width: float
    height: float
    colour: str
    radius: float = 0


@dataclass(frozen=True, slots=True)
class Letters:
    """`y` is their baseline. They have no font if none here has these characters."""

    x: float
    y: float
    text: str
    font: Font | None
    size: float
    colour: str


@dataclass(frozen=True, slots=True)
class Image:
    """The picture keeps its shape. It covers the area and is cropped, or else lies whole within it."""

    x: float
    y: float
    width: float
    height: float
    picture: Picture
    covers: bool = True


Shape = Box | Letters | Image


@dataclass(frozen=True, slots=True)
class Drawing:
    title: str
    ground: str  # the colour behind the shapes, which runs on into any bleed
    shapes: tuple[Shape, ...]
    problems: tuple[Diagnostic, ...] = ()
