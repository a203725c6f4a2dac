"""The policy search:N where the waiting routines hold a secret, so that its tree cannot redeal the battle."""

from __future__ import annotations

from math import sqrt
from typing import TYPE_CHECKING

from ._imagining import Imagination, NoHistory
from .contract.codes import PolicyCode
from .contract.digests import digest
from .contract.tally import mean_returns
from .contract.terms import TRAINED
from .contract.wanted import check_wanted

if TYPE_CHECKING:
    from ._state import State

_FEWEST_BATTLES, _MOST_BATTLES = 4, 48
_BENEFIT_OF_DOUBT = 0.5  # as in the tree search


def search_imagined_battles(state: State, seat: int, code: int) -> int:
    """Tries each option in the same imagined battles, and plays those out by the search's own policy."""
    options, is_trained = state.legal_actions(), code > TRAINED
    policy, playouts = (
        (TRAINED, code - TRAINED) if is_trained else (PolicyCode.STANDARD, code - PolicyCode.SEARCH)
    )
    if len(options) == 1:
        return options[0]
    try:
        imagination = Imagination(state, seat)
    except NoHistory:
        return state._machine.decide(policy)
    battles = min(max(_FEWEST_BATTLES, playouts // (2 * len(options))), _MOST_BATTLES)
    each, merits = max(1, playouts // (battles * len(options))), [0.0] * len(options)
    for battle in range(battles):
        check_wanted()
        seed = int.from_bytes(digest(f"{state._machine.streams()[1 + seat]} {battle}")[:8])
        guess, actions = imagination.imagined(seed)
        merits[actions.index(guess.suggest("trained" if is_trained else "standard"))] += (
            _BENEFIT_OF_DOUBT * sqrt(each / battles)
        )
        for number, action in enumerate(actions):
            tried = guess.clone()
            tried.apply(action)
            tally = tried._machine.playouts(seed, 0, each, [int(policy)] * state.players)
            if returns := mean_returns(state._match, tally):
                merits[number] += each * returns[seat]
    return options[merits.index(max(merits))]
