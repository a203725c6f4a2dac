"""A player's view as a flat array of whole numbers, the same on both engines."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._native import NativeState
from .._simulate import whole_number
from .._state import State
from ..contract.codes import MOST_ALIKE_DICE, Encoding
from ..contract.layout import Variables, lasting_abilities, members
from ._encoder import native_encoder
from ._features import Features, Reading
from ._slots import slots_of


class Observer:
    """Encodes the states of one matchup. Make it from any of them.

    Each of the `size` entries has a name in `names`, and lies between its `low` and `high`.
    """

    def __init__(self, state: State, portable: bool = False) -> None:
        self._match, self._is_portable = state._match, portable
        self.features = features = Features(self._match, portable)
        self.names = features.entries.names
        self.size = len(self.names)
        self.low = np.array(features.entries.low, np.float32)
        self.high = np.array(features.entries.high, np.float32)
        self.slots = slots_of(self._match, self.names) if portable else None
        self._workspace = state._workspace if isinstance(state, NativeState) else None
        self.encoder: Any = self._workspace and native_encoder(self._workspace, self._match, features)

    def __reduce__(self) -> tuple[Any, ...]:
        return Observer, (self._match.origin, self._is_portable)

    def __deepcopy__(self, memo: dict[int, object]) -> Observer:
        return self

    def observe(self, state: State, player: int) -> NDArray[np.float32]:
        """What the player may know. It is the same for every `resample` of the state for that player."""
        player = whole_number("The player", player, 0, self._match.players - 1)
        if not isinstance(state, NativeState) or state._workspace is not self._workspace:
            return self._observe_slowly(state, player)
        seen = np.empty(self.size, np.float32)
        self.encoder.observe(state, player, seen)
        return seen

    def _observe_slowly(self, state: State, player: int) -> NDArray[np.float32]:
        features, variables, to_act = self.features, state._machine.variables(), state.player
        known = self._known(variables, player)
        seen = [0] * self.size
        seen[player] = 1
        if to_act is not None and to_act >= 0:
            seen[features.seats + to_act] = 1
        if to_act == player:
            seen[features.sites[state._machine.pending_site()]] = 1
        for reading in features.readings:
            if reading.knowers and not variables[reading.knowers][reading.cell] >> player & 1:
                continue
            position = reading.position if known >> reading.owner & 1 else reading.hidden_position
            if position >= 0 and known >> reading.about & 1:
                _add(seen, position, reading, variables[reading.variable][reading.cell], known)
        for node, holder in lasting_abilities(variables):
            position, source, holders, first = features.lasting[node]
            if holder < holders and known >> source & 1:
                seen[position + (holder if not first or known >> first + holder & 1 else holders)] += 1
        features.doings.write(state._machine.under_way(), player, known, seen)
        if features.traits:
            features.traits.write(variables, player, known, seen)
        return np.array(seen, np.float32)

    def _known(self, variables: Variables, player: int) -> int:
        known = 1
        for kind, first in self.features.first_pieces.items():
            everything = (1 << len(self._match.pieces[kind])) - 1
            known |= (self._match.known(variables, player, kind) & everything) << first
        return known


def _add(seen: list[int], position: int, reading: Reading, value: int, known: int) -> None:
    size = reading.size
    if reading.form == Encoding.NUMBER:
        seen[position] += min(max(value, reading.low), reading.high)
    elif reading.form == Encoding.POOL:
        for face in range(size):
            seen[position + face] += value >> 8 * face & MOST_ALIKE_DICE
    else:
        mask = value if reading.form == Encoding.SET else 1 << value if value >= 0 else 0
        for member in members(mask & (1 << size) - 1):
            is_known = not reading.first or known >> reading.first + member & 1
            seen[position + (member if is_known else size)] += 1
