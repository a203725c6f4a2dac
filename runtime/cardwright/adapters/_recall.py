"""All that each player has seen of a battle, as an information state with perfect recall."""

from __future__ import annotations

import json
from typing import NamedTuple

from .._state import State
from ..contract.digests import digest


class _Memory(NamedTuple):
    """One player's, after some of the actions."""

    taken: int
    battle: State
    view: str
    told: int  # of this battle's events
    story: str
    sights: bytes  # a digest of every view, event and own action so far, in order


def view_text(battle: State, player: int | None) -> str:
    return json.dumps(battle.view(player), ensure_ascii=False, separators=(",", ":"))


class Recall:
    """A view counts as seen at every pause, since a field may change again with no event to tell of it."""

    def __init__(self, start: State) -> None:
        self.start = start
        self.actions: list[int] = []
        self._first: dict[int, _Memory] = {}
        self._latest: dict[int, _Memory] = {}

    def __deepcopy__(self, memo: dict[int, object]) -> Recall:
        copy = Recall(self.start)
        copy.actions, copy._first, copy._latest = self.actions[:], self._first, dict(self._latest)
        return copy

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_latest": {}}

    def text(self, player: int) -> str:
        memory = self._memory(player)
        return f"{memory.story}{memory.view}\nrecalls {memory.sights.hex()}"

    def resampled(self, battle: State, player: int) -> Recall:
        """For a battle that looks the same to the player. The others remember nothing before it."""
        recall = Recall(battle.clone())
        recall._first = {player: self._memory(player)._replace(taken=0, battle=recall.start, told=0)}
        return recall

    def _memory(self, player: int) -> _Memory:
        memory = self._latest.get(player) or self._first.get(player)
        memory = memory or _looked(_Memory(0, self.start, "", 0, "", b""), player, None)
        for action in self.actions[memory.taken :]:
            own, battle = action if memory.battle.player == player else None, memory.battle.clone()
            battle.apply(action)
            memory = _looked(memory._replace(taken=memory.taken + 1, battle=battle), player, own)
        self._latest[player] = memory
        return memory


def _looked(memory: _Memory, player: int, own_action: int | None) -> _Memory:
    view, events = view_text(memory.battle, player), memory.battle.events(player, since=memory.told)
    if view == memory.view and not events and own_action is None:
        return memory  # They cannot tell that anything has happened.
    news = json.dumps([own_action, *(event.to_json() for event in events)])
    return memory._replace(
        view=view,
        told=memory.told + len(events),
        story=memory.story + "".join(f"{event.text}\n" for event in events),
        sights=digest(memory.sights, news, view),
    )
