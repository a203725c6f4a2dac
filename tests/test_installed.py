"""Cardwright works from any folder once it is installed, with no checkout in reach."""

import json
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import lark
import pytest

from embedding import ROOT, loaded
from studios import Running

pytestmark = pytest.mark.slow
SIDES = ["Treants", "Gorgons"]


def run(*command, **settings):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, **settings).stdout


@pytest.fixture
def repository(tmp_path):
    """The files that Git would take from this checkout, committed afresh."""
    copy = tmp_path / "repository"
    for name in os.fsdecode(run("git", "ls-files", "-zco", "--exclude-standard", cwd=ROOT)).split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for arguments in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "All"]):
        run("git", *arguments, cwd=copy)
    return copy


def check_the_studio(program, folder):
    studio = Running("tutorial", cwd=folder, program=[program])
    try:
        for path in ("/", "/static/write/gallery.js", "/static/styles/base.css", "/ace/ace.js"):
            assert studio.request(path, Cookie=studio.cookie).status == 200
        assert b"<svg" in studio.request("/api/picture?name=Firebolt", Cookie=studio.cookie).data
        job = studio.post("sweep", card="Firebolt", number="Firebolt.Cost", to=1, **{"from": 1})
        while job["status"] == "running" and "stage" not in job:
            job = studio.post("job/news", job=job["job"], version=job["version"])
        assert "fault" not in job
    finally:
        studio.kill()
    run(program, "export", "tutorial", "--out", "cards.pdf", cwd=folder)
    assert (folder / "cards.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_cardwright_simulates_from_any_folder(way, repository, tmp_path):
    pip, offline = [sys.executable, "-m", "pip", "-q"], ["--no-deps", "--no-build-isolation", "--no-index"]
    package = f"git+{repository.as_uri()}"
    if way == "wheel":
        run(*pip, "wheel", *offline, "-w", tmp_path, repository)
        [package] = tmp_path.glob("*.whl")
    venv.create(tmp_path / "env")
    [packages] = (tmp_path / "env").glob("lib/*/site-packages")
    # The dependencies are borrowed, so that no network is needed. An editable install is not seen this way.
    (packages / "borrowed.pth").write_text(str(Path(lark.__file__).parent.parent))
    run(tmp_path / "env" / "bin" / "python", *pip[1:], "install", *offline, "--ignore-installed", package)
    shutil.rmtree(repository)
    shipped = {file.name for file in packages.rglob("*")}
    sources = [
        file
        for top in ("runtime", "compiler", "tools", "grammar", "cards_src")
        for file in (ROOT / top).rglob("*.*")
    ]
    assert [
        file
        for file in sources
        if file.name not in shipped and file.suffix != ".pyc" and "egg-info" not in str(file)
    ] == []
    (elsewhere := tmp_path / "some földer").mkdir()
    run(tmp_path / "env" / "bin" / "cardwright", "new", "tutorial", "--example", "skirmish", cwd=elsewhere)
    assert (elsewhere / "tutorial" / "skirmish.rules").is_file()
    check_the_studio(tmp_path / "env" / "bin" / "cardwright", elsewhere)
    command = [
        tmp_path / "env" / "bin" / "cardwright",
        "simulate",
        "finalwar",
        *SIDES,
        "-n",
        "1000",
        "--seed",
        "1",
    ]
    result = json.loads(run(*command, "--json", cwd=elsewhere))
    assert result["engine"] == "compiled"
    assert result["wins"] == loaded("finalwar", "compiled").simulate(SIDES, 1000, seed=1).wins
