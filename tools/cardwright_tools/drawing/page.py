"""Lays a replay out as one page that needs nothing else."""

from __future__ import annotations

import json
from dataclasses import is_dataclass

import jinja2

from .replay import Replay, cast


class _Parts:
    """Most of a scene is as it was a step ago, so each distinct part is written once and then numbered."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}

    def pack(self, value: object) -> object:
        if isinstance(value, list):
            return [self.pack(item) for item in value]
        if not is_dataclass(value):
            return value
        part = json.dumps({name: self.pack(item) for name, item in vars(value).items()})
        return self.numbers.setdefault(part, len(self.numbers))


def render(replay: Replay, title: str) -> str:
    parts = _Parts()
    distinct = {id(scene): scene for scene in replay.scenes}
    numbers = {identity: parts.pack(scene) for identity, scene in distinct.items()}
    data = {
        "events": [[event.kind, event.text] for event in replay.events],
        "scenes": [numbers[id(scene)] for scene in replay.scenes],
        "parts": [json.loads(part) for part in parts.numbers],
    }
    templates = jinja2.Environment(loader=jinja2.PackageLoader("cardwright_tools.drawing"), autoescape=True)
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return templates.get_template("replay.html.j2").render(title=title, cast=cast(replay.state), data=data)
