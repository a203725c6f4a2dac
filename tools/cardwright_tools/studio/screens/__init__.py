"""Each screen's routes."""

from . import shell

ROUTES = (shell.routes,)
