"""Lays a replay out as one page that needs nothing else."""

from __future__ import annotations

import json

import jinja2

from .replay import Replay, cast


class _Parts:
    """Most of a scene is as it was a step ago, so each distinct part is written once and then numbered."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self._by_identity: dict[int, int] = {}

    def pack(self, value: object) -> object:
        if isinstance(value, list):
            return [self.pack(item) for item in value]
        if isinstance(value, str | int | None):
            return value
        if id(value) not in self._by_identity:
            part = json.dumps({name: self.pack(item) for name, item in vars(value).items()})
            self._by_identity[id(value)] = self.numbers.setdefault(part, len(self.numbers))
        return self._by_identity[id(value)]


def render(replay: Replay, title: str) -> str:
    parts = _Parts()
    data = {
        "events": [[event.kind, event.text] for event in replay.events],
        "scenes": parts.pack(replay.scenes),
        "parts": [json.loads(part) for part in parts.numbers],
    }
    templates = jinja2.Environment(loader=jinja2.PackageLoader("cardwright_tools.drawing"), autoescape=True)
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return templates.get_template("replay.html.j2").render(title=title, cast=cast(replay.state), data=data)
