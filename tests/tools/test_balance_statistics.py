import math
import random
from itertools import combinations, permutations

import numpy as np
import pytest

from cardwright_tools.balancing.statistics import (
    Difference,
    Meeting,
    expected_ratings,
    ratings,
    really_moved,
    sampling_reaches,
)


def test_ratings_recover_known_strengths_in_spite_of_a_first_seat_edge():
    true, edge, battles = [1300, 1450, 1550, 1700], 60, 10**6
    meetings = [
        Meeting(a, b, battles / (1 + 10 ** ((true[b] - true[a] - edge) / 400)), battles)
        for a, b in permutations(range(4), 2)
    ]
    found, errors = ratings(4, meetings)
    assert list(found) == pytest.approx(true, abs=0.1)
    assert all(0 < error < 1 for error in errors)


def test_intervals_from_two_samples_of_opponents_overlap_though_most_matchups_are_one_sided():
    dice, size = random.Random(1), 80
    chances = {}
    for one, other in combinations(range(size), 2):
        chances[one, other] = 1 / (1 + math.exp((other - one) * 0.4 + dice.gauss(0, 3)))
    found = []
    for _ in range(2):
        pairs = dice.sample(list(chances), 6 * size)
        meetings = [
            meeting
            for one, other in pairs
            for won in [round(1000 * chances[one, other])]
            for meeting in (Meeting(one, other, won, 1000), Meeting(other, one, 1000 - won, 1000))
        ]
        found.append((ratings(size, meetings)[0], sampling_reaches(size, meetings, 0.85)))
    (first, first_reach), (second, second_reach) = found
    assert np.mean(abs(first - second) < first_reach + second_reach) >= 0.9
    assert np.median(first_reach) < first.std()


def test_one_that_never_loses_has_a_finite_rating():
    (best, worst), _ = ratings(2, [Meeting(0, 1, 1000, 1000), Meeting(1, 0, 0, 1000)])
    assert math.isfinite(best)
    assert best > worst + 1000


def test_a_free_card_is_expected_to_be_weak_and_an_outlier_does_not_bend_the_curve():
    costs = [*range(10), 2]
    fair = [1000 + 400 * math.log(1 + cost) for cost in costs]
    assert list(expected_ratings(np.array([*fair[:-1], 2500]), [], costs)) == pytest.approx(fair, abs=25)


def test_chance_alone_is_called_a_change_about_one_time_in_twenty():
    dice, alarms = random.Random(1), 0
    for _ in range(1000):
        difference = Difference()
        for _ in range(2):
            difference.add([round(dice.gauss(0, 8)) for _ in range(8)], 1000)
        alarms += difference.p_value < 0.05
    assert 30 <= alarms <= 70


def test_holm_stops_at_the_first_that_is_too_likely():
    assert really_moved([0.04, 0.001, 0.015, 0.03]) == [False, True, True, False]
