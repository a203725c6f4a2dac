"""Sends a finished document to standard output or to a file."""

from __future__ import annotations

import sys

from cardwright._files import write_atomically

from .. import terminal


def deliver(document: str, out: str | None) -> None:
    """It is UTF-8 whatever the terminal's encoding, since it is meant to be kept."""
    data = document.encode("utf-8", "replace")
    if out is not None:
        write_atomically(out, data)
        terminal.note(f"Wrote {out}")
    elif sys.stdout.isatty() or not hasattr(sys.stdout, "buffer"):
        terminal.say(document.removesuffix("\n"))
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
