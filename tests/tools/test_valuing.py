"""Each card's worth in context, on the reference engine."""

import random
import shlex
import shutil
from pathlib import Path

import pytest

import cardwright
from cardwright_tools.balancing import whole
from cardwright_tools.batches.jobs import JobRunner, Stopped, Terms
from cardwright_tools.valuing.appraisal import appraise
from cardwright_tools.valuing.arena import Arena, Bout, Effort
from cardwright_tools.valuing.contexts import Contexts
from cardwright_tools.valuing.findings import value_cards
from cardwright_tools.valuing.norms import Peer, norms
from cardwright_tools.valuing.pace import Probe, affordable_share
from cardwright_tools.valuing.samples import Estimate, estimate
from cardwright_tools.valuing.skill import skill_verdict
from cardwright_tools.valuing.traits import read_pricing
from wagers import charm, score, troop, write_wager

CLONES = [troop(name, 1) for name in ("Ash", "Birch", "Cedar", "Elm")]
QUICK = ("--engine", "reference", "--seed", 1)


@pytest.fixture
def valued(tmp_path):
    def run(cards, share=0.1, check_with=None, **rules):
        game = cardwright.load(write_wager(tmp_path / "wager", cards, **rules), engine="reference")
        runner = JobRunner([game], Terms(None, {}, ["standard"]))
        pricing = read_pricing(runner.project().rules, None, None)
        found = value_cards(Arena(runner), Contexts.of(runner, 1), pricing, Effort(share), 0, check_with)
        return found, {card["name"]: card for card in found["cards"]}

    return run


def outliers(cards):
    return {name: card["outlier"] for name, card in cards.items() if card["outlier"]}


def test_cards_that_differ_only_in_name_have_the_exact_worth_and_no_outlier(valued):
    found, cards = valued(CLONES)
    for card in cards.values():
        assert card["interval"][0] < 0.5 - score(-1) < card["interval"][1]
        assert card["interval"][1] - card["interval"][0] < 0.12
        assert (card["played"], card["swapped"]) == (1, False)
    assert (outliers(cards), found["pairs"]) == ({}, [])


def test_a_strong_and_a_useless_card_are_named_each_with_a_battle_that_shows_it(valued, tmp_path):
    tricks = [charm(f"Trick {n}", 1) for n in range(4)]
    _, cards = valued([*CLONES, *tricks, charm("Comet", 6), charm("Dud", 0)])
    assert outliers(cards) == {"Comet": "strong", "Dud": "weak"}
    game = cardwright.load(tmp_path / "wager", engine="reference")
    for name, is_won in (("Comet", True), ("Dud", False)):
        shown = cards[name]["example"]
        assert name in shown["sides"][shown["seat"]]
        wins = [
            game.simulate(shown[key], 1, seed=shown["seed"]).wins[shown["seat"]]
            for key in ("sides", "others")
        ]
        assert wins == [is_won, not is_won]


def test_a_card_that_the_bot_never_plays_is_not_weak_and_a_better_policy_shows_why(valued):
    tricks = [charm(f"Trick {n}", 1) for n in range(4)]
    _, cards = valued([*CLONES, *tricks, charm("Sphinx", 9, "Riddle")], check_with="random")
    sphinx = cards["Sphinx"]
    assert (sphinx["worth"], sphinx["played"], sphinx["outlier"]) == (0, 0, None)
    assert sphinx["skill"]["verdict"] == "depends"
    assert cards["Trick 0"]["played"] > 0.8


def test_where_the_rules_allow_no_gap_another_card_takes_the_place(valued):
    _, cards = valued([*CLONES, troop("Oak", 5)], wrong_size="count(troops(player)) != 2")
    assert all(card["swapped"] for card in cards.values())
    assert cards["Oak"]["outlier"] == "strong"
    assert cards["Ash"]["worth"] < 0 < cards["Oak"]["worth"]


