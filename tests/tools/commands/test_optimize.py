from itertools import combinations

import pytest

import cardwright
from cardwright_tools.batches.jobs import JobRunner, Stopped, Terms
from cardwright_tools.batches.journal import Journal
from cardwright_tools.batches.local import in_this_thread
from cardwright_tools.optimizing.finals import Request, optimize
from cardwright_tools.valuing.arena import Arena
from drafting import ONE_OF_EACH, card, write_draft

QUICK = ("--engine", "reference", "--seed", 1)
BUDGET = [
    'if count(all) > 3: refuse "An army has three cards at most."',
    'if (sum of c.Cost for c in all) > 9: refuse "An army costs 9 at most."',
    ONE_OF_EACH,
]
# Might, cost and Rally. The mightiest card is in no good army, and the best army needs the feeblest.
CARDS = {"Ogre": (9, 9, 0), "Knight": (5, 5, 0), "Pike": (3, 3, 0), "Bow": (4, 3, 0), "Flag": (0, 3, 3)}


@pytest.fixture
def draft(tmp_path):
    cards = [card(name, *stats[:2], line=f"Rally ({stats[2]})") for name, stats in CARDS.items()]
    return write_draft(tmp_path / "draft", BUDGET, [*cards, "army Levy\n  Pike\n  Knight\n"])


def names(army):
    return set(army["side"].split(" + "))


def test_it_finds_the_army_that_a_full_list_shows_to_be_best(cli, draft):
    def might(army):
        return sum(CARDS[name][0] + CARDS[name][2] * (len(army) - 1) for name in army)

    armies = [army for size in (1, 2, 3) for army in combinations(CARDS, size)]
    best = max((army for army in armies if sum(CARDS[name][1] for name in army) <= 9), key=might)
    first = cli("optimize", draft, "-n", 1200, "--top", 2, "--json", *QUICK).json["armies"][0]
    assert names(first) == set(best)
    # With 13 against 8, only a 1 against a 6 fails to win.
    (levy,) = first["against_listed"]
    assert (might(best), levy["army"]) == (13, "Levy")
    assert levy["interval"][0] < 35 / 36 < levy["interval"][1]


def test_it_climbs_to_the_best_of_a_pool_that_is_too_large_to_list(cli, tmp_path):
    muster = ['if count(all) != 3: refuse "An army has three cards."', ONE_OF_EACH]
    cards = [*(card(f"Levy {n}", 1) for n in range(27)), *(card(f"Lord {n}", 3) for n in range(3))]
    folder = write_draft(tmp_path / "draft", muster, cards)
    result = cli("optimize", folder, "-n", 3000, "--top", 1, "--json", *QUICK).json
    assert sum(name.startswith("Lord") for name in names(result["armies"][0])) >= 2


def test_the_armies_are_as_the_user_wishes(cli, tmp_path):
    folder = write_draft(tmp_path / "draft", [], [card("Ogre", 9), card("Knight", 5), card("Page", 0)])
    wishes = ("--cards", 2, "--copies", 1, "--with", "page")
    armies = cli("optimize", folder, *wishes, "-n", 300, "--json", *QUICK).json["armies"]
    assert names(armies[0]) == {"Ogre", "Page"}
    assert all("Page" in names(army) and army["cards"] <= 2 for army in armies)


def test_where_the_rules_set_no_limit_an_army_is_no_larger_than_a_listed_one(cli, tmp_path):
    folder = write_draft(tmp_path / "draft", [], [card("Ogre", 9), card("Page", 0), "army Pair\n  2x Page\n"])
    ran = cli("optimize", folder, "-n", 300, "--top", 1, *QUICK)
    assert "\n   2x Ogre\n" in ran.out
    assert "at most 2 of the kind Card" in ran.err


def test_aborted_battles_are_neither_lost_nor_drawn(cli, tmp_path):
    muster = ['if count(all) != 1: refuse "An army is one card."']
    jinx = 'if (any c in Card where c.Cost == 1): refuse "It is jinxed."'
    cards = [card("Ogre", 12), card("Page", 0), card("Jinx", 20, cost=1)]
    ran = cli("optimize", write_draft(tmp_path / "draft", muster, cards, jinx), "-n", 600, "--json", *QUICK)
    assert [army["side"] for army in ran.json["armies"]] == ["Ogre", "Page"]
    ogre = ran.json["armies"][0]
    assert ogre["aborted"] > 0
    # It always beats the Page, and beats itself 15 times in 36.
    assert ogre["win_rate"] == pytest.approx((1 + 15 / 36) / 2, abs=0.2)
    assert "It is jinxed" in ran.json["abort_reason"]


def test_a_stopped_run_goes_on_to_the_same_result(draft):
    runner = JobRunner([cardwright.load(draft, engine="reference")], Terms(None, {}, ["standard"]))
    request, played = Request(battles=200), []

    def run(progress):
        def player(tasks):
            played.extend(tasks)
            return in_this_thread(runner)(tasks)

        played.clear()
        journal = Journal(runner, 1, str(draft))
        return optimize(Arena(runner, lambda tasks: journal.play(tasks, player), progress), request, 1)

    with pytest.raises(Stopped):
        run(lambda stage, done, size: stage != "Confirming")
    result = run(None)
    assert result == optimize(Arena(runner), request, 1)
    # All that was left were the other fresh opponents, and the one listed army.
    assert len(played) == result["opponents"] - 1 + 1


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (("--with", "Ogr"), 'Did you mean "Ogre"?'),
        (("--with", "Ogre", "--with", "Pike"), "An army costs 9 at most."),
        (("--policy", "random", "--policy", "standard"), "Give one --policy"),
    ],
)
def test_a_wrong_request_gets_advice(cli, draft, arguments, advice):
    ran = cli("optimize", draft, *arguments, "-n", 50, *QUICK)
    assert ran.status != 0
    assert advice in ran.err


def test_where_each_seat_has_its_own_sort_of_army_the_first_is_built(cli, tmp_path):
    muster = [
        'if count(all) != 1: refuse "An army is one card."',
        'if (first(all) is Red) != (player == Player(0)): refuse "Red attacks, and Blue defends."',
    ]
    cards = [card(f"{clan} {n}", n, about=f"Soldier, {clan}") for clan in ("Red", "Blue") for n in (0, 6)]
    listed = ["army Reds\n  Red 0\n", "army Blues\n  Blue 0\n"]
    folder = write_draft(tmp_path / "draft", muster, [*cards, *listed])
    best, other = cli("optimize", folder, "-n", 200, "--json", *QUICK).json["armies"]
    assert (best["side"], other["side"]) == ("Red 6", "Red 0")
    assert [(rival["army"], rival["win_rate"]) for rival in best["against_listed"]] == [("Blues", 1)]
