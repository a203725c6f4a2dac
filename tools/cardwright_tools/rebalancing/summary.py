"""A proposal, on a terminal."""

from __future__ import annotations

from .. import terminal
from ..balancing.advice import between, points
from ..valuing.findings import Findings


def show(findings: Findings) -> None:
    edits, before, after = findings["edits"], findings["spread_before"], findings["spread_after"]
    cards = terminal.counted(len(findings["cards"]), "card")
    if edits:
        terminal.say(
            f"With {terminal.counted(len(edits), 'edit')}, the spread of {cards} goes from "
            f"{100 * before:.1f} points to {100 * after:.1f}, in fresh armies on fresh dice.\n"
        )
        _show_edits(edits)
    else:
        terminal.say(
            f"No small edit clearly brings these {cards} closer. Their spread is {100 * before:.1f} points."
        )
    if findings["unmended"]:
        terminal.say("\nStill out of line:")
        for card in findings["unmended"]:
            terminal.say(f"  {card['name']} is too {card['outlier']}. {card['reason']}")
    terminal.say(
        f"\nMode {findings['mode']}, policy {' and '.join(findings['policy'])}, seed {findings['seed']}."
    )


def _show_edits(edits: list[Findings]) -> None:
    for card in dict.fromkeys(edit["card"] for edit in edits):
        own = [edit for edit in edits if edit["card"] == card]
        was = "" if own[0]["worth_before"] is None else f"{points(own[0]['worth_before'])} before and "
        terminal.say(
            f"{card}: worth {was}{points(own[0]['worth_after'])} after; {points(own[0]['usual'])} is usual"
        )
        for edit in own:
            low, high = edit["interval"]
            effect = points(edit["effect"]) + (
                " for its cost" if low == high else f" ({between([low, high])})"
            )
            advice = "" if edit["to"] else ", and can be struck out"
            terminal.say(f'  "{edit["line"]}" becomes "{edit["new_line"]}"{advice}: {effect}')
