"""Many different matchups: what each costs to set up, and the auto-battler's speed over them."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from measuring import EXAMPLES, Disagreement, Row, race, timed

import cardwright

_UNITS = ["Treants", "Gorgons", "Giant Trolls", "Rogues", "Dawn Lancers"]
_NEW_MATCHUPS = 1000
_ROW_LENGTH = 7
_AUTOBATTLER_MATCHUPS = 20
_AUTOBATTLER_BATTLES = 200
_CHECKED_BATTLES = 5
_TERMS: dict[str, Any] = {"seed": 1, "policy": "random", "threads": 1}


def _counts(results: list[cardwright.Simulation]) -> list[object]:
    return [(found.wins, found.draws, found.aborted, found.measures) for found in results]


def _check_against_reference(source: str | Path, game: cardwright.Game, matchups: list[Any]) -> None:
    games = game, cardwright.load(source, engine="reference")
    found, expected = (_counts(one.simulate_many(matchups, _CHECKED_BATTLES, **_TERMS)) for one in games)
    if found != expected:
        raise Disagreement(f"{game.name}: {found} against the reference engine's {expected}")


def _new_matchup_rows(title: str, game: cardwright.Game, matchups: list[Any], battles: int) -> Iterator[Row]:
    """The game can remember none of so many. A run with that many more battles shows what a battle costs."""
    alone, together, longer = race(
        lambda: timed(lambda: [game.simulate(sides, 1, **_TERMS) for sides in matchups]),
        lambda: timed(lambda: game.simulate_many(matchups, 1, **_TERMS)),
        lambda: timed(lambda: game.simulate_many(matchups, 1 + battles, **_TERMS)),
        heats=3,
    )
    battle = (longer - together) / battles
    for call, seconds in (("simulate", alone), ("simulate_many", together)):
        result = f"{seconds / len(matchups) * 1e6:.0f} µs, or {seconds / battle:.1f} battles"
        yield Row(f"{title}: a new matchup and one battle, by {call}", result)


def set_up(folder: Path) -> Iterator[Row]:
    game, armies = cardwright.load("finalwar", engine="compiled"), list(itertools.product(_UNITS, repeat=3))
    matchups = random.Random(1).sample(list(itertools.product(armies, repeat=2)), _NEW_MATCHUPS)
    _check_against_reference("finalwar", game, matchups[:20])
    yield from _new_matchup_rows("finalwar", game, matchups, 200)


def autobattler(folder: Path) -> Iterator[Row]:
    game, dice = cardwright.load(EXAMPLES / "autobattler", engine="compiled"), random.Random(1)
    cards = sorted(game.cards)
    matchups = [[dice.choices(cards, k=_ROW_LENGTH) for _ in range(2)] for _ in range(_NEW_MATCHUPS // 5)]
    few = matchups[:_AUTOBATTLER_MATCHUPS]
    _check_against_reference(EXAMPLES / "autobattler", game, few)
    (seconds,) = race(lambda: timed(lambda: game.simulate_many(few, _AUTOBATTLER_BATTLES, **_TERMS)), heats=3)
    speed = len(few) * _AUTOBATTLER_BATTLES / seconds
    yield Row("autobattler: random battles a second, one thread", f"{speed:,.0f}")
    yield from _new_matchup_rows("autobattler", game, matchups, 10)
