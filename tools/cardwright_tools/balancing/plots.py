"""The report's plots, as SVG whose names stay text."""

from __future__ import annotations

import io
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..terminal import plain
from . import advice
from .comparisons import Findings

_LONGEST_LABEL = 34
_MOST_MOVES, _MOST_NAMED = 24, 10
_COLOURS = {"strong": "#b2182b", "weak": "#2166ac", "outsized": "#9a6700", None: "#37474f"}
_BAND, _FAINT = "#e3e8eb", "#90a4ae"


@contextmanager
def _style(name: str) -> Iterator[None]:
    settings: Any = {"svg.fonttype": "none", "svg.hashsalt": name, "text.parse_math": False, "font.size": 8.5}
    with matplotlib.rc_context(settings), warnings.catch_warnings():
        # The browser draws the names, so a glyph that this font lacks is no matter.
        warnings.simplefilter("ignore")
        yield


def _svg(figure: Figure) -> Markup:
    drawing = io.StringIO()
    figure.savefig(drawing, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return Markup(drawing.getvalue()[drawing.getvalue().index("<svg") :])


def _label(name: str) -> str:
    name = plain(name)
    return name if len(name) <= _LONGEST_LABEL else name[: _LONGEST_LABEL - 1] + "…"


def _rows(named: list[Findings]) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(7.5, 0.9 + 0.17 * len(named)), layout="constrained")
    axes = figure.subplots()
    axes.set_yticks(range(len(named)), [_label(row["name"]) for row in named])
    axes.set_ylim(len(named) - 0.4, -0.6)
    axes.tick_params(left=False)
    axes.spines[["left", "right"]].set_visible(False)
    return figure, axes


def ratings(entrants: list[Findings], margin: float) -> Markup:
    with _style("ratings"):
        figure, axes = _rows(entrants)
        for row, entrant in enumerate(entrants):
            usual, colour = entrant["expected_rating"], _COLOURS[entrant["outlier"]]
            axes.plot([usual - margin, usual + margin], [row, row], color=_BAND, lw=7, solid_capstyle="butt")
            axes.plot([usual], [row], "|", color=_FAINT)
            axes.plot(entrant["rating_interval"], [row, row], color=colour, lw=1.2)
            axes.plot([entrant["rating"]], [row], "o", color=colour, markersize=4)
        axes.tick_params(top=True, labeltop=True)
        return _svg(figure)


def moves(changes: list[Findings]) -> Markup:
    """Each card's change in worth, with its interval."""
    drawn = changes[:_MOST_MOVES]
    with _style("moves"):
        figure, axes = _rows(drawn)
        axes.axvline(0, color=_FAINT, lw=0.8)
        for row, change in enumerate(drawn):
            colour = _COLOURS["strong" if change["change"] > 0 else "weak"] if change["moved"] else _FAINT
            axes.plot([100 * end for end in change["interval"]], [row, row], color=colour, lw=1.2)
            axes.plot([100 * change["change"]], [row], "o", color=colour, markersize=4)
        axes.set_xlabel("Change in worth, in points")
        axes.spines["top"].set_visible(False)
        return _svg(figure)


def is_priced(cards: list[Findings]) -> bool:
    return len({card["cost"] for card in cards} - {None}) > 1


def worths(cards: list[Findings]) -> Markup:
    """Against cost, with cards that have none in a panel of their own, by type."""
    priced = [card for card in cards if card["cost"] is not None] if is_priced(cards) else []
    others = [card for card in cards if card["cost"] is None or not priced]
    types = list(dict.fromkeys(card["type"] for card in others))
    named = {card["name"] for card in advice.outliers({"cards": cards})[:_MOST_NAMED]}
    with _style("worths"):
        figure = Figure(figsize=(10.5, 4.4), layout="constrained")
        widths = [width for width in (8 * bool(priced), len(types)) if width]
        panels = list(figure.subplots(1, len(widths), sharey=True, squeeze=False, width_ratios=widths)[0])
        panels[0].set_ylabel("Worth, in points")
        for axes in panels:
            axes.axhline(0, color=_FAINT, lw=0.8)
            axes.spines[["top", "right"]].set_visible(False)
        if priced:
            costs = [card["cost"] for card in priced]
            _scatter(panels[0], priced, costs, max(1, (max(costs) - min(costs)) / 40), named)
            panels[0].set_xlabel("Cost")
            panels[0].xaxis.set_major_locator(MaxNLocator(integer=True))
        if others:
            _scatter(panels[-1], others, [types.index(card["type"]) for card in others], 1, named)
            is_crowded = len(types) > 8 or bool(priced and len(types) > 2)
            slant: Any = {"rotation": 30, "ha": "right"} if is_crowded else {}
            panels[-1].set_xticks(range(len(types)), list(map(_label, types)), **slant)
        return _svg(figure)


def _scatter(axes: Axes, cards: list[Findings], places: list[int], room: float, named: set[str]) -> None:
    """Cards that share a place stand side by side, each on the band of its usual range."""
    columns: dict[int, list[Findings]] = defaultdict(list)
    for card, place in zip(cards, places, strict=True):
        columns[place].append(card)
    left, right = min(places) - room * 0.6, max(places) + room * 0.6
    axes.set_xlim(left, right)
    for place, column in columns.items():
        step = room * min(0.8 / len(column), 0.12)
        for rank, card in enumerate(column):
            x, colour = place + step * (rank - (len(column) - 1) / 2), _COLOURS[card["outlier"]]
            if card["usual_range"]:
                low, high = (100 * end for end in card["usual_range"])
                axes.fill_between([x - step / 2, x + step / 2], low, high, color=_BAND, lw=0.4, zorder=0)
            axes.plot([x, x], [100 * end for end in card["interval"]], color=colour, lw=0.8)
            fill = "white" if card["seldom_played"] else colour
            axes.plot([x], [100 * card["worth"]], "o", color=colour, markerfacecolor=fill, markersize=3.5)
            if card["name"] in named:
                is_late = x > left + 0.85 * (right - left)
                axes.annotate(
                    _label(card["name"]),
                    (x, 100 * card["worth"]),
                    xytext=(-5 if is_late else 5, 0 if card["outlier"] == "strong" else -8),
                    textcoords="offset points",
                    ha="right" if is_late else "left",
                    va="center",
                    color=colour,
                )
