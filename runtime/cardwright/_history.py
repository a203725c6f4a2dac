"""A state keeps the steps that led to it, and no log. Its log comes from playing them again."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .contract.codes import PolicyCode
from .contract.terms import TRAINED
from .contract.variables import Builtin, KindVariable

if TYPE_CHECKING:
    from ._state import State

Step = int | tuple[Any, ...]
"""An action, or a name and arguments for `take_step`."""


History = tuple["History", Step | bytes] | None
"""The steps taken, last first; bytes pack a run of actions. Clones share it, and events replay it."""


def take_step(state: State, step: Step) -> None:
    """Takes any step of a history, and records it."""
    match step:
        case int():
            state.apply(step)
            return
        case ("seed", seed, battle):
            state._machine.reseed(seed, battle)
        case ("manual", manual):
            state._machine.set_manual(manual)
        case ("streams", streams):
            state._machine.set_streams(list(streams))
        case ("play", codes) if max(codes) > PolicyCode.SEARCH:
            _play_searching(state, codes)
            return
        case ("play", codes):
            state._machine.advance(list(codes))
        case ("copies apart", apart) if Builtin.COPIES_APART in state._match.layout["state"]["variables"]:
            state._machine.set_variables({Builtin.COPIES_APART: {0: int(apart)}})
        case ("reuse ids",) if Builtin.REUSES_IDS in state._match.layout["state"]["variables"]:
            _reuse_ids(state)
        case ("redeal", player):
            state._machine.redeal(player)
        case ("restore", data):
            state._machine.load(data)
    state._history = (state._history, step)


def _reuse_ids(state: State) -> None:
    """Positions then differ no more by how many tokens have come and gone."""
    match = state._match
    counts = {KindVariable.GENERATION.of(kind) for kind in match.token_kinds}
    stored = match.layout["state"]["variables"]
    blank = {name: dict.fromkeys(range(stored[name]["length"]), 0) for name in counts & stored.keys()}
    state._machine.set_variables({Builtin.REUSES_IDS: {0: 1}, **blank})


def _play_searching(state: State, codes: tuple[int, ...]) -> None:
    """A search may need the history so far, and a policy may be retrained. So each answer goes into it."""
    others = ("play", tuple(int(PolicyCode.ASK) if code > PolicyCode.SEARCH else code for code in codes))
    take_step(state, others)
    while (player := state.player) is not None and player >= 0 and codes[player] != PolicyCode.ASK:
        if codes[player] > PolicyCode.SEARCH:
            action = state._machine.decide(codes[player])
            if len(state.legal_actions()) > 1 and codes[player] != TRAINED:
                state._machine.skip_draw(player)
                take_step(state, ("streams", tuple(state._machine.streams())))
            state.apply(action)
        else:
            take_step(state, others)


def begin(state: State, seed: int, battle: int, manual: bool) -> None:
    """Plays a copy of a matchup's origin up to its first question."""
    take_step(state, ("seed", seed, battle))
    take_step(state, ("manual", manual))
    take_step(state, ("play", (int(PolicyCode.ASK),) * state.players))


def begin_dictated(state: State) -> None:
    """Begins a battle whose every die and choice is given in words, which may name any copy of a card."""
    take_step(state, ("copies apart", True))
    begin(state, 0, 0, manual=True)


def forget_history(state: State) -> None:
    """Its events start here from now on."""
    state._history, state._chronicle = (None, ("restore", state._machine.dump())), None


def steps_of(state: State, since: History = None) -> list[Step]:
    steps: list[Step] = []
    node = state._history
    while node is not None and node is not since:
        node, step = node
        steps += memoryview(step).cast("i")[::-1] if isinstance(step, bytes) else [step]
    return steps[::-1]
