"""What a learner needs to treat every piece and every action alike, whatever the sides."""

from __future__ import annotations

import re
from copy import copy
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .._ids import place_id
from .._options import verb_of
from ..contract.errors import UsageError
from ..contract.match import Match


def in_slots(match: Match) -> Match:
    """A copy that has a name for every piece and seat that its mode has room for, and names no card."""
    if size := dict(match.room).get("offers"):
        raise UsageError(
            "These sides have more abilities to choose from than the mode has actions for. "
            f"Add `capacity offers {size}` to the rules."
        )
    slots = {kind: [place_id(kind, n) for n in range(match.layout["sizes"][kind])] for kind in match.pieces}
    slots["Player"] = [f"Player {seat + 1}" for seat in range(match.mode["most_players"])]
    padded = copy(match)
    padded.secrets = match.secrets
    padded.rename(slots)
    return padded


@dataclass(frozen=True)
class Slots:
    """`observations[..., entries[kind]]` has a row for each slot of a kind, with the columns `names[kind]`.

    Action `a` has the verb `verbs[action_verbs[a]]`, and is about slot `action_slots[kind][a]`, if not -1.
    The kinds are those of the game's pieces, and "offer" for the abilities that can be used.
    """

    entries: dict[str, NDArray[np.intp]]
    names: dict[str, list[str]]
    verbs: list[str]
    action_verbs: NDArray[np.intp]
    action_slots: dict[str, NDArray[np.intp]]


def slots_of(match: Match, feature_names: list[str]) -> Slots:
    layout = match.layout
    domains = {kind: kind for kind in match.pieces} | {"offer": "offers"}
    slot = re.compile(rf"\b({'|'.join(map(re.escape, domains))})-(\d+)\b")
    columns: dict[str, dict[str, dict[int, int]]] = {kind: {} for kind in domains}
    for position, name in enumerate(feature_names):
        if len(found := slot.findall(name)) == 1:
            kind, number = found[0]
            label = slot.sub("it", name).removeprefix("it: ").removesuffix(": it").replace(" of it", "")
            columns[kind].setdefault(label, {})[int(number) - 1] = position
    entries, names = {}, {}
    for kind, domain in domains.items():
        slots = range(layout["sizes"][domain])
        names[kind] = [label for label, found in columns[kind].items() if len(found) == len(slots)]
        rows = [[columns[kind][label][number] for label in names[kind]] for number in slots]
        entries[kind] = np.array(rows, np.intp)
    # An ability's verb is "use" in every menu, so the menus are told apart by their own names.
    own_verbs = [
        f"use {found['text']}" if found["of"] == "offers" else verb_of(found) for found in layout["actions"]
    ]
    verbs = list(dict.fromkeys(own_verbs))
    action_verbs = np.zeros(layout["action_count"], np.intp)
    action_slots = {kind: np.full(layout["action_count"], -1, np.intp) for kind in domains}
    for actions, verb in zip(layout["actions"], own_verbs, strict=True):
        span = slice(actions["base"], actions["base"] + actions["size"])
        action_verbs[span] = verbs.index(verb)
        for kind in (kind for kind, domain in domains.items() if domain == actions["of"]):
            action_slots[kind][span] = np.arange(actions["size"])
    return Slots(entries, names, verbs, action_verbs, action_slots)
