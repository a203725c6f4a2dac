"""A rules wheel is the same game as its source, wherever it goes and whatever packs it."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from importlib import metadata
from pathlib import Path

import pytest

import cardwright
from cardwright_tools.cli import main
from embedding import HARDCARDS, OUTPOSTS, SIDES, edited, loaded, texts, wander

pytestmark = pytest.mark.slow

HOSTS = ["Host", "Horde"]
IN_THE_ADAPTERS = """
import importlib, pickle, sys
import numpy as np
import cardwright, hard

def played(package, game, source):
    batch, zoo, spiel = (
        importlib.import_module(f"{package}.adapters.{name}") for name in ("batch", "pettingzoo", "openspiel")
    )
    env, many = zoo.Env(game, ["Host", "Horde"]), batch.BatchEnv(game, ["Host", "Horde"], 4)
    env.reset(seed=1)
    step, state = many.reset(1), spiel.load(source, ["Host", "Horde"]).new_initial_state()
    seen = [env.feature_names]
    for _ in range(40):
        found, _, ended, cut, _ = env.last()
        if not (ended or cut):
            env.step(int(np.flatnonzero(found["action_mask"])[-1]))
        if not state.is_terminal():
            state.apply_action(state.legal_actions()[-1])
        step = many.step(step.masks.argmax(1))
        seen += [found["observation"].tolist(), step.observations.tolist(), state.observation_tensor(0)]
    return seen

expected = played("cardwright", cardwright.load(sys.argv[1]), sys.argv[1])
assert any("lasting" in name for name in expected[0])
assert played("cardwright", hard.load(), "package:hard") == expected
assert played("hard", hard.load(), "package:hard") == expected
print("same")
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    arguments = ["--wheel", "--out", str(folder), "--name", "hard", "--specialize"]
    assert main(["build", str(HARDCARDS), *arguments]) == 0
    return next(folder.iterdir())


def unpacked(wheel, folder):
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
    return folder


def python_in(folder, script, *arguments, given=b""):
    return subprocess.check_output([sys.executable, "-c", script, *arguments], cwd=folder, input=given)


def test_the_adapters_give_what_they_give_from_source(wheel, tmp_path):
    assert python_in(unpacked(wheel, tmp_path), IN_THE_ADAPTERS, HARDCARDS) == b"same\n"


@pytest.mark.skipif(sys.platform != "linux", reason="auditwheel is for Linux")
def test_it_survives_strip_and_auditwheel_repair(wheel, tmp_path):
    [patchelf] = [Path(file.locate()) for file in metadata.files("patchelf") if file.name == "patchelf"]
    path = f"{patchelf.parent}{os.pathsep}{os.environ['PATH']}"
    repair = [sys.executable, "-m", "auditwheel", "repair", "-w", tmp_path, wheel]
    subprocess.run(repair, check=True, capture_output=True, env={**os.environ, "PATH": path})
    [repaired] = tmp_path.glob("*manylinux*.whl")
    for module in unpacked(repaired, tmp_path).glob("hard/*.so"):
        before = module.read_bytes()
        subprocess.run(["strip", module], check=True)
        # This is what a repair does to a module that needs a library of its own.
        subprocess.run([patchelf, "--set-rpath", "$ORIGIN/libs", module], check=True)
        assert module.read_bytes() != before
    wins = python_in(tmp_path, f"import hard; print(hard.load().simulate({HOSTS}, 50, seed=1).wins)")
    assert json.loads(wins) == loaded(HARDCARDS).simulate(HOSTS, 50, seed=1).wins


@pytest.mark.parametrize("damage", ["a byte of its code", "its last byte"])
def test_a_damaged_module_is_still_refused(wheel, tmp_path, damage):
    [module] = unpacked(wheel, tmp_path).glob("hard/core*.so")
    data = bytearray(module.read_bytes())
    if damage == "its last byte":
        del data[-1]
    else:
        data[len(data) // 2] ^= 1
    module.write_bytes(data)
    with pytest.raises(cardwright.Error, match="is damaged"):
        cardwright.load(tmp_path / "hard").start(HOSTS)


def test_a_pickle_opens_where_the_wheel_is_installed_elsewhere(wheel, tmp_path):
    here, there = unpacked(wheel, tmp_path / "here"), unpacked(wheel, tmp_path / "there")
    begin = "import hard, pickle, sys\n"
    data = python_in(here, f"{begin}pickle.dump(hard.load().start({HOSTS}, seed=3), sys.stdout.buffer)")
    shutil.rmtree(here)
    assert os.fsencode(tmp_path) not in data
    finish = (
        "state = pickle.load(sys.stdin.buffer); state.playout(); print(len(state.events()), state.winner)"
    )
    expected = loaded(HARDCARDS).start(HOSTS, seed=3)
    expected.playout()
    assert (
        python_in(there, begin + finish, given=data).decode() == f"{len(texts(expected))} {expected.winner}\n"
    )


def test_a_wheel_that_is_not_installed_is_named():
    with pytest.raises(cardwright.Error, match='No rules wheel named "json" is installed'):
        cardwright.load("package:json")


@pytest.fixture
def next_version(cli, tmp_path, monkeypatch):
    """Builds an edited game, which then has no compiler to fall back on."""

    def build(source, changes):
        assert (
            cli("build", edited(tmp_path / "next", source, changes), "--out", tmp_path / "built").status == 0
        )
        monkeypatch.setattr("cardwright._loader.__package__", "shipped._runtime")
        return cardwright.load(tmp_path / "built")

    return build


def test_a_new_version_opens_an_old_save_whose_armies_it_has_changed(next_version):
    state = wander(loaded(OUTPOSTS).start(SIDES, seed=5), 9)
    game = next_version(
        OUTPOSTS,
        [
            ('for "luck"\n', 'for "luck"\n# Version 1.1\n'),
            ("card Briar", "card Alder\n  Guard\n  Health 3\n  • Keen\n\ncard Briar"),
            ("army North\n  Briar", "army North\n  Alder"),
        ],
    )
    opened = game.from_save(state.to_save())
    again = game.from_save(opened.to_save())
    for battle in (state, opened, again):
        battle.playout()
    assert texts(opened) == texts(again) == texts(state)


def test_a_new_version_refuses_only_the_saves_that_hold_a_changed_card(next_version):
    old = loaded(OUTPOSTS)
    spared, changed = old.start(["North", "Nettle"], seed=1), old.start(SIDES, seed=1)
    game = next_version(OUTPOSTS, [("card Porter\n  Guard\n  Health 2", "card Porter\n  Guard\n  Health 3")])
    assert game.from_save(spared.to_save()).view(None) == spared.view(None)
    with pytest.raises(cardwright.Error, match="other rules or cards"):
        game.from_save(changed.to_save())
