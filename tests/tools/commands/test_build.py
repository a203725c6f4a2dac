import json
import os
import pickle
import subprocess
import sys
import venv
import zipfile

import pytest

import cardwright
from cardwright_tools.cli import main
from embedding import HARDCARDS, OUTPOSTS, SIDES, edited, in_nested_trigger, loaded, texts

IN_A_CLEAN_ENVIRONMENT = """
import importlib.util, json, pickle, sys
import outposts_rules, hard

tools = ("cardwright", "lark", "jinja2", "Cython")
assert not any(map(importlib.util.find_spec, tools))
game, other = outposts_rules.load(), hard.load()
state = pickle.loads(pickle.dumps(game.resume("same.cwsave")))
state.save("again.cwsave")
errors = []
for wrong in (lambda: game.resume("edited.cwsave"), lambda: state.apply(-1), lambda: game.start([])):
    try:
        wrong()
    except outposts_rules.Error as error:
        errors.append(str(error))
results = game.simulate(["North", "South"], 50, seed=1), other.simulate(["Host", "Horde"], 50, seed=1)
print(json.dumps({
    "wins": [result.wins for result in results],
    "story": [event.text for event in state.events()],
    "errors": errors,
}))
"""


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheels")
    assert main(["build", str(OUTPOSTS), "--wheel", "--out", str(folder)]) == 0
    extras = ["--name", "hard", "--version", "2.1", "--specialize"]
    assert main(["build", str(HARDCARDS), "--wheel", "--out", str(folder), *extras]) == 0
    return sorted(folder.iterdir())


@pytest.mark.slow
def test_two_wheels_play_side_by_side_with_nothing_else_installed(wheels, tmp_path):
    assert [wheel.name.split("-")[:2] for wheel in wheels] == [["hard", "2.1"], ["outposts_rules", "1.0"]]
    assert not any(wheel.name.endswith("any.whl") for wheel in wheels)
    venv.create(tmp_path / "clean")
    python = tmp_path / "clean" / "bin" / "python"
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", python, "install", "-q", "--no-index", *wheels], check=True
    )
    state = in_nested_trigger(loaded(OUTPOSTS))
    state.save(tmp_path / "same.cwsave")
    changed = cardwright.load(
        edited(tmp_path / "game", changes=[("Health 2", "Health 3")]), engine="reference"
    )
    in_nested_trigger(changed).save(tmp_path / "edited.cwsave")
    command = [python, "-I", "-c", IN_A_CLEAN_ENVIRONMENT]
    found = json.loads(subprocess.check_output(command, cwd=tmp_path, env={"PATH": ""}))
    assert found["wins"] == [
        loaded(OUTPOSTS).simulate(SIDES, 50, seed=1).wins,
        loaded(HARDCARDS).simulate(["Host", "Horde"], 50, seed=1).wins,
    ]
    assert found["story"] == texts(state) == texts(cardwright.resume(tmp_path / "again.cwsave"))
    assert len(found["errors"]) == 3 and "Install Cardwright" in found["errors"][0]


@pytest.mark.slow
def test_a_wheel_plays_beside_cardwright_itself(wheels, tmp_path):
    zipfile.ZipFile(wheels[1]).extractall(tmp_path)
    script = (
        "import sys, cardwright, outposts_rules as shipped\n"
        "games = cardwright.load(sys.argv[1]), shipped.load(), cardwright.load(shipped.__path__[0])\n"
        "states = [game.start(['North', 'South'], seed=1).clone() for game in games]\n"
        "assert [isinstance(state, shipped.State) for state in states] == [False, True, False]\n"
        "assert states[0].view(0) == states[1].view(0) == states[2].view(0)\n"
        "try: states[1].apply(-1)\n"
        "except shipped.IllegalAction: print('refused')"
    )
    assert subprocess.check_output([sys.executable, "-c", script, OUTPOSTS], cwd=tmp_path) == b"refused\n"


@pytest.mark.slow
def test_a_wheel_holds_no_path_of_the_machine_that_built_it(wheels):
    with zipfile.ZipFile(wheels[1]) as wheel:
        assert not [name for name in wheel.namelist() if os.fsencode(OUTPOSTS.parent) in wheel.read(name)]


@pytest.mark.slow
def test_a_built_folder_is_a_source_and_holds_the_readable_code(cli, tmp_path):
    (tmp_path / "notes.pyx").write_text("mine")
    for source in (HARDCARDS, OUTPOSTS):
        files = cli(
            "build", source, "--out", tmp_path, *["--specialize"] * (source == HARDCARDS), "--json"
        ).json["files"]
    assert {str(file) for file in tmp_path.iterdir()} == {*files, str(tmp_path / "notes.pyx")}
    [code] = tmp_path.glob("outposts*.pyx")
    [module] = tmp_path.glob(f"{code.stem}*.so")
    assert "take_turn" in code.read_text("utf-8")
    expected = loaded(OUTPOSTS).simulate(SIDES, 50, seed=1).wins
    assert cli("simulate", tmp_path, *SIDES, "-n", 50, "--seed", 1, "--json").json["wins"] == expected
    assert pickle.loads(pickle.dumps(cardwright.load(module))).simulate(SIDES, 50, seed=1).wins == expected
    assert "this command reads" in cli("build", tmp_path, "--out", tmp_path).err
    assert cli("build", tmp_path, "--out", tmp_path / "again").status == 0
    assert cardwright.load(tmp_path / "again").simulate(SIDES, 50, seed=1).wins == expected
    interpreted = cli(
        "simulate", tmp_path, *SIDES, "-n", 50, "--seed", 1, "--engine", "reference", "--json"
    ).json
    assert (interpreted["engine"], interpreted["wins"]) == ("reference", expected)
    with pytest.raises(cardwright.Error, match="compiled engine only"):
        cardwright.load(tmp_path, engine="reference").start(SIDES)


@pytest.mark.slow
@pytest.mark.parametrize("pattern", ["*.json", "outposts*.so", "core*.so"])
def test_a_damaged_build_is_refused(cli, tmp_path, pattern):
    cli("build", OUTPOSTS, "--out", tmp_path)
    [file] = tmp_path.glob(pattern)
    file.write_bytes(file.read_bytes()[:5000])
    command = [sys.executable, "-m", "cardwright_tools", "simulate", tmp_path, *SIDES]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert ran.returncode == 1 and "is damaged. Build the game again." in ran.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--name", "my-game"], "cannot be imported"),
        (["--name", "class"], "cannot be imported"),
        (["--name", "json"], "belongs to Python"),
        (["--wheel", "--version", "one"], "not a version"),
        (["--out", OUTPOSTS], "holds a game's sources"),
    ],
)
def test_a_wrong_call_builds_nothing(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    ran = cli("build", OUTPOSTS, *arguments)
    assert ran.status == 2 and message in ran.err
    assert not list(tmp_path.iterdir())
