"""What must hold between the engines for any game. Which of two faults is named may differ."""

from itertools import zip_longest
from math import sqrt
from random import Random

import pytest

from cardwright import Error
from cardwright._chronicle import blank_chronicle
from cardwright._game import Game
from cardwright._history import begin
from cardwright._interpreted import InterpretedState
from cardwright.contract.codes import PolicyCode
from cardwright.contract.layout import pack
from cardwright.toolkit import machine_of, matchmaker_of
from cardwright_compiler.host.builds import CompiledBuild
from cardwright_tools.conformance.pairs import Leak, pairs_of

from . import optimised

POLICIES = {"random": PolicyCode.RANDOM, "standard": PolicyCode.STANDARD}


def story(state):
    """An aborted battle may stop before or after a telling in the statement that faults."""
    told = [(event.kind, event.text) for event in state.events()]
    return [*told[:-1], "aborted"] if state.status == "aborted" else told


def same_story(expected, found, what):
    one, other = story(expected), story(found)
    for position, (told, retold) in enumerate(zip_longest(one, other)):
        assert told == retold, f"{what}, after {one[:position][-3:]}: {told} became {retold}"


def counts(result):
    return result.wins, result.draws, result.aborted, result.measures


def seated(sides, mode):
    return [*sides, ["Pawn"]] if mode == "variant" else sides


def begun(origin, seed, battle):
    state = origin.clone()
    begin(state, seed, battle, False)
    state._chronicle = blank_chronicle(origin)
    return state


def optimising_changes_nothing(project, sides, battles, mode=None):
    match = matchmaker_of(Game(CompiledBuild(project), "reference")).match(
        seated(sides, mode), mode, None, None
    )
    general, direct = optimised.general(match)
    special = optimised.specialised(match, [*POLICIES.values(), PolicyCode.RANDOM][: match.players])
    for battle in range(battles):
        policy = list(POLICIES)[battle % 2]
        expected, found = (
            begun(origin, 1, battle) for origin in (match.origin, InterpretedState(match, general))
        )
        expected.playout(policy)
        found.playout(policy)
        same_story(expected, found, f"battle {battle} under {policy}")
        for name, origin in (("direct", direct), ("specialised", special)):
            tally = origin.playouts(1, battle, 1, [POLICIES[policy]] * match.players)
            assert [n for n, count in enumerate(tally) if count] == machine_of(expected).tallied(), (
                f"{name} {battle} {policy}"
            )


def engines_agree(project, sides, trials, battles):
    reference, compiled = (Game(CompiledBuild(project), engine) for engine in ("reference", "compiled"))
    for battle in range(battles):
        policy, mode = list(POLICIES)[battle % 2], "variant" if battle % 3 == 0 else None
        expected, found = (
            game.start(seated(sides, mode), seed=1, battle=battle, mode=mode)
            for game in (reference, compiled)
        )
        expected.playout(policy)
        found.playout(policy)
        same_story(expected, found, f"battle {battle} under {policy}")
        stepping_agrees(reference, compiled, sides, battle)
    for policy in POLICIES:
        expected = counts(reference.simulate(sides, battles, seed=2, policy=policy))
        assert counts(compiled.simulate(sides, battles, seed=2, policy=policy, specialize=False)) == expected
    prepared_cards_give_the_same_tables(matchmaker_of(compiled).match(sides))
    specialising_changes_no_count(compiled, sides)
    mixed = list(POLICIES)
    for trial in range(1, trials + 1):
        odds_agree(reference, compiled, sides, {"options": {"trial": trial}, "policy": mixed[trial % 2]})


def prepared_cards_give_the_same_tables(match):
    assert match.engine.needs(match) == match.abilities.needs
    written = pack(match.layout["tables"], match.tables), pack(match.layout["state"], match.start)
    assert match.engine.packed(match) == written, match.setup


def specialising_changes_no_count(compiled, sides, policy=("random", "standard"), battles=4000):
    """A first batch is played in vector lanes, where the game suits them."""
    match = matchmaker_of(compiled).match(sides)
    codes = [POLICIES[name] for name in policy]
    special = match.specialized(codes)
    for first in (0, battles):
        assert special(3, first, battles, codes) == machine_of(match.origin).playouts(
            3, first, battles, codes
        )


def stepping_agrees(reference, compiled, sides, seed):
    dice = Random(seed)
    chance = dice.choice(("auto", "manual"))
    expected, found = (game.start(sides, seed=seed, chance=chance) for game in (reference, compiled))
    restored = [game.restore(state.to_bytes()) for game, state in ((reference, expected), (compiled, found))]
    while not expected.is_over:
        for state in (found, *restored):
            assert (state.player, state.legal_actions()) == (expected.player, expected.legal_actions()), seed
            assert state.chance_outcomes() == expected.chance_outcomes()
        action = dice.choice(expected.legal_actions())
        found = found.clone()
        for state in (expected, found, *restored):
            state.apply(action)
        restored = [
            game.restore(state.to_bytes())
            for game, state in zip((reference, compiled), restored, strict=True)
        ]
    same_story(expected, found, f"stepping with seed {seed}")
    assert {(state.status, state.winner) for state in (found, *restored)} == {
        (expected.status, expected.winner)
    }
    if expected.status != "aborted":
        assert found.view(0) == expected.view(0) == restored[1].view(0)


def odds_agree(reference, compiled, sides, setup, battles=5000):
    def shares(result):
        return [*result.wins, result.draws, result.aborted]

    try:
        exact = compiled.odds(sides, budget=5000, **setup)
    except Error as error:
        assert "budget" in str(error)
        return
    assert sum(shares(exact)) == pytest.approx(1)
    assert sum(exact.measures["trace"].values()) == pytest.approx(1 - exact.aborted)
    sampled = compiled.simulate(sides, battles, seed=4, specialize=False, threads=1, **setup)
    assert set(sampled.measures["trace"]) <= set(exact.measures["trace"])
    for share, count in zip(shares(exact), shares(sampled), strict=True):
        assert abs(count - share * battles) <= 5 * sqrt(abs(share * (1 - share)) * battles) + 3
    if exact.states < 40:
        expected = reference.odds(sides, **setup)
        assert shares(expected) == pytest.approx(shares(exact))
        assert expected.measures["trace"] == pytest.approx(exact.measures["trace"])


def secrets_hold(game, sides, battles):
    """Gives the number of pairs compared.

    Random code may itself copy a hidden card into a public field, or say its name. Then the views
    differ, or the game has told, so only what a resample deals is held against the runtime.
    """
    compared = 0
    sides = [[*side, "Some Item", "Some Banner"] for side in sides]  # Hidden cards need others like them.
    for seed in range(battles):
        state, dice = game.start(sides, seed=seed, options={"hidden_moves": 6}), Random(seed)
        state.playout("random")
        for pair in pairs_of(state, dice):
            try:
                compared += pair.check(dice)
            except Leak as leak:
                assert leak.source != "variables", f"seed {seed}: {leak}"
    return compared
