"""The findings about cards in words, for the terminal and for the page."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from typing import NamedTuple

from ..rates import percent
from ..terminal import counted
from .comparisons import Findings

WORTH = "A card's worth is how many more battles in 100 a random legal army wins with it. A draw counts half."


class Commands(NamedTuple):
    """The words of this run's command line that another command needs, to play the same game."""

    source: str = "SOURCE"
    options: Sequence[str] = ()

    def line(self, command: str, *arguments: str) -> str:
        return " ".join(map(_quoted, ["cardwright", command, self.source, *arguments, *self.options]))

    def explain(self, sides: Sequence[str], seed: int) -> str:
        return self.line("explain", *sides, "--seed", str(seed))


def _quoted(word: str) -> str:
    """For a shell. A name with an apostrophe reads better in double quotes, where those are safe."""
    return f'"{word}"' if "'" in word and not set(word) & set('"$`\\!') else shlex.quote(word)


def points(share: float) -> str:
    return f"{round(share * 100, 1) or 0.0:+.1f}"


def between(interval: Sequence[float]) -> str:
    return " to ".join(map(points, interval))


def gap(card: Findings) -> float:
    return float(card["worth"] - card["usual"])


def outliers(findings: Findings) -> list[Findings]:
    return sorted((card for card in findings["cards"] if card["outlier"]), key=lambda card: -abs(gap(card)))


def mark(card: Findings) -> str:
    if card["outlier"]:
        return f"too {card['outlier']}"
    if card["strong_with"]:
        return f"strong only with {card['strong_with']}"
    return "token" if card["token"] else "seldom played" if card["seldom_played"] else ""


def opening(findings: Findings, remedy: str = "a larger -n") -> str:
    named, cards = len(outliers(findings)), findings["cards"]
    if named:
        return f"{named} of {counted(len(cards), 'card')} {'is' if named == 1 else 'are'} out of line."
    if all(card["usual"] is None for card in cards):
        return "There are too few cards of a kind to call any too strong or too weak."
    doubts = [card["name"] for card in cards if _may_be_out_of_line(card)]
    unsure = f" These may be, and {remedy} would tell: {', '.join(doubts)}." if 0 < len(doubts) <= 8 else ""
    if len(doubts) > 8:
        unsure = f" {len(doubts)} may be, and {remedy} would tell."
    return f"No card is clearly out of line.{unsure}"


def _may_be_out_of_line(card: Findings) -> bool:
    usual = card["usual_range"]
    return bool(usual) and not card["seldom_played"] and not usual[0] <= card["worth"] <= usual[1]


def printed(card: Findings) -> str:
    stats = ", ".join(f"{name} {value}" for name, value in card["stats"].items())
    return " • ".join(
        filter(None, [", ".join(filter(None, [card["type"], card["rarity"]])), stats, *card["lines"]])
    )


def action(card: Findings) -> str:
    verb, size = (
        "Weaken" if card["outlier"] == "strong" else "Strengthen",
        max(1, round(abs(gap(card)) * 100)),
    )
    return f"{verb} it by about {counted(size, 'point')}."


def evidence(card: Findings) -> str:
    return (
        f"It is worth {points(card['worth'])} ({between(card['interval'])}), "
        f"where {points(card['usual'])} is usual for such a card."
    )


def sureness(card: Findings, findings: Findings) -> str:
    sure = "Over 99%" if card["confidence"] > 0.99 else f"{card['confidence']:.0%}"
    return f"{sure} sure, from {card['armies']:,} armies. {skill(card, findings)}".strip()


def skill(card: Findings, findings: Findings) -> str:
    check, policy = card["skill"], findings["skill_check"]["policy"]
    if not check:
        return ""
    if check["verdict"] == "depends":
        return (
            f"It depends on skill: in the same armies it is worth {points(check['usual_play'])} "
            f"under {' and '.join(findings['policy'])}, and {points(check['worth'])} under {policy}."
        )
    return (
        f"It holds under the policy {policy}."
        if check["verdict"] == "holds"
        else f"A check under the policy {policy} was unclear."
    )


def battle(card: Findings) -> str:
    example = card["example"]
    player = f"Player {example['seat'] + 1}"
    if example["won"]:
        return f"{player} wins this battle with it, and not without it."
    return f"{player} fails to win this battle with it, and wins with {example['instead']} in its place."


def seldom_played(findings: Findings) -> list[str]:
    idle = [card for card in findings["cards"] if card["seldom_played"] and not card["outlier"]]
    skilled = [card for card in idle if card["skill"] and card["skill"]["verdict"] == "depends"]
    lines = [f"{card['name']}: {skill(card, findings)}" for card in skilled]
    if others := [f"{card['name']} ({how_often(card['played'])})" for card in idle if card not in skilled]:
        lines.append(", ".join(others))
    return lines


def how_often(share: float) -> str:
    return "never" if share <= 0 else "always" if share >= 1 else percent(share, 0)


def pair(row: Findings) -> str:
    return (
        f"{points(row['together'])} together, where {points(row['apart'])} would be expected: "
        f"{points(row['extra'])} more ({between(row['interval'])})"
    )


def changes(findings: Findings) -> str:
    moved, compared = len(findings["moved_cards"]), counted(len(findings["card_changes"]), "card")
    if moved:
        return f"Against the old version, the worth of {moved} of {compared} moved."
    if findings["card_changes"]:
        return f"Against the old version, no change was found in the worth of {compared}."
    return "No card could be valued in both versions."


def method(findings: Findings) -> list[str]:
    cards = findings["cards"]
    lines = []
    if swapped := list(dict.fromkeys(card["type"] for card in cards if card["swapped"])):
        lines.append(
            f"The rules allow no gap for these, so another card took the place: {', '.join(swapped)}."
        )
    if any(card["token"] for card in cards):
        lines.append("Tokens are valued, but are not judged.")
    if findings["yardsticks"]:
        lines.append(f"{counted(len(findings['yardsticks']), 'other card')} of the game served as peers.")
    if aborted := sum(card["aborted"] for card in cards):
        lines.append(
            f"{counted(aborted, 'battle')} aborted and count in no figure; the intervals allow for them. "
            + findings["card_abort_reason"]
        )
    check = findings["skill_check"]
    if check["policy"] and check["score"] is not None:
        low, high = (percent(bound, 0) for bound in check["interval"])
        lines.append(
            f"The policy {check['policy']}, which checked the findings, scores {percent(check['score'], 0)} "
            f"({low} to {high}) against {' and '.join(findings['policy'])} in even matches of these cards."
        )
    if check["reason"]:
        lines.append(check["reason"])
    return lines
