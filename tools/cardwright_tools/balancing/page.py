"""The findings of a study as one page, which needs no network."""

from __future__ import annotations

import io
import warnings
from collections import Counter
from typing import Any

import matplotlib
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from matplotlib.figure import Figure

from .. import rates
from ..terminal import plain
from . import summary
from .comparisons import Findings

_MOST_DRAWN = 80
_LONGEST_LABEL = 34
_COLOURS = {"strong": "#b2182b", "weak": "#2166ac", "outsized": "#9a6700", None: "#37474f"}


def render(findings: Findings) -> str:
    templates = Environment(
        loader=PackageLoader("cardwright_tools"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    templates.filters.update(
        points=summary.points,
        span=summary.span,
        verdict=summary.verdict,
        percent=rates.percent,
        feature=summary.feature,
        comparison=summary.comparison,
    )
    drawn = _drawn(findings["entrants"])
    return templates.get_template("balance.html.j2").render(
        findings,
        scope=summary.scope(findings),
        headlines=summary.headlines(findings),
        footnotes=summary.footnotes(findings),
        peers=summary.peers(findings),
        stats=list(dict.fromkeys(name for entrant in findings["entrants"] for name in entrant["stats"])),
        is_addition=len({entrant["own"] for entrant in findings["entrants"]}) > 1,
        drawn=drawn,
        heat=_heat(findings),
        plot=_rating_plot(drawn, findings["outlier_margin"]),
    )


def _drawn(entrants: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """All of them, or else the outliers and an even spread of the rest."""
    stride = -(-len(entrants) // _MOST_DRAWN)
    ranks = sorted(range(len(entrants)), key=lambda rank: (not entrants[rank]["outlier"], rank % stride))
    return [entrants[rank] for rank in sorted(ranks[:_MOST_DRAWN])]


def _heat(findings: Findings) -> dict[tuple[str, str], dict[str, Any]]:
    """For each pair, over both seatings: how often each wins, and a colour for the difference."""
    wins: Counter[tuple[str, str]] = Counter()
    battles, aborted = wins.copy(), wins.copy()
    for matchup in findings["matchups"]:
        one, other = matchup["sides"]
        for pair, won in zip(((one, other), (other, one)), matchup["wins"], strict=True):
            wins[pair] += won
            battles[pair] += findings["battles_per_matchup"]
            aborted[pair] += matchup["aborted"]
    scale, squares = matplotlib.colormaps["RdBu_r"], {}
    for pair, played in battles.items():
        lead = (wins[pair] - wins[pair[::-1]]) / max(played - aborted[pair], 1)
        won, lost = (rates.observed(wins[side], played, aborted[pair]) for side in (pair, pair[::-1]))
        label = rates.observed(wins[pair], played, aborted[pair], 0).replace("%", "")
        squares[pair] = {
            "won": won,
            "lost": lost,
            "label": "?" if " " in label or label == "unknown" else label,
            "colour": matplotlib.colors.to_hex(scale(0.5 + 0.42 * lead)),
            "is_dark": abs(lead) > 0.65,
        }
    return squares


def _rating_plot(entrants: list[dict[str, Any]], margin: float) -> Markup:
    settings: Any = {
        "svg.fonttype": "none",
        "svg.hashsalt": "ratings",
        "text.parse_math": False,
        "font.size": 8.5,
    }
    with matplotlib.rc_context(settings), warnings.catch_warnings():
        warnings.simplefilter(
            "ignore"
        )  # The browser draws the names, so a glyph that this font lacks is no matter.
        figure = Figure(figsize=(7.5, 0.9 + 0.17 * len(entrants)), layout="constrained")
        axes = figure.subplots()
        for row, entrant in enumerate(entrants):
            usual, colour = entrant["expected_rating"], _COLOURS[entrant["outlier"]]
            axes.plot(
                [usual - margin, usual + margin], [row, row], color="#e3e8eb", lw=7, solid_capstyle="butt"
            )
            axes.plot([usual], [row], "|", color="#90a4ae")
            axes.plot(entrant["rating_interval"], [row, row], color=colour, lw=1.2)
            axes.plot([entrant["rating"]], [row], "o", color=colour, markersize=4)
        names = [plain(entrant["name"]) for entrant in entrants]
        labels = [name if len(name) <= _LONGEST_LABEL else name[: _LONGEST_LABEL - 1] + "…" for name in names]
        axes.set_yticks(range(len(entrants)), labels)
        axes.set_ylim(len(entrants) - 0.4, -0.6)
        axes.tick_params(top=True, labeltop=True, left=False)
        axes.spines[["left", "right"]].set_visible(False)
        drawing = io.StringIO()
        figure.savefig(drawing, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return Markup(drawing.getvalue()[drawing.getvalue().index("<svg") :])
