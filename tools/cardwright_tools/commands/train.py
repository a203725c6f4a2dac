"""`cardwright train`"""

from typing import Annotated

import typer

from cardwright.toolkit import matchmaker_of

from .. import options, terminal
from ..training import DEFAULT_SECONDS


def command(
    source: options.Source,
    mode: options.Mode = None,
    seed: Annotated[
        int, typer.Option("--seed", metavar="S", help="The same seed gives the same policy.")
    ] = 0,
    seconds: Annotated[
        float,
        typer.Option(
            "--seconds",
            metavar="N",
            help="Play as many battles as two cores would in about this time, however long they take here.",
        ),
    ] = DEFAULT_SECONDS,
    threads: options.Threads = None,
    sheet_game: options.SheetGame = None,
    as_json: options.Json = False,
) -> None:
    """Make the policy "trained" by self-play, and keep it until the rules change."""
    game = options.open_game(source, None, sheet_game)
    options.engine_in_use(game, mode)
    with terminal.ProgressBar("Training", 100) as bar:
        training = game.train(
            mode=mode,
            seed=seed,
            seconds=seconds,
            threads=threads,
            progress=lambda s: bar.update(int(100 * s)),
        )
    if matchmaker_of(game).trained.shipped(training.mode):
        terminal.note(f"note: {source} plays by the policy that it was built with, until it is built again.")
    if as_json:
        terminal.say_json(training.to_json())
    elif not training.decisions:
        terminal.say(f"Nobody made a choice in {training.battles:,} battles, so there is nothing to learn.")
        terminal.say("Every policy plays them alike.")
    else:
        terminal.say(
            f"Trained on {training.decisions:,} choices in {terminal.counted(training.battles, 'battle')} of "
            f"{terminal.counted(training.matchups, 'matchup')}, in {training.seconds:.1f} s, seed {seed}."
        )
        terminal.say("Use it with --policy trained. It is kept until the rules change.")
