"""A line's meaning in house wording, and the tools that give it."""

import pytest

from reading import card_text, meaning, project_of, read_back

HERO = "Hero, Good\n  PR 6, Health 4"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("When this hits, poison it.", "When this hits, poison the affected creature."),
        (
            "When this hits an enemy, it gains +1 PR.",
            "When this hits an enemy creature, this gains +1 PR until the end of the combat.",
        ),
        (
            "When an ally takes damage, heal it by 1.",
            "When a friendly creature takes damage, heal the triggering creature by 1.",
        ),
        (
            "On death: Give a random ally +1 PR and +1 Health.",
            "When this dies, a random friendly creature gains +1 PR and +1 Health "
            "until the end of the combat.",
        ),
        (
            "When the Unit in front of this Hero is hit, the Hero takes 1 damage.",
            "When a creature hits the Unit that is in front of this, deal 1 damage to this.",
        ),
        (
            "Action: Deal 2 damage to an enemy or poison it.",
            "As an action, choose an enemy creature, then choose one: • Deal 2 damage to the chosen creature"
            " • Poison the chosen creature.",
        ),
    ],
)
def test_referents_and_durations_are_spelt_out(line, expected):
    assert read_back(line, head=HERO) == expected


def test_check_explain_gives_each_line_s_meaning(cli, tmp_path):
    path = tmp_path / "my.cards"
    path.write_text(card_text("Start of battle: Your other units get +1 PR."), "utf-8")
    (reading,) = cli("check", path, "--explain", "--json").json["readings"]
    assert (reading["card"], reading["line"]) == ("Probe", 5)
    assert reading["text"] == "Start of battle: Your other units get +1 PR."
    assert reading["meaning"] == (
        "At the start of the combat, each friendly Unit other than this gains +1 PR "
        "until the end of the combat."
    )
    assert reading["meaning"] in cli("check", path, "--explain").out


def test_house_style_rewrites_lines_and_nothing_else(cli, tmp_path):
    path, line = tmp_path / "my.cards", "Whenever this model is dealt damage, you draw a card"
    path.write_bytes(f"# Mine\n{card_text(line)}".replace("\n", "\r\n").encode("utf-16"))
    assert cli("fmt", path).status == 0
    before = path.read_bytes()
    assert cli("fmt", path, "--house-style", "--check").status == 1
    assert path.read_bytes() == before
    assert cli("fmt", path, "--house-style").status == 0
    styled = "When this takes damage, draw 1 card."
    assert path.read_bytes() == before.decode("utf-16").replace(line, styled).encode("utf-16")
    assert meaning(styled) == meaning(line)
    assert cli("fmt", path, "--house-style", "--check").status == 0


def test_house_style_leaves_a_file_with_a_mistake_alone(cli, tmp_path):
    path = tmp_path / "my.cards"
    path.write_text(card_text("Whenever this is damaged, draw a card\n  • Wibble"), "utf-8")
    before = path.read_bytes()
    assert cli("fmt", path, "--house-style").status == 1
    assert path.read_bytes() == before


@pytest.mark.slow
@pytest.mark.parametrize("game", ["finalwar", "underworlds", "heroes3", "mythic", "skirmish", "autobattler"])
def test_a_whole_set_in_house_style_means_what_it_did(cli, tmp_path, game):
    def meanings(project):
        cards = project.pool.cards.values()
        return {card.name: [line.reading.identity for line in card.lines] for card in cards}

    project = project_of(game)
    folder = tmp_path / "set"
    folder.mkdir()
    for number, source in enumerate(project.sources):
        if not source["name"].startswith("std/"):
            (folder / f"{number:03}{source['name'][source['name'].rindex('.') :]}").write_text(
                source["text"], "utf-8"
            )
    before = meanings(project_of(str(folder)))
    assert cli("fmt", folder, "--house-style").status == 0
    project_of.cache_clear()
    assert meanings(project_of(str(folder))) == before
