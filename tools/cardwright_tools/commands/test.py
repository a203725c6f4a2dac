"""`cardwright test`"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cardwright import Error, Game
from cardwright.contract.engine import EngineName
from cardwright.contract.errors import UsageError
from cardwright.contract.names import suggest
from cardwright.toolkit import read_seed
from cardwright_compiler import PointSort

from .. import options, terminal, watching
from ..terminal import counted

if TYPE_CHECKING:
    from cardwright_compiler import Point, Project, Suite


def command(
    sources: options.Sources,
    wanted: Annotated[
        str,
        typer.Option("-k", metavar="TEXT", help="Only scenarios with this in their name, file or covers."),
    ] = "",
    coverage: Annotated[
        bool, typer.Option("--coverage", help="Name the rules that no scenario ran.")
    ] = False,
    mutate: Annotated[
        bool,
        typer.Option("--mutate", help="Switch off each handler, and name those that no scenario misses."),
    ] = False,
    fuzz: Annotated[
        int,
        typer.Option("--fuzz", metavar="N", min=0, help="Also play N random battles, checking each step."),
    ] = 0,
    seed: options.Seed = None,
    engine: Annotated[
        str | None, typer.Option("--engine", metavar="compiled|reference", help="By default, both.")
    ] = None,
    watch: options.Watch = False,
    sheet_game: options.SheetGame = None,
    as_json: options.Json = False,
) -> None:
    """Run scenarios on both engines."""
    if engine not in (None, *list(EngineName)):
        raise UsageError(f'There is no engine "{engine}". {suggest(str(engine), list(EngineName))}')
    if engine == "compiled" and (coverage or mutate):
        raise UsageError("--coverage and --mutate need the reference engine.")
    engines = [engine] if engine else _both_engines()

    def run() -> bool:
        session = _Session(engines, wanted, coverage, mutate, fuzz, read_seed(seed), as_json)
        for group in options.by_game(sources):
            session.test(group, options.open_project(group, sheet_game))
        return session.finish()

    watching.run(run, sources, sheet_game, watch, as_json)


def _both_engines() -> list[str]:
    if options.has_c_compiler():
        return ["reference", "compiled"]
    terminal.note("note: There is no C compiler, so the scenarios run on the reference engine alone.")
    return ["reference"]


@dataclass
class _Session:
    engines: list[str]
    wanted: str
    coverage: bool
    mutate: bool
    battles: int
    seed: int
    as_json: bool
    passed: int = 0
    failed: int = 0
    details: dict[str, list[Any]] = field(default_factory=lambda: {"failures": [], "diagnostics": []})

    def test(self, locations: list[str], project: Project) -> None:
        from cardwright_compiler import Suite, gather_scenarios

        options.show_remarks(project)
        files = gather_scenarios(options.without_sheets(locations))
        if not files and not self.battles:
            raise Error(
                f"There is no .scenarios file in {', '.join(locations)}. "
                "Name one as a further SOURCE, or play random battles with --fuzz N."
            )
        suite = Suite(project, files, self.wanted)
        self._run(suite)
        if self.coverage:
            self._name("not_run", "runs", suite.never_run(), len(suite.places()), "rules are run")
        if self.mutate:
            handlers = len(suite.places(PointSort.HANDLER))
            with terminal.ProgressBar("Handlers", handlers) as bar:
                survivors = suite.never_missed(bar.update)
            self._name("not_missed", "misses", survivors, handlers, "handlers are tested")
        if self.battles:
            self._fuzz(project)

    def _run(self, suite: Suite) -> None:
        self.failed += sum(found.severity == "error" for found in suite.diagnostics)
        self.details["diagnostics"] += [found.to_json() for found in suite.diagnostics]
        failures = []
        with terminal.ProgressBar("Scenarios", len(suite.scenarios)) as bar:
            for done, failure in enumerate(suite.run(self.engines), 1):
                failures += [failure] if failure else []
                bar.update(done)
        self.passed += len(suite.scenarios) - len(failures)
        self.failed += len(failures)
        self.details["failures"] += [failure.to_json() for failure in failures]
        if not self.as_json:
            terminal.show_diagnostics(suite.diagnostics)
            # A mistake in a card that a whole file shares is shown once.
            for failure in {failure.diagnostic: failure for failure in failures}.values():
                terminal.note(f"{failure}\n")

    def _name(self, key: str, verb: str, points: list[Point], total: int, claim: str) -> None:
        self.details.setdefault(key, []).extend(
            {"sort": point.sort, "name": point.name, "file": point.span.file.name, "line": point.span.line}
            for point in points
        )
        if not self.as_json:
            for point in points:
                place = f"{point.span.file.name}:{point.span.line}"
                terminal.say(f"{place}: No scenario {verb} the {point.sort} {point.name}")
            terminal.say(f"{total - len(points):,} of {total:,} {claim}.")

    def _fuzz(self, project: Project) -> None:
        from cardwright_compiler import CompiledBuild

        from ..conformance import fuzz

        games = [Game(CompiledBuild(project), engine) for engine in reversed(self.engines)]
        with terminal.ProgressBar("Random battles", self.battles) as bar:
            findings = fuzz(games, self.battles, self.seed, progress=bar.update)
        self.failed += len(findings.failures)
        self.details.setdefault("fuzz", []).append({"seed": self.seed, **findings.to_json()})
        if not self.as_json:
            for failure in findings.failures:
                terminal.note(f"FAILED in a random battle: {failure}\n")
            for mode in findings.unplayed_modes:
                terminal.note(f"note: No legal sides were found for the mode {mode}. Add an army for it.")
            battles, decisions = (
                counted(findings.battles, "random battle"),
                counted(findings.decisions, "decision"),
            )
            terminal.say(f"Checked {decisions} in {battles}, seed {self.seed}.")
            if findings.pairs:
                terminal.say(f"Compared {counted(findings.pairs, 'pair')} of positions for leaked secrets.")

    def finish(self) -> bool:
        if not self.passed and not self.failed and not self.battles:
            raise Error(f'No scenario matches "{self.wanted}".' if self.wanted else "There are no scenarios.")
        if self.as_json:
            terminal.say_json(
                {"passed": self.passed, "failed": self.failed, "engines": self.engines, **self.details}
            )
        else:
            where = "both engines" if len(self.engines) > 1 else f"the {self.engines[0]} engine"
            terminal.say(f"{self.passed:,} passed, {self.failed:,} failed, on {where}")
        return not self.failed
