"""Draws the cards of one set, and says what could not be shown."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from cardwright import Diagnostic
from cardwright.contract.names import spoken
from cardwright_compiler import CheckedCard, Face, Project, diagnose, icons_in

from .assets import ART_PIXELS, ICON_PIXELS, Assets, BadAsset, Picture
from .content import paragraphs_of, stats_of
from .fonts import Style
from .layout import WHITE, Layout
from .shapes import HEIGHT, WIDTH, Drawing, Image, Letters
from .typesetting import Piece, icon, pieces_of

MISSING_CHARACTER = "missing-character"
_INKS = (
    *("#27496d", "#8a3324", "#2f5d46", "#5b3f7a", "#80591a", "#1d6170"),
    *("#86305a", "#4f5d23", "#474b8f", "#5c4638", "#9a4716", "#44505a"),
)
_SPACE_AFTER_A_NUMBER = re.compile(r"(?<=[\d*]) $")
_BACK_INK = "#26303d"
_LEAST_LEGIBLE_SIZE = 5

_Warn = Callable[[str, str, str], None]


def folder_of(source: str) -> Path | None:
    """The set's folder, for a SOURCE. A bundled game has none."""
    path = Path(source)
    return path if path.is_dir() else path.parent if path.is_file() else None


class Printer:
    """It needs rules without errors. A card with errors is drawn as far as it was understood."""

    def __init__(self, project: Project, folder: Path | None) -> None:
        self.assets = Assets(folder)
        self._icons = project.rules.wordings.icons
        self.game = spoken(project.rules.name)
        self._types = [spoken(name) for name in project.rules.card_types]

    def draw(self, card: CheckedCard, face: Face | None = None) -> Drawing:
        """By default, its first face."""
        face = face or card.faces[0]
        title = f"{card.name} ({face.name})" if face.name else card.name
        problems: dict[str, Diagnostic] = {}

        def warn(code: str, message: str, hint: str) -> None:
            problems[message] = diagnose("warning", code, card.block.name.span, message, hint)

        ink = _INKS[(*self._types, card.type).index(card.type) % len(_INKS)]
        layout = Layout(partial(self._pieces, ink, warn), ink)
        tags = ", ".join(tag for tag in face.tags if tag != face.name)
        shapes = layout.front(
            card.name,
            face.name,
            " · ".join(filter(None, (card.type, tags))),
            self._art(card, face, warn),
            list(paragraphs_of(face)),
            stats_of(face),
        )
        if layout.is_cut_off:
            warn("cut-off", f"The text of {title} does not fit, and is cut off.", "Shorten it.")
        elif layout.smallest < _LEAST_LEGIBLE_SIZE:
            message = f"The text of {title} fits only at {layout.smallest:.2g} points, which is hard to read."
            warn("small-print", message, "Shorten it.")
        if lacking := "".join(one.text for one in shapes if isinstance(one, Letters) and not one.font):
            lacking = "".join(dict.fromkeys(lacking))
            message = f'No font can print "{lacking}" on {card.name}. A box stands for each.'
            hint = "Put a .ttf font that has them in the set's fonts/ folder, or export as html."
            warn(MISSING_CHARACTER, message, hint)
        return Drawing(title, ink, tuple(shapes), tuple(problems.values()))

    def back(self) -> Drawing:
        """The same for every card: the set's `back.png`, or the game's name."""
        try:
            picture = self.assets.named("back", ART_PIXELS)
        except BadAsset as fault:
            raise BadAsset(f'The picture "back" in the set\'s folder {fault}.') from None
        if picture:
            return Drawing("Card back", WHITE, (Image(0, 0, WIDTH, HEIGHT, picture),))
        layout = Layout(partial(pieces_of, fonts=self.assets.fonts), _BACK_INK)
        return Drawing("Card back", _BACK_INK, tuple(layout.back(self.game.upper())))

    def _art(self, card: CheckedCard, face: Face, warn: _Warn) -> Picture | None:
        try:
            return self.assets.art(face.art, card.block.name.span.file.name) if face.art else None
        except BadAsset as fault:
            hint = "Put a picture of that name in the set's folder."
            warn("missing-art", f'The art of {card.name}, "{face.art}", {fault}.', hint)
            return None

    def _pieces(self, ink: str, warn: _Warn, text: str, style: Style, colour: str) -> list[Piece]:
        pieces, done = [], 0
        # The heading is on the ink itself, where a badge would not show.
        for name, start, end in icons_in(text, self._icons) if colour != WHITE else ():
            before = _SPACE_AFTER_A_NUMBER.sub("\xa0", text[done:start])
            pieces += pieces_of(before, style, colour, self.assets.fonts)
            pieces.append(icon(self._icons[name], self._icon_picture(name, warn), ink))
            done = end
        return [*pieces, *pieces_of(text[done:], style, colour, self.assets.fonts)]

    def _icon_picture(self, name: str, warn: _Warn) -> Picture | None:
        try:
            return self.assets.named(f"icons/{name}", ICON_PIXELS)
        except BadAsset as fault:
            warn("missing-art", f'The picture "icons/{name}" {fault}.', "Save it again as a PNG.")
            return None
