"""The reference engine runs rules as Python, whose own limits on nesting are below those of the language."""

import json

import pytest

import cardwright
from cardwright.toolkit import machine_of
from small_games import notes, said, start


def nested(heads, *lines):
    opening = [f"{'  ' * depth}{head}" for depth, head in enumerate(heads)]
    return "\n".join([*opening, *(f"{'  ' * len(heads)}{line}" for line in lines)]) + "\n"


def loops(depth):
    return [f"for x{n} in 1..1 + zero:" for n in range(depth)]


def test_an_expression_may_be_deeper_than_python_parses():
    value = "total"
    for _ in range(70):
        value = f"({value} + 1)"
    assert said(f'total = {value}\nsay "{{total}}"') == ["70"]


def test_a_result_is_returned_from_under_many_tests_and_loops():
    heads = [*["if n > 0:"] * 48, *loops(20), "for k in 1..9:", "if k * k > n:"]
    body = "".join(f"  {line}\n" for line in nested(heads, "return k").splitlines())
    rules = f"function root(n: number): number:\n{body}  return -1"
    assert said('say "{root(10 + zero)} {root(zero)} {root(99 + zero)}"', rules) == ["4 -1 -1"]


def test_a_deep_loop_is_left_and_continued_from_deeper_tests():
    tests = ["if zero == 0:"] * 45
    inner = nested(tests, "if k == 2: skip", "if k == 5: stop", "total += k").splitlines()
    play = nested([*loops(25), "for k in 1..9:"], *inner) + 'say "{total}"'
    assert said(play) == [str(1 + 3 + 4)]


def test_a_battle_waits_and_goes_on_under_many_loops():
    play = nested([*loops(25), "for k in 1..3:"], "total = total * 10 + roll d6") + 'say "{total}"'
    state = start(play, chance="manual")
    for face in (4, 1, 6):
        state = state.clone()
        state.apply(face - 1)
    assert notes(state) == ["416"]


@pytest.mark.parametrize(
    "forge", [lambda frames: frames[:1], lambda frames: frames[::-1], lambda frames: frames * 2]
)
def test_frames_that_no_call_could_leave_are_refused(forge):
    machine = machine_of(start("throw", "to throw: total = roll d6", chance="manual"))
    state, streams, frames, *rest = json.loads(machine.dump())
    machine.load(json.dumps([state, streams, frames, *rest]).encode())
    with pytest.raises(cardwright.Error, match="altered"):
        machine.load(json.dumps([state, streams, forge(frames), *rest]).encode())
