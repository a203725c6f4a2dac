"""A player's view as a flat array of whole numbers, the same on both engines."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core_tables import locate, table
from .._native import NativeState
from .._simulate import whole_number
from .._state import State
from ..contract.codes import MOST_ALIKE_DICE, Encoding
from ..contract.layout import Variables, lasting_abilities, members
from ..contract.variables import Builtin
from ._features import Features, Reading


class Observer:
    """Encodes the states of one matchup. Make it from any of them.

    Each of the `size` entries has a name in `names`, and lies between its `low` and `high`.
    """

    def __init__(self, state: State) -> None:
        self._match = state._match
        self.features = features = Features(self._match)
        self.names = features.names
        self.size = len(self.names)
        self.low = np.array(features.low, np.float32)
        self.high = np.array(features.high, np.float32)
        self._workspace = state._workspace if isinstance(state, NativeState) else None
        self.encoder: Any = self._workspace and self._native_encoder(self._workspace)

    def observe(self, state: State, player: int) -> NDArray[np.float32]:
        """What the player may know. It is the same for every `resample` of the state for that player."""
        player = whole_number("The player", player, 0, self._match.players - 1)
        if not isinstance(state, NativeState) or state._workspace is not self._workspace:
            return self._observe_slowly(state, player)
        seen = np.empty(self.size, np.float32)
        self.encoder.observe(state, player, seen)
        return seen

    def _native_encoder(self, workspace: Any) -> Any:
        features, layout = self.features, self._match.layout
        variables = layout["state"]["variables"]
        readings = table(
            (*locate(variables[name], cell), variables[name]["words"], *rest, *knowing)
            for name, cell, *rest, knowers in features.readings
            for knowing in [locate(variables[knowers], cell) if knowers else (0, 0)]
        )
        sites = table([features.sites.get(site, 0)] for site in range(len(layout["sites"])))
        nodes = range(max(features.lasting, default=-1) + 1)
        record, rows = layout["state"], b""
        if nodes:
            columns = (
                record["row"]["variables"][name] for name in (Builtin.LASTING_NODE, Builtin.LASTING_HOLDER)
            )
            rows = table(
                [(record["size"], record["row"]["size"]), *(locate(column, 0) for column in columns)]
            )
        lasting = table(features.lasting.get(node, _NOWHERE) for node in nodes)
        return workspace.core_tables.core.Encoder(workspace, self.size, readings, sites, lasting, rows)

    def _observe_slowly(self, state: State, player: int) -> NDArray[np.float32]:
        features, variables, to_act = self.features, state._machine.variables(), state.player
        known = self._known(variables, player)
        seen = [0] * self.size
        seen[player] = 1
        if to_act is not None and to_act >= 0:
            seen[self._match.players + to_act] = 1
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
        return np.array(seen, np.float32)

    def _known(self, variables: Variables, player: int) -> int:
        known = 1
        for kind, first in self.features.first_pieces.items():
            everything = (1 << len(self._match.pieces[kind])) - 1
            known |= (self._match.known(variables, player, kind) & everything) << first
        return known


_NOWHERE = (0, 0, 0, 0)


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
