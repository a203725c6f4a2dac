import random
from itertools import product

import pytest

from cardwright_tools.armies.meetings import Record, interval
from drafting import ONE_OF_EACH, card, write_draft

QUICK = ("--engine", "reference", "--seed", 1, "--json")
RIVALS = {f"Rival {n}": n for n in range(10)}


def chance(lead):
    return sum(ours + lead > theirs for ours, theirs in product(range(6), repeat=2)) / 36


def draft(tmp_path, muster, *cards):
    rivals = (card(name, might, cost=might) for name, might in RIVALS.items())
    return write_draft(tmp_path / "draft", muster, [*rivals, *cards])


def test_a_lone_card_meets_each_of_the_others(cli, tmp_path):
    folder = draft(tmp_path, [], card("Hero", 3))
    result = cli("tune", folder, "Hero", "--vary", "Hero.Might=2,5,8", "-n", 400, *QUICK).json
    for point, might in zip(result["points"], (2, 5, 8), strict=True):
        exact = sum(chance(might - other) for other in RIVALS.values()) / len(RIVALS)
        assert point["interval"][0] < exact < point["interval"][1] < point["interval"][0] + 0.16
    assert result["nearest"] == [{"Hero.Might": 5}]


def test_a_card_that_cannot_be_fielded_alone_plays_in_random_armies(cli, tmp_path):
    muster = ['if count(all) != 2: refuse "An army has two cards."']
    folder = draft(tmp_path, muster, card("Flag", 0, line="Rally (1)"))
    result = cli("tune", folder, "Flag", "--vary", "Flag.(1)=0,30", "-n", 60, *QUICK).json
    assert result["field"]["in_armies"]
    weak, strong = (point["win_rate"] for point in result["points"])
    assert weak < 0.5 < strong == 1


def test_a_dearer_card_leaves_less_for_the_rest_of_its_army(cli, tmp_path):
    budget = 'if count(all) != 2 or (sum of c.Cost for c in all) > 10: refuse "Two cards, for 10."'
    folder = draft(tmp_path, [budget, ONE_OF_EACH], card("Hero", 5, cost=5))
    result = cli("tune", folder, "Hero", "--vary", "Hero.Cost=0,10", "-n", 100, *QUICK).json
    cheap, dear = result["points"]
    assert dear["interval"][1] < cheap["interval"][0]
    fixed = cli("tune", folder, "Hero + Rival 4", "--vary", "Hero.Cost=6,7", "-n", 10, *QUICK).json
    assert fixed["refused"] == [{"values": {"Hero.Cost": 7}, "reason": "Two cards, for 10."}]


def test_the_opponents_have_a_varied_card_that_the_side_lacks(cli, tmp_path):
    folder = draft(tmp_path, [], card("Hero", 10))
    result = cli("tune", folder, "Hero", "--vary", "Rival 1.Might=0,20", "-n", 20, *QUICK).json
    assert result["field"]["opponents_have"] == ["Rival 1"]
    assert [point["win_rate"] for point in result["points"]] == [1, 0]


@pytest.mark.parametrize("rate", [0.5, 0.9, 0.98])
def test_an_interval_covers_the_draw_of_opponents(rate):
    """Each opponent is always beaten or never, so its twenty battles tell no more than one."""
    dice, held = random.Random(1), 0
    for _ in range(300):
        low, high = interval([Record(20) if dice.random() < rate else Record(0, 0, 20) for _ in range(80)])
        held += low <= rate <= high
    assert held >= 0.92 * 300
