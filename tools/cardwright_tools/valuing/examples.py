"""Finds a battle that shows a finding: one army wins it, and on the same dice the other does not."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from cardwright import Event

from ..armies import Pick
from .arena import Arena, Bout, seed_of
from .contexts import Trial
from .samples import Sample
from .usage import played_out, uses

_TRIALS, _SEEDS = 6, 6
_LINES_TOLD = 8


@dataclass(frozen=True)
class Example:
    """`sides` hold the card in that seat. `others` lack it, or have `instead`, and fare otherwise."""

    sides: tuple[str, ...]
    seat: int
    seed: int
    won: bool
    others: tuple[str, ...]
    instead: str | None
    story: list[str]  # the first events in which the card has a part, and the end


def won_by(arena: Arena, pick: Pick, sample: Sample) -> Example | None:
    return _example(arena, pick, [(trial.holding, trial.lacking) for trial in _best(sample)], None)


def lost_by(arena: Arena, pick: Pick, sample: Sample, peer: str, peers_sample: Sample) -> Example | None:
    own = {trial.number: trial for trial in sample.trials}
    # Only where the two took the same place does nothing else differ.
    shared = [t for t in _best(peers_sample) if t.number in own and own[t.number].lacking == t.lacking]
    return _example(arena, pick, [(trial.holding, own[trial.number].holding) for trial in shared], peer)


def _best(sample: Sample) -> list[Trial]:
    """Those in which the card gained most. Among equals, short lists are easier to read."""
    gains = sorted(zip(sample.gains, sample.trials, strict=True), key=lambda g: (-g[0], len(g[1].army)))
    return [trial for gain, trial in gains if gain > 0]


def _example(
    arena: Arena, pick: Pick, pairs: Sequence[tuple[Bout, Bout]], peer: str | None
) -> Example | None:
    for pair in pairs[:_TRIALS]:
        seeds = [seed_of(pair[0].seed, number) % 100_000 for number in range(_SEEDS)]
        bouts = [bout._replace(seed=seed) for seed in seeds for bout in pair]
        scores = arena.scores("Examples", bouts, 1)
        for better, worse, won, lost in zip(bouts[::2], bouts[1::2], scores[::2], scores[1::2], strict=True):
            if won and lost and won.points == lost.finished == 1 > lost.points:
                bout, other = (worse, better) if peer else (better, worse)
                state = played_out(arena.runner, bout)
                if (bout.seat, pick.card, True) in uses(state):
                    told = _story(state.events(), pick.card)
                    return Example(bout.sides, bout.seat, bout.seed, not peer, other.sides, peer, told)
    return None


def _story(events: list[Event], card: str) -> list[str]:
    told, is_its_doing = [], False
    for event in events:
        if event.kind == "choice":
            is_its_doing = False
        elif event.kind not in ("roll", "pick", "end"):
            is_its_doing |= card in event.text or card in (event.cause or {}).values()
            told += [event.text] if is_its_doing else []
    return [*told[:_LINES_TOLD], *(["…"] if told else []), events[-1].text]
