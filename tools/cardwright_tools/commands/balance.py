"""`cardwright balance`"""

from pathlib import Path
from typing import Annotated

import typer

from cardwright import Error

from .. import extras, options, terminal
from ..writing import Force, Writer

_BATTLES = {"compiled": 1000, "reference": 16}


def command(
    source: options.Source,
    against: Annotated[
        str | None,
        typer.Option("--against", metavar="OLD_SOURCE", help="Say which win rates have moved since."),
    ] = None,
    html: Annotated[
        Path | None, typer.Option("--html", metavar="FILE", help="Write the report as a page.")
    ] = None,
    force: Force = False,
    armies: Annotated[
        bool | None,
        typer.Option(
            "--armies/--cards", help="By default cards, if the rules let one fight alone.", show_default=False
        ),
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option("--only", metavar="TAG", help="Only cards with one of these types or tags."),
    ] = None,
    cost: Annotated[
        str | None,
        typer.Option("--cost", metavar="STAT", help="The stat that is a card's price, if not cost."),
    ] = None,
    rarity: Annotated[
        str | None,
        typer.Option("--rarity", metavar="TAGS", help="The group of tags that ranks cards, if not rarity."),
    ] = None,
    worth: Annotated[
        bool, typer.Option("--worth/--no-worth", help="Measure each keyword and stat point.")
    ] = True,
    battles: Annotated[int | None, options.battles_option("For each matchup.", 2**40)] = None,
    matchups: Annotated[
        int, typer.Option("--matchups", metavar="N", min=2, help="Sample a pool that has more than this.")
    ] = 5000,
    seed: options.Seed = None,
    policy: options.Policy = None,
    mode: options.Mode = None,
    settings: options.Settings = None,
    threads: options.Threads = None,
    cluster: options.Cluster = None,
    engine: options.Engine = None,
    sheet_game: options.SheetGame = None,
    as_json: options.Json = False,
) -> None:
    """Play every card or army against the field, and report what is too strong or weak."""
    extras.require("report", "balance")
    from ..balancing import summary
    from ..balancing.field import Field, Selection
    from ..balancing.schedule import Schedule
    from ..balancing.study import Study, Unanswerable
    from ..balancing.trials import plan_trials
    from ..balancing.versions import check_distinct
    from ..batches import player
    from ..batches.jobs import JobRunner, Terms
    from ..batches.journal import Journal

    if html and (html.is_dir() or not html.parent.is_dir()):
        raise Error(f"{html} cannot be written: it must be a file in a folder that exists.")
    writer = Writer([source, against, sheet_game], force)
    if html:
        writer.check(html)
    games = [options.open_game(source, engine, sheet_game, editable=worth)]
    if against is not None:
        games.append(options.open_game(against, engine, sheet_game, editable=worth))
        check_distinct(source, games[0], against, games[1])
    if games[0].name != games[-1].name:
        raise Error(f"{source} is for {games[0].name}, and {against} is for {games[-1].name}.")
    battles = battles or _BATTLES[options.engine_in_use(games[0], mode)]
    runner = JobRunner(games, Terms(mode, options.read_settings(settings), options.read_policy(policy)))
    selection = Selection(armies, only or [], cost, rarity)
    journal = Journal(runner, seed, (selection, battles, matchups, worth))
    field = Field(runner, selection, journal.seed, matchups)
    schedule = Schedule(field, plan_trials(field, journal.seed) if worth else [], battles, journal.seed)
    study, jobs = Study(runner, schedule), schedule.jobs(len(games))
    if journal.resumed:
        terminal.note(
            f"note: Resuming an earlier run, which played {journal.resumed:,} of {len(jobs):,} matchups."
        )
    try:
        with player(runner, cluster, threads) as play, terminal.ProgressBar("Matchups", len(jobs)) as bar:
            for job, found in zip(jobs, journal.play(jobs, play), strict=True):
                study.add(job, found)
                bar.update(len(study.counts))
        findings = study.findings()
    except KeyboardInterrupt:
        terminal.note(
            f"Stopped after {len(study.counts):,} of {len(jobs):,} matchups. "
            "Run it again to go on from there."
        )
        raise
    except Unanswerable:
        journal.discard()
        raise
    if as_json:
        terminal.say_json(findings)
    else:
        summary.show(findings)
    if html:
        from ..balancing.page import render

        writer.write(html, render(findings).encode("utf-8", "replace"))
        terminal.note(f"Wrote {html}")
    journal.discard()
