from collections import Counter

import pytest

from cardwright.toolkit import machine_of
from embedding import ROOT, loaded, wander

SIDES = ["Heap", "Handful"]


def played(game, seed):
    return wander(game.start(SIDES, seed=seed), seed % 13, seed)


@pytest.mark.parametrize("seed", range(26))
def test_a_redeal_keeps_the_view_and_forgets_the_truth(shells, seed):
    state = played(shells, seed)
    for player in (0, 1):
        other = state.resample(player, seed)
        assert other.view(player) == state.view(player)
        assert machine_of(other).dump()[72:] != machine_of(state).dump()[72:]
        assert machine_of(other.resample(player, 99)).dump() == machine_of(state.resample(player, 99)).dump()


@pytest.mark.parametrize("seed", range(13))
def test_both_engines_deal_alike(shells, seed):
    states = [played(game, seed) for game in (shells, loaded(ROOT / "tests" / "fixtures" / "shells"))]
    compiled, reference = (state.resample(seed % 2, seed) for state in states)
    assert compiled.view(None) == reference.view(None)
    assert wander(compiled, 20).view(None) == wander(reference, 20).view(None)


@pytest.mark.parametrize("seed", range(5, 13))
def test_a_zone_goes_where_its_piece_goes(shells, seed):
    variables = machine_of(played(shells, seed).resample(0, seed)).variables()
    zones = variables["Shell.zones"]
    assert all(zones[zone] >> piece & 1 for piece, zone in enumerate(variables["Shell.zone"][:74]))
    assert sum(mask.bit_count() for mask in zones) == 74


def test_pieces_with_no_owner_stay_in_their_zone(shells):
    state = played(shells, 3)
    zones = machine_of(state).variables()["Shell.zone"][68:74]
    assert len(set(zones)) == 2
    assert all(
        machine_of(state.resample(0, seed)).variables()["Shell.zone"][68:74] == zones for seed in range(20)
    )


def test_each_card_with_the_same_back_and_owner_is_as_likely(shells):
    state = wander(shells.start(SIDES, seed=4), 12)
    prizes = Counter(machine_of(state.resample(0, seed)).variables()["prize"][0] for seed in range(2000))
    hidden = [found for found in state.view(0)["pieces"] if found["name"] is None and found["owner"] == 1]
    is_red = machine_of(state).variables()["prize"][0] >= 64
    assert len(prizes) == sum(("Red" in found["tags"]) == is_red for found in hidden) > 1
    assert all(prize >= 60 and (prize >= 64) == is_red for prize in prizes)
    assert list(prizes.values()) == pytest.approx([2000 / len(prizes)] * len(prizes), abs=100)
