import random
from collections import Counter

import pytest

import cardwright
from cardwright_tools.armies import ArmyBuilder, Pick, swaps, with_added, without
from drafting import ONE_OF_EACH, card, write_draft

CLANS = [
    'if count(every c in all where c is Captain) != 1: refuse "An army has one captain."',
    'if count(every t in Clan where (any c in all where t in c.tags)) > 1: refuse "Clans do not mix."',
    'if count(every c in all where c is Soldier) != 3: refuse "An army has three soldiers."',
    ONE_OF_EACH,
]


def clan(name):
    soldiers = (card(f"{name} {n}", n, about=f"Soldier, {name}") for n in range(1, 6))
    return [card(f"{name} Chief", 1, about=f"Captain, {name}"), *soldiers]


def builder_of(folder, muster, cards):
    game = cardwright.load(write_draft(folder / "draft", muster, cards), engine="reference")
    return game, ArmyBuilder(game)


def test_a_field_reaches_a_clan_that_no_listed_army_has(tmp_path):
    listed = "army Reds\n  Red Chief\n  Red 1\n  Red 2\n  Red 3\n"
    game, builder = builder_of(tmp_path, CLANS, [*clan("Red"), *clan("Blue"), listed])
    field = builder.field(40, seed=1)
    assert {pick.card for army in field for pick in army.picks} == set(game.cards)
    for army in field:
        names = sorted(pick.card for pick in army.picks)
        assert len(set(names)) == 4
        assert names[-1].endswith("Chief")
        assert len({name.split()[0] for name in names}) == 1
    assert builder.field(5, seed=1, first=35) == field[35:] != builder.field(5, seed=2, first=35)


def test_a_deck_of_a_fixed_size_is_found_with_no_army_to_follow(tmp_path):
    muster = [
        'if count(all) != 20: refuse "A deck has 20 cards."',
        'for c in all where count(every o in all where o.card == c.card) > 3: refuse "Three at most."',
    ]
    _, builder = builder_of(tmp_path, muster, [card(f"No. {n}", n) for n in range(12)])
    field = builder.field(6, seed=1)
    assert len(set(field)) == 6
    assert all(len(army) == 20 and max(Counter(army.picks).values()) <= 3 for army in field)
    assert without(builder, field[0], 0) is None
    (other,) = swaps(builder, field[0], 0, random.Random(1))
    assert other.picks[1:] == field[0].picks[1:]
    assert other.picks[0] != field[0].picks[0]


def test_a_card_that_needs_a_bearer_is_given_one(tmp_path):
    muster = [
        "for c in all where c is Charm:",
        '  if no h in all where h is Captain and h.place == c.place - 1: refuse "{c} follows a captain."',
    ]
    cards = [
        card("Pike", 1),
        card("Bow", 1),
        card("Chief", 1, about="Captain"),
        card("Ring", 1, about="Charm"),
    ]
    _, builder = builder_of(tmp_path, muster, [*cards, "army Levy\n  Pike\n  Bow\n"])
    for army in builder.containing("Ring", 5, seed=1):
        place = army.places("Ring")[0]
        assert army.picks[place - 1].card == "Chief"
        assert without(builder, army, place) == army.removed(place)
    assert with_added(builder, builder.read("Levy"), Pick("Ring"), random.Random(1)) is None


def test_a_set_with_no_legal_army_is_told_why(tmp_path, monkeypatch):
    monkeypatch.setattr("cardwright_tools.armies.models._STEPS_FROM_NOTHING", 200)
    with pytest.raises(cardwright.Error, match=r"(?s)No legal army.*An army has one captain\."):
        builder_of(tmp_path, CLANS, clan("Red")[1:])


def test_any_army_is_read_back_from_its_side(tmp_path):
    names = ["Salt", "Pepper", "Salt + Pepper", "2x Salt", "deck: Salt", "Salt (Few)"]
    _, builder = builder_of(tmp_path, [], [card(name, 1) for name in names])
    dice = random.Random(1)
    for _ in range(100):
        picks = [Pick(dice.choice(names), "", dice.choice(("main", "deck"))) for _ in range(5)]
        assert builder.read(builder.pool.army(picks).side).picks == tuple(picks)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["finalwar", "heroes3", "underworlds", "mythic"])
def test_each_bundled_game_has_a_varied_field_that_can_be_played(name):
    game = cardwright.load(name)
    field = ArmyBuilder(game).field(40, seed=1)
    assert len(set(field)) > 35
    played = game.simulate_many(
        [[a.side, b.side] for a, b in zip(field[::2], field[1::2], strict=True)], 2, seed=1
    )
    assert [result.aborted for result in played] == [0] * 20
