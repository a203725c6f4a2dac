"""The findings of a study in words, for the terminal and for the page."""

from __future__ import annotations

import textwrap
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from .. import rates, terminal
from ..rates import percent
from ..terminal import counted
from . import card_summary
from .advice import Commands, between, points
from .comparisons import Findings

_MARKS = {"strong": "too strong", "weak": "too weak", "outsized": "outsized", None: ""}
_MOST_BUNDLED_SHOWN = 30


def span(interval: list[float], signed: bool = False) -> str:
    return between(interval) if signed else rates.span(interval)


def terms(findings: Findings) -> str:
    return f"Mode {findings['mode']}, policy {' and '.join(findings['policy'])}, seed {findings['seed']}."


def scope(findings: Findings) -> list[str]:
    """What was played, and anything that limits the figures."""
    entrants, noun = len(findings["entrants"]), findings["of"]
    lines = [
        f"{entrants:,} {noun} of {findings['game']} met one against one: "
        f"{counted(len(findings['matchups']), 'matchup')} "
        f"with seats swapped, {counted(findings['battles_per_matchup'], 'battle')} each.",
    ]
    if findings["cards"] and findings["of"] == "cards":
        lines.append(
            "These figures are for a card that fights alone, and may differ from its worth in an army."
        )
    if findings["sampled"]:
        lines.append(
            f"This is a sample: {entrants:,} of {findings['pool']:,} {noun} played, and each met about "
            f"{len(findings['matchups']) // entrants} others."
        )
    if findings["refused"]:
        lines.append(
            f"The rules refused {counted(findings['refused'], 'matchup')}, which are named at the end."
        )
    if findings["aborted"]:
        lines.append(
            f"{counted(findings['aborted'], 'battle')} aborted, too few to matter, and count in no figure. "
            + findings["abort_reason"]
        )
    return lines


def headlines(findings: Findings) -> dict[str, list[str]]:
    """What the author would miss in the figures, as lines under their headings."""
    against = findings.get("against", {})
    own = [absentee for absentee in _absentees(findings) if absentee["own"]]
    found = {
        "These played in the old version, and cannot play in the new": _by_reason(
            against.get("dropped_out", [])
        ),
        "These of yours are left out": _by_reason(own),
        "These cards could not be valued": _by_reason(findings["unvalued"]),
    }
    return {heading: lines for heading, lines in found.items() if lines}


def footnotes(findings: Findings) -> dict[str, list[str]]:
    """All else that is in no figure."""
    bundled = [absentee for absentee in _absentees(findings) if not absentee["own"]]
    if findings["of"] == "cards":
        # Each of these has a reason with its own name in it, and a game has scores of them.
        bundled = [{**row, "reason": row["reason"].replace(row["name"], "It")} for row in bundled]
    unmeasured = [{**row, "name": feature(row)} for row in findings["unmeasured"]]
    refusals = [{**row, "name": " against ".join(row["sides"])} for row in findings["refusals"]]
    found = {
        "The worth of these could not be measured": _by_reason(unmeasured),
        f"These bundled {findings['of']} are left out": _by_reason(bundled),
        "The rules refused these matchups": _by_reason(refusals),
    }
    return {heading: lines for heading, lines in found.items() if lines}


def _absentees(findings: Findings) -> list[Findings]:
    dropped = {row["name"] for row in findings.get("against", {}).get("dropped_out", [])}
    told = dropped | {card["name"] for card in (*findings["cards"], *findings["unvalued"])}
    # An army lists a card by its plain name, where it is valued by its faces.
    told |= {card["name"].rpartition(" (")[0] for card in findings["cards"]}
    return [absentee for absentee in findings["left_out"] if absentee["name"] not in told]


def _by_reason(rows: Iterable[Findings]) -> list[str]:
    names = defaultdict(list)
    for row in rows:
        names[row["reason"]].append(row["name"])
    return [f"{', '.join(listed)}: {reason}" for reason, listed in names.items()]


def feature(row: Findings) -> str:
    return f"{row['name']} +1" if row["sort"] == "stat" else str(row["name"])


def comparison(against: Findings) -> list[str]:
    """Its sentences, the first of which introduces the table of what moved."""
    compared = counted(against["compared"], "win rate")
    if against["moved"]:
        lines = [f"Against the old version, {len(against['moved'])} of {compared} moved, or their draws did."]
    elif against["compared"]:
        among = " that could be compared" if against["dropped_out"] or against["aborted"] else ""
        lines = [f"Against the old version: no change in any of {compared}{among}, nor in their draws."]
    else:
        lines = ["Against the old version: no matchup could be compared."]
    if against["aborted"]:
        matchups = ", ".join(" against ".join(sides) for sides in against["aborted"])
        lines += [f"Not compared, because the old version aborts: {matchups}.", against["abort_reason"]]
    for key, words in (("added", "Added"), ("removed", "Removed"), ("came_in", "Could not play before")):
        if against[key]:
            lines.append(f"{words}: {', '.join(against[key])}")
    return lines


