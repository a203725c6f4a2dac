"""Real output fits the schemas that we ship, and has no key that they leave out."""

import functools
import importlib
import inspect
import json
import random
import shutil
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from cardwright_tools.cli import COMMANDS
from cardwright_tools.schemas import schema_names, whole_schema
from embedding import BUNDLED, HARDCARDS, OUTPOSTS, ROOT, SIDES, WHOLE_GAMES, loaded
from running import fighter, write_cards
from serving import Served

FIXTURES = ROOT / "tests" / "fixtures"
BRAWL = ("brawl", "Ox", "Fox", "--engine", "reference")
SEEDED = ("--seed", 1, "--engine", "reference")
COMMAND_LINES = {
    "check": [("brawl",), (HARDCARDS, "--explain"), ("brawl", "--ir"), ("faulty.cards", "brawl")],
    "test": [("brawl", "--coverage", "--mutate", "--fuzz", 1, *SEEDED)],
    "simulate": [(*BRAWL, "-n", 5)],
    "odds": [BRAWL],
    "explain": [(OUTPOSTS, *SIDES, "--player", 1, *SEEDED)],
    "balance": [("brawl", "--against", "old", "-n", 24, *SEEDED)],
    "rebalance": [("brawl", "-n", 24, *SEEDED)],
    "train": [("brawl", "--seconds", 0.001)],
    "optimize": [("brawl", "-n", 40, *SEEDED)],
    "tune": [(*sides, "--vary", "Ox.Health=1..2", "-n", 5, *SEEDED) for sides in (BRAWL[:3], BRAWL[:2])],
    "keywords": [(HARDCARDS,)],
    "fmt": [("brawl", "faulty.cards", "--check")],
    "import": [("elk.csv", "--game", "brawl")],
    "export": [(FIXTURES / "lantern",), (OUTPOSTS,)],
    "build": [(OUTPOSTS, "--out", "built")],
}
SMALL_GAMES = {
    OUTPOSTS: SIDES,
    HARDCARDS: ["Host", "Horde"],
    FIXTURES / "duel": ["Bolt + Denial + Echo", "Denial + Mirror"],
    **{ROOT / "examples" / name: [] for name in ("goofspiel", "leduc", "connect_four")},
}


@functools.cache
def validator(name):
    """The schemas allow further keys, which a later release may add. This one must have none."""

    def closed(found):
        return {**found, "additionalProperties": False} if "required" in found else found

    return Draft202012Validator(json.loads(json.dumps(whole_schema(name)), object_hook=closed))


def assert_fits(name, found):
    assert [f"{e.json_path}: {e.message:.200}" for e in validator(name).iter_errors(found)] == []


def test_each_is_a_schema_that_the_command_and_the_server_give(cli):
    assert cli("schema").out.split() == schema_names()
    for name in schema_names():
        Draft202012Validator.check_schema(printed := cli("schema", name).json)
        assert Served()("schema", name=name) == printed
        assert not validator(name).is_valid(1.5)
    assert 'Did you mean "view"?' in cli("schema", "veiw").err


def test_a_wrong_value_deep_in_a_view_is_found():
    view = loaded(OUTPOSTS).start(SIDES, seed=1).view(0)
    view["pieces"][0]["tags"] = [1]
    view["decision"]["options"][0]["more"] = 1
    assert {error.path[0] for error in validator("view").iter_errors(view)} == {"pieces", "decision"}


def test_every_command_with_json_is_tried():
    def has_json(name):
        module = importlib.import_module(f"cardwright_tools.commands.{name.replace('import', 'import_')}")
        return "as_json" in inspect.signature(module.command).parameters

    assert set(filter(has_json, COMMANDS)) == set(COMMAND_LINES)


@pytest.mark.slow
@pytest.mark.parametrize("command", COMMAND_LINES)
def test_a_result_fits(command, cli, brawl, policies):
    shutil.copytree(brawl, "old")
    write_cards(brawl, fighter("Ox", 5, 6, "Mend"), fighter("Fox", 3, 2), fighter("Elk", 2, 2))
    write_cards(Path("old"), fighter("Ox", 1, 1), fighter("Fox", 3, 2))
    Path("faulty.cards").write_text("game brawl\n" + fighter("Ox", 1, 1, "Mnd") + "crad", "utf-8")
    Path("elk.csv").write_text("name,type,Skill,Health,notes\nOwl,Fighter,4,2,wise\n")
    for arguments in COMMAND_LINES[command]:
        assert_fits(command, cli(command, *arguments, "--json").json)
    assert_fits("error", cli(command, "missing.cards", *COMMAND_LINES[command][0][1:], "--json").json)


def assert_a_battle_fits(game, sides, stride=1, **setup):
    served, dice, steps = Served(game), random.Random(1), 0
    now = served("start", sides=sides, seed=1, **setup)
    while not now["is_over"]:
        if steps % stride == 0:
            assert_fits("summary", now)
            assert_fits("decision", served("decision", state=1))
            assert_fits("view", served("view", state=1, player=dice.choice([0, 1, None])))
        now, steps = served("apply", state=1, action=dice.choice(now["legal_actions"])), steps + 1
    assert_fits("view", served("view", state=1, player=0))
    assert_fits("save", json.loads(served("to_save", state=1)))
    for player in (0, None):
        for event in served("events", state=1, player=player):
            assert_fits("event", event)


@pytest.mark.parametrize("chance", ["auto", "manual"])
@pytest.mark.parametrize("source", SMALL_GAMES, ids=lambda source: source.name)
def test_a_battle_fits(source, chance):
    assert_a_battle_fits(loaded(source), SMALL_GAMES[source], stride=3, chance=chance)


@pytest.mark.slow
@pytest.mark.parametrize("name", BUNDLED)
def test_a_battle_of_a_bundled_game_fits(name):
    mode, sides = WHOLE_GAMES[name]
    assert_a_battle_fits(loaded(name, "compiled"), sides, stride=40, mode=mode)


def test_what_the_server_works_out_fits():
    served = Served(loaded(OUTPOSTS))
    assert_fits("simulate", served("simulate", sides=SIDES, battles=2))
    assert_fits("odds", served("odds", sides=["Porter", "Drummer"], options={"turns": 2}))
    assert_fits("check", served("check", text="game outposts\ncard", explain=True))


def test_the_saves_of_every_release_fit():
    saves = list(FIXTURES.rglob("*.cwsave"))
    assert saves
    for path in saves:
        assert_fits("save", json.loads(path.read_bytes()))
