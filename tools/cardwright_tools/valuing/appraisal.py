"""One card's worth, quickly, and then more and more sharply."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from cardwright import Error, Game

from ..armies import Pick
from ..batches.jobs import JobRunner, Terms
from . import examples, samples
from .arena import AS_PRINTED, Arena, Effort, Progress
from .contexts import Contexts
from .samples import Sample
from .usage import Watched, usage_in

_FIRST_TRIALS, _MOST_IN_A_ROUND, _MOST_TRIALS = 16, 256, 2048
_BATTLES_READ_A_ROUND = 8


@dataclass(frozen=True)
class Appraisal:
    worth: float
    interval: tuple[float, float]
    played: float
    swapped: bool  # it is measured against another card in its place, since the rules allow no gap
    armies: int
    battles: int
    aborted: int
    example: examples.Example | None  # a battle that is won with it and not without it


def appraise(
    game: Game,
    card: str,
    seed: int,
    terms: Terms | None = None,
    progress: Progress | None = None,
    contexts: Contexts | None = None,
) -> Iterator[Appraisal]:
    """Plays in the caller's thread, a round for each result. `card` may name a face, as a SIDE does.

    The armies and dice are those of `balance` with this seed.
    Raises `Error` if no army can try the card.
    Most of the wait for the first result is for `Contexts.of`. Its result can be passed as `contexts`,
    for any card, and also after an edit that leaves the same armies legal.
    """
    arena = Arena(JobRunner([game], terms or Terms(None, {}, ["standard"])), progress=progress)
    contexts = contexts.reseeded(seed) if contexts else Contexts.of(arena.runner, seed)
    pick = Pick(*contexts.builders[0].read(f'"{card}"' if card in game.cards else card).picks[0][:2])
    sample, example, tried = Sample(), None, 0
    watched: list[list[Any]] = []
    while tried < _MOST_TRIALS:
        count, known = min(max(tried, _FIRST_TRIALS), _MOST_IN_A_ROUND), len(sample.trials)
        trials = contexts.trials(pick, range(tried, tried + count))
        tried += count
        samples.play(arena, "Battles", {pick: trials}, Effort().battles, AS_PRINTED, {pick: sample})
        if not sample.gains:
            reason = contexts.refusals.get(pick, "Each of its battles was refused, or aborted.")
            raise Error(f"{pick.name} cannot be valued. {reason}")
        tasks = [Watched(t.holding, AS_PRINTED) for t in sample.trials[known:][:_BATTLES_READ_A_ROUND]]
        watched += filter(None, arena.results("Cards played", tasks))
        example = example or examples.won_by(arena, pick, sample)
        yield Appraisal(
            worth=sample.worth.mean,
            interval=sample.worth.interval,
            played=usage_in(watched, [pick]).played[pick],
            swapped=contexts.is_swapped(pick),
            armies=len(sample.trials),
            battles=sample.battles - sample.aborted,
            aborted=sample.aborted,
            example=example,
        )
