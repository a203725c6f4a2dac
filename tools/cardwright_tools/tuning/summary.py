"""The result of `tune`, as text."""

from __future__ import annotations

from typing import Any

from .. import rates, terminal
from .curve import as_text, bounds


def show(result: dict[str, Any], side: str) -> None:
    points, target = result["points"], result["target"]
    has_aborts = any(point["aborted"] for point in points)
    rows = [(*points[0]["values"], "wins", "95% interval", "draws", "aborted", "")]
    for point in points:
        battles, aborted = point["battles"], point["aborted"]
        rows.append(
            (
                *map(str, point["values"].values()),
                rates.observed(point["wins"][0], battles, aborted),
                rates.span(point["interval"]),
                rates.observed(point["draws"], battles, aborted),
                f"{aborted:,}",
                terminal.bar(point["win_rate"] or 0) + (" <" if point["values"] in result["nearest"] else ""),
            )
        )
    if not has_aborts:
        rows = [(*row[:-2], row[-1]) for row in rows]
    terminal.say(_heading(result, side))
    terminal.say_table(rows, ">" * (len(rows[0]) - 1) + "<")
    if result["nearest"]:
        terminal.say(f"\nNearest to {target * 100:g}%: {'; '.join(map(as_text, result['nearest']))}")
    if all(bounds(point)[1] < target for point in points):
        terminal.say("Every value is below the target.")
    if all(bounds(point)[0] > target for point in points):
        terminal.say("Every value is above the target.")
    if (
        result["field"]
        and (alike := [p for p in points if p["interval"][0] <= target <= p["interval"][1]])[1:]
    ):
        terminal.say(f"The intervals of {len(alike)} values hold the target.")
    for found in result["refused"]:
        terminal.note(f"note: Left out {as_text(found['values'])}. {found['reason']}")


def _heading(result: dict[str, Any], side: str) -> str:
    first, field = result["points"][0], result["field"]
    run = f"in {first['battles']:,} battles each, seed {result['seed']}\n"
    if not field:
        return f"How often {side} wins, {run}"
    who = f"a random army with {side}" if field["in_armies"] else side
    rivals = terminal.counted(first["opponents"], "random opponent")
    if field["opponents_have"]:
        rivals += f" with {' and '.join(field['opponents_have'])}"
    return f"How often {who} wins against {rivals}, {run}"
