"""Shows who won how often, and the histogram of each measure."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence

from cardwright import Game, Odds, Simulation
from cardwright.contract.names import spoken
from cardwright.toolkit import in_words, matchmaker_of

from . import rates, terminal

_MOST_BARS = 12
_TAIL = 0.001
_LONGEST_LABEL = 60


def show_simulation(result: Simulation, sides: Sequence[str], has_scores: bool) -> None:
    battles = result.battles
    rows = [("", "battles", "rate", "95% interval")]

    def add_row(label: str, count: int, aborted: int) -> None:
        rate = rates.observed(count, max(battles, 1), aborted, 2)
        rows.append((label, f"{count:,}", rate, rates.span(rates.interval(count, battles, aborted), 2)))

    for label, count in zip(labels(len(result.wins), sides), [*result.wins, result.draws], strict=True):
        add_row(label, count, result.aborted)
    if result.aborted:
        add_row("Aborted", result.aborted, 0)
    terminal.say_table(rows, "<>>>")
    _show_scores(result, has_scores)
    _show_measures(result)
    engine = "specialised build" if result.specialized else f"{result.engine} engine"
    terminal.say(
        f"\n{terminal.counted(battles, 'battle')} in {result.seconds:.2f} s "
        f"({battles / max(result.seconds, 1e-9):,.0f} a second), {engine}, seed {result.seed}"
    )


def show_odds(odds: Odds, sides: Sequence[str], has_scores: bool) -> None:
    rows = list(zip(labels(len(odds.wins), sides), chances_of(odds, 4), strict=True))
    if odds.aborted:
        rows.append(("Aborted", rates.chance(odds.aborted, sum([*odds.wins, odds.draws]), 4)))
    terminal.say_table(rows, "<>")
    _show_scores(odds, has_scores)
    _show_measures(odds)
    terminal.say(f"\nExact, over {terminal.counted(odds.states, 'state')}")


def chances_of(odds: Odds, digits: int) -> Iterator[str]:
    """Of each team's win, and then of a draw."""
    chances = [*odds.wins, odds.draws]
    for place, own in enumerate(chances):
        others = sum(chances[:place] + chances[place + 1 :])
        least = rates.chance(own, others + odds.aborted, digits)
        most = rates.chance(own + odds.aborted, others, digits)
        yield least if least == most else rates.span((own, own + odds.aborted if others else 1), digits)


def labels(teams: int, sides: Sequence[str]) -> Iterator[str]:
    for team in range(teams):
        label = " with ".join(" ".join(side.split()) for side in sides[team::teams]) or f"Player {team + 1}"
        yield label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 3] + "..."
    yield "Draws"


def _show_scores(result: Simulation | Odds, has_scores: bool) -> None:
    if has_scores and result.returns:
        terminal.say("\nMean score:")
        rows = [
            (f"Player {seat}", f"{round(mean, 6) + 0:.6g}") for seat, mean in enumerate(result.returns, 1)
        ]
        terminal.say_table(rows, "<>", "  ")


def has_scores(game: Game, mode: str | None) -> bool:
    return bool(matchmaker_of(game).catalog["modes"][matchmaker_of(game).mode(mode)]["scores"])


def _show_measures(result: Simulation | Odds) -> None:
    for name, weights in result.measures.items():
        total = sum(weights.values())
        if not total:
            continue
        title = spoken(name) + (", in the battles that finished" if result.aborted else "")
        shares = {value: weight / total for value, weight in weights.items()}
        if all(type(value) is int for value in shares):
            terminal.say(f"\n{title}: {sum(v * share for v, share in shares.items()):.2f} on average")
            bars = _binned(shares)
        else:
            terminal.say(f"\n{title}:")
            bars = [(in_words(value), share) for value, share in shares.items()]
        tallest, rows = max(share for _, share in bars), []
        for place, (label, share) in enumerate(bars):
            others = sum(other for _, other in bars[:place] + bars[place + 1 :])
            if isinstance(result, Odds) and not result.aborted:
                written = rates.chance(share, others, 1)
            else:
                written = rates.percent(share if others else 1)
            rows.append((label, written, terminal.bar(share / tallest)))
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
