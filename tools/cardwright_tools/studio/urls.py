"""Every address: the page, its files, the editor component's files, and each screen's routes."""

import mimetypes
from importlib.util import find_spec
from pathlib import Path

from django.urls import path, re_path
from django.views.static import serve

from .screens import ROUTES

_STATIC = Path(__file__).parent / "static"
_ACE_PACKAGE = find_spec("django_ace")
assert _ACE_PACKAGE and _ACE_PACKAGE.origin
_ACE = Path(_ACE_PACKAGE.origin).parent / "static" / "django_ace" / "ace"

# Windows may say that it is plain text, and a browser then refuses to run it.
mimetypes.add_type("text/javascript", ".js")

urlpatterns = [
    path("", serve, {"path": "index.html", "document_root": _STATIC}),
    re_path(r"^static/(?P<path>[\w/.-]+)$", serve, {"document_root": _STATIC}),
    re_path(r"^ace/(?P<path>[\w-]+\.js)$", serve, {"document_root": _ACE}),
    *(pattern for routes in ROUTES for pattern in routes.patterns),
]
