"""The conformance suite, over every game in the repository and both engines."""

import math

import pytest

from cardwright_tools.conformance import fuzz
from embedding import BUNDLED, ENGINES, HARDCARDS, OUTPOSTS, SKIRMISH, loaded
from mangling import rounds


@pytest.mark.slow
@pytest.mark.parametrize("source", [OUTPOSTS, HARDCARDS, SKIRMISH], ids=lambda path: path.name)
def test_a_small_game_conforms_at_every_decision(source):
    findings = fuzz([loaded(source, engine) for engine in ENGINES], rounds(4), seed=1)
    assert list(map(str, findings.failures)) == []
    assert findings.battles == rounds(4) and findings.decisions > 20


@pytest.mark.slow
@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_game_conforms_in_every_mode(name):
    games = [loaded(name, engine) for engine in reversed(ENGINES)]
    # The quick run checks one decision in ten closely. A long run checks all, at up to two minutes a battle.
    battles = len(games[0].modes) * math.ceil(rounds(1) / 10)
    findings = fuzz(games, battles, seed=1, stride=10 if rounds(1) == 1 else 1)
    assert list(map(str, findings.failures)) == []
    assert findings.unplayed_modes == [] and findings.decisions > 0
