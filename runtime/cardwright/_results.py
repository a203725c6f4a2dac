"""The answers of `simulate`, `odds` and `train`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import compress
from typing import TYPE_CHECKING, Any, TypeVar

from .contract.catalog import DomainSort, Shape, ValueType
from .contract.names import spoken
from .contract.tally import ABORTED, DRAWN, FIRST_WIN, mean_returns, measure_starts

if TYPE_CHECKING:
    from ._matchups import Matchup
    from .contract.match import Match

_Weight = TypeVar("_Weight", int, float)


@dataclass(frozen=True)
class Simulation:
    """Counts over the battles played. `wins` has an entry for each side, or each team."""

    battles: int
    wins: list[int]
    draws: int
    aborted: int
    seed: int
    engine: str
    seconds: float
    measures: dict[str, dict[Any, int]]
    specialized: bool = False
    first_aborted: int | None = None
    """The number of the first battle that aborted, if one did and no policy is a function."""
    returns: list[float] | None = None
    """The mean for each seat. It is None if any battle aborted."""

    def to_json(self) -> dict[str, Any]:
        return _to_json(self)


@dataclass(frozen=True)
class Odds:
    """Exact probabilities. `states` is how many distinct positions were solved."""

    wins: list[float]
    draws: float
    aborted: float
    measures: dict[str, dict[Any, float]]
    states: int
    returns: list[float] | None = None
    """The mean for each seat. It is None if a battle can abort."""

    def to_json(self) -> dict[str, Any]:
        return _to_json(self)


@dataclass(frozen=True)
class Training:
    """What a policy learnt from. With no `decisions`, the mode has no choices."""

    mode: str
    seed: int
    battles: int
    decisions: int
    matchups: int
    engine: str
    seconds: float

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def _to_json(result: Simulation | Odds) -> dict[str, Any]:
    measures = {
        name: {
            str(value).lower() if isinstance(value, bool) else str(value): n for value, n in counts.items()
        }
        for name, counts in result.measures.items()
    }
    return {**asdict(result), "measures": measures}


def simulation(
    match: Matchup,
    tally: list[int],
    battles: int,
    seed: int,
    seconds: float,
    specialized: bool,
    first_aborted: int | None,
) -> Simulation:
    return Simulation(
        battles=battles,
        wins=tally[FIRST_WIN : FIRST_WIN + match.teams],
        draws=tally[DRAWN],
        aborted=tally[ABORTED],
        seed=seed,
        engine=str(match.engine.name),
        seconds=seconds,
        measures=histograms(match, tally),
        specialized=specialized,
        first_aborted=first_aborted,
        returns=mean_returns(match, tally),
    )


def _shown(match: Match, value: int, value_type: ValueType) -> Any:
    """An enum's member is named without listing the match's cards, which takes as long as many battles."""
    if value_type["shape"] == Shape.MEMBER:
        domain = match.catalog["domains"][value_type["of"]]
        if domain["sort"] == DomainSort.ENUM and 0 <= value < len(domain["members"]):
            return spoken(domain["members"][value])
    return match.show(value, value_type)


def histograms(match: Match, tally: Sequence[_Weight]) -> dict[str, dict[Any, _Weight]]:
    found, scores = {}, match.mode["scores"]
    for measure, start in zip(match.mode["measures"][scores:], measure_starts(match)[scores:], strict=True):
        low, end, value_type = measure["low"], measure["high"] + 1, measure["type"]
        is_number = value_type["shape"] == Shape.NUMBER
        counts: dict[Any, _Weight] = {}
        found[measure["name"]] = counts
        for value in compress(range(low, end), tally[start + low : start + end]):
            counts[value if is_number else _shown(match, value, value_type)] = tally[start + value]
    return found
