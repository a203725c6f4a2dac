"""`cardwright test` passes for every bundled game, example and test game."""

from pathlib import Path

import pytest

from cardwright_compiler.host.gathering import bundled_games

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = {
    folder.name: folder
    for parent in (ROOT / "examples", ROOT / "tests" / "fixtures")
    for folder in sorted(parent.iterdir())
    if any(folder.rglob("*.scenarios"))
    and not folder.name.startswith("release-")  # A release has several games.
}


@pytest.mark.slow
@pytest.mark.parametrize("name", [*bundled_games(), *FOLDERS])
def test_every_scenario_passes_on_both_engines(cli, name):
    ran = cli("test", FOLDERS.get(name, name))
    assert ran.status == 0, ran.err
    assert ran.out.endswith(" passed, 0 failed, on both engines\n")


@pytest.mark.parametrize("name", [*bundled_games(), *FOLDERS])
def test_no_card_draws_an_error_or_a_warning(cli, name):
    report = cli("check", FOLDERS.get(name, name), "--json").json
    assert [found for found in report["diagnostics"] if found["severity"] != "note"] == []
