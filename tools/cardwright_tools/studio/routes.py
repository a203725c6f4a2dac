"""How a screen's functions become addresses under /api/.

    routes = Routes()

    @routes.post("play/act")
    def act(studio: Studio, asked: Asked) -> Answer:
        return {"log": ...}

A `cardwright.Error` reaches the page as a `Fault` with its message. A function that gives a file or a
picture returns Django's `HttpResponse`.
"""

from __future__ import annotations

import base64
import binascii
import json
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import URLPattern, path
from django.views.decorators.http import require_http_methods

from cardwright import Error

from .faults import fault_of
from .studio import Studio

STUDIO = "cardwright.studio"
"""The studio's key in a request's environment."""

Answer = Mapping[str, Any] | HttpResponse
_Value = TypeVar("_Value")


class Asked:
    """A request's values: those of its query, or of the JSON object that it posts."""

    def __init__(self, values: object) -> None:
        if not isinstance(values, dict):
            raise BadRequest("Send a JSON object.")
        self._values = values

    def get(self, name: str, kind: type[_Value], default: _Value | None = None) -> _Value:
        """With no default, it must be there."""
        value = self._values.get(name)
        value = default if value is None else value
        if type(value) is not kind:
            raise BadRequest(f"{name} must be of the type {kind.__name__}.")
        return value

    def text(self, name: str, default: str | None = None) -> str:
        return _whole(self.get(name, str, default))

    def entry(self) -> tuple[str, int]:
        """The name of a card or an army, and which of those that have it."""
        return self.text("name"), max(0, self.get("nth", int, 0))

    def file_contents(self) -> bytes:
        try:
            return base64.b64decode(self.text("contents").encode(), validate=True)
        except binascii.Error:
            raise BadRequest("contents must be in Base64.") from None

    def texts(self, name: str) -> list[str]:
        values = self.get(name, list, [])
        if not all(isinstance(value, str) for value in values):
            raise BadRequest(f"{name} must be a list of texts.")
        return [_whole(value) for value in values]


def _whole(text: str) -> str:
    """A browser can send half of a character, which no file can hold."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


Handler = Callable[[Studio, Asked], Answer]


class Routes:
    def __init__(self) -> None:
        self.patterns: list[URLPattern] = []

    def get(self, address: str) -> Callable[[Handler], Handler]:
        """For what changes nothing."""
        return lambda handler: self._add("GET", address, handler)

    def post(self, address: str) -> Callable[[Handler], Handler]:
        return lambda handler: self._add("POST", address, handler)

    def _add(self, method: str, address: str, handler: Handler) -> Handler:
        @require_http_methods([method])
        def view(request: HttpRequest) -> HttpResponse:
            try:
                answer = handler(request.META[STUDIO], _asked(request))
            except Error as error:
                # The request was sound, and a browser would log any other status as a fault of the page.
                answer = {"fault": fault_of(error)}
            return answer if isinstance(answer, HttpResponse) else JsonResponse(answer)

        self.patterns.append(path(f"api/{address}", view))
        return handler


def _asked(request: HttpRequest) -> Asked:
    if request.method == "GET":
        return Asked(request.GET.dict())
    try:
        return Asked(json.loads(request.body))
    except (ValueError, RecursionError):
        raise BadRequest("Send a JSON object.") from None
