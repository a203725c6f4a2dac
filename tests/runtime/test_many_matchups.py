"""Matchups that are put together from prepared cards, alone and many at a time."""

import random
import threading

import pytest

import cardwright
from cardwright.contract.listing import TooManyCards
from cardwright.contract.match import Setup
from cardwright.toolkit import machine_of, matchmaker_of
from embedding import BUNDLED, HARDCARDS, OUTPOSTS, ROOT, SIDES, loaded
from random_games.agreement import POLICIES, counts, prepared_cards_give_the_same_tables

AUTOBATTLER = ROOT / "examples" / "autobattler"
LARGE = [pytest.param(source, marks=pytest.mark.slow) for source in (*BUNDLED, HARDCARDS, AUTOBATTLER)]


def random_matchups(game, count, lengths=(1, 3, 7, 14)):
    """Many draw on few cards, which makes twins and uses up the room for spares."""
    dice = random.Random(5)
    for _ in range(count):
        pool = dice.sample(game.cards, min(len(game.cards), dice.choice((2, 5, 100))))
        yield [tuple(dice.choices(pool, k=dice.choice(lengths))) for _ in range(2)]


def fielded(game, matchups):
    for sides in matchups:
        try:
            game.start(sides, seed=0)
        except cardwright.Error:
            continue
        yield sides


@pytest.mark.parametrize("source", [OUTPOSTS, *LARGE])
def test_the_core_writes_the_tables_that_python_does(source):
    game = loaded(source, "compiled")
    maker, compared = matchmaker_of(game), 0
    mode = maker.mode(None)
    for sides in [*random_matchups(game, 60), *([army, army] for army in game.armies)]:
        match = maker.unfielded(Setup(tuple(sides), mode, maker.read_options(mode, None), ""))
        try:
            needs = match.abilities.needs
        except TooManyCards:
            with pytest.raises(TooManyCards):
                game.simulate(sides, 1)
            continue
        if not needs.missing_room(match.layout["sizes"]):
            prepared_cards_give_the_same_tables(match)
            compared += 1
    assert compared >= 10


@pytest.mark.parametrize("source", [OUTPOSTS, *LARGE])
def test_a_short_run_counts_what_the_state_plays_whatever_came_before(source):
    game = loaded(source, "compiled")
    matchups = [*fielded(game, [*random_matchups(game, 40, (2, 4)), *([army, army] for army in game.armies)])]
    assert matchups
    for sides, found in zip(matchups, game.simulate_many(matchups, 20, seed=3, policy="random"), strict=True):
        origin = matchmaker_of(game).match(sides).origin
        aborted, drawn, *wins = machine_of(origin).playouts(3, 0, 20, [POLICIES["random"]] * 2)[:4]
        assert (found.aborted, found.draws, found.wins) == (aborted, drawn, wins), sides


@pytest.mark.parametrize(
    "policy", ["standard", ["random", "standard"], lambda state: state.legal_actions()[0]]
)
@pytest.mark.parametrize("threads", [1, 3])
def test_many_matchups_give_what_each_gives_alone_on_the_other_engine(policy, threads):
    compiled, reference = loaded(OUTPOSTS, "compiled"), loaded(OUTPOSTS)
    matchups = [SIDES, *fielded(reference, random_matchups(reference, 8, (2, 4)))]
    terms = {"seed": 8, "policy": policy, "first_battle": 5}
    alone = [counts(reference.simulate(sides, 4, **terms)) for sides in matchups]
    for game in (compiled, reference):
        assert [
            counts(one) for one in game.simulate_many(iter(matchups), 4, threads=threads, **terms)
        ] == alone


def test_matchups_too_long_for_one_call_are_played_whole():
    game = loaded(OUTPOSTS, "compiled")
    (found,) = game.simulate_many([SIDES], 60_000, seed=2)
    halves = [game.simulate(SIDES, 30_000, seed=2, first_battle=first).wins for first in (0, 30_000)]
    assert found.wins == [sum(pair) for pair in zip(*halves, strict=True)]


def test_without_a_seed_all_matchups_share_one(game):
    one, other = game.simulate_many([SIDES, SIDES], 3)
    assert (one.seed, counts(one)) == (other.seed, counts(other))
    assert game.simulate_many([]) == []


@pytest.mark.parametrize(
    ("matchups", "message"),
    [
        (
            [SIDES, ["North", "Suoth"]],
            'Matchup 1: There is no .* "Suoth". Did you mean "South"',
        ),
        ([SIDES, SIDES, ["North", "900x Briar"]], "Matchup 2: This battle has too many cards"),
        (SIDES, "Matchup 0: Give the sides as a list"),
        ([["North"]], "Matchup 0: .* takes 2 sides, not 1"),
        ("North", "Give the matchups as a list"),
    ],
)
def test_a_wrong_matchup_is_named_by_its_index(game, matchups, message):
    with pytest.raises(cardwright.Error, match=message):
        game.simulate_many(matchups, 2)


def test_a_few_battles_start_no_thread(monkeypatch):
    game = loaded(OUTPOSTS, "compiled")
    state = game.start(SIDES, seed=1)
    monkeypatch.delattr(threading.Thread, "start")
    assert game.simulate(SIDES, 1).battles == state.simulate(1).battles == 1
