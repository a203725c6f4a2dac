"""The `cardwright` command. It imports next to nothing until Ctrl-C is taken care of."""

from __future__ import annotations

import gc
import sys
from collections.abc import Sequence

from . import interrupts

COMMANDS = (
    *(
        "new",
        "studio",
        "check",
        "test",
        "simulate",
        "odds",
        "explain",
        "play",
        "train",
        "balance",
        "rebalance",
        "optimize",
        "tune",
    ),
    *("keywords", "fmt", "import", "export", "build", "serve", "schema", "lsp"),
)


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs a command line, by default this process's, and gives its exit status. No exception gets out."""
    try:
        if arguments is not None:
            return _run(arguments)
        with interrupts.ending_the_process():
            status = _run(sys.argv[1:])
        gc.freeze()  # Python would search all that is left for garbage as it shuts down.
    except KeyboardInterrupt:
        return interrupts.INTERRUPTED
    return interrupts.INTERRUPTED if interrupts.pressed.is_set() else status


def _run(arguments: Sequence[str]) -> int:
    from .application import run

    return run(list(arguments), COMMANDS)
