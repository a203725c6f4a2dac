"""`cardwright check`"""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

import typer

from cardwright import CompileError, Diagnostic, Game
from cardwright.toolkit import matchmaker_of
from cardwright_compiler import DISK_CACHE

from .. import options, terminal, watching
from ..terminal import counted

if TYPE_CHECKING:
    from cardwright_compiler import Project


def command(
    sources: options.Sources,
    explain: Annotated[
        bool, typer.Option("--explain", help="Say what each card line means, and how it was read.")
    ] = False,
    ir: Annotated[bool, typer.Option("--ir", help="Print the compiled rules of a mode.")] = False,
    mode: options.Mode = None,
    watch: options.Watch = False,
    sheet_game: options.SheetGame = None,
    as_json: options.Json = False,
) -> None:
    """Check rules, cards, armies and scenarios for mistakes."""

    def run() -> bool:
        from .. import legality, readings

        diagnostics: list[Diagnostic] = []
        result: dict[str, Any] = {"cards": 0, "armies": 0, **({"lines": []} if explain else {})}
        for group in options.by_game(sources):
            try:
                project = options.open_project(group, sheet_game)
                diagnostics += [*project.diagnostics, *_scenario_faults(group)]
                if not project.has_errors:
                    diagnostics += legality.illegal_armies(project)
                cards, armies = readings.own(project)
            except CompileError as error:
                diagnostics += [found for found in error.diagnostics if found not in diagnostics]
                continue
            result["cards"] += len(cards)
            result["armies"] += len(armies)
            if explain:
                result["lines"].extend(readings.explained(cards, project))
            if ir and not project.has_errors:
                result["ir"] = result.get("ir", "") + _ir(project, mode)
        if explain:
            result["readings"] = readings.without_trees(result["lines"])
        if as_json:
            terminal.say_json({**result, "diagnostics": [found.to_json() for found in diagnostics]})
        else:
            readings.show(result.get("lines", []))
            if "ir" in result:
                terminal.say(result["ir"])
            terminal.show_diagnostics(diagnostics)
            terminal.say(_summary(result, diagnostics))
        return all(found.severity != "error" for found in diagnostics)

    watching.run(run, sources, sheet_game, watch, as_json)


def _scenario_faults(locations: list[str]) -> list[Diagnostic]:
    from cardwright_compiler import Report, as_file, gather_scenarios

    def read() -> list[Diagnostic]:
        from cardwright_compiler import read_scenarios

        report = Report()
        for file in files:
            read_scenarios(as_file(file), report)
        return report.diagnostics

    files = gather_scenarios(options.without_sheets(locations))
    return DISK_CACHE.remember(f"scenario faults {files}", read) if files else []


def _ir(project: Project, mode: str | None) -> str:
    from cardwright_compiler import CompiledBuild, show

    build = CompiledBuild(project)
    return show(
        build.project.program(build.catalog["modes"][matchmaker_of(Game(build)).mode(mode)]["program"])
    )


def _summary(result: dict[str, Any], diagnostics: list[Diagnostic]) -> str:
    faults = [
        counted(count, severity)
        for severity in ("error", "warning")
        if (count := sum(found.severity == severity for found in diagnostics))
    ]
    checked = f"{counted(result['cards'], 'card')}, {counted(result['armies'], 'army', 'armies')}"
    return f"{checked}: {', '.join(faults) or 'no mistakes'}"
