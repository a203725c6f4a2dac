"""Sends a finished document to standard output or to a file."""

from __future__ import annotations

import sys

from .. import terminal
from ..writing import Writer


def deliver(document: str, out: str | None, writer: Writer) -> None:
    """It is UTF-8 whatever the terminal's encoding, since it is meant to be kept."""
    data = document.encode("utf-8", "replace")
    if out is not None:
        writer.write(out, data)
        terminal.note(f"Wrote {out}")
    elif sys.stdout.isatty() or not hasattr(sys.stdout, "buffer"):
        terminal.say(document.removesuffix("\n"))
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
