"""`cardwright rebalance`"""

from pathlib import Path
from typing import Annotated

import typer

from cardwright.contract.errors import UsageError

from .. import extras, options, terminal
from ..writing import Force, Writer


def command(
    source: options.Source,
    out: Annotated[
        Path | None, typer.Option("--out", metavar="FILE", help="Write the edited cards to this .cards file.")
    ] = None,
    force: Force = False,
    edits: Annotated[int, typer.Option("--edits", metavar="N", min=1, help="The most to propose.")] = 8,
    only: options.Only = None,
    cost: options.Cost = None,
    rarity: options.Rarity = None,
    battles: Annotated[int | None, options.battles_option("The effort, as in balance.", 2**40)] = None,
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
    """Propose a few small edits that bring a set of cards together."""
    extras.require("report", "rebalance")
    from ..balancing.field import check_two_sides
    from ..long_runs import LongRun
    from ..rebalancing import files, summary
    from ..rebalancing.confirming import rebalance
    from ..rebalancing.search import Brief
    from ..valuing.arena import USUAL_BATTLES, Effort
    from ..valuing.traits import read_pricing, read_tags

    writer = Writer([source, sheet_game], force)
    if out:
        writer.check(out)
        if out.suffix.lower() != ".cards" or out.is_dir() or not out.parent.is_dir():
            raise UsageError(f"{out} cannot be written: it must be a .cards file in a folder that exists.")
    game = options.open_game(source, engine, sheet_game, editable=True)
    run = LongRun([game], mode, settings, policy)
    battles = battles or USUAL_BATTLES[run.engine]
    check_two_sides(run.runner, "rebalance")
    pricing = read_pricing(run.runner.project().rules, cost, rarity)
    of_the_game = options.open_project([sheet_game]).sources if sheet_game else []
    fixed = frozenset(found["name"] for found in of_the_game)
    tags = read_tags(run.runner.project().rules, only or [])
    with run.playing(("rebalance", pricing, battles, edits, tags), seed, cluster, threads) as (arena, seed):
        proposal = rebalance(Brief(arena, pricing, Effort.of(battles), edits, tags, fixed), seed)
    if as_json:
        terminal.say_json(proposal.findings)
    else:
        summary.show(proposal.findings)
    if out:
        writer.write(
            out, files.edited_text(run.runner.project(), proposal.plan, fixed).encode("utf-8", "replace")
        )
        terminal.note(f"Wrote {out}")
    run.finish()
