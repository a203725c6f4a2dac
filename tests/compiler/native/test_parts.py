"""A module that is built in several parts plays as one that is built whole."""

import random
import re

import pytest

import small_games
from cardwright_compiler.emit import parts
from cardwright_compiler.host import compiling
from cardwright_compiler.host.builds import open_locations
from small_games import card

RULES = """
table gap(a: Cell, b: Cell): number = abs(number(a) - number(b))
event ping(unit: Unit)
keyword "Echo":
  on ping(this):
    total += roll d6 + 1000 + gap(random one of Cell, Cell(0))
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
    monkeypatch.setattr(parts, "_FEWEST_LINES", 40)
    written, _ = small_games.project(PLAY, RULES, CARDS).written("only")
    split = written.parts()
    assert len(split) > 3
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
    assert written.parts() == [written.source]


def test_a_part_that_was_built_before_is_not_built_again(monkeypatch):
    monkeypatch.setattr(parts, "_FEWEST_LINES", 40)
    # The numbers are new to the cache on every run, or a module built earlier would leave no parts.
    first, edited = (RULES.replace("1000", str(number)) for number in random.sample(range(10**4, 10**8), 2))
    small_games.game(PLAY, first, CARDS, "compiled").simulate(["Ann", "Bob"], battles=1, specialize=False)
    translated, to_c = [], compiling._to_c
    monkeypatch.setattr(compiling, "_to_c", lambda paths: translated.extend(paths) or to_c(paths))
    results = [
        small_games.game(PLAY, edited, CARDS, engine).simulate(
            ["Ann", "Bob"], battles=200, seed=1, specialize=False
        )
        for engine in ("compiled", "reference")
    ]
    assert results[0].wins == results[1].wins
    assert len(translated) == 2  # the edited part, and the one with the drivers


@pytest.mark.slow
@pytest.mark.parametrize(
    "handler",
    [
        "change rating(this): add 2",
        'on wounds(this, _, _):\n    you chooses c from enemies(this) to "bite"\n    c.poisoned = true',
    ],
)
def test_a_keyword_added_to_a_bundled_game_changes_few_parts(tmp_path, handler):
    (tmp_path / "mine.rules").write_text(f'game finalwar\nkeyword "Grit":\n  {handler}\n')
    before, after = (
        open_locations([source]).project.written("combat")[0].parts()
        for source in ("finalwar", str(tmp_path / "mine.rules"))
    )
    assert len(after) >= 8
    assert 1 <= len(set(after[1:]) - set(before)) <= 2
