"""Finds a trained policy that is measurably stronger than the usual one, with the cards at hand."""

from __future__ import annotations

from typing import NamedTuple

from cardwright import Game
from cardwright.toolkit import matchmaker_of

from ..batches.bouts import Variant
from ..batches.jobs import JobRunner
from .arena import Arena, seed_of
from .samples import Estimate, estimate
from .valuation import Valuation

TRAINED = "trained"
_SECONDS_OF_TRAINING = 18
_MATCHUPS, _BATTLES = 192, 8


class Expert(NamedTuple):
    arena: Arena  # in which `trained` is this policy
    score: Estimate  # against the usual policy

    @property
    def is_stronger(self) -> bool:
        return self.score.interval[0] > 0.5


def find_expert(valuation: Valuation) -> Expert:
    """The policy that is kept, if that is surely stronger. Otherwise one is trained for this run alone."""
    runner = valuation.arena.runner
    if kept := runner.weights()[0]:
        expert = _tested(valuation, kept)
        if expert.is_stronger or runner.engine == "reference":
            return expert
    return _tested(valuation, _briefly_trained(valuation))


def _briefly_trained(valuation: Valuation) -> bytes:
    from ..training.self_play import self_play

    arena, game = valuation.arena, valuation.arena.runner.games[0]
    weights, _ = self_play(
        game,
        matchmaker_of(game).mode(arena.runner.terms.mode),
        seed=0,
        seconds=_SECONDS_OF_TRAINING * min(1, valuation.effort.share),
        threads=arena.threads,
        progress=lambda share: arena.report("Training a stronger policy", round(100 * share), 100),
        with_listed=False,
    )
    return weights


def _tested(valuation: Valuation, weights: bytes) -> Expert:
    arena = _arena_with(valuation.arena, weights)
    return Expert(arena, _score(valuation, arena))


def _arena_with(usual: Arena, weights: bytes) -> Arena:
    """It plays on this machine, since a cluster's workers lack these weights."""
    maker, terms = matchmaker_of(usual.runner.games[0]), usual.runner.terms
    game = Game(maker.build, maker.asked_engine)
    matchmaker_of(game).trained.lend(maker.mode(terms.mode), weights)
    return Arena(JobRunner([game], terms), progress=usual.report)


def _score(valuation: Valuation, arena: Arena) -> Estimate:
    """It plays each side of even matchups in turn, on the same dice."""
    contexts, usual = valuation.contexts, arena.runner.terms.policies
    matchups = (contexts.even_bout(number) for number in range(valuation.effort.trials(_MATCHUPS)))
    bouts = [bout._replace(seed=seed_of(bout.seed, "expert")) for bout in matchups]
    seated = (
        arena.scores(
            "Testing the stronger policy",
            [bout._replace(seat=seat) for bout in bouts],
            _BATTLES,
            Variant(policies=policies),
        )
        for seat, policies in enumerate([(TRAINED, usual[-1]), (usual[0], TRAINED)])
    )
    return estimate(
        [
            (first.mean + second.mean) / 2
            for first, second in zip(*seated, strict=True)
            if first and second and first.finished and second.finished
        ]
    )