def peers(findings: Findings) -> str:
    shared = [peer.lower() for peer in findings["peers"]]
    if findings["of"] == "cards":
        shared.insert(0, "type")
    *others, last = shared or ["field"]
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


def show(findings: Findings, commands: Commands) -> None:
    for heading, lines in headlines(findings).items():
        terminal.say(_listed(heading, lines) + "\n")
    card_summary.show(findings, commands)
    terminal.say(terms(findings))
    if findings["entrants"]:
        _show_tournament(findings)


def featured(findings: Findings) -> list[Findings]:
    """The author's entrants, unless those of the game that they add to are few enough to show too."""
    own = [entrant for entrant in findings["entrants"] if entrant["own"]]
    return own if own and len(findings["entrants"]) - len(own) > _MOST_BUNDLED_SHOWN else findings["entrants"]


def _show_tournament(findings: Findings) -> None:
    terminal.say("\n".join(scope(findings)) + "\n")
    _show_entrants(findings)
    if hidden := len(findings["entrants"]) - len(featured(findings)):
        terminal.say(f"The {hidden:,} bundled {findings['of']} that they met are in --html and --json.")
    terminal.say()
    if (first := findings["first_player"])["win_rate"] is not None:
        share = percent(first["win_rate"])
        terminal.say(f"The first player wins {share} of the decided battles ({span(first['interval'])}).")
    lengths = "".join(f" Mean {name}: {mean:.2f}." for name, mean in findings["length"].items())
    terminal.say(f"Draws: {percent(findings['draw_rate'])}.{lengths}")
    if findings["worth"]:
        _show_worth(findings["worth"])
    outliers = [entrant for entrant in featured(findings) if entrant["outlier"]]
    terminal.say(f"\nOutliers in these matchups, for their {peers(findings)}:{'' if outliers else ' none'}")
    terminal.say_table([(entrant["name"], verdict(entrant)) for entrant in outliers], "<<", "  ")
    if "against" in findings:
        _show_comparison(findings["against"])
    for heading, lines in footnotes(findings).items():
        terminal.say("\n" + _listed(heading, lines))


def _listed(heading: str, lines: list[str]) -> str:
    return "\n  ".join([f"{heading}:", *lines])


def _show_entrants(findings: Findings) -> None:
    length = next(iter(findings["length"]), "")
    rows = [("", "rating", "wins", "95% interval", "draws", length, "")]
    for entrant in featured(findings):
        rows.append(
            (
                entrant["name"],
                f"{entrant['rating']:.0f}",
                percent(entrant["win_rate"]),
                span(entrant["interval"]),
                percent(entrant["draw_rate"]),
                f"{entrant['length'][length]:.1f}" if length in entrant["length"] else "",
                _MARKS[entrant["outlier"]],
            )
        )
    terminal.say_table(rows, "<>>>>><")


def _show_worth(worth: list[Findings]) -> None:
    rows: list[tuple[str, ...]] = [("", "wins", "95% interval", "draws", "95% interval", "cards tried")]
    idle = []
    for row in worth:
        if any(row["interval"]) or any(row["draw_interval"]):
            wins = points(row["win_rate"]), span(row["interval"], True)
            draws = points(row["draw_rate"]), span(row["draw_interval"], True)
            rows.append((feature(row), *wins, *draws, str(row["cards"])))
        else:
            idle.append(feature(row))
    terminal.say("\nWhat each is worth, in percentage points\n")
    terminal.say_table(rows, "<>>>>>", "  ")
    if idle:
        terminal.say(
            "\n" + textwrap.fill(f"Changed no count of wins, draws or losses: {', '.join(idle)}.", 100)
        )


def _show_comparison(against: Findings) -> None:
    opening, *others = comparison(against)
    terminal.say(f"\n{opening}")
    rows = [
        (
            row["name"],
            *(percent(row["old"]), percent(row["new"]), points(row["change"]), span(row["interval"], True)),
            *(percent(row["old_draws"]), percent(row["new_draws"]), points(row["draw_change"])),
        )
        for row in against["moved"]
    ]
    if rows:
        heads = ("", "old wins", "new wins", "change", "95% interval", "old draws", "new draws", "change")
        terminal.say()
        terminal.say_table([heads, *rows], "<>>>>>>>", "  ")
    for line in others:
        terminal.say(line)
