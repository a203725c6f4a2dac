"""What users made with release 0.1.0 still opens and runs. Never write these fixtures again."""

import json

import pytest

import cardwright
from embedding import ROOT
from example_programs import run_example

RELEASE = ROOT / "tests" / "fixtures" / "release-0.1.0"
# What the release itself showed at each save, and at the end of the same choices.
EXPECTED = json.loads((RELEASE / "saves" / "expected.json").read_text("utf-8"))

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", EXPECTED)
def test_a_saved_game_opens_and_plays_on_under_the_rules_that_it_holds(name):
    state = cardwright.resume(RELEASE / "saves" / f"{name}.cwsave", engine="reference")
    view = state.view(None)
    found = {
        "player": state.player,
        "options": [state.describe(action) for action in state.legal_actions()],
        "zones": {piece["name"]: piece.get("zone") for piece in view["pieces"]},
        "lasting": len(view["lasting"]),
        "decisions": 0,
    }
    while not state.is_over:
        actions = state.legal_actions()
        state.apply(actions[found["decisions"] * 7 % len(actions)])
        found["decisions"] += 1
    last_events = [event.text for event in state.events(None)[-5:]]
    assert (
        found | {"status": state.status, "winner": state.winner, "last_events": last_events} == EXPECTED[name]
    )


@pytest.mark.parametrize("name", ["skirmish", "finalwar_extension"])
def test_an_example_game_passes_its_scenarios(name, cli):
    ran = cli("test", RELEASE / "examples" / name, "--json")
    assert ran.status == 0, ran.out


@pytest.mark.parametrize(
    "name", sorted(path.name for path in (RELEASE / "examples" / "embedding").glob("*.*"))
)
def test_an_example_program_runs(name, tmp_path):
    run_example(RELEASE / "examples" / "embedding" / name, tmp_path)
