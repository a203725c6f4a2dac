"""Checks a snapshot before an engine reads it.

Each cell is checked alone. The layout does not say which phrase a paused node must be of, so a snapshot
that was forged on purpose, checksum and all, could still pass off one node for another.
"""

from __future__ import annotations

from collections.abc import Mapping

from .abilities import CursorField, NodeColumn, Route, cursor_field
from .catalog import Shape
from .codes import (
    CHANCE,
    MOST_LASTING,
    MOST_STEPS,
    NOBODY,
    Fault,
    Status,
    file_and_line,
)
from .header import read_header
from .layout import SiteKind, Stored, Unpacked, Variables, lasting_abilities, size_with_rows
from .match import Match
from .variables import Builtin


def is_in_range(match: Match, data: bytes) -> bool:
    """Whether the header, every variable and every frame hold only what the layout allows."""
    record = match.layout["state"]
    if type(data) is not bytes or len(data) < record["size"]:
        return False
    header = read_header(data)
    if len(data) != size_with_rows(record, data) + 8 * header["frame_words"] or not header_fits(
        match, header
    ):
        return False
    return _frames_fit(match, data) and variables_fit(match, Unpacked(record, data))


def variables_fit(match: Match, variables: Variables) -> bool:
    record = match.layout["state"]
    rows = variables[Builtin.LASTING_COUNT][0] if Builtin.LASTING_COUNT in variables else 0
    lengths = [
        *((name, storage, storage["length"]) for name, storage in record["variables"].items()),
        *((name, storage, rows) for name, storage in record["row"]["variables"].items()),
    ]
    cells_fit = all(
        len(variables[name]) == length
        and (not length or _fits(match, storage, min(variables[name]), max(variables[name])))
        for name, storage, length in lengths
    )
    return cells_fit and rows <= MOST_LASTING and _lasting_fit(match, variables)


def _lasting_fit(match: Match, variables: Variables) -> bool:
    for node, holder in lasting_abilities(variables):
        origin = match.abilities.origins[node]
        if origin is None or origin.route is not Route.LASTING or holder >= len(match.pieces[origin.holder]):
            return False
    return True


def _is_paused_cursor(match: Match, word: int) -> bool:
    """It is past its node, at a cell of the match's lists, and perhaps at a lasting slot."""
    node, position, after_slot, _ = (cursor_field(word, part) for part in CursorField)
    cells = match.tables.get(NodeColumn.CELLS, {})
    if after_slot:
        return not node and cells.get(position, 0) < 0 and after_slot <= match.layout["sizes"]["lasting"]
    return not node and position <= max(cells, default=-1) + 1


def header_fits(match: Match, header: Mapping[str, int]) -> bool:
    layout = match.layout
    steps, manual, site, frame_words = (
        header["steps"],
        header["manual"],
        header["site"],
        header["frame_words"],
    )
    status, winner, fault, player = header["status"], header["winner"], header["fault"], header["player"]
    if manual not in (0, 1) or frame_words < 0:
        return False
    if not 0 <= steps <= 2 * MOST_STEPS or not NOBODY <= player < match.players:
        return False
    if status == Status.PLAYING:
        if not frame_words:
            return bool(player == NOBODY)
        kind = layout["sites"][site]["kind"] if 0 <= site < len(layout["sites"]) else None
        return bool(
            player >= 0
            if kind == SiteKind.CHOICE
            else kind in (SiteKind.ROLL, SiteKind.PICK) and player == CHANCE
        )
    if status == Status.ABORTED:
        return not frame_words and fault in list(Fault) and 0 <= file_and_line(site)[0] < len(layout["files"])
    return not frame_words and (
        status == Status.DRAWN or (status == Status.WON and 0 <= winner < match.teams)
    )


def _frames_fit(match: Match, data: bytes) -> bool:
    frames, start, end = match.layout["frames"], size_with_rows(match.layout["state"], data), len(data)
    while end > start:
        point = int.from_bytes(data[end - 8 : end], "little")
        if point >= len(frames):
            return False
        end -= 8
        for stored in reversed(frames[point]):
            end -= 8 * stored["words"]
            signed = stored["type"]["shape"] != Shape.SET
            value = int.from_bytes(data[end : end + 8 * stored["words"]], "little", signed=signed)
            if end < start or not _fits(match, stored, value, value):
                return False
            if stored["type"]["shape"] == Shape.WORD and not _is_paused_cursor(match, value):
                return False
    return True


def _fits(match: Match, stored: Stored, least: int, most: int) -> bool:
    shape = stored["type"]["shape"]
    if shape == Shape.SET:
        return least >= 0 and not most >> match.layout["sizes"].get(stored["type"]["of"], 64)
    if stored["type"] == {"shape": Shape.MEMBER, "of": "phrases"} and most >= len(match.abilities.origins):
        return False
    return shape in (Shape.POOL, Shape.WORD) or stored["low"] <= least <= most <= stored["high"]
