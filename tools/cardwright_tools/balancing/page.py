"""The findings of a study as one page, which needs no network."""

from __future__ import annotations

from collections import Counter
from typing import Any

import matplotlib
from jinja2 import Environment, PackageLoader, StrictUndefined

from .. import rates
from . import advice, plots, summary
from .advice import Commands
from .comparisons import Findings

_MOST_DRAWN = 80


def render(findings: Findings, commands: Commands) -> str:
    templates = Environment(
        loader=PackageLoader("cardwright_tools"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    templates.filters.update(
        points=advice.points,
        span=summary.span,
        verdict=summary.verdict,
        percent=rates.percent,
        feature=summary.feature,
        comparison=summary.comparison,
    )
    drawn, cards = _drawn(findings["entrants"]), findings["cards"]
    return templates.get_template("balance.html.j2").render(
        findings,
        terms=summary.terms(findings),
        scope=summary.scope(findings),
        featured=summary.featured(findings),
        headlines=summary.headlines(findings),
        footnotes=summary.footnotes(findings),
        peers=summary.peers(findings),
        stats=list(dict.fromkeys(name for entrant in findings["entrants"] for name in entrant["stats"])),
        is_addition=len({entrant["own"] for entrant in findings["entrants"]}) > 1,
        drawn=drawn,
        heat=_heat(findings),
        plot=plots.ratings(drawn, findings["outlier_margin"]) if drawn else "",
        findings=findings,
        advice=advice,
        commands=commands,
        is_priced=plots.is_priced(cards),
        worth_plot=plots.worths([*cards, *findings["yardsticks"]]) if cards else "",
        moves_plot=plots.moves(changes) if (changes := findings.get("card_changes")) else "",
    )


def _drawn(entrants: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """All of them, or else the outliers and an even spread of the rest."""
    stride = 1 + (len(entrants) - 1) // _MOST_DRAWN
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
