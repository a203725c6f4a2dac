import itertools
import random
from collections import Counter

import numpy as np
import pytest

from cardwright import Error
from embedding import ENGINES, ROOT, loaded

SPOTS = ["s0", "s1", "s2", "s3", "s4", "s5", "first wins", "second wins", "level"]
WAYS = ["left", "middle", "right"]
INNER = 6


@pytest.fixture(params=ENGINES)
def puzzles(request):
    return loaded(ROOT / "tests" / "fixtures" / "puzzles", request.param)


def random_maze(dice):
    """For each spot, who moves and where each way leads. Few ways lead out, so cycles and traps abound."""
    return [
        (dice.choice([None, None, 0, 1]), [dice.randrange(dice.choice([INNER, len(SPOTS)])) for _ in WAYS])
        for _ in range(INNER)
    ]


def position(maze):
    lines = [
        f"{SPOTS[at]} has mover Player {mover + 1}" for at, (mover, _) in enumerate(maze) if mover is not None
    ]
    for at, (_, targets) in enumerate(maze):
        lines += [f"{SPOTS[at]} has onward {way} {SPOTS[to]}" for way, to in zip(WAYS, targets, strict=True)]
    return "\n".join(lines)


def endings(maze, shares):
    """The chances of the three ends after 2^40 moves, where `shares` gives each mover's three ways."""
    moves = np.diag([0.0] * INNER + [1.0] * 3)
    for at, (mover, targets) in enumerate(maze):
        np.add.at(moves[at], targets, [1, 2, 3] if mover is None else shares[at])
    for _ in range(40):
        moves /= moves.sum(axis=1, keepdims=True)
        moves = moves @ moves
    return moves[0, INNER:]


def strategies(maze, player):
    spots = [at for at, (mover, _) in enumerate(maze) if mover == player]
    return [dict(zip(spots, ways, strict=True)) for ways in itertools.product(np.eye(3), repeat=len(spots))]


def lead(maze, shares):
    first, second, _ = endings(maze, shares)
    return first - second


@pytest.mark.parametrize(("policy", "shares"), [("random", [1, 1, 1]), ("standard", [0, 1, 1])])
def test_mazes_agree_with_matrix_powers(puzzles, policy, shares):
    dice, trapped = random.Random(1), 0
    for maze in (random_maze(dice) for _ in range(100)):
        odds, expected = puzzles.odds(position=position(maze), policy=policy), endings(maze, [shares] * INNER)
        assert [*odds.wins, odds.draws, odds.aborted] == pytest.approx(
            [*expected, 1 - sum(expected)], abs=1e-12
        )
        trapped += odds.aborted > 0
    assert trapped


def test_best_play_agrees_with_trying_every_pair_of_strategies(puzzles):
    dice = random.Random(2)
    for maze in (random_maze(dice) for _ in range(60)):
        firsts, seconds = strategies(maze, 0), strategies(maze, 1)
        if len(firsts) * len(seconds) <= 81:
            odds = puzzles.odds(position=position(maze), policy="best")
            value = max(min(lead(maze, first | second) for second in seconds) for first in firsts)
            assert odds.wins[0] - odds.wins[1] == pytest.approx(value, abs=1e-10), maze
        odds = puzzles.odds(position=position(maze), policy=["random", "best"])
        value = min(lead(maze, dict.fromkeys(range(INNER), (1, 1, 1)) | second) for second in seconds)
        assert odds.wins[0] - odds.wins[1] == pytest.approx(value, abs=1e-10), maze


@pytest.mark.parametrize("size", [4, 40, 2000])
def test_a_gambler_with_a_quarter_of_the_money_wins_one_time_in_four(puzzles, size):
    assert puzzles.odds(options={"puzzle": "ruin", "size": size}).wins == pytest.approx(
        [0.25, 0.75], abs=1e-13
    )


@pytest.mark.parametrize("policy", ["random", "best"])
def test_a_way_out_that_is_very_rare_is_taken_in_the_end(puzzles, policy):
    odds = puzzles.odds(options={"puzzle": "long shot", "size": 20}, policy=policy)
    assert odds.wins == pytest.approx([1 / 6, 5 / 6], abs=1e-13)


@pytest.mark.parametrize("size", range(17, 22))
def test_nim_is_lost_from_a_multiple_of_four(puzzles, size):
    odds = puzzles.odds(options={"puzzle": "nim", "size": size}, policy="best")
    assert odds.wins == ([1, 0] if size % 4 else [0, 1])


def test_the_best_turn_of_pig_holds_at_twenty(puzzles):
    worth = list(range(26))
    for total in reversed(range(20)):
        worth[total] = sum(worth[total + 2 : total + 7]) / 6
    points = puzzles.odds(mode="pig", policy="best").measures["points"]
    assert sum(total * chance for total, chance in points.items()) == pytest.approx(worth[0], abs=1e-12)
    assert worth[0] == pytest.approx(8.1418, abs=1e-4)


@pytest.mark.parametrize("size", [0, 3, 4, 6, 7, 9, 62, 63, 64, 1000])
def test_faces_that_pass_the_same_tests_are_counted_together(puzzles, size):
    faces, expected = (3, 4, 4, 5, 6, 6, 6, 7, 8, 9), Counter()
    for first, second, third, fourth, coin in itertools.product(faces, faces, faces, faces, (0, 1)):
        heap = (first < size) + 2 * (size < second) + (fourth <= size) + (coin and fourth > 7)
        heap += 1 if third >= size and third != size + 1 else 3 * (third in (size - 2, 3, 9))
        expected[heap % 4] += 1 / 20_000
    odds = puzzles.odds(options={"puzzle": "sorting", "size": size})
    assert odds.measures["left_over"] == pytest.approx(dict(expected), abs=1e-12)


def test_a_fault_counts_as_aborted(puzzles):
    odds = puzzles.odds(options={"puzzle": "overflow"})
    assert (odds.aborted, odds.draws) == pytest.approx((1 / 6, 5 / 6))


def test_the_budget_is_the_number_of_states(puzzles):
    options = {"puzzle": "counting", "size": 5001}
    odds = puzzles.odds(options=options)
    assert odds.measures["left_over"] == pytest.approx({1: 1}, abs=1e-10)
    assert puzzles.odds(options=options, budget=odds.states) == odds
    with pytest.raises(Error, match="budget"):
        puzzles.odds(options=options, budget=odds.states - 1)
