"""Underworlds: the odds of one attack against independent figures, and whole games."""

import json
import random
import re
from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement, product
from pathlib import Path

import pytest

import cardwright

pytestmark = pytest.mark.slow

ROOT = Path(__file__).resolve().parents[2]
CASES = json.loads((Path(__file__).parent / "underworlds" / "attacks.json").read_text(encoding="utf-8"))
ARMIES = ["Reavers", "Champions", "Boyz", "Cursebreakers", "Mirefolk"]
MATCHES = list(combinations_with_replacement(ARMIES, 2))

ATTACK_DIE = ["crit", "smash", "smash", "fury", "single", "double"]
DEFENCE_DIE = ["crit", "block", "block", "dodge", "single", "double"]
MAGIC_DIE = ["crit", "focus", "focus", "channel", "channel", "channel"]


@pytest.fixture(scope="module")
def reference():
    return cardwright.load("underworlds", engine="reference")


@pytest.fixture(scope="module")
def compiled():
    return cardwright.load("underworlds", engine="compiled")


def measures(game, attacker, target):
    options = {f"attacker_{name}": value for name, value in attacker.items()}
    options |= {f"target_{name}": value for name, value in target.items()}
    odds = game.odds([], mode="attack", options=options)
    assert odds.aborted == 0
    return odds.measures


def close_to(chances):
    return pytest.approx({key: float(Fraction(p)) for key, p in chances.items() if Fraction(p)}, abs=1e-9)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_attack_case(compiled, case):
    found, expected = measures(compiled, case["attacker"], case["target"]), case["expected"]
    assert found["result"] == close_to({name: expected[name] for name in ("hit", "draw", "miss")})
    assert found["damage"] == close_to({int(points): p for points, p in expected["damage"].items()})
    for name in ("critical_hit", "out_of_action", "backlash"):
        assert found[name].get(1, 0) == pytest.approx(float(Fraction(expected[name])), abs=1e-9)


def counting(fighter):
    return {"crit", fighter["symbol"], *["single", "double"][: fighter["supporters"]]}


def attack_rolls(attacker, staggered):
    """Equally likely rolls. The last die thrown is the re-roll, whether or not it is needed."""
    die = MAGIC_DIE if attacker["symbol"] in ("focus", "channel") else ATTACK_DIE
    for *roll, spare in product(die, repeat=attacker["dice"] + 1):
        failed = [n for n, face in enumerate(roll) if face not in counting(attacker)]
        if staggered and failed:
            roll[failed[0]] = spare
        yield roll.count("crit"), sum(face in counting(attacker) for face in roll)


def outcome(attacker, target, crits, successes, defence):
    if attacker["symbol"] in ("focus", "channel") and attacker["vulnerable"] and crits >= 2:
        return "miss", 0
    good = counting(target) | ({"block", "dodge"} if target["guard"] else set())
    good |= {"double"} if target["cover"] else set()
    for keyword, face in (("cleave", "block"), ("ensnare", "dodge")):
        if attacker[keyword] == "always" or (attacker[keyword] == "on_crit" and crits):
            good -= {face}
    ours = crits, successes + (target["trapped"] and successes > 0)
    theirs = defence.count("crit"), sum(face in good for face in defence)
    if ours > theirs:
        return "hit", attacker["damage"] + (attacker["grievous_on_crit"] if crits else 0)
    return ("draw" if ours == theirs and successes else "miss"), 0


@pytest.mark.parametrize("seed", range(60))
def test_any_attack_matches_a_count_of_every_roll(compiled, seed):
    pick = random.Random(seed).choice
    attacker = {
        "dice": pick([1, 2, 3, 4]),
        "symbol": pick(["smash", "fury", "focus", "channel"]),
        "damage": pick([0, 1, 2, 5]),
        "supporters": pick([0, 1, 2, 4]),
        "cleave": pick(["no", "always", "on_crit"]),
        "ensnare": pick(["no", "always", "on_crit"]),
        "grievous_on_crit": pick([0, 1, 3]),
        "vulnerable": pick([False, True]),
    }
    target = {
        "dice": pick([1, 2, 3]),
        "symbol": pick(["block", "dodge"]),
        "wounds_left": pick([1, 3, 6]),
        "supporters": pick([0, 1, 2, 3]),
        **{flag: pick([False, True]) for flag in ("guard", "staggered", "cover", "trapped")},
    }
    rolls = Counter(attack_rolls(attacker, target["staggered"]))
    share = Fraction(1, rolls.total() * 6 ** target["dice"])
    results, damage = Counter(), Counter()
    for (roll, ways), defence in product(rolls.items(), product(DEFENCE_DIE, repeat=target["dice"])):
        result, points = outcome(attacker, target, *roll, defence)
        results[result] += ways * share
        damage[points] += ways * share
    found = measures(compiled, attacker, target)
    assert found["result"] == close_to(results)
    assert found["damage"] == close_to(damage)


def test_the_published_odds_of_two_fury_against_one_block(cli):
    options = ["--set", "attacker_dice=2", "--set", "attacker_symbol=fury", "--set", "target_guard=false"]
    found = cli("odds", "underworlds", "--mode", "attack", *options, "--engine", "reference", "--json").json
    assert found["measures"]["result"] == close_to({"hit": "29/72", "draw": "1/9", "miss": "35/72"})


def test_an_attack_cannot_roll_a_defence_symbol(reference):
    with pytest.raises(cardwright.Error, match="block"):
        reference.odds([], mode="attack", options={"attacker_symbol": "block"})


