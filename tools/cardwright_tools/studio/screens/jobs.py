"""What every job shares: its news, its cancelling, and the replays that its figures lead to."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import count

from django.core.exceptions import BadRequest
from django.http import Http404, HttpResponse

from cardwright import Game
from cardwright_compiler import CompiledBuild, Project

from ...batches.jobs import Terms
from ...drawing import page
from ...drawing.replay import Replay
from ..jobs.lanes import Job, Lanes
from ..jobs.worker import Bench, Result
from ..routes import Answer, Asked, Routes
from ..studio import Studio

routes = Routes()

_EFFORTS = {"quick": 0.2, "usual": 1.0, "thorough": 5.0}
_PAGES_KEPT = 8
# Such a page has its script inside it, so it is shut out of the studio's own origin.
_POLICY = "sandbox allow-scripts; default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; "
_POLICY += "img-src data:; frame-ancestors 'self'"
_ESCAPE_CLOSES = (
    '<script>onkeydown = ({key}) => { if (key === "Escape") parent.postMessage(key, "*") }</script>'
)


def start(
    studio: Studio,
    asked: Asked,
    lane: str,
    work: Callable[[Bench], Iterator[Result]],
    project: Project | None = None,
) -> Answer:
    """Raises `CompileError` if the set has errors."""
    with studio.compiler:
        project = project or studio.project()
        _ = project.catalog
    terms = Terms(asked.text("mode", "") or None, {}, [asked.text("policy", "standard")])
    return studio.part(Lanes).start(lane, work, project, terms).to_json()


def effort_of(asked: Asked) -> float:
    if (effort := _EFFORTS.get(asked.text("effort", "usual"))) is None:
        raise BadRequest(f"effort must be one of {', '.join(_EFFORTS)}.")
    return effort


def job_of(studio: Studio, asked: Asked) -> Job:
    return studio.part(Lanes).get(asked.get("job", int))


@routes.post("job/news")
def news(studio: Studio, asked: Asked) -> Answer:
    return studio.part(Lanes).news_of(job_of(studio, asked), asked.get("version", int))


@routes.post("job/latest")
def latest(studio: Studio, asked: Asked) -> Answer:
    """So that a screen can take up a job where it was left."""
    job = studio.part(Lanes).latest(asked.text("lane"))
    return {**job.to_json(), "is_stale": job.project.sources != studio.folder.sources()} if job else {}


@routes.post("job/cancel")
def cancel(studio: Studio, asked: Asked) -> Answer:
    studio.part(Lanes).cancel(job_of(studio, asked))
    return {}


class _Replays:
    def __init__(self, studio: Studio) -> None:
        self.pages: dict[str, str] = {}
        self.numbers = count()


@routes.post("replay")
def make_replay(studio: Studio, asked: Asked) -> Answer:
    """With the cards as they were when the job began."""
    job, change, seed = job_of(studio, asked), asked.text("change", ""), asked.get("seed", int)
    with studio.compiler:
        game = Game(CompiledBuild(job.project.with_cards(change) if change else job.project), studio.engine)
    state = game.start(asked.texts("sides"), seed=seed, mode=job.terms.mode)
    if not state.is_over:
        state.playout(job.terms.policies)
    kept = studio.part(_Replays)
    replay = page.render(Replay(state, None), f"{game.name}, seed {seed}")
    kept.pages[name := str(next(kept.numbers))] = replay + _ESCAPE_CLOSES
    kept.pages.pop(str(int(name) - _PAGES_KEPT), None)
    return {"name": name}


@routes.get("replay/page")
def replay_page(studio: Studio, asked: Asked) -> Answer:
    return whole_page(studio.part(_Replays).pages.get(asked.text("name")))


def whole_page(text: str | None) -> HttpResponse:
    if not text:
        raise Http404
    return HttpResponse(text.encode("utf-8", "replace"), headers={"Content-Security-Policy": _POLICY})
