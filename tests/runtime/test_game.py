import subprocess
import sys

import pytest

import cardwright
from cardwright.contract.errors import UsageError
from embedding import OUTPOSTS, SIDES, STANDOFF, edited, loaded, options, piece, texts


def test_the_runtime_imports_the_standard_library_alone():
    script = (
        "import sys; before = set(sys.modules); from cardwright import *; "
        "print(*{name.partition('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["cardwright"]


def test_a_game_lists_its_names(game):
    assert (game.name, sorted(game.armies), game.modes) == ("outposts", SIDES, ["duel"])
    assert sorted(game.cards) == ["Briar", "Drummer", "Gambler", "Lookout", "Nettle", "Porter"]


@pytest.mark.parametrize("policy", ["standard", "random"])
def test_battle_k_is_the_kth_battle_of_the_simulation(game, policy):
    winners = []
    for battle in range(30):
        state = game.start(SIDES, seed=5, battle=battle)
        state.playout(policy)
        winners.append(state.winner)
    result = game.simulate(SIDES, 30, seed=5, policy=policy)
    assert (*result.wins, result.draws) == tuple(map(winners.count, (0, 1, None)))
    assert len(set(winners)) > 1


def test_counts_depend_on_the_seed_alone(game):
    def counts(game, **settings):
        result = game.simulate(SIDES, 60, policy="random", **settings)
        return result.wins, result.draws, result.measures

    expected = counts(loaded(OUTPOSTS), seed=3)
    assert counts(game, seed=3, threads=1) == counts(game, seed=3, threads=3) == expected
    assert counts(game, seed=4) != expected


def test_a_side_is_an_army_a_joined_text_or_a_list(game):
    ways = ["North", "briar + LOOKOUT + 1x Gambler", ["Briar", '"Lookout"', "Gambler"]]
    assert len({tuple(texts(game.start([way, "South"], seed=1))) for way in ways}) == 1


def test_options_and_positions_set_the_battle_up(game):
    state = game.start(SIDES, seed=1, options={"turns": 1}, position=STANDOFF + "Porter has damage 1")
    assert piece(state, "Porter")["fields"] == {"damage": 1, "hex": "b3"}
    assert options(state) == ["post Gambler", "shoot Nettle", "shoot Porter", "spy"]
    state.apply(state.legal_actions()[-1])
    assert state.status == "drawn"


def test_copies_are_numbered_apart_from_a_card_that_has_such_a_name(tmp_path):
    game = cardwright.load(edited(tmp_path, changes=[("Porter", "Briar #2")]), engine="reference")
    state = game.start(["2x Briar", "Briar #2"], seed=1)
    assert len({found["name"] for found in state.view(None)["pieces"]}) == 3


def test_an_edited_game_loads_beside_the_old_one(tmp_path, engine):
    old = cardwright.load(edited(tmp_path), engine=engine)
    new = cardwright.load(edited(tmp_path, changes=[("Health 2", "Health 7")]), engine=engine)
    healths = [piece(game.start(SIDES, seed=1), "Briar")["stats"]["Health"] for game in (old, new)]
    assert healths == [2, 7]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"sides": ["North", "Soth"]}, 'Did you mean "South"?'),
        ({"sides": ["North"]}, "takes 2 sides, not 1"),
        ({"sides": "North"}, "as a list"),
        ({"sides": ["North", 3]}, "A side is a text"),
        ({"sides": ["North", []]}, "at least one card"),
        ({"sides": ["North", "20x Porter"]}, "room for 16"),
        ({"seed": -1}, "The seed must be"),
        ({"seed": 1.5}, "The seed must be"),
        ({"mode": "dual"}, 'Did you mean "duel"?'),
        ({"options": {"turn": 3}}, 'Did you mean "turns"?'),
        ({"options": {"turns": 31}}, "from 1 to 30"),
        ({"options": [1]}, "as a dictionary"),
        ({"chance": "dice"}, '"auto" or "manual"'),
        ({"position": "\nBriar has damage 10"}, "Line 2 of the position: damage must be from 0 to 9"),
        ({"position": "Brier has damage 1"}, 'Did you mean "Briar"?'),
    ],
)
def test_a_wrong_set_up_is_explained(game, arguments, message):
    with pytest.raises(cardwright.Error) as caught:
        game.start(**{"sides": SIDES, **arguments})
    assert message in str(caught.value)


@pytest.mark.parametrize(
    "source",
    [None, 3, [], [b"x"], "", "\0", "x" * 5000, "no/such/folder"],
    ids=lambda source: repr(source)[:20],
)
def test_a_wrong_source_is_an_error(source):
    with pytest.raises(cardwright.Error):
        cardwright.load(source)


def test_a_compile_error_carries_its_diagnostics(tmp_path):
    with pytest.raises(cardwright.CompileError) as caught:
        cardwright.load(edited(tmp_path, changes=[("• Keen", "• Kean")]), engine="reference")
    [found] = [found for found in caught.value.diagnostics if found.severity == "error"]
    assert (found.line, found.source.strip()) == (13, "• Kean")


def test_a_function_can_be_a_policy(game):
    seats = []

    def spy(state):
        seats.append(state.player)
        return state.legal_actions()[-1]

    result = game.simulate(SIDES, 4, seed=1, policy=[spy, "standard"])
    assert set(seats) == {0}
    # It never posts a guard, so nobody is ever shot.
    assert (result.draws, result.measures) == (4, {"losses": {0: 4}})
    with pytest.raises(cardwright.IllegalAction):
        game.simulate(SIDES, 4, policy=lambda state: -1)


@pytest.mark.parametrize("policy", ["standrad", "search", "search:0", "best", ["random"] * 3, [], None])
def test_a_wrong_policy_is_refused(game, policy):
    with pytest.raises(UsageError):
        game.simulate(SIDES, 1, policy=policy)


def test_progress_can_stop_a_simulation_which_reports_the_battles_played(game):
    stopped = game.simulate(SIDES, 10**15, seed=1, specialize=False, progress=lambda done: not done)
    assert 0 < stopped.battles < 10**15
    assert stopped.wins == game.simulate(SIDES, stopped.battles, seed=1, specialize=False).wins
