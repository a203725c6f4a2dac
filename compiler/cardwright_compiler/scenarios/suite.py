"""Runs all the scenarios of a project, and finds the rules that they leave untested."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from cardwright.contract.catalog import Source

from ..diagnostics import Report
from ..host.builds import CompiledBuild
from ..model.rules import Point, PointSort
from ..project import Project
from ..sources import as_file
from .reader import read_scenarios
from .runner import Failure, Runner
from .texts import bare


class Suite:
    def __init__(self, project: Project, files: Sequence[Source], wanted: str = "") -> None:
        """`wanted` keeps only the scenarios that have it in their name, file or `covers`."""
        report = Report()
        self.scenarios = [
            scenario
            for file in files
            for scenario in read_scenarios(as_file(file), report)
            if any(bare(wanted) in bare(text) for text in (scenario.name, file["name"], *scenario.covers))
        ]
        self.diagnostics = report.diagnostics
        self._runner = Runner(project)
        self._coverage = CompiledBuild(project).coverage
        self._ran: dict[int, frozenset[int]] = {}  # by the position of each scenario that passed
        # An author who adds to a bundled game answers only for what they added.
        is_bundled = all(source["bundled"] for source in (*project.sources, *files))
        self.points = {
            number: point
            for number, point in enumerate(project.rules.points)
            if is_bundled or not point.span.file.bundled
        }

    def run(self, engines: Sequence[str]) -> Iterator[Failure | None]:
        for number, scenario in enumerate(self.scenarios):
            self._coverage.ran.clear()
            failure = self._runner.run(scenario, engines)
            if failure is None:
                self._ran[number] = frozenset(self._coverage.ran)
            yield failure

    def never_run(self) -> list[Point]:
        """After `run`: what no passing scenario reached on the reference engine."""
        ran = frozenset[int]().union(*self._ran.values())
        return [same[0][1] for same in self.places() if not any(number in ran for number, _ in same)]

    def places(self, sort: PointSort | None = None) -> list[list[tuple[int, Point]]]:
        """The points by where they are written: a phrase that is declared for two kinds has two."""
        found: dict[tuple[str, int, int, str], list[tuple[int, Point]]] = {}
        for number, point in self.points.items():
            if sort in (None, point.sort):
                place = (point.span.file.name, point.span.line, point.span.column, point.sort)
                found.setdefault(place, []).append((number, point))
        return [found[place] for place in sorted(found)]

    def never_missed(self, progress: Callable[[int], object]) -> list[Point]:
        """After `run`: the handlers without which every passing scenario still passes."""
        survivors = []
        # A scenario that runs little is both quick and likely to be about what it does run.
        order = sorted(self._ran, key=lambda number: len(self._ran[number]))
        try:
            for done, same in enumerate(self.places(PointSort.HANDLER)):
                progress(done)
                self._coverage.disabled.clear()
                self._coverage.disabled.update(number for number, _ in same)
                concerned = (n for n in order if not self._ran[n].isdisjoint(self._coverage.disabled))
                if not any(self._runner.run(self.scenarios[n], ["reference"]) for n in concerned):
                    survivors.append(same[0][1])
        finally:
            self._coverage.disabled.clear()
        return survivors
