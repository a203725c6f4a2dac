"""Has armies meet the same opponents on the same dice, so that luck favours none of them."""

from __future__ import annotations

import math
import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from ..armies import Army
from ..armies.meetings import Meeting, Record, Table, battles_for_each, total
from ..valuing.arena import Arena, seed_of

Opposition = Callable[[random.Random], tuple[str, ...]]
"""Draws the other sides of a battle."""

_SIDES_IN_A_TASK = 200
_MOST_OPPONENTS = 4000


class Contest:
    def __init__(self, arena: Arena, table: Table, seed: int, battles: int) -> None:
        self.arena, self.table, self.seed, self.budget = arena, table, seed, battles
        self.battles_played = 0
        self.armies_tried: set[Army] = set()

    def meetings(self, key: object, armies: int, share: float, opposition: Opposition) -> list[Meeting]:
        """With no sides yet. They take a share of the budget. Opponents and dice follow from `key`."""
        for_an_army = self.budget * share / armies / len(self.table.seats)
        battles = max(battles_for_each(self.budget), math.ceil(for_an_army / _MOST_OPPONENTS))
        seeds = (seed_of(self.seed, key, number) for number in range(max(1, round(for_an_army / battles))))
        return [
            Meeting((), opposition(random.Random(seed)), self.table.seats, seed, battles) for seed in seeds
        ]

    def play(self, stage: str, armies: Sequence[Army], meetings: Sequence[Meeting]) -> list[list[Record]]:
        """For each army, a record of each meeting."""
        sides, starts = [army.side for army in armies], range(0, len(armies), _SIDES_IN_A_TASK)
        plan = [(start, meeting) for meeting in meetings for start in starts]
        tasks = [meeting._replace(sides=tuple(sides[n : n + _SIDES_IN_A_TASK])) for n, meeting in plan]
        records: list[list[Record]] = [[] for _ in armies]
        for number, found in enumerate(self.arena.results(stage, tasks)):
            for place, record in enumerate(found, plan[number][0]):
                records[place].append(record)
                self.battles_played += record.battles
        self.armies_tried.update(armies)
        return records

    def race(
        self, stage: str, armies: Sequence[Army], kept: int, share: float, against: Opposition
    ) -> list[Army]:
        """The best few, the best first. The worse half drops out after each heat."""
        running = dict.fromkeys(armies, Record())
        heats = max(1, math.ceil(math.log2(len(running) / kept)))
        for heat in range(heats):
            meetings = self.meetings((stage, heat), len(running), share / heats, against)
            played = self.play(f"{stage} {heat + 1} of {heats}", list(running), meetings)
            running = {army: total([running[army], *new]) for army, new in zip(running, played, strict=True)}
            ranked = sorted(running, key=lambda army: -wary_score(running[army]))
            running = {army: running[army] for army in ranked[: max(kept, math.ceil(len(ranked) / 2))]}
        return list(running)


def wary_score(record: Record) -> float:
    """Only for choosing armies. It counts an abort as a loss, so that none is chosen for causing them."""
    return record.points / record.battles if record.battles else -1


def distinct(armies: Iterable[Army], orders: int = 1) -> list[Army]:
    """Of those that differ only in the order of their cards, the first few."""
    seen, found = Counter[tuple[object, ...]](), []
    for army in dict.fromkeys(armies):
        seen[cards := tuple(sorted(army.picks))] += 1
        if seen[cards] <= orders:
            found.append(army)
    return found
