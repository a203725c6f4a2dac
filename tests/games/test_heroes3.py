"""Heroes III as a whole: its card pool, random play, and odds worked out without the compiler."""

import random
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

import cardwright
from cardwright_compiler.host.builds import cached_project
from cardwright_compiler.host.gathering import gather

PAGE = Path(__file__).parents[2] / "docs" / "games" / "heroes3.md"
HELD = ("Statistic", "Ability", "Spell", "Artifact", "Specialty")
HEROES = ["Tamika", "Mutare", "Catherine", "Sandro", "Alamar", "Rion"]

# Attack, defense, health and initiative of each side, from the top one down.
PLAIN_UNITS = {
    "Skeletons (Pack)": ((3, 1, 2, 5), (2, 1, 2, 4)),
    "Troglodytes (Few)": ((2, 1, 2, 4),),
    "Crusaders (Few)": ((3, 2, 4, 5),),
    "Gnolls (Pack)": ((2, 1, 4, 5), (2, 1, 3, 4)),
    "Centaurs (Pack)": ((3, 0, 3, 8), (2, 0, 3, 6)),
    "Demons (Few)": ((3, 2, 4, 5),),
}


@pytest.fixture(scope="module")
def project():
    return cached_project(gather(["heroes3"]))


@pytest.fixture(scope="module")
def cards(project):
    return list(project.pool.cards.values())


@pytest.fixture(scope="module")
def compiled():
    return cardwright.load("heroes3")


@pytest.fixture(scope="module")
def reference():
    return cardwright.load("heroes3", engine="reference")


def is_original(card):
    return "Original" in card.faces[0].tags


def unit_sides(cards):
    units = [card for card in cards if card.type == "Unit" and "Siege" not in card.faces[0].tags]
    return [f"{card.name} ({face.name})" if face.name else card.name for card in units for face in card.faces]


def random_sides(cards, dice):
    units, held = unit_sides(cards), [card.name for card in cards if card.type in HELD]
    sides = [dice.sample(units, dice.randint(1, 5)) for _ in range(2)]
    for side in sides:
        if dice.random() < 0.7:
            side += [dice.choice(HEROES), *dice.sample(held, 6), "Power", "Power"]
            side += [f"deck: {dice.choice(held)}", dice.choice(held)]
    return sides


def story(game, sides, seed, **settings):
    state, dice = game.start(sides, seed=seed, **settings), random.Random(seed)
    while not state.is_over:
        state.apply(dice.choice(state.legal_actions()))
    return [event.text for event in state.events()]


def duel_odds(attacker, defender):
    """The attacker's chance when two plain melee units strike at each activation."""
    sides = attacker, defender

    def wounded(units, who, points):
        level, damage = units[who][0], units[who][1] + points
        while level < len(sides[who]) and damage >= sides[who][level][2]:
            level, damage = level + 1, damage - sides[who][level][2]
        return tuple((level, damage) if seat == who else unit for seat, unit in enumerate(units))

    def loser(units):
        return next((who for who in (0, 1) if units[who][0] == len(sides[who])), None)

    def strike(spread, who):
        after = Counter()
        for units, chance in spread.items():
            if loser(units) is not None:
                after[units] += chance
                continue
            margin = sides[who][units[who][0]][0] - sides[1 - who][units[1 - who][0]][1]
            for die in (-1, 0, 1):
                after[wounded(units, 1 - who, max(0, margin + die))] += chance / 3
        return after

    @cache
    def chance_from(units):
        if loser(units) is not None:
            return float(loser(units))
        first = int(sides[1][units[1][0]][3] > sides[0][units[0][0]][3])
        spread = {units: 1.0}
        for who in (first, 1 - first, 1 - first, first):
            spread = strike(spread, who)
        unchanged = spread.pop(units, 0)
        return sum(chance * chance_from(after) for after, chance in spread.items()) / (1 - unchanged)

    return chance_from(((0, 0), (0, 0)))


def test_a_quoted_line_does_not_loop_with_the_line_that_gives_it(project):
    line = 'Ongoing: for the combat, you have "When you play a spell, draw 1 card".'
    assert project.diagnostics == []
    assert project.with_cards(f"game heroes3\ncard Cap\n  Artifact\n  • {line}\n").diagnostics == []


def test_a_unit_with_one_side_replaces_a_bundled_one_that_has_several(project):
    card = "card Wraiths\n  Unit, Neutral, Bronze, Flying\n  Attack 9, Defense 0, Health 3, Initiative 5\n"
    assert [found.code for found in project.with_cards(f"game heroes3\n{card}").diagnostics] == [
        "replaces-card"
    ]


