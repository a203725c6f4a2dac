"""Every command takes every kind of SOURCE."""

import io
import json
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from cardwright_tools.cli import COMMANDS, main

pytestmark = pytest.mark.slow

REFERENCE = ("--engine", "reference")
BRAWLERS = ("Hammer Guard", "Moss Walker")
SHEET = "name,type,Skill,Health,text\nWolves,Fighter,4,2,Heavy Blow (1)\n"


@dataclass
class Source:
    words: tuple
    sides: tuple = BRAWLERS
    stat: str = "Health"
    keyword: str = "Mend"
    field: tuple = ()


SOURCES = {
    "bundled": Source(("finalwar",), ("Rogues", "Keg Haulers"), "PR", "Backstab", ("--only", "Bandit Unit")),
    "file": Source(("brawl/brawl.cards",)),
    "folder": Source(("brawl",)),
    "sheet": Source(("wolves.csv", "--game", "brawl"), ("Wolves", "Moss Walker")),
    "built": Source(("module",)),
    "sheet for a built game": Source(("wolves.csv", "--game", "module"), ("Wolves", "Moss Walker")),
}
WITHOUT_A_SOURCE = {"new", "lsp", "import", "schema"}
TESTED_APART = {"studio"}


def call(command, source):
    """The arguments after the SOURCE, and something that the command must print."""
    card, seeded = source.sides[0], ("--seed", 1, *REFERENCE)
    return {
        "check": ((), "no mistakes"),
        "test": (("--fuzz", 1, "-k", "no scenario", *seeded), "0 failed"),
        "simulate": ((*source.sides, "-n", 2, *seeded), card),
        "odds": ((*source.sides, *REFERENCE), "Exact"),
        "explain": ((*source.sides, *seeded), card),
        "play": ((*source.sides, *seeded), card),
        "balance": ((*source.field, "-n", 1, *seeded), "Health +1"),
        "rebalance": ((*source.field, "-n", 1, *seeded), "spread"),
        "optimize": (("-n", 2, "--cards", 2, "--top", 1, *seeded), "1. Wins"),
        "tune": ((*source.sides, "--vary", f"{card}.{source.stat}=2,3", "-n", 2, *seeded), "Nearest"),
        "train": (("--seconds", 0.001), "Trained on"),
        "keywords": ((), source.keyword),
        "fmt": (("--check",), "0 would change"),
        "export": ((), card),
        "build": (("--out", "again"), "again"),
        "serve": (REFERENCE, '"legal_actions"'),
    }[command]


# There is no text of the author's to lay out in these.
REFUSALS = {
    ("fmt", "sheet"): "spreadsheet",
    ("fmt", "built"): "built",
}
# The tests of `build` ship a bundled game, which takes a minute.
LEFT_TO_OTHERS = {("train", "bundled"), ("build", "bundled"), ("fmt", "sheet for a built game")}
TABLE = [
    (command, kind)
    for command in COMMANDS
    for kind in SOURCES
    if command not in WITHOUT_A_SOURCE | TESTED_APART and (command, kind) not in LEFT_TO_OTHERS
]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    assert main(["new", str(folder / "brawl")]) == 0
    assert main(["build", str(folder / "brawl"), "--out", str(folder / "module")]) == 0
    (folder / "wolves.csv").write_text(SHEET)
    return folder


@pytest.fixture(autouse=True)
def among_them(files, tmp_path, monkeypatch):
    shutil.copytree(files, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(("command", "kind"), TABLE)
def test_the_command_takes_the_source(cli, monkeypatch, policies, command, kind):
    source = SOURCES[kind]
    request = {"jsonrpc": "2.0", "id": 1, "method": "start", "params": {"sides": source.sides}}
    typed = json.dumps(request) if command == "serve" else "quit"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(f"{typed}\n".encode())))
    arguments, expected = call(command, source)
    ran = cli(command, *(source.words[:1] if command == "fmt" else source.words), *arguments)
    if (command, kind) in REFUSALS:
        assert ran.status != 0
        assert REFUSALS[command, kind] in ran.err
    else:
        assert ran.status == 0, ran.err
        assert expected in ran.out


@pytest.mark.parametrize("engine", [(), REFERENCE])
def test_a_built_module_is_tuned_and_balanced_as_its_sources_are(cli, engine):
    for command, *arguments in (("tune", *BRAWLERS, "--vary", "Hammer Guard.Heavy Blow=1..3"), ("balance",)):
        same = (*arguments, "-n", 16, "--seed", 1, "--json", *engine)
        assert cli(command, "module", *same).json == cli(command, "brawl", *same).json


def test_scenarios_are_run_against_a_built_module(cli):
    assert cli("test", "module", "brawl/brawl.scenarios", *REFERENCE).out.startswith("2 passed, 0 failed")
    assert "further SOURCE" in cli("test", "module").err


def test_a_sheet_is_tuned_and_balanced_as_the_same_cards_in_a_file_are(cli):
    Path("one-row.csv").write_text("name,type,tags,PR,Health,text\nWolves,Unit,Rare,7,3,First Strike\n")
    Path("same.cards").write_text(
        "game finalwar\ncard Wolves\n  Unit, Rare\n  PR 7, Health 3\n  - First Strike\n"
    )
    tune = ("Wolves", "Rogues", "--vary", "Wolves.PR=2,11", "-n", 30, "--seed", 1, "--json", *REFERENCE)
    result = cli("tune", "one-row.csv", "--game", "finalwar", *tune).json
    assert result == cli("tune", "same.cards", *tune).json
    assert result["points"][0]["win_rate"] < result["points"][1]["win_rate"]
    assert cli("import", "wolves.csv", "--game", "brawl", "--out", "wolves.cards").status == 0
    balance = ("--game", "brawl", "-n", 8, "--seed", 1, "--json", *REFERENCE)
    assert cli("balance", "wolves.csv", *balance).json == cli("balance", "wolves.cards", *balance).json
