"""The engines cannot disagree, on random games. A failure leaves its game in the test's temporary folder."""

from dataclasses import replace

import pytest
from hypothesis import Phase, assume, given, settings
from hypothesis import strategies as st

from cardwright._game import Game
from cardwright.toolkit import machine_of, matchmaker_of
from cardwright_compiler.host.builds import CompiledBuild
from cardwright_compiler.stack import on_a_deep_stack
from mangling import rounds
from random_games import agreement
from random_games.game import Recipe

pytestmark = pytest.mark.slow

RECIPES = st.builds(
    Recipe, seed=st.integers(0, 2**32), trials=st.integers(8, 16), risk=st.sampled_from([0.03, 0, 0.12])
)


def games(quick):
    """A recipe's seed has nothing to shrink to. A long run tries other games each time."""
    return settings(
        max_examples=rounds(quick),
        deadline=None,
        database=None,
        derandomize=rounds(1) == 1,
        phases=[Phase.generate],
    )


@games(2)
@given(recipe=RECIPES)
def test_optimising_changes_no_event_or_count(tmp_path_factory, recipe):
    project, sides = recipe.written(tmp_path_factory.mktemp("game"))
    mode = "variant" if recipe.seed % 2 else None
    on_a_deep_stack(agreement.optimising_changes_nothing)(project, sides, 30, mode)


@games(1)
@given(recipe=RECIPES)
def test_every_game_builds_and_plays_alike_on_all_engines(tmp_path_factory, recipe):
    project, sides = recipe.written(tmp_path_factory.mktemp("game"))
    agreement.engines_agree(project, sides, recipe.trials, 24)


@games(1)
@given(recipe=RECIPES, policy=st.sampled_from([("random", "standard"), ("random",) * 2, ("standard",) * 2]))
def test_small_games_count_alike_in_vector_lanes(tmp_path_factory, recipe, policy):
    project, sides = replace(recipe, trials=6, small=True).written(tmp_path_factory.mktemp("game"))
    match = matchmaker_of(Game(CompiledBuild(project), "reference")).match(sides)
    codes = [agreement.POLICIES[name] for name in policy]
    assume("in_lanes" in project.matchup_cython(match, machine_of(match.origin).variables(), codes))
    agreement.specialising_changes_no_count(Game(CompiledBuild(project), "compiled"), sides, policy)


@games(2)
@given(recipe=RECIPES)
def test_secrets_hold_after_hidden_moves(tmp_path_factory, recipe):
    project, sides = recipe.written(tmp_path_factory.mktemp("game"))
    assert agreement.secrets_hold(Game(CompiledBuild(project), "reference"), sides, 12) > 0
