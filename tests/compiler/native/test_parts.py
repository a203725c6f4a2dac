"""A module that is built in several parts plays as one that is built whole."""

import re

import small_games
from cardwright_compiler.emit import parts
from cardwright_compiler.host import modules
from small_games import card

RULES = """
table gap(a: Cell, b: Cell): number = abs(number(a) - number(b))
event ping(unit: Unit)
keyword "Echo":
  on ping(this):
    total += roll d6 + gap(random one of Cell, Cell(0))
keyword "Loud":
  on ping(_):
    total += gap(Cell(1), random one of Cell)
"""
PLAY = """
repeat 3 times: ping(random one of Unit)
declare winner Player(total mod 2)
"""
CARDS = card("Ann", "Echo") + card("Bob", "Loud")


def test_parts_share_their_tables_and_call_each_other(monkeypatch):
    monkeypatch.setattr(parts, "_FEWEST_LINES", 1)
    monkeypatch.setattr(modules, "count_cores", lambda: 3)
    written, _ = small_games.project(PLAY, RULES, CARDS).written("only")
    split = written.parts(3)
    assert len(split) == 3
    defined = [
        name for part in split for name in re.findall(r'^cdef public \w+ (\w+) "rules_', part, re.MULTILINE)
    ]
    assert sorted(defined) == sorted(
        name for name, found in written.definitions.items() if not found.is_inline
    )

    compiled, reference = (
        small_games.game(PLAY, RULES, CARDS, engine) for engine in ("compiled", "reference")
    )
    results = [
        game.simulate(["Ann", "Bob"], battles=500, seed=1, specialize=False) for game in (compiled, reference)
    ]
    assert results[0].wins == results[1].wins
    assert min(results[0].wins) > 100


def test_a_small_module_is_built_whole():
    written, _ = small_games.project(PLAY, RULES, CARDS).written("only")
    assert written.parts(8) == [written.source]
