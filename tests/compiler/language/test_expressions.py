"""Each expression against a value worked out without Cardwright."""

from functools import cache
from itertools import product

import pytest

from small_games import abort_of, card, game, notes, said

RULES = """
constant dozen = 2 * half
constant half = 6
enum Wit: dim, sly
hex grid Hex: 3, 2, 3
square grid Wide: 13 by 10
table next_to(c: Cell): set of Cell = every o in Cell where abs(o.row - c.row) + abs(o.column - c.column) == 1
function size(n: number): number = n
function size(cells: set of Cell): number = 100 + count(cells)
function factorial(n: number): number = 1 if n == 0 else n * factorial(n - 1)
function dice: pool of number = [2, 2, 5]
function moods: pool of Mood = [wild, calm, wild]
function nobody: maybe Unit = none
"""
CARDS = card("Ann", head="Fighter, Red, Old\n  Might 4") + card("Bob")
NUMBERS = {
    "1 + 2 * 3 - 4": 3,
    "10 - 3 - 2": 5,
    "-7 / 2": -4,
    "7 mod -2": -1,
    "dozen": 12,
    "min(3, 1, 2) * 10 + max(3, 7, 2)": 17,
    "abs(2 - 9)": 7,
    "1 if false else 2 if true else 3": 2,
    "number(wild) + number(true)": 2,
    "number(Wit.sly) * 10 + number(Mood.sly)": 12,
    "number(nobody)": -1,
    "Cell.c2.row * 10 + Cell.c2.column": 12,
    "number(Hex.b3)": 6,
    "count(Cell)": 12,
    "count(Unit) * 10 + count(Player)": 22,
    "count(Colour)": 2,
    "count([1, 2] + [2, 3])": 3,
    "count((1..6) - [2, 9])": 5,
    "count((1..6) & (5..9))": 2,
    "count(5..4)": 0,
    "count([ann, nobody])": 1,
    "first([9, 4]) * 100 + last([63, 4])": 463,
    "first((1..2) & [5])": -1,
    "count(every c in Wide where c.row >= 4)": 78,
    "number(last(every c in Wide where c.column == 11))": 128,
    "number(first(Wide - (every c in Wide where c.row < 5)))": 65,
    "sum of n * n for n in 1..4": 30,
    "sum of n for n in 1..9 where n mod 2 == 0": 20,
    "count(sum of next_to(c) for c in [Cell.a1, Cell.b1])": 5,
    "highest of 0 - n for n in 3..5": -3,
    "lowest of n for n in 3..5": 3,
    "highest of n for n in 3..5 where n > 9": 0,
    "count(every n in 1..9 with highest n mod 3)": 3,
    "first(every n in 1..9 with lowest n mod 4)": 4,
    "count(next_to(Cell.b2))": 4,
    "size(3) + size(Cell)": 115,
    "factorial(12)": 479001600,
    "count(dice) * 10 + count(dice, 2)": 32,
    "count(dice + 5, 4..6)": 2,
    "count(dice - 2, 2)": 1,
    "count(moods, wild) * 10 + count(faces(moods))": 22,
    "ann.Might * 10 + bob.Might": 41,
    "number(bob.owner) + bob.place": 1,
}
TRUTHS = [
    "calm < wild and wild <= wild and not wild > wild",
    "true or false and false",
    "true or 1 / zero == 1",
    "not (false and 1 / zero == 1)",
    "3 in 1..6 and 70 not in [6] and -1 not in [63] and 500 in 1..1000",
    "nobody is none and ann is not none and nobody not in Unit",
    "[1] - [1] is empty and [1] is not empty",
    "any n in 1..3 where n == 3",
    "no n in 1..3 where n == 4",
    "Mood(1) == wild and Cell(5) == Cell.b2",
    "ann is Red and ann is Colour and ann is [Blue, Old] and bob is not Colour and bob is Fighter",
    'ann is "ann" and bob is not "Ann"',
    "ann.card != bob.card and ann.section == main and ann.zone is none",
    "5 in dice and dice == dice + 3 - 3",
    "mode is only",
]


@cache
def values():
    asked = [*NUMBERS, *(f"number({truth})" for truth in TRUTHS)]
    play = "".join(f'total = {text}\nsay "{{total}}"\n' for text in asked)
    return dict(zip(asked, map(int, said(play, RULES, cards=CARDS)), strict=True))


@pytest.mark.parametrize("text", NUMBERS)
def test_number(text):
    assert values()[text] == NUMBERS[text]


@pytest.mark.parametrize("text", TRUTHS)
def test_truth(text):
    assert values()[f"number({text})"] == 1


@pytest.mark.parametrize(
    ("play", "reason"),
    [
        ("ann.hurt = 10 + zero", "left its declared range"),
        ("total = nobody.hurt", "found none"),
        ("total = number(Mood(3 + zero))", "left its declared range"),
        ("total = count(1..64 + zero)", "left its declared range"),
        ("total = count(dice - 3)", "lacked the die"),
        ("total = count(roll 256 of d1)", "no room"),
        ("total = sum of 2147483647 for n in 1..2", "past 32 bits"),
        ("total = random one of (2..1)", "nothing to choose"),
        ("total = silent(1)", "without giving its result"),
        ("ann.tags += Blue", "changing tags"),
        ("ann.face = 1", "left its declared range"),
    ],
)
def test_a_fault_aborts_the_battle_and_names_its_line(play, reason):
    found = abort_of(play, RULES + "die d1: 1\nfunction silent(n: number): number:\n  if n > 1: return n")
    assert reason in found
    assert ("more.rules:15" if "silent" in play else "small.rules:23") in found


EDGES = [-(2**31), -(2**31) + 1, -46341, -7, -2, -1, 0, 1, 2, 7, 46341, 2**31 - 1]
OPERATIONS = {
    "x + y": lambda x, y: x + y,
    "x - y": lambda x, y: x - y,
    "x * y": lambda x, y: x * y,
    "x / y": lambda x, y: x // y if y else None,
    "x mod y": lambda x, y: x % y if y else None,
    "-x": lambda x, y: -x,
    "abs(x)": lambda x, y: abs(x),
    "x / -4 + x mod 8": lambda x, y: x // -4 + x % 8,
}


@pytest.mark.parametrize("engine", ["reference", pytest.param("compiled", marks=pytest.mark.slow)])
def test_arithmetic_at_its_edges(engine):
    play = "".join(f"if which == {n}: total = {text}\n" for n, text in enumerate(OPERATIONS))
    options = "option x: number\noption y: number\noption which: 0..9"
    played = game(play + 'say "{total}"', options, engine=engine)
    for (which, operation), x, y in product(enumerate(OPERATIONS.values()), EDGES, EDGES):
        state = played.start(["Ann", "Bob"], seed=1, options={"x": x, "y": y, "which": which})
        expected = operation(x, y)
        fits = expected is not None and -(2**31) <= expected < 2**31
        assert (state.status, notes(state)) == (("drawn", [str(expected)]) if fits else ("aborted", []))
