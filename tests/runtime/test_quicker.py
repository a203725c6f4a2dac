"""Whichever of a specialised and a general module is quicker plays nearly all battles, and each just once."""

import pytest

from cardwright import _quicker
from cardwright.toolkit import Quicker


@pytest.mark.parametrize(("costs", "quicker"), [((1e-6, 3e-6), 0), ((3e-6, 2e-6), 1)])
def test_the_quicker_way_plays(monkeypatch, costs, quicker):
    clock, played = [0.0], ([], [])
    monkeypatch.setattr(_quicker.time, "thread_time", lambda: clock[0])

    def way(number):
        def playouts(seed, first, count, codes):
            clock[0] += count * costs[number]
            played[number].extend(range(first, first + count))
            return [count]

        return playouts

    playouts = Quicker(way(0), way(1))
    assert [playouts(1, first, 5000, [1, 1]) for first in range(0, 500_000, 5000)] == [[5000]] * 100
    assert sorted(played[0] + played[1]) == list(range(500_000))
    assert len(played[quicker]) > 470_000
