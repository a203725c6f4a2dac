"""Shows who won how often, and the histogram of each measure."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any

from cardwright import Odds, Simulation
from cardwright._events import in_words
from cardwright._names import spoken

from . import terminal

Z_95 = 1.959964
_MOST_BARS = 12
_TAIL = 0.001
_LONGEST_LABEL = 60


def interval(count: float, battles: float) -> tuple[float, float]:
    """Wilson's 95% interval for a rate, which stays sound near 0 and 1."""
    if not battles:
        return 0.0, 1.0
    centre = (count + Z_95**2 / 2) / (battles + Z_95**2)
    spread = Z_95 * math.sqrt(count * (battles - count) / battles + Z_95**2 / 4) / (battles + Z_95**2)
    return max(0.0, centre - spread), min(1.0, centre + spread)


def show_simulation(result: Simulation, sides: Sequence[str]) -> None:
    battles = result.battles
    rows = [("", "battles", "rate", "95% interval")]
    for label, count in _outcomes(result, sides):
        low, high = interval(count, battles)
        rows.append((label, f"{count:,}", f"{count / max(battles, 1):.2%}", f"{low:.2%} to {high:.2%}"))
    terminal.say_table(rows, "<>>>")
    _show_measures(result.measures)
    engine = "specialised build" if result.specialized else f"{result.engine} engine"
    terminal.say(
        f"\n{terminal.counted(battles, 'battle')} in {result.seconds:.2f} s "
        f"({battles / max(result.seconds, 1e-9):,.0f} a second), {engine}, seed {result.seed}"
    )


def show_odds(odds: Odds, sides: Sequence[str]) -> None:
    terminal.say_table([(label, f"{chance:.4%}") for label, chance in _outcomes(odds, sides)], "<>")
    _show_measures(odds.measures)
    terminal.say(f"\nExact, over {terminal.counted(odds.states, 'state')}")


def _outcomes(result: Simulation | Odds, sides: Sequence[str]) -> list[tuple[str, float]]:
    teams = len(result.wins)
    rows: list[tuple[str, float]] = []
    for team, won in enumerate(result.wins):
        label = " with ".join(" ".join(side.split()) for side in sides[team::teams]) or f"Player {team + 1}"
        rows.append((label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 3] + "...", won))
    return [*rows, ("Draws", result.draws), *([("Aborted", result.aborted)] if result.aborted else [])]


def _show_measures(measures: Mapping[str, Mapping[Any, float]]) -> None:
    for name, weights in measures.items():
        total = sum(weights.values())
        if not total:
            continue
        shares = {value: weight / total for value, weight in weights.items()}
        if all(type(value) is int for value in shares):
            terminal.say(f"\n{spoken(name)}: {sum(v * share for v, share in shares.items()):.2f} on average")
            bars = _binned(shares)
        else:
            terminal.say(f"\n{spoken(name)}:")
            bars = [(in_words(value), share) for value, share in shares.items()]
        tallest = max(share for _, share in bars)
        rows = [(label, f"{share:.1%}", terminal.bar(share / tallest)) for label, share in bars]
        terminal.say_table(rows, ">><", "  ")


def _binned(shares: Mapping[int, float]) -> list[tuple[str, float]]:
    """A few bars of one width. The last also takes a long, thin tail."""
    low, highest = min(shares), max(shares)
    high, tail = highest, 0.0
    for high in sorted(shares, reverse=True):
        tail += shares[high]
        if tail >= _TAIL:
            break
    step = math.ceil((high - low + 1) / _MOST_BARS)
    bars = []
    for start in range(low, high + 1, step):
        end = highest if start + step > high else start + step - 1
        label = str(start) if start == end else f"{start}+" if end >= start + step else f"{start} to {end}"
        bars.append((label, sum(share for value, share in shares.items() if start <= value <= end)))
    return bars
