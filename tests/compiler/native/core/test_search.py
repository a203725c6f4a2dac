import pytest

from cardwright.toolkit import machine_of
from embedding import SKIRMISH, loaded, wander

MIRROR = ["Treants + Changelings + Rogues + Giant Trolls + Gorgons"] * 2


def nim(puzzles, size):
    return puzzles.start(options={"puzzle": "nim", "size": size}, seed=1)


@pytest.mark.parametrize("size", [5, 6, 7, 9, 10, 11])
def test_it_finds_the_winning_move_in_nim(puzzles, size):
    state = nim(puzzles, size)
    assert state.describe(state.suggest("search:5000")) == f"take {size % 4}"


def test_it_plays_for_the_objective_of_a_mode(puzzles):
    for heap, wanted in ((4, "do not hold"), (36, "hold")):
        state = puzzles.start(mode="pig", position=f"heap is {heap}", seed=1)
        assert state.describe(state.suggest("search:2000")) == wanted


def test_it_does_not_know_the_coming_dice(puzzles):
    result = puzzles.simulate(battles=4000, seed=1, policy="search:20", options={"puzzle": "call the coin"})
    assert result.wins[0] == pytest.approx(2000, abs=130)


def test_it_does_not_peek_even_where_the_standard_policy_does(shells):
    def wins(policy):
        return shells.simulate(["10x Plain + 10x Spotted"] * 2, 600, seed=1, policy=[policy, "random"]).wins[
            0
        ]

    assert wins("standard") == 600
    assert wins("search:20") == pytest.approx(300, abs=55)


@pytest.mark.parametrize("seed", range(20))
def test_its_choice_is_the_same_whatever_the_hidden_cards(shells, seed):
    state = wander(shells.start(["Handful"] * 2, seed=seed), seed % 13, seed)
    twins = [state.resample(state.player, other) for other in range(4)]
    for twin in twins:
        machine_of(twin).set_streams(machine_of(state).streams())
    assert {machine_of(twin).decide(104) for twin in twins} == {machine_of(state.clone()).decide(104)}


def test_it_draws_on_its_own_seats_stream_alone(puzzles):
    state = nim(puzzles, 9)
    before = machine_of(state).streams()
    machine_of(state).advance([104, 0])
    assert [old != new for old, new in zip(before, machine_of(state).streams(), strict=True)][:3] == [
        False,
        True,
        False,
    ]


def test_a_seed_gives_the_same_battles_however_they_are_played():
    game, sides, policy = loaded(SKIRMISH, "compiled"), ["Embers", "Tides"], ["search:30", "standard"]
    one, three = (game.simulate(sides, 12, seed=3, policy=policy, threads=n) for n in (1, 3))
    assert (one.wins, one.measures) == (three.wins, three.measures)
    states = [game.start(sides, seed=3, battle=number) for number in range(12)]
    for state in states:
        state.playout(policy)
    assert [sum(state.winner == seat for state in states) for seat in (0, 1)] == one.wins
    assert states[0].events()[-1].fields["winner"] == states[0].winner


@pytest.mark.slow
@pytest.mark.parametrize(("rival", "share"), [("random", 0.7), ("standard", 0.5)])
def test_it_wins_a_mirror_match_of_final_war(rival, share):
    game, won, lost = loaded("finalwar", "compiled"), 0, 0
    for seat, policy in enumerate((["search:1000", rival], [rival, "search:1000"])):
        wins = game.simulate(MIRROR, 100, seed=seat, policy=policy).wins
        won, lost = won + wins[seat], lost + wins[1 - seat]
    assert won >= share * (won + lost)
