"""Mythic Battles: exact odds against independent values, whole games, and a campaign's carry-over."""

import json
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

import cardwright
from games.mythic.dice_model import best_mean

CASES = json.loads((Path(__file__).parent / "mythic" / "attacks.json").read_text())
VANGUARDS = ["Athena Vanguard", "Hades Vanguard"]
SCENARIOS = {
    "walls_of_dust": ["Walls Athena", "Walls Hades"],
    "bloody_spectacle": ["Spectacle Athena", "Spectacle Hades"],
    "honor_of_the_myrmidons": ["Honor Athena", "Honor Hades", "Honor Myrmidons"],
    "echidnas_fangs": ["Fangs Athena", "Fangs Hades"],
    "echidnas_claws": ["Claws Athena", "Claws Hades"],
    "the_pact": ["Pact Athena + 2x Spartans + Toxotes (Vitality 2)", "Pact Hades + Minos (Vitality 4)"],
}
MATCHES = [
    ("battle", ["Athena", "Hades"]),
    ("battle", ["Athena", "Hades", "Athena"]),
    ("battle", VANGUARDS * 2),
    ("sandbox", ["Hydra of Lerna + Ferryman", "Chimera + Arachne + Temple Healer + Atalanta + Feat Token"]),
    *SCENARIOS.items(),
]


@pytest.fixture(scope="module")
def game():
    return cardwright.load("mythic", engine="compiled")


@pytest.fixture(scope="module")
def reference():
    return cardwright.load("mythic", engine="reference")


def best_attack(game, **options):
    return game.odds(mode="attack", policy="best", options=options).measures


def mean(histogram):
    return sum(value * weight for value, weight in histogram.items()) / sum(histogram.values())


def options_of(case):
    return {f"{who}_{field}": value for who in ("attacker", "target") for field, value in case[who].items()}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_an_attack_has_the_expected_odds(game, case):
    measures, expected = best_attack(game, **options_of(case)), case["expected"]
    assert list(measures["dice"]) == [expected["dice"]]
    assert list(measures["defense"]) == [expected["defense"]]
    assert mean(measures["wounds"]) == pytest.approx(float(Fraction(expected["expected_wounds"])), abs=1e-9)


def test_the_reference_engine_finds_the_same_odds(reference):
    for case in (case for case in CASES if case["expected"]["dice"] <= 3):
        expected = float(Fraction(case["expected"]["expected_wounds"]))
        assert mean(best_attack(reference, **options_of(case))["wounds"]) == pytest.approx(expected, abs=1e-9)


@pytest.mark.slow
@pytest.mark.parametrize("defense", range(1, 14))
def test_the_boosts_on_offer_are_as_good_as_any_that_the_rules_allow(game, defense):
    for dice, vitality, impact in product((2, 4), (1, 2, 9), (False, True)):
        measures = best_attack(
            game,
            attacker_kind="ranged",
            attacker_attack=dice,
            attacker_talent="force_of_impact" if impact else "none",
            target_defense=defense,
            target_vitality=vitality,
        )
        assert mean(measures["wounds"]) == pytest.approx(best_mean(dice, defense, vitality, impact), abs=1e-9)


@pytest.mark.parametrize(("mode", "sides"), MATCHES)
@pytest.mark.parametrize(("policy", "battles"), [("random", 1000), ("standard", 100)])
def test_no_game_is_aborted(game, mode, sides, policy, battles):
    result = game.simulate(sides, battles, seed=1, mode=mode, policy=policy)
    assert sum(result.wins) + result.draws == battles


def test_four_full_armies_fit_on_the_board(game):
    sides = ["3x Spartans + 3x Hoplites + 3x Toxotes + Catapult"] * 4
    assert game.simulate(sides, 200, seed=1, options={"grand_armies": True}, policy="random").aborted == 0


