"""`cardwright balance`"""

from pathlib import Path
from typing import Annotated

import typer

from cardwright import Error
from cardwright.toolkit import read_policies

from .. import extras, options, terminal
from ..writing import Force, Writer


def command(
    source: options.Source,
    against: Annotated[
        str | None,
        typer.Option("--against", metavar="OLD_SOURCE", help="Say which cards have moved since."),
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
    only: options.Only = None,
    cost: options.Cost = None,
    rarity: options.Rarity = None,
    worth: Annotated[
        bool, typer.Option("--worth/--no-worth", help="Value each card, keyword and stat point.")
    ] = True,
    battles: Annotated[
        int | None, options.battles_option("For each matchup. The cards' grow in step.", 2**40)
    ] = None,
    matchups: Annotated[
        int, typer.Option("--matchups", metavar="N", min=2, help="Sample a pool that has more than this.")
    ] = 5000,
    check_with: Annotated[
        str | None,
        typer.Option("--check-with", metavar="P", help="The stronger policy that checks the main findings."),
    ] = None,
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
    """Value every card in many armies, and report what is too strong or weak."""
    extras.require("report", "balance")
    from ..balancing import summary
    from ..balancing.advice import Commands
    from ..balancing.field import Selection
    from ..balancing.study import Unanswerable
    from ..balancing.versions import check_distinct
    from ..balancing.whole import Request, balance
    from ..long_runs import LongRun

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
    run = LongRun(games, mode, settings, policy)
    if check_with is not None:
        read_policies(check_with, 2, run.runner.engine)
        run.runner.train_for([check_with])
    request = Request(Selection(armies, only or [], cost, rarity), battles, matchups, worth, check_with)
    try:
        with run.playing(request, seed, cluster, threads) as (arena, seed):
            findings = balance(arena, seed, request)
    except Unanswerable:
        run.finish()
        raise
    commands = Commands(source, options.retyped(sheet_game, mode, settings, policy))
    if as_json:
        terminal.say_json(findings)
    else:
        summary.show(findings, commands)
    if html:
        from ..balancing.page import render

        writer.write(html, render(findings, commands).encode("utf-8", "replace"))
        terminal.note(f"Wrote {html}")
    run.finish()
