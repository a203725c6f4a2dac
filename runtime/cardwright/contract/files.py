"""Reading and writing files, with faults as plain errors."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path

from .errors import Error, UsageError

TEXT_SUFFIXES = (".cards", ".rules", ".scenarios")
SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")


def is_source_file(path: str | os.PathLike[str]) -> bool:
    """Whether an author's file is there, under this name or at the end of a link."""
    names = (os.fspath(_as_path(path)), os.path.realpath(path))
    is_named_so = any(name.lower().endswith(TEXT_SUFFIXES + SHEET_SUFFIXES) for name in names)
    return is_named_so and os.path.isfile(path)  # noqa: PTH113 - it raises for no name


def is_same_file(one: str | os.PathLike[str], other: str | os.PathLike[str]) -> bool:
    try:
        return Path(one).samefile(other)
    except (OSError, ValueError):
        return False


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


def write_atomically(path: str | os.PathLike[str], data: bytes, durable: bool = True) -> None:
    """Leaves either the old file or the whole new one. If `durable`, that holds through a power cut too."""
    target = Path(os.path.realpath(_as_path(path)))
    partial = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.partial")
    try:
        if target.exists() and not target.is_file() and not target.is_dir():
            target.write_bytes(data)  # A device or pipe must be written to, not replaced.
            return
        if target.is_file() and not os.access(target, os.W_OK):
            raise Error(f"{path} cannot be written: it is read-only.")
        with partial.open("xb") as file:
            file.write(data)
            if durable:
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