def test_the_page_counts_the_cards_that_ship(cards):
    published = [card for card in cards if not is_original(card)]
    counts = Counter(card.type for card in published)
    sides = sum(len(card.faces) for card in published if card.type == "Unit")
    page = PAGE.read_text(encoding="utf-8")
    assert f"| Unit sides | {sides} of 242 |" in page
    for kind, row in (("Spell", "Spells"), ("Ability", "Abilities"), ("Artifact", "Artifacts")):
        assert f"| {row} | {counts[kind]} of " in page
    assert sum(map(is_original, cards)) == 20


def test_the_page_gives_the_share_of_cards_in_shared_phrases(project, cards):
    # A phrase declared for two kinds is one phrase, so they go by where they are declared.
    places = [phrase.span for phrase in project.rules.phrases]
    worded = [
        {places[reading.phrase - 1] for line in face.lines for reading in line.reading.walk()}
        for card in cards
        for face in card.faces
        if face.lines and not is_original(card)
    ]
    users = Counter(phrase for phrases in worded for phrase in phrases)
    shared = sum(all(users[phrase] >= 3 for phrase in phrases) for phrases in worded)
    assert f"{shared} of the {len(worded)}" in " ".join(PAGE.read_text(encoding="utf-8").split())


@pytest.mark.slow
@pytest.mark.parametrize("attacker", list(PLAIN_UNITS)[:3])
@pytest.mark.parametrize("defender", list(PLAIN_UNITS)[3:])
def test_plain_duels_have_the_odds_of_a_model(compiled, attacker, defender):
    expected = duel_odds(PLAIN_UNITS[attacker], PLAIN_UNITS[defender])
    assert compiled.odds([attacker, defender]).wins[0] == pytest.approx(expected, abs=1e-9)


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["combat", "siege"])
@pytest.mark.parametrize("policy", ["random", "standard"])
def test_no_random_combat_is_aborted(compiled, cards, mode, policy):
    dice = random.Random(f"{mode} {policy}")
    for seed in range(125):
        sides, options = random_sides(cards, dice), {"hero_level": dice.randint(1, 7)}
        result = compiled.simulate(
            sides, battles=200, seed=seed, policy=policy, mode=mode, options=options, specialize=False
        )
        assert result.aborted == 0, sides


@pytest.mark.slow
@pytest.mark.parametrize("policy", ["random", "standard"])
@pytest.mark.parametrize("sides", [["Tamika", "Mutare"], ["Catherine", "Sandro"], ["Alamar", "Rion"]])
def test_no_scenario_is_aborted(compiled, sides, policy):
    result = compiled.simulate(sides, battles=200, seed=1, policy=policy, mode="intro", specialize=False)
    assert result.aborted == 0
    assert min(result.wins) > 0


@pytest.mark.slow
def test_the_engines_agree_on_combats(compiled, reference, cards):
    dice = random.Random(3)
    for seed in range(10):
        sides, settings = random_sides(cards, dice), {"options": {"hero_level": 4}}
        assert story(compiled, sides, seed, **settings) == story(reference, sides, seed, **settings)


@pytest.mark.slow
def test_the_engines_agree_on_scenarios(compiled, reference):
    sides = ["Tamika", "Mutare"]
    for seed in range(2):
        assert story(compiled, sides, seed, mode="intro") == story(reference, sides, seed, mode="intro")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mode", "sides"),
    [
        ("combat", ["Griffins (Pack) + Marksmen (Pack) + Crusaders (Few)"] * 2),
        ("intro", ["Tamika", "Mutare"]),
    ],
)
@pytest.mark.parametrize("seat", [0, 1])
def test_the_standard_policy_beats_random_play(compiled, mode, sides, seat):
    policies = ["standard" if player == seat else "random" for player in (0, 1)]
    result = compiled.simulate(sides, battles=200, seed=1, policy=policies, mode=mode, specialize=False)
    assert result.wins[seat] > 160


@pytest.mark.slow
def test_a_resampled_scenario_looks_the_same_to_its_player(compiled):
    state, dice = compiled.start(["Tamika", "Mutare"], seed=4, mode="intro"), random.Random(4)
    for step in range(400):
        if state.is_over:
            break
        if step % 20 == 0:
            twin = state.resample(state.player, seed=step)
            assert twin.view(state.player) == state.view(state.player)
            assert twin.legal_actions() == state.legal_actions()
            twin.playout(policy="random")
            assert twin.status != "aborted"
        state.apply(dice.choice(state.legal_actions()))
