"""Lets in only the studio's own page. It stands before the web framework, so no route can miss it."""

from __future__ import annotations

import secrets
from collections.abc import Iterable
from typing import Any
from urllib.parse import parse_qs
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.http.cookie import parse_cookie

LOOPBACK = "127.0.0.1"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "font-src 'self' data:; connect-src 'self'; frame-src 'self'; frame-ancestors 'self'; "
    "base-uri 'none'; form-action 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_NO_TOKEN = 'Open the whole address that "cardwright studio" printed, with its token.'
_FOREIGN = "The studio answers only its own page."


class Guard:
    def __init__(self, application: WSGIApplication, port: int, identity: str) -> None:
        self._application, self._port, self._identity = application, port, identity
        self._token = secrets.token_urlsafe(24)
        self._tickets: list[str] = []
        # A browser shares its cookies among all ports.
        self._cookie = f"cardwright-{port}"
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")}

    @property
    def address(self) -> str:
        return f"http://{LOOPBACK}:{self._port}/?token={self._token}"

    def single_use_address(self) -> str:
        """For a browser's command line, which other users of the machine can read."""
        self._tickets.append(ticket := secrets.token_urlsafe(24))
        return f"http://{LOOPBACK}:{self._port}/?token={ticket}"

    def __call__(self, request: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        added = dict(_HEADERS)

        def start_guarded(status: str, headers: list[tuple[str, str]], fault: Any = None) -> Any:
            return start(status, list({**added, **dict(headers)}.items()), fault)

        refusal = _FOREIGN if self._is_foreign(request) else ""
        if not refusal and self._has_token(request):
            added["Set-Cookie"] = f"{self._cookie}={self._token}; Path=/; HttpOnly; SameSite=Strict"
        elif not refusal and not self._has_cookie(request):
            refusal = _NO_TOKEN
        if refusal:
            start_guarded("403 Forbidden", [("Content-Type", "text/plain; charset=utf-8")])
            return [refusal.encode()]
        return self._application(request, start_guarded)

    def _is_foreign(self, request: WSGIEnvironment) -> bool:
        host = request.get("HTTP_HOST", "")
        is_first_page = request["PATH_INFO"] == "/" and request["REQUEST_METHOD"] == "GET"
        return (
            host not in self._hosts
            or request.get("HTTP_ORIGIN", f"http://{host}") != f"http://{host}"
            # A picture or a script on a page of another port has the cookie, and no Origin.
            or not (is_first_page or request.get("HTTP_SEC_FETCH_SITE", "none") in ("none", "same-origin"))
            # A tab may outlive its studio, and another set may then take the port.
            or request.get("HTTP_X_CARDWRIGHT_SET", self._identity) != self._identity
        )

    def _has_token(self, request: WSGIEnvironment) -> bool:
        given = parse_qs(request.get("QUERY_STRING", "")).get("token", [""])[0]
        for ticket in self._tickets:
            if _is_same(given, ticket):
                self._tickets.remove(ticket)
                return True
        return _is_same(given, self._token)

    def _has_cookie(self, request: WSGIEnvironment) -> bool:
        return _is_same(parse_cookie(request.get("HTTP_COOKIE", "")).get(self._cookie, ""), self._token)


def _is_same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode("utf-8", "replace"), secret.encode())
