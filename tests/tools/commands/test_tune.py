import subprocess

import pytest

from running import duel_odds, fighter, write_cards

QUICK = ("--engine", "reference", "--seed", 1)


@pytest.fixture
def duel(brawl):
    write_cards(brawl, fighter("No. 9", 3, 3), fighter("Fox", 4, 3), fighter("Ox", 3, 2, "Heavy Blow (1)"))
    return brawl


@pytest.mark.slow
def test_the_curve_is_the_exact_one_and_needs_no_build(cli, duel, monkeypatch):
    cli("simulate", duel, "Fox", "Fox", "-n", 1)
    monkeypatch.setattr(subprocess, "Popen", None)
    result = cli(
        "tune", duel, "No. 9", "Fox", "--vary", "no. 9.health=1..6", "-n", 20_000, "--seed", 1, "--json"
    ).json
    exact = [duel_odds(3, health, 4, 3) for health in range(1, 7)]
    assert [point["win_rate"] for point in result["points"]] == pytest.approx(exact, abs=0.015)
    assert result["nearest"] == [{"no. 9.health": min(range(1, 7), key=lambda h: abs(exact[h - 1] - 0.5))}]


def test_each_point_of_a_grid_is_what_simulate_gives_for_the_edited_cards(cli, duel):
    before = (duel / "brawl.cards").read_bytes()
    varied = ("--vary", "Ox.Heavy Blow=1,2", "--vary", "Fox.Health=2..4 by 2", "--vary", "Ox.Skill=5")
    points = cli("tune", duel, "Ox", "Fox", *varied, "-n", 40, "--json", *QUICK).json["points"]
    assert (duel / "brawl.cards").read_bytes() == before
    assert len(points) == 4
    for point in points:
        extra, health, skill = point["values"].values()
        write_cards(duel, fighter("Fox", 4, health), fighter("Ox", skill, 2, f"Heavy Blow ({extra})"))
        assert cli("simulate", duel, "Ox", "Fox", "-n", 40, "--json", *QUICK).json["wins"] == point["wins"]


def test_values_that_the_rules_refuse_are_left_out_with_a_note(cli, duel):
    ran = cli("tune", duel, "Ox", "Fox", "--vary", "Ox.Skill=5..7", "--target", 10, "-n", 40, *QUICK)
    assert "Nearest to 10%: Ox.Skill = 5\nEvery value is above the target." in ran.out
    assert "Left out Ox.Skill = 7" in ran.err


@pytest.mark.parametrize(
    ("vary", "status", "advice"),
    [
        ("Ox.Health", 2, "CARD.STAT=A..B"),
        ("Ox.Health=5..1", 2, "1..5"),
        ("Ox.Health=1..99999999", 2, "the limit is 1,000"),
        ("Fax.Health=1..2", 1, 'Did you mean "Fox"?'),
        ("Ox.Helth=1..2", 1, '"Ox.Health", "Ox.Heavy Blow.extra"'),
        ("No. 9.Health=1..2", 1, "not in this battle"),
        ("Ox.Skill=8..9", 1, "from 1 to 6"),
    ],
)
def test_a_wrong_sweep_gets_advice(cli, duel, vary, status, advice):
    ran = cli("tune", duel, "Ox", "Fox", "--vary", vary, *QUICK)
    assert ran.status == status
    assert advice in ran.err


@pytest.mark.slow
def test_an_edit_lands_on_the_face_that_was_asked_for(cli, tmp_path):
    (tmp_path / "faces.cards").write_text(
        "game underworlds\ncard Night Watch\n  Leader, Champions\n"
        "  Move 3, Defence 1, Symbol block, Wounds 3\n"
        "  attack Lantern Pole\n    Range 2, Dice 2, Symbol smash, Damage 1\n"
        "  face uninspired\n    Move 3\n  face inspired\n    Defence 2\n"
    )
    same = (
        "tune",
        tmp_path,
        "Night Watch",
        "Karsus the Chained",
        "--mode",
        "casual",
        "-n",
        6,
        "--json",
        *QUICK,
    )

    def rates(face):
        points = cli(*same, "--vary", f"Night Watch ({face}).Wounds=1,3,9").json["points"]
        return [point["win_rate"] for point in points]

    # It has no way to become inspired.
    assert len(set(rates("inspired"))) == 1
    assert len(set(rates("uninspired"))) > 1
    assert "leaves the face uninspired alone" in cli(*same, "--vary", "Night Watch.Move=4").err
