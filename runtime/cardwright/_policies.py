"""Reads the `policy` argument."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from .contract.codes import PolicyCode
from .contract.engine import EngineName
from .contract.errors import UsageError
from .contract.names import suggest
from .contract.terms import TRAINED

if TYPE_CHECKING:
    from ._state import State

MOST_SEARCH = 10_000_000

Chooser = Callable[["State"], int]
Policy = str | Chooser
Policies = Policy | Sequence[Policy]

_NAMED = {
    "standard": PolicyCode.STANDARD,
    "random": PolicyCode.RANDOM,
    "best": PolicyCode.BEST,
    "trained": TRAINED,
}
_IN_PLACE = frozenset((PolicyCode.STANDARD, PolicyCode.RANDOM))


class Seats(NamedTuple):
    codes: list[int]
    choosers: dict[int, Chooser]

    @property
    def answer_in_place(self) -> bool:
        """Whether a game's own code can play every seat."""
        return _IN_PLACE.issuperset(self.codes)

    @property
    def need_training(self) -> bool:
        return max(self.codes) >= TRAINED


def is_search(code: int) -> bool:
    return code > PolicyCode.SEARCH and code != TRAINED


def read_policies(policy: Policies, players: int, engine: str, exact: bool = False) -> Seats:
    if type(policy) is str and _NAMED.get(policy) in _IN_PLACE:
        return Seats([int(_NAMED[policy])] * players, {})
    listed = list(policy) if isinstance(policy, Sequence) and not isinstance(policy, str) else [policy]
    if len(listed) not in (1, players):
        raise UsageError(
            f"Give one policy for all sides, or one for each of the {players}; not {len(listed)}."
        )
    listed *= players // len(listed)
    codes = [_code(found) for found in listed]
    if exact and any(code == PolicyCode.ASK or code > PolicyCode.SEARCH for code in codes):
        raise UsageError("Exact odds need the policy standard, random or best. Use simulate for the others.")
    if not exact and PolicyCode.BEST in codes:
        raise UsageError("The policy best is for exact odds only. To play battles, try search:1000.")
    if engine == EngineName.REFERENCE and any(map(is_search, codes)):
        raise UsageError("Tree search needs the compiled engine.")
    return Seats(codes, {seat: found for seat, found in enumerate(listed) if not isinstance(found, str)})


def _code(policy: object) -> int:
    if callable(policy):
        return int(PolicyCode.ASK)
    text = str(policy).strip().lower()
    if text in _NAMED:
        return int(_NAMED[text])
    if (found := re.fullmatch(r"search:(\d{1,9})(:trained)?", text)) and 0 < int(found[1]) <= MOST_SEARCH:
        return (TRAINED if found[2] else PolicyCode.SEARCH) + int(found[1])
    if text.startswith("search"):
        raise UsageError(
            f"Write search:N, where N is the playouts for each decision, from 1 to {MOST_SEARCH:,}. "
            "With search:N:trained, the policy trained plays them."
        )
    raise UsageError(f'There is no policy "{policy}". {suggest(text, [*_NAMED, "search:1000"])}')
