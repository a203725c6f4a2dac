"""The whole set's report, edits that would bring it together, and its strongest armies."""

from __future__ import annotations

import re
from functools import partial

from cardwright import Error

from ..documents.desk import Desk
from ..documents.merging import merged
from ..documents.text_file import typed_text
from ..jobs import studies
from ..jobs.lanes import Lanes
from ..routes import Answer, Asked, Routes
from ..studio import Studio
from . import jobs

routes = Routes()


@routes.post("report")
def start_report(studio: Studio, asked: Asked) -> Answer:
    work = partial(studies.balance, source=studio.folder.source, effort=jobs.effort_of(asked))
    return jobs.start(studio, asked, "report", work)


@routes.get("report/page")
def report_page(studio: Studio, asked: Asked) -> Answer:
    job = studio.part(Lanes).latest("report")
    return jobs.whole_page(job.page if job else None)


@routes.post("edits")
def start_edits(studio: Studio, asked: Asked) -> Answer:
    return jobs.start(studio, asked, "edits", partial(studies.rebalance, effort=jobs.effort_of(asked)))


@routes.post("edits/accept")
def accept(studio: Studio, asked: Asked) -> Answer:
    """Whatever else has been done to the card since is kept."""
    before, after = (_words(typed_text(asked.text(version))) for version in ("before", "after"))
    with (desk := studio.part(Desk)).lock:
        found = desk.get(*asked.entry())
        name = found.entry.name
        if (words := merged(before, after, _words(found.entry.body))) is None:
            raise Error(f"That part of {name} has changed since. Look for edits again.")
        desk.write(f"rebalancing {name}", desk.with_entry(found, found.entry.with_body("".join(words))))
    return {}


def _words(text: str) -> list[str]:
    return re.findall(r"\w+|\W", text)


@routes.post("armies")
def start_armies(studio: Studio, asked: Asked) -> Answer:
    kept, all_cards = tuple(asked.texts("kept")), asked.get("all_cards", bool, False)
    work = partial(studies.optimize, kept=kept, all_cards=all_cards, effort=jobs.effort_of(asked))
    return jobs.start(studio, asked, "armies", work)
