"""Lays a card out once, as plain shapes that the screen, the page and the pictures all draw."""

from .printer import MISSING_CHARACTER, Printer, folder_of
from .shapes import HEIGHT, WIDTH, Drawing
from .svg import as_svg

__all__ = ["HEIGHT", "MISSING_CHARACTER", "WIDTH", "Drawing", "Printer", "as_svg", "folder_of"]
