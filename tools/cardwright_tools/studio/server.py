"""Serves one studio on loopback, with Django behind Waitress."""

from __future__ import annotations

import logging
import socket
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from waitress.server import create_server

from cardwright import Error
from cardwright_compiler import MOST_FILE_BYTES

from .guards import LOOPBACK, Guard
from .routes import STUDIO
from .studio import Studio

_MOST_REQUEST_BYTES = 4 * MOST_FILE_BYTES
_USUAL_PORTS = range(20_000, 30_000)


class Server:
    def __init__(self, studio: Studio, port: int | None = None) -> None:
        """It listens from now on, and answers once it is `run`."""
        self._studio = studio
        self._socket = _listening(port, studio.folder.identity)
        self.guard = Guard(self._answer, self._socket.getsockname()[1], studio.folder.identity)

    def run(self) -> None:
        """Until Ctrl-C."""
        _django()
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        create_server(
            self.guard,
            sockets=[self._socket],
            threads=8,
            max_request_body_size=_MOST_REQUEST_BYTES,
            # Beyond these it would use a temporary file, and the disk may be full.
            inbuf_overflow=_MOST_REQUEST_BYTES,
            outbuf_overflow=1 << 30,
        ).run()

    def _answer(self, request: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        return _django()({**request, STUDIO: self._studio}, start)


@cache
def _django() -> WSGIApplication:
    settings.configure(
        ROOT_URLCONF=f"{__package__}.urls",
        ALLOWED_HOSTS=[LOOPBACK, "localhost"],
        DATA_UPLOAD_MAX_MEMORY_SIZE=_MOST_REQUEST_BYTES,
        USE_I18N=False,
        TIME_ZONE=None,
        LOGGING_CONFIG=None,
    )
    logging.getLogger("django").setLevel(logging.ERROR)
    logging.getLogger("django.security").setLevel(logging.CRITICAL)
    return get_wsgi_application()


def _listening(port: int | None, identity: str) -> socket.socket:
    if port is None:
        # A browser keeps unsaved edits by port, so a set comes back to the same one.
        with suppress(OSError):
            return socket.create_server((LOOPBACK, _USUAL_PORTS[int(identity, 16) % len(_USUAL_PORTS)]))
    try:
        return socket.create_server((LOOPBACK, port or 0))
    except OSError:
        raise Error(
            f"Port {port} is in use, or not open to you. Name another, or leave out --port."
        ) from None