def test_a_pair_that_is_far_stronger_together_is_named(valued):
    others = [troop(f"Spear {n}", 1) for n in range(4)]
    found, _ = valued([*others, troop("Door", 1, "Lock"), troop("Porter", 1, tags="Key")], share=0.3)
    assert [pair["cards"] for pair in found["pairs"]] == [["Door", "Porter"]]


def test_a_card_is_not_blamed_for_the_broken_card_that_it_enables(valued):
    others = [troop(f"Spear {n}", 1) for n in range(4)]
    doors = [troop("Door", 2, "Lock"), troop("Porter", 1, tags="Key")]
    _, cards = valued([*others, *doors], share=0.2)
    assert outliers(cards) == {"Door": "strong"}
    assert cards["Porter"]["strong_with"] == "Door"


def test_a_token_is_valued_and_not_judged(valued):
    _, cards = valued([*CLONES, troop("Pup", 0, tags="Token")])
    assert (cards["Pup"]["worth"], cards["Pup"]["usual"], outliers(cards)) == (0, None, {})


def test_a_card_whose_battles_abort_gets_the_reason_and_no_worth(valued):
    found, cards = valued([*CLONES, troop("Bell", 1, "Echo")], share=0.03)
    assert "Bell" not in cards
    assert '("Echo")' in {row["name"]: row["reason"] for row in found["unvalued"]}["Bell"]


def test_intervals_cover_the_truth_when_armies_differ_more_than_dice_do():
    dice = random.Random(1)
    draws = ([dice.choice((0, 0, 0, 0.8)) for _ in range(64)] for _ in range(4000))
    assert sum(low <= 0.2 <= high for low, high in (estimate(gains).interval for gains in draws)) >= 3700
    assert estimate([0.0] * 64).interval[1] > 0


def verdicts(peers):
    found = (
        norm.verdict(Estimate(peer.worth, 0.005, 500)) for peer, norm in zip(peers, norms(peers), strict=True)
    )
    return {number: verdict for number, verdict in enumerate(found) if verdict}


def test_cost_and_rarity_are_allowed_for():
    priced = [Peer(0.05 * cost, "Unit", cost) for cost in range(1, 10)]
    assert verdicts([*priced, Peer(0.3, "Unit", 2), Peer(0.15, "Unit", 9)]) == {9: "strong", 10: "weak"}
    ranked = [Peer(0.1 + 0.1 * rank, "Unit", None, str(rank), rank) for rank in (0, 0, 0, 0, 1, 1, 2, 2, 3)]
    assert verdicts([*ranked, Peer(0.4, "Unit", None, "0", 0)]) == {9: "strong"}


def test_broken_cards_do_not_excuse_one_another():
    plain = [Peer(0.03 + n / 1000, "Spell" if n < 4 else "Item", None, "Common", 0) for n in range(6)]
    broken = [Peer(0.3, "Item", None, "Rare", 1)] * 2
    assert verdicts([*plain, *broken]) == {6: "strong", 7: "strong"}


@pytest.mark.parametrize(
    ("lost", "error", "verdict"), [(0.0, 0.05, "holds"), (0.25, 0.05, "depends"), (0.1, 0.2, "unsettled")]
)
def test_a_finding_holds_only_if_the_check_could_have_upset_it(lost, error, verdict):
    assert skill_verdict(Estimate(lost, error, 32), 0.3) == verdict


def test_one_cards_appraisal_sharpens_and_can_be_cancelled(tmp_path):
    game = cardwright.load(write_wager(tmp_path / "wager", CLONES), engine="reference")
    wanted = [True]
    rounds = appraise(game, "Ash", 1, progress=lambda *_: wanted[0])
    first, _, _, last = (next(rounds) for _ in range(4))
    assert last.interval[1] - last.interval[0] < (first.interval[1] - first.interval[0]) / 2
    assert last.worth == pytest.approx(0.5 - score(-1), abs=0.03)
    assert "Ash" in last.example.sides[last.example.seat]
    wanted[0] = False
    with pytest.raises(Stopped):
        next(rounds)


