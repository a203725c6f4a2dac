"""Reading and writing files, with faults as plain errors."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path

from ._errors import Error, UsageError


def _as_path(path: str | os.PathLike[str]) -> Path:
    with contextlib.suppress(TypeError, UnicodeEncodeError):
        if Path(path).name and b"\0" not in os.fsencode(path):
            return Path(path)
    raise UsageError(f"{path!r} is not the path of a file.")


def read_bytes(path: str | os.PathLike[str], limit: int) -> bytes:
    try:
        with _as_path(path).open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise Error(f"{path} cannot be read: {error.strerror}.") from None
    if len(data) > limit:
        raise Error(f"{path} is larger than the limit of {limit >> 20} MB.")
    return data


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    """Leaves either the old file or the whole new one, whatever happens."""
    target = Path(os.path.realpath(_as_path(path)))
    partial = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.partial")
    try:
        if target.exists() and not target.is_file() and not target.is_dir():
            target.write_bytes(data)  # A device or pipe must be written to, not replaced.
            return
        with partial.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.is_file():
            partial.chmod(target.stat().st_mode)
        partial.replace(target)
    except OSError as error:
        raise Error(f"{path} cannot be written: {error.strerror}.") from None
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()
