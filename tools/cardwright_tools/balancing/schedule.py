"""The jobs that a study plays."""

from __future__ import annotations

from cardwright.contract.digests import digest
from cardwright.contract.names import fold

from ..batches.jobs import Job
from .field import Field
from .trials import Trial

OLD = 1
"""The version that `--against` names."""

Seating = tuple[int, int]


class Schedule:
    def __init__(self, field: Field, trials: list[Trial], battles: int, seed: int) -> None:
        self.field, self.trials, self.battles, self.seed = field, trials, battles, seed
        self.seatings = [seating for one, other in field.pairs for seating in ((one, other), (other, one))]

    def job(self, seating: Seating, version: int = 0, change: str = "") -> Job:
        """Its dice depend on the two names alone, so every version of the matchup gets the same."""
        entrants = [self.field.entrants[number] for number in seating]
        key = ascii((self.seed, *(fold(entrant.name) for entrant in entrants)))
        seed = int.from_bytes(digest(key)[:8]) >> 11
        return Job(tuple(entrant.side for entrant in entrants), seed, self.battles, 0, version, change)

    def jobs(self, versions: int) -> list[Job]:
        jobs = [self.job(seating, version) for version in range(versions) for seating in self.seatings]
        jobs += [self.job(seating, 0, trial.change) for trial in self.trials for seating in trial.seatings]
        return list(dict.fromkeys(jobs))