@pytest.mark.slow
@pytest.mark.parametrize(("mode", "sides"), MATCHES)
def test_the_engines_tell_the_same_story(game, reference, mode, sides):
    states = [engine.start(sides, seed=3, mode=mode) for engine in (game, reference)]
    for state in states:
        for _ in range(150):
            if not state.is_over:
                state.apply(state.suggest("standard"))
    assert states[0].events() == states[1].events()


@pytest.mark.parametrize("seat", [0, 1])
def test_the_standard_policy_beats_the_random_one(game, seat):
    policies = ["standard", "random"] if seat == 0 else ["random", "standard"]
    assert game.simulate(["Athena", "Hades"], 300, seed=1, policy=policies).wins[seat] > 270


def test_a_redeal_keeps_art_of_war_cards_out_of_the_hand(game):
    state = game.start(["Athena", "Hades"], seed=1)
    while state.view(None)["fields"]["turn"] < 3:
        state.apply(state.suggest())

    def hand(state):
        return {piece["name"] for piece in state.view(None)["pieces"] if piece["zone"] == "Player 2's hand"}

    hands = [hand(state.resample(0, seed=seed)) for seed in range(20)]
    assert any(found != hand(state) for found in hands)
    assert all(len(found) == len(hand(state)) for found in hands)
    assert not any(name.startswith("Art of War") for found in hands for name in found)


def run_the_gauntlet(game, mode, seat):
    state = game.start(SCENARIOS[mode], seed=2, mode=mode)
    state.playout()
    seen = state.view(None)
    units = [p for p in seen["pieces"] if p["kind"] == "Unit" and p["owner"] == seat]
    return [f"{u['card']} ({u['face']})" for u in units if u["zone"] != "destroyed"], seen["fields"][
        "trophies"
    ]


def test_survivors_and_trophies_carry_over_to_the_pact(game):
    hades, hades_trophies = run_the_gauntlet(game, "echidnas_fangs", 1)
    athena, athena_trophies = run_the_gauntlet(game, "echidnas_claws", 0)
    assert hades and athena and hades_trophies != athena_trophies
    options = {"athena_trophies": athena_trophies, "hades_trophies": hades_trophies}
    sides = [["Pact Athena", *athena], ["Pact Hades", *hades]]
    pieces = game.start(sides, seed=1, mode="the_pact", options=options).view(None)["pieces"]
    fielded = [f"{p['card']} ({p['face']})" for p in pieces if p["kind"] == "Unit" and p["owner"] == 0]
    assert fielded[2:] == athena
    assert next(p["owner"] for p in pieces if p["name"] == "Atalanta") == (hades_trophies > athena_trophies)


def test_explain_draws_the_board_and_the_maneuver_cards(cli):
    ran = cli("explain", "mythic", "Hoplites", "Cerberus", "--mode", "sandbox", "--seed", 1)
    assert "|2:Ce" in ran.out.replace(" ", "")
    assert "3x Hoplites Maneuver" in ran.out


@pytest.mark.slow
def test_the_scenarios_pass_on_both_engines_and_notice_every_handler(cli):
    ran = cli("test", "mythic", "--coverage", "--mutate", "--json")
    assert (ran.status, ran.json["failed"]) == (0, 0)
    assert ran.json["not_run"] == ran.json["not_missed"] == []
    assert ran.json["passed"] > 0


def test_the_card_in_the_manual_replaces_the_bundled_one(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "games" / "mythic.md").read_text("utf-8")
    typed = tmp_path / "real.cards"
    typed.write_text(next(block for block in manual.split("```\n") if block.startswith("game ")), "utf-8")
    pieces = cardwright.load(typed).start(["Athena", "Hades"], seed=1).view(None)["pieces"]
    spartans = next(piece for piece in pieces if piece["name"] == "Spartans")
    assert (spartans["face"], spartans["stats"]["Marked"]) == ("Vitality 3", True)


@pytest.mark.slow
def test_a_certain_outcome_has_a_probability_of_no_more_than_one():
    options = {"attacker_attack": 8, "target_defense": 9}
    odds = cardwright.load("mythic").odds([], mode="attack", options=options, policy="best")
    assert 1 - 1e-12 < odds.draws <= 1