def test_every_card_with_text_is_in_a_scenario():
    folder = ROOT / "cards_src" / "underworlds"
    scenarios = "".join(path.read_text(encoding="utf-8") for path in folder.rglob("*.scenarios"))
    cards = "".join(path.read_text(encoding="utf-8") for path in folder.rglob("*.cards")).split("\ncard ")
    with_text = [card.partition("\n")[0] for card in cards if "•" in card]
    assert len(with_text) > 131
    assert [name for name in with_text if name not in scenarios] == []


def test_the_manual_s_cards_can_be_played(tmp_path):
    manual = (ROOT / "docs" / "games" / "underworlds.md").read_text(encoding="utf-8")
    cards, tags = re.findall(r"```(?:cards)?\n(game underworlds.*?)```", manual, re.S)
    (tmp_path / "mine.cards").write_text(cards, encoding="utf-8")
    (tmp_path / "tags.cards").write_text(tags, encoding="utf-8")
    game = cardwright.load(tmp_path, engine="reference")
    position = "Gorehound has hex d5\nBasha has hex e5\nSpiked Collar has bearer Gorehound"
    state = game.start(["Basha", "Gorehound + Spiked Collar"], mode="casual", position=position, seed=1)
    assert "attack with Basha" in map(state.describe, state.legal_actions())


@pytest.mark.parametrize("sides", MATCHES, ids="-".join)
@pytest.mark.parametrize("policy", ["random", "standard"])
def test_whole_games_end(compiled, sides, policy):
    options = {"original_boards": True}
    result = compiled.simulate(sides, battles=700, seed=1, policy=policy, options=options, specialize=False)
    assert result.aborted == 0
    assert min(result.wins) > 0


@pytest.mark.parametrize("seed", range(len(ARMIES)))
def test_the_engines_tell_the_same_game(reference, compiled, seed):
    stories = []
    for game in (reference, compiled):
        state = game.start([ARMIES[seed], ARMIES[seed - 1]], seed=seed, options={"original_boards": True})
        state.playout(policy=["standard", "random"])
        stories.append([event.text for event in state.events()])
    assert stories[0] == stories[1]
    assert "Round 3 ends" in stories[0]


@pytest.mark.parametrize("army", ARMIES)
def test_the_standard_policy_beats_random_play(compiled, army):
    result = compiled.simulate(
        [army, army], battles=500, seed=2, policy=["random", "standard"], specialize=False
    )
    assert result.wins[1] > 0.9 * result.battles


def check_table(view):
    cells = {cell["name"]: cell["fields"] for cell in view["grids"]["Hex"]["cells"]}
    fighters = {piece["name"]: piece["fields"] for piece in view["pieces"] if piece["kind"] == "Fighter"}
    taken = [fighter["hex"] for fighter in fighters.values() if not fighter["slain"]]
    assert len(set(taken)) == len(taken)
    assert not any(cells[name]["blocked"] for name in taken)
    assert all(fighter["hex"] is None for fighter in fighters.values() if fighter["slain"])
    assert all(cell["objective"] != cell["cover"] for cell in cells.values() if cell["token"])
    bearers = [piece["fields"]["bearer"] for piece in view["pieces"] if piece["kind"] == "Power"]
    assert not any(fighters[name]["slain"] for name in bearers if name)
    assert all(player["fields"]["spent"] <= player["fields"]["glory"] for player in view["players"])
    assert len(view["records"]["Deed"]) == 1


@pytest.mark.parametrize("seed", range(10))
def test_the_table_is_in_order_at_each_of_the_24_activations(compiled, seed):
    state = compiled.start(MATCHES[seed % len(MATCHES)], seed=seed, options={"original_boards": True})
    pick, activations = random.Random(seed).choice, 0
    while not state.is_over:
        if state.describe(state.legal_actions()[-1]) == "forfeit the activation":
            activations += 1
            check_table(state.view(None))
        state.apply(state.suggest(pick(["standard", "standard", "random"])))
    assert activations == 24


def test_who_is_asked_next_does_not_depend_on_a_hidden_hand(compiled):
    """Otherwise a pause for a reaction would tell the opponent that one is held."""
    state, compared = compiled.start(["Boyz", "Reavers"], seed=3), 0
    while not state.is_over:
        action = state.suggest()
        if state.player == 0:
            twins = [state.resample(0, seed=seed).clone(seed=7) for seed in range(4)]
            for twin in twins:
                twin.apply(action)
            compared += 1
            assert len({twin.player for twin in twins}) == 1
        state.apply(action)
    assert compared > 50


def test_an_attack_is_not_numbered_as_a_copy_of_its_card_or_of_its_other_side():
    state = cardwright.load("underworlds", engine="reference").start(["Reavers", "Champions"], seed=1)
    names = {piece["name"] for piece in state.view(None)["pieces"]}
    assert {"Lightning Blade (Attack)", "Piercing Blade and Axe (Inspired)"} <= names
    assert not {"Lightning Blade #2", "Piercing Blade and Axe #2"} & names


def test_the_games_page_lists_the_rulings_on_delving_and_stagger():
    page = (ROOT / "docs" / "games" / "underworlds.md").read_text("utf-8")
    rulings = dict(re.findall(r"^\| (\w+) \| (.+) \|$", page.partition("ulings\n")[2], re.MULTILINE))
    assert "once in a power step" in rulings["Delving"]
    assert "only the Guard action removes it" in rulings["Stagger"]


def test_one_build_has_room_for_the_largest_bundled_warbands(reference):
    assert reference.start(["Cursebreakers", "Cursebreakers"], seed=1)._match.room == ()
