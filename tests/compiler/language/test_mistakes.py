"""One run finds every mistake, and no mistake brings others with it. `test_snapshots` has the wording."""

import pytest

from small_games import errors


def found(rules):
    return [(error.line, error.code) for error in errors("nothing", rules)]


def test_one_run_finds_mistakes_of_every_stage():
    rules = """
        function a: number = 1 +
        function b: number = true
        to c:
          total = nobody
          ann.Might = 2
          stop
        function d: number = roll d6

    """
    assert sorted(found(rules)) == [
        (2, "syntax"),
        (3, "wrong-type"),
        (5, "unknown-name"),
        (6, "not-assignable"),
        (7, "misplaced"),
        (8, "cannot-act"),
    ]


@pytest.mark.parametrize(
    ("mistake", "uses"),
    [
        ("function f(: number = 1", "function g: number = f(1) + f(2)"),
        ("function f(x: Nope): number = 1", "function g: number = f(1)"),
        ("constant c = 1 / 0", "function g: number = c\nconstant d = c + 1"),
        ("constant c = c", "function g: number = c"),
        ("state s: Nope", "to g: s = s + 1"),
        ("enum E: x, x", "function g(e: E): E = e"),
        ("enum E: x, y, x", "function g: number = number(y)"),
        ("square grid G: 99 by 2", "state s: G\nfunction g: number = number(z2)"),
        ("tags T: Tall, tall", "function g: flag = ann is Tall or ann is T"),
        ("kind K up to 0:\n  printed Size\n  worn: flag", "type Thing of K\nfunction g(k: K): flag = k.worn"),
        ("die d: 3..1", "to g: total = roll d"),
        ("each Unit:\n  odd: Nope", "to g: ann.odd = bob.odd"),
        ("zone pile of Nope", "to g: put ann into pile"),
        ("each Unit:\n  parts arm of Nope as arms", "function g: number = count(ann.arms)"),
        ("event e(x: Nope)", "on e(_): nothing\nto g: e(1)"),
        ("vocabulary v: Nope", 'v "a" = 1\nkeyword "K {x: v}"'),
        ('keyword "K {x: Nope}"', 'function g: flag = ann has "K"'),
        ("to f:\n  let x = nope", "  total = x\n  x += 1"),
        ("to f:\n  Player(0) chooses x from nope", "  total = x"),
    ],
)
def test_using_what_was_declared_wrongly_is_no_further_mistake(mistake, uses):
    assert len(found(mistake)) == 1
    assert found(f"{mistake}\n{uses}") == found(mistake)


@pytest.mark.parametrize(
    "line",
    [
        "ann.total = 3",
        "total = hurt",
        "total = Might",
        "total = d6",
        "total = roll ann",
        'if ann has "": stop',
    ],
)
def test_a_name_that_means_something_elsewhere_is_still_unknown_here(line):
    assert found(f"to f:\n  while true:\n    {line}") == [(4, "unknown-name")]


@pytest.mark.parametrize("clause", ["reminder", "called"])
def test_a_second_clause_does_not_replace_the_first_in_silence(clause):
    assert found(f'keyword "K":\n  {clause} "a"\n  {clause} "b"') == [(4, "duplicate")]


def test_a_local_must_say_whether_it_is_a_zone_or_its_pieces():
    assert found("zone heap of Unit\nto f:\n  let held = heap") == [(4, "ambiguous")]
    assert (
        found("zone heap of Unit\nto f:\n  let held: set of Unit = heap\n  let place: zone of Unit = heap")
        == []
    )
