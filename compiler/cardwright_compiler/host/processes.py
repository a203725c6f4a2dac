"""Runs a build tool so that neither it nor anything that it starts outlives the wish for its result."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO

# The tool gets a process group of its own, which is ended when our end of its standard input closes.
# The system closes that too, however this process dies.
_TETHERED = 'exec 3<&0; (read -r _ <&3; kill -s TERM 0) >/dev/null 2>&1 & exec "$@" </dev/null 3<&-'

_tethers: set[IO[bytes]] = set()


def run(command: Sequence[str], folder: Path, environment: Mapping[str, str]) -> tuple[int, bytes]:
    """Its exit status, and all that it printed."""
    import subprocess

    with subprocess.Popen(
        ["/bin/sh", "-c", _TETHERED, "sh", *command],
        cwd=folder,
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as process:
        assert process.stdin and process.stdout
        _tethers.add(process.stdin)
        try:
            printed = process.stdout.read()
            return process.wait(), printed
        except KeyboardInterrupt:
            stop_all()
            raise
        finally:
            _tethers.discard(process.stdin)


def stop_all() -> None:
    """Ends the tools that any thread is running."""
    for tether in list(_tethers):
        tether.close()
