"""A specialised build plays the very battles that the general one does."""

import platform

import pytest

import cardwright
import small_games
from cardwright.toolkit import machine_of, matchmaker_of

pytestmark = pytest.mark.slow

PLAIN = ["Treants + Giant Trolls", "Gorgons + Gorgons + Treants"]


@pytest.fixture(scope="module")
def game():
    return cardwright.load("finalwar", engine="compiled")


def counts(result):
    return result.wins, result.draws, result.aborted, result.measures


@pytest.mark.parametrize(
    ("sides", "policy"),
    [(PLAIN, "random"), (PLAIN, ["standard", "random"]), (["Greenwood Host", "Moonlit Horde"], "standard")],
)
def test_the_counts_are_the_same(game, sides, policy):
    general, special = (
        game.simulate(sides, 60_000, seed=7, policy=policy, specialize=s) for s in (False, True)
    )
    assert special.specialized
    assert counts(special) == counts(general)


@pytest.mark.parametrize("flags", ["-mno-avx512f", "-mno-avx"])
@pytest.mark.skipif(platform.machine() != "x86_64", reason="these are x86 flags")
def test_narrower_lanes_play_the_same_battles(game, monkeypatch, flags):
    general = game.simulate(PLAIN, 30_000, seed=8, specialize=False)
    assert "play_battles_in_lanes" in matchup_source(game, PLAIN)
    monkeypatch.setenv("CFLAGS", flags)
    assert counts(game.simulate(PLAIN, 30_000, seed=8, specialize=True)) == counts(general)


def matchup_source(game, sides):
    match = matchmaker_of(game).match(sides)
    start = machine_of(match.origin).variables()
    return matchmaker_of(game).build.project.matchup_cython(match, start, [1, 1])


def test_what_cannot_arise_is_left_out(game):
    source = matchup_source(game, PLAIN)
    assert "play_battles_in_lanes" in source
    assert "Creature_damage" in source
    assert not any(
        word in source for word in ("Card_", "lasting", "pause_at", "Creature_poisoned", "is_logging")
    )


def test_lanes_look_up_a_table_by_a_flag():
    rules = """
        state points_won: 0..99
        function bonus(lucky: flag): number:
          let points = 1
          while points < 5: points = points * (7 if lucky else 5)
          return points
    """
    play = """
        let face = roll d6
        points_won = bonus(face > 2)
        declare winner Player(0) if points_won == 7 else Player(1)
    """
    special, reference = (
        small_games.game(play, rules, engine=engine).simulate(["Ann", "Bob"], 300, seed=1, specialize=True)
        for engine in ("compiled", "reference")
    )
    assert special.specialized
    assert "play_battles_in_lanes" in matchup_source(small_games.game(play, rules), ["Ann", "Bob"])
    assert special.wins == reference.wins
    assert 170 < special.wins[0] < 230


def test_narrow_lanes_hand_back_the_battles_whose_numbers_outgrow_them():
    rules = """
        die d90: 1..90
        state marked: set of Cell
        each Cell:
          worth: -300..300
        function price(cell: Cell): number = cell.row * 150 - cell.column * 7 - 120
    """
    play = """
        for turn in 1..4:
          Player(turn mod 2) chooses cell from Cell - marked
          marked += cell
          cell.worth = price(cell)
          total = total * 3 + cell.worth * (roll d90) / 4
        let best = highest of cell.worth * 100 for cell in marked
        if total mod 11 in [0, 9, 10] or number(last(marked)) == count(marked): declare draw
        declare winner Player(0) if abs(total) > best else Player(1)
    """
    games = [small_games.game(play, rules, engine=engine) for engine in ("compiled", "reference")]
    assert "NARROW_LANES" in matchup_source(games[1], ["Ann", "Bob"])
    codes, expected = [1, 1], machine_of(matchmaker_of(games[1]).match(["Ann", "Bob"]).origin)
    in_lanes = matchmaker_of(games[0]).match(["Ann", "Bob"]).specialized(codes)
    tally = expected.playouts(1, 0, 4000, codes)
    assert min(tally[1:4]) > 400
    assert in_lanes(1, 0, 4000, codes) == tally