def test_against_names_the_card_that_moved_and_the_page_leads_with_what_to_do(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tricks = [charm(f"Trick {n}", 1) for n in range(8)]
    write_wager(Path("old"), [*CLONES, *tricks, charm("Imp's <b>", 1)])
    write_wager(Path("new"), [*CLONES, *tricks, charm("Imp's <b>", 6), charm("Newcomer", 1)])
    arguments = ("balance", "new", "--against", "old", "--only", "Trick", "-n", 30, *QUICK)
    assert cli(*arguments, "--json", "--html", "report.html").json["moved_cards"] == ["Imp's <b>"]
    page = Path("report.html").read_text("utf-8")
    assert page.index("is too strong") < page.index('id="moves-plot"') < page.index('id="worth-plot"')
    assert "Imp&#39;s &lt;b&gt;" in page and "s <b>" not in page
    told = next(line for line in cli(*arguments).out.splitlines() if "cardwright explain" in line)
    assert "play Imp's <b>" in cli(*shlex.split(told)[1:], "--engine", "reference").out


def test_long_battles_get_fewer_unless_a_number_is_given(cli, tmp_path, monkeypatch):
    def effort(*arguments):
        report = cli("balance", wager, "--json", *QUICK, *arguments).json
        return report["battles_per_matchup"], report["cards"][0]["armies"]

    wager = write_wager(tmp_path / "wager", CLONES[:2])
    usual = effort()
    assert usual[0] == 16
    monkeypatch.setattr(whole, "_STEPS_FOR_MATCHUPS", 1)
    assert effort() == (1, usual[1])
    monkeypatch.setattr(whole, "_STEPS_FOR_CARDS", 1)
    assert effort()[1] < usual[1]
    assert effort("-n", 16) == usual


def test_the_share_of_battles_is_the_largest_round_one_that_fits_the_steps(tmp_path):
    game = cardwright.load(write_wager(tmp_path / "wager", [*CLONES, charm("Dud", 0)]), engine="reference")
    runner = JobRunner([game], Terms(None, {}, ["standard"]))
    plain, choosing, refused = (Bout((side, "Elm"), 0, 1) for side in ("Ash", "Ash + Dud", "Dud"))
    steps = Probe(plain).run(runner)
    # Two rolls, and with the Dud a choice too.
    assert (steps, Probe(choosing).run(runner)) == (2, 2 + 9)
    for budget, share in ((100, 1), (99, 0.7), (35, 0.3), (0, 0.02)):
        assert affordable_share(Arena(runner), [plain, refused], 100, budget * steps) == share


def test_a_set_that_forms_no_legal_army_is_told_why(cli, tmp_path):
    ran = cli("balance", write_wager(tmp_path / "wager", [charm("Dud", 0), charm("Fizzle", 1)]), *QUICK)
    assert ran.status == 1
    assert "That is no army." in ran.err


@pytest.mark.slow
def test_the_planted_cards_of_the_example_set_are_named(cli, tmp_path, request):
    shutil.copy(request.config.rootpath / "examples" / "saltmarsh.cards", tmp_path)
    found = cli("balance", tmp_path, "--matchups", 2, "--check-with", "standard", "--seed", 1, "--json").json
    named = outliers({card["name"]: card for card in found["cards"]})
    strong = ("Tidewrack Giant", "Drowning Bell", "Kingtide Harpoon", "Harbour Drummers")
    assert named.items() >= {**dict.fromkeys(strong, "strong"), "Dry Socks": "weak"}.items()
    assert len(named) <= 7


@pytest.mark.slow
def test_a_lone_card_is_judged_among_the_games_and_not_among_its_own_copies(cli, tmp_path):
    giant = (
        "card Giant\n  Unit, Neutral\n  PR 9, Health 4\n  • When this dies, deal 4 damage to each enemy.\n"
    )
    (tmp_path / "giant.cards").write_text(f"game finalwar\n{giant}", "utf-8")
    ran = cli("balance", tmp_path / "giant.cards", "-n", 100, "--matchups", 2, "--seed", 1, "--json")
    (card,) = ran.json["cards"]
    assert card["name"] == "Giant"
    assert card["interval"][0] > 0.15
