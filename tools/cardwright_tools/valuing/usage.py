"""How often the policy plays each card, read from the logs of some battles."""

from __future__ import annotations

import math
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, NamedTuple

from cardwright import State
from cardwright.contract.layout import SiteKind, Variables
from cardwright.contract.listing import SPARE_SECTION, Piece
from cardwright.contract.variables import KindVariable
from cardwright.toolkit import event_of, log_of, machine_of, match_of

from ..armies import Pick
from ..batches.bouts import Variant
from ..batches.jobs import JobRunner
from .arena import AS_PRINTED, Bout

if TYPE_CHECKING:
    from .valuation import Valuation

RARELY = 0.2
_NEARLY_ALWAYS = 0.75
_FIRST_BATTLES, _FIRST_FOR_A_CARD = 96, 3
_MORE_BATTLES, _MOST_FOR_A_CARD = 400, 40
_WAYS_TO_BE_RID_OF_A_CARD = ("discard", "mulligan", "put back", "set aside")


def played_out(runner: JobRunner, bout: Bout, variant: Variant = AS_PRINTED) -> State:
    game, terms = runner.game(variant.version, variant.change), runner.terms
    state = game.start(bout.sides, seed=bout.seed, mode=terms.mode, options=terms.options)
    if not state.is_over:
        state.playout(variant.policies or terms.policies)
    return state


def uses(state: State) -> Iterator[tuple[int, str, bool]]:
    """For each card of each side: its seat, its name, and whether it was played.

    It was if it began face up, if a line of it took effect, or if it was chosen, unless to be rid of it.
    """
    match, log = match_of(state), log_of(state)
    start, end = (machine_of(moment).variables() for moment in (match.origin, state))
    sites = match.layout["sites"]
    origins = (match.abilities.origins[node] for node in {record.node for record in log})

    def is_face_up(piece: Piece, variables: Variables) -> bool:
        zones = variables.get(KindVariable.ZONE.of(piece.card["kind"]))
        return not zones or match.zone_viewers(piece.card["kind"], zones[piece.number]).bit_count() > 1

    # The rules may consult a card's lines while it is still in the hand.
    used = {_id(origin.piece) for origin in origins if origin and is_face_up(origin.piece, end)}
    choices = {record.values: record for record in log if sites[record.site]["kind"] == SiteKind.CHOICE}
    for record in choices.values() if match.layout["secret_kinds"] else ():
        event = event_of(match, record, None)
        if event and not any(way in event.fields.get("verb", "") for way in _WAYS_TO_BE_RID_OF_A_CARD):
            used.add(str(event.ids.get("choice")))
    for piece in chain(*match.pieces.values()):
        if piece.owner >= 0 and piece.section != SPARE_SECTION:
            yield piece.owner, piece.card["name"], is_face_up(piece, start) or _id(piece) in used


def _id(piece: Piece) -> str:
    return f"{piece.card['kind']}-{piece.number + 1}"


class Watched(NamedTuple):
    """One battle. It gives its number of choices, and the played and unplayed cards."""

    bout: Bout
    variant: Variant

    def run(self, runner: JobRunner) -> list[Any]:
        state = played_out(runner, self.bout, self.variant)
        if state.status == "aborted":
            return []
        log, sites, cards = log_of(state), match_of(state).layout["sites"], list(uses(state))
        return [
            sum(sites[record.site]["kind"] == SiteKind.CHOICE for record in log),
            [name for _, name, is_played in cards if is_played],
            [name for _, name, is_played in cards if not is_played],
        ]

    def restored(self, stored: Any) -> list[Any]:
        return list(stored)


@dataclass(frozen=True)
class Usage:
    played: dict[Pick, float]
    choices: float  # in a battle, on average

    @property
    def idle(self) -> frozenset[Pick]:
        return frozenset(pick for pick, share in self.played.items() if share < RARELY)


def watch(valuation: Valuation) -> Usage:
    """Each battle tells of every card in it. Those not nearly always played then get more of their own."""
    picks = list(valuation.worths)
    few = max(1, min(_FIRST_BATTLES // max(len(picks), 1), _FIRST_FOR_A_CARD))
    battles = _watched(valuation, picks, 0, few)
    first = usage_in(battles, picks)
    doubtful = [pick for pick in picks if first.played[pick] < _NEARLY_ALWAYS]
    each = min(_MORE_BATTLES // max(len(doubtful), 1), _MOST_FOR_A_CARD)
    return usage_in(battles + _watched(valuation, doubtful, few, each), picks)


def _watched(valuation: Valuation, picks: list[Pick], first: int, count: int) -> list[list[Any]]:
    tasks = []
    for number, pick in enumerate(picks):
        # Cards share their contexts, and these would be much the same battles if all took the first.
        trials = deque(valuation.samples[pick].trials)
        trials.rotate(-number * _FIRST_FOR_A_CARD)
        chosen = islice(trials, first, first + math.ceil(count * min(1, valuation.effort.share) ** 0.5))
        tasks += [Watched(trial.holding, valuation.variant) for trial in chosen]
    return list(filter(None, valuation.arena.results("Cards played", tasks)))


def usage_in(battles: list[list[Any]], picks: list[Pick]) -> Usage:
    played, unplayed = (Counter(name for battle in battles for name in battle[n]) for n in (1, 2))
    seen = played + unplayed
    choices = sum(battle[0] for battle in battles) / max(len(battles), 1)
    return Usage({pick: played[pick.card] / max(seen[pick.card], 1) for pick in picks}, choices)
