"""`tune`, `balance`, `rebalance` and `optimize`, with what the page needs beside their results.

Each imports its tools when it runs. They take seconds to load, and the server only names these functions.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from cardwright.contract.names import fold
from cardwright_compiler import Project, is_sheet

from ...armies import Wishes
from ...valuing.arena import USUAL_BATTLES, Effort
from ..documents.entries import entries_of
from .worker import SEED, Bench, Result
from .worth import battles_of

if TYPE_CHECKING:
    from ...rebalancing.plans import Knob


def sweep(bench: Bench, card: str, vary: str, sides: tuple[str, ...], effort: float) -> Iterator[Result]:
    """With no sides, the card plays in random armies."""
    from ...tuning import curve, sweeps

    with bench.arena() as arena:
        battles = _scaled(curve.USUAL_BATTLES[arena.runner.engine], effort)
        request = curve.Request(sides or (f'"{card}"',), (vary,), battles, in_armies=not sides)
        result = curve.tune(arena, request, SEED)
    changes = dict(sweeps.combinations(sweeps.read_sweeps([vary], bench.project)))
    for point in result["points"]:
        [point["value"]] = values = tuple(point["values"].values())
        point["change"] = changes[values]
    yield result | {"card": card, "sides": sides}


def balance(bench: Bench, source: str, effort: float) -> Iterator[Result]:
    from ...balancing import advice, page, summary, whole
    from ...balancing.field import Selection

    with bench.arena() as arena:
        findings = whole.balance(arena, SEED, whole.Request(Selection(), scale=effort))
    bench.progress("Drawing the report", 0, 0)
    names = {card["name"]: _card_of(bench.project, card["name"]) for card in findings["cards"]}
    policies = [word for policy in bench.terms.policies for word in ("--policy", policy)]
    bench.tell(page=page.render(findings, advice.Commands(source, ["--mode", findings["mode"], *policies])))
    yield {
        "opening": advice.opening(findings, "more effort") if names else "No card could be valued.",
        "about": advice.WORTH,
        "headlines": summary.headlines(findings),
        "method": advice.method(findings) if names else [],
        "unvalued": findings["unvalued"],
        "cards": [
            card | {"card": names[card["name"]], "mark": advice.mark(card)} for card in findings["cards"]
        ],
        "outliers": [
            {
                "card": names[card["name"]],
                "title": f"{card['name']} is {advice.mark(card)}",
                "outlier": card["outlier"],
                "advice": f"{advice.action(card)} {advice.evidence(card)} {advice.sureness(card, findings)}",
                "replays": battles_of(card["example"]) if card["example"] else [],
            }
            for card in advice.outliers(findings)
        ],
    }


def _card_of(project: Project, name: str) -> str:
    """Without the face that may follow it."""
    return name if fold(name) in project.pool.cards else name.rpartition(" (")[0]


def rebalance(bench: Bench, effort: float) -> Iterator[Result]:
    from ...balancing.field import check_two_sides
    from ...rebalancing import confirming
    from ...rebalancing.search import Brief
    from ...valuing.traits import read_pricing

    with bench.arena() as arena:
        check_two_sides(arena.runner, "rebalance")
        battles = _scaled(USUAL_BATTLES[arena.runner.engine], effort)
        brief = Brief(arena, read_pricing(bench.project.rules, None, None), Effort.of(battles))
        proposal = confirming.rebalance(brief, SEED)
    planned = zip(proposal.findings["edits"], proposal.plan.items(), strict=True)
    yield proposal.findings | {"edits": [edit | _bodies(bench.project, *made) for edit, made in planned]}


def _bodies(project: Project, knob: Knob, value: int) -> Result:
    """The card without this edit and with it. A card of a spreadsheet has no text to edit."""
    from ...rebalancing import files

    heading = knob.dial.card.block.name.span
    if is_sheet(file := heading.file.name):
        return {"name": knob.card, "before": "", "after": ""}
    source = next(source for source in project.sources if source["name"] == file)
    texts = {"before": source["text"], "after": "\n".join(files.edited_lines(source, {knob: value}))}
    return {"name": knob.card} | {
        version: next(entry.body for entry in entries_of(file, text) if entry.start == heading.line - 1)
        for version, text in texts.items()
    }


def optimize(bench: Bench, kept: tuple[str, ...], all_cards: bool, effort: float) -> Iterator[Result]:
    from ...optimizing import finals

    with bench.arena() as arena:
        battles = _scaled(finals.USUAL_BATTLES[arena.runner.engine], effort)
        request = finals.Request(battles, wishes=Wishes(all_cards=all_cards), kept=kept)
        result = finals.optimize(arena, request, SEED)
    yield result | {"armies": [army | listed(army["side"]) for army in result["armies"]]}


def listed(side: str) -> Result:
    """A side as the lines of an army, and with the copies in each section counted together."""
    # A name that holds a plus or a colon is in quotes.
    lines = [item.strip() for item in re.findall(r'(?:"[^"]*"|[^"+:])+:?', side)]
    tallied = []
    for _, section in groupby(lines, lambda line: line.endswith(":")):
        copies = Counter[str]()
        for count, name in re.findall(r"^(?:(\d+)x )?(.+)", "\n".join(section), re.MULTILINE):
            copies[name] += int(count or 1)
        tallied += [name if count == 1 else f"{count}x {name}" for name, count in copies.items()]
    return {"lines": lines, "tallied": tallied}


def _scaled(usual: int, effort: float) -> int:
    return max(1, round(usual * effort))
