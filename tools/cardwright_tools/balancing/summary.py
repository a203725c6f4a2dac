"""The findings of a study in words, for the terminal and for the page."""

from __future__ import annotations

import textwrap
from typing import Any

from .. import terminal
from ..terminal import counted
from .study import Findings

_MARKS = {"strong": "too strong", "weak": "too weak", "outsized": "outsized", None: ""}


def points(share: float) -> str:
    return f"{round(share * 100, 1) or 0.0:+.1f}"


def span(interval: list[float], signed: bool = False) -> str:
    return " to ".join(points(end) if signed else f"{end:.1%}" for end in interval)


def scope(findings: Findings) -> list[str]:
    """What was played, and anything that limits the figures."""
    entrants, noun = len(findings["entrants"]), findings["of"]
    lines = [
        f"{entrants:,} {noun} of {findings['game']}, {counted(len(findings['matchups']), 'matchup')} "
        f"with seats swapped, {findings['battles_per_matchup']:,} battles each.",
        f"Mode {findings['mode']}, policy {' and '.join(findings['policy'])}, seed {findings['seed']}.",
    ]
    if findings["sampled"]:
        lines.append(
            f"This is a sample: {entrants:,} of {findings['pool']:,} {noun} played, and each met about "
            f"{len(findings['matchups']) // entrants} others. Intervals allow for the dice, not for the "
            "draw of opponents, so go by the ratings."
        )
    if findings["refused"]:
        lines.append(f"The rules refused {counted(findings['refused'], 'matchup')}.")
    if findings["aborted"]:
        lines.append(f"{counted(findings['aborted'], 'battle')} aborted, at a limit or a fault.")
    return lines


def peers(findings: Findings) -> str:
    *others, last = [*["type"] * (findings["of"] == "cards"), *map(str.lower, findings["peers"])] or ["field"]
    return f"{', '.join(others)} and {last}" if others else last


def verdict(entrant: dict[str, Any]) -> str:
    stats = "".join(
        f"{name} {entrant['stats'][name]}, where its peers have {usual:g}; "
        for name, usual in entrant["outsized"].items()
    )
    return (
        f"{_MARKS[entrant['outlier']]}: {stats}rated {entrant['rating']:.0f}, "
        f"where {entrant['expected_rating']:.0f} would be usual"
    )


def show(findings: Findings) -> None:
    terminal.say("\n".join(scope(findings)) + "\n")
    _show_entrants(findings)
    first = findings["first_player"]
    terminal.say(
        f"\nThe first player wins {first['win_rate']:.1%} of decided battles ({span(first['interval'])})."
    )
    lengths = "".join(f" Mean {name}: {mean:.2f}." for name, mean in findings["length"].items())
    terminal.say(f"Draws: {findings['draw_rate']:.1%}.{lengths}")
    if findings["worth"]:
        _show_worth(findings["worth"])
    outliers = [entrant for entrant in findings["entrants"] if entrant["outlier"]]
    terminal.say(f"\nOutliers for their {peers(findings)}:{'' if outliers else ' none'}")
    terminal.say_table([(entrant["name"], verdict(entrant)) for entrant in outliers], "<<", "  ")
    if "against" in findings:
        _show_comparison(findings["against"])


def _show_entrants(findings: Findings) -> None:
    length = next(iter(findings["length"]), "")
    rows = [("", "rating", "wins", "95% interval", "draws", length, "")]
    for entrant in findings["entrants"]:
        rows.append(
            (
                entrant["name"],
                f"{entrant['rating']:.0f}",
                f"{entrant['win_rate']:.1%}",
                span(entrant["interval"]),
                f"{entrant['draw_rate']:.1%}",
                f"{entrant['length'][length]:.1f}" if length in entrant["length"] else "",
                _MARKS[entrant["outlier"]],
            )
        )
    terminal.say_table(rows, "<>>>>><")


def _show_worth(worth: list[Findings]) -> None:
    rows, idle = [("", "worth", "95% interval", "cards tried")], []
    for row in worth:
        name = row["name"] + " +1" * (row["sort"] == "stat")
        if any(row["interval"]):
            rows.append((name, points(row["win_rate"]), span(row["interval"], True), str(row["cards"])))
        else:
            idle.append(name)
    terminal.say("\nWhat each is worth, in points of win rate\n")
    terminal.say_table(rows, "<>>>", "  ")
    if idle:
        terminal.say("\n" + textwrap.fill(f"Changed no battle that was tried: {', '.join(idle)}.", 100))


def _show_comparison(against: Findings) -> None:
    moved = against["moved"]
    if not moved:
        terminal.say(
            f"\nAgainst the old version: no change in any of {counted(against['compared'], 'win rate')}."
        )
    else:
        terminal.say(
            f"\nAgainst the old version, {len(moved)} of {counted(against['compared'], 'win rate')} moved\n"
        )
        rows = [
            (
                row["name"],
                f"{row['old']:.1%}",
                f"{row['new']:.1%}",
                points(row["change"]),
                span(row["interval"], True),
            )
            for row in moved
        ]
        terminal.say_table([("", "old", "new", "change", "95% interval"), *rows], "<>>>>", "  ")
    for word in ("added", "removed"):
        if against[word]:
            terminal.say(f"{word.title()}: {', '.join(against[word])}")
