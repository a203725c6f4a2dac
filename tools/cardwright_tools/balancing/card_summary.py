"""The findings about cards, on a terminal."""

from __future__ import annotations

from .. import terminal
from . import advice
from .advice import Commands, between, points
from .comparisons import Findings

_MOST_TOLD_IN_FULL = 12


def show(findings: Findings, commands: Commands) -> None:
    if not findings["cards"]:
        return
    terminal.say(f"{advice.opening(findings)}\n{advice.WORTH}")
    for card in advice.outliers(findings)[:_MOST_TOLD_IN_FULL]:
        _show_outlier(card, findings, commands)
    if advice.outliers(findings):
        terminal.say(f"\nFor edits that would mend them, run: {commands.line('rebalance')}")
    if "moved_cards" in findings:
        _show_moves(findings)
    if findings["pairs"]:
        terminal.say("\nFar stronger together:")
        terminal.say_table(
            [(" + ".join(row["cards"]), advice.pair(row)) for row in findings["pairs"]], "<<", "  "
        )
    if lines := advice.seldom_played(findings):
        terminal.say("\n  ".join(["\nToo seldom played to be called weak:", *lines]))
    terminal.say()
    _show_cards(findings["cards"])
    terminal.say("\n".join(["", *advice.method(findings)]))


def _show_outlier(card: Findings, findings: Findings, commands: Commands) -> None:
    terminal.say(f"\n{card['name']} ({card['type']}) is {advice.mark(card)}. {advice.action(card)}")
    terminal.say(f"  {advice.evidence(card)}\n  {advice.sureness(card, findings)}")
    if example := card["example"]:
        terminal.say(f"  {advice.battle(card)}\n    {commands.explain(example['sides'], example['seed'])}")


def _show_moves(findings: Findings) -> None:
    terminal.say(f"\n{advice.changes(findings)}")
    rows = [
        (row["name"], *(points(row[key]) for key in ("old", "new", "change")), between(row["interval"]))
        for row in findings["card_changes"]
        if row["moved"]
    ]
    if rows:
        terminal.say_table([("", "old", "new", "change", "95% interval"), *rows], "<>>>>", "  ")


def _show_cards(cards: list[Findings]) -> None:
    rows = [("", "type", "worth", "95% interval", "usual", "played", "")]
    for card in cards:
        usual = "" if card["usual"] is None else points(card["usual"])
        worth = points(card["worth"]), between(card["interval"]), usual
        rows.append((card["name"], card["type"], *worth, advice.how_often(card["played"]), advice.mark(card)))
    terminal.say_table(rows, "<<>>>><")
