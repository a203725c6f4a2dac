"""The result of `optimize`, as text."""

from __future__ import annotations

from typing import Any

from .. import rates, terminal


def show(result: dict[str, Any]) -> None:
    terminal.say(
        f"The strongest of {terminal.counted(result['armies_tried'], 'army', 'armies')}, "
        f"after {result['battles']:,} battles, seed {result['seed']}"
    )
    terminal.say(f"Each then met {terminal.counted(result['opponents'], 'fresh opponent')} from the field.")
    if result["playoff"]:
        terminal.say("The field is too weak to rank them, so they are in the order of a playoff.")
    for place, army in enumerate(result["armies"], 1):
        draws = f", draws {rates.percent(army['draw_rate'])}" if army["draw_rate"] else ""
        terminal.say(
            f"\n{place}. Wins {rates.percent(army['win_rate'])} ({rates.span(army['interval'])}){draws}"
        )
        terminal.say(f"   {army['side']}")
    if rivals := result["armies"][0]["against_listed"]:
        terminal.say()
        rows = [
            (rival["army"], rates.percent(rival["win_rate"]), rates.span(rival["interval"]))
            for rival in rivals
        ]
        terminal.say_table([("The first, against", "wins", "95% interval"), *rows], "<>>")


def show_remarks(result: dict[str, Any]) -> None:
    if limits := " and ".join(f"{most} of the kind {kind}" for kind, most in result["limits"].items()):
        terminal.note(
            f"note: The rules set no limit, so an army has at most {limits}. Set your own with --cards."
        )
    for found in result["left_out"]:
        terminal.note(f"note: Left out {found['card']}. {found['reason']}")
    if result["abort_reason"]:
        terminal.note(f"warning: Some battles aborted, and count in no rate. {result['abort_reason']}")
