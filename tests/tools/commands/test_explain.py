import pytest

import cardwright
from embedding import OUTPOSTS, SIDES, edited, in_nested_trigger, loaded, texts


@pytest.fixture
def explain(cli):
    return lambda *more, source=OUTPOSTS: cli("explain", source, *SIDES, "--engine", "reference", *more)


def test_a_battle_is_told_with_its_rolls_reasons_and_pictures(explain):
    lines = explain("--seed", 1).out.splitlines()
    state = loaded(OUTPOSTS).start(SIDES, seed=1)
    state.playout()
    assert lines[:3] == ["outposts, seed 1", "Player 1: North", "Player 2: South"]
    assert [line.strip() for line in lines if line.strip() in texts(state)] == texts(state)
    assert "    Keen (Lookout) changes the roll needed from 3 to 2" in lines
    assert any("for a hit on " in line for line in lines)
    assert sum(" c1" in line and line.startswith("|") for line in lines) == 2
    assert explain("--seed", 1, "--moves").out.count("\n|") > 4


def test_battle_k_is_that_battle_of_the_simulation(explain):
    for number in range(6):
        told = explain("--seed", 9, "--battle", number, "--policy", "random", "--json").json
        result = loaded(OUTPOSTS).simulate(SIDES, 1, seed=9, first_battle=number, policy="random")
        assert result.wins == [told["winner"] == 0, told["winner"] == 1]
        fallen = [event["fields"]["card"] for event in told["events"] if event["kind"] == "hurt"]
        healths = {name: 2 if name in ("Briar", "Nettle", "Porter") else 1 for name in fallen}
        assert result.measures == {"losses": {sum(fallen.count(n) == h for n, h in healths.items()): 1}}


def test_a_drawn_seed_is_reported_and_gives_the_same_battle(explain):
    told = explain("--json").json
    assert 0 <= told["seed"] < 2**53 and explain("--json", "--seed", told["seed"]).json == told


def test_one_players_story_keeps_the_others_secrets(explain, tmp_path):
    out = explain("--seed", 1, "--set", "turns=2", "--player", 1, "--html", tmp_path / "a.html").out
    for told in (out, (tmp_path / "a.html").read_text("utf-8")):
        assert sum(name in told for name in ("Nettle", "Porter", "Drummer")) == 1


def test_a_saved_battle_is_told_again(cli, explain, tmp_path):
    told = explain("--seed", 1, "--save", tmp_path / "a.cwsave", "--json").json
    assert texts(cardwright.resume(tmp_path / "a.cwsave", engine="reference")) == [
        e["text"] for e in told["events"]
    ]
    in_nested_trigger(loaded(OUTPOSTS)).save(tmp_path / "b.json")
    command = ["explain", tmp_path / "b.json", "--engine", "reference", "--json"]
    assert cli(*command).json["status"] == "playing"
    assert cli(*command, "--policy", "random").json["status"] != "playing"
    assert cli(*command, "--seed", 1).status == 2


def test_an_endless_chain_is_told_with_its_cards(explain, tmp_path):
    folder = edited(
        tmp_path,
        changes=[
            ("card.damage += 1", "nothing"),
            ('"hurt"\n', '"hurt" preferring victim.Health - number(victim)\n'),
        ],
    )
    ran = explain("--seed", 1, source=folder)
    [reason] = [line for line in ran.out.splitlines() if line.startswith("The battle is aborted")]
    assert ran.status == 0 and "500 deep" in reason and "Briar" in reason and "Nettle" in reason


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--battle", -1], 2, "The battle must be"),
        (["--player", 3], 2, "--player must be a whole number from 1 to 2"),
        (["--policy", "best"], 2, "exact odds only"),
        (["--html", "no/such/folder.html"], 1, "cannot be written"),
        (["--html", "outposts.cards"], 2, "is a source"),
        (["--save", "outposts.rules"], 2, "is a source"),
    ],
)
def test_a_wrong_call_is_explained(explain, monkeypatch, tmp_path, arguments, status, message):
    monkeypatch.chdir(edited(tmp_path))
    ran = explain(*arguments)
    assert (ran.status, ran.out) == (status, "") and message in ran.err
