"""Keeps the results of slow work on disk. A missing, damaged or unwritable entry only costs time."""

from __future__ import annotations

import atexit
import contextlib
import importlib.util
import os
import pickle
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

import cardwright
from cardwright.contract.digests import DIGEST_SIZE, digest
from cardwright.contract.errors import Error
from cardwright.contract.files import write_atomically

from ..collection import without_collection
from ..stack import on_a_deep_stack

T = TypeVar("T")

MOST_BYTES = 256 << 20
_SOURCE_SUFFIXES = (".py", ".lark", ".j2", ".h", ".pyx", ".pxi", ".pxd", ".rules")
_SECONDS_BETWEEN_TOUCHES = 3600
_MISSING = object()
_unpruned: dict[Path, int] = {}


class _DiskCache:
    def remember(self, key: str, make: Callable[[], T]) -> T:
        """What `make` gave for this key before, under this same Cardwright, or else what it gives now."""
        if (found := self.kept(key)) is not _MISSING:
            return cast(T, found)
        value = make()
        self.keep(key, value)
        return value

    def kept(self, key: str) -> object:
        name, path = _place(key)
        # Unpickling can raise nearly anything, for instance when a library has changed.
        with contextlib.suppress(Exception):
            data = path.read_bytes()
            if data[:DIGEST_SIZE] == digest(name + data[DIGEST_SIZE:]):
                with without_collection():
                    found = pickle.loads(data[DIGEST_SIZE:])
                mark_used(path)
                return found
        return _MISSING

    def keep(self, key: str, value: object) -> None:
        name, path = _place(key)
        with contextlib.suppress(Error, OSError, RecursionError):
            body = on_a_deep_stack(pickle.dumps)(value, pickle.HIGHEST_PROTOCOL)
            _store(path, digest(name + body) + body)


DISK_CACHE = _DiskCache()


def _place(key: str) -> tuple[bytes, Path]:
    name = digest(_own_fingerprint(), key)
    return name, cache_folder("values") / name.hex()


def cache_folder(part: str) -> Path:
    """One part of the cache, in the first place that can be written to."""
    for root in _roots():
        path = root / part
        with contextlib.suppress(OSError):
            path.mkdir(parents=True, exist_ok=True)
            if os.access(path, os.W_OK | os.X_OK):
                return path
    return Path(os.devnull) / part


def mark_used(path: Path) -> None:
    with contextlib.suppress(OSError):
        if time.time() - path.stat().st_mtime > _SECONDS_BETWEEN_TOUCHES:
            os.utime(path)


def prune_folder(place: Path, most_bytes: int, spared_seconds: float = 0) -> None:
    """Removes the entries used longest ago. An entry is all that shares a name before the first dot."""
    import shutil

    entries: dict[str, list[tuple[Path, os.stat_result]]] = {}
    for path in place.iterdir():
        with contextlib.suppress(OSError):
            about = path.stat()  # Another process may have removed it.
            entries.setdefault(path.name.lstrip(".").partition(".")[0], []).append((path, about))
    dated = [(max(about.st_mtime for _, about in files), files) for files in entries.values()]
    total = 0
    for used, files in sorted(dated, key=lambda entry: -entry[0]):
        total += sum(about.st_size for _, about in files)
        if total > most_bytes and time.time() - used >= spared_seconds:
            for path, _ in files:
                with contextlib.suppress(OSError):
                    shutil.rmtree(path) if path.is_dir() else path.unlink()


def _store(path: Path, data: bytes) -> None:
    write_atomically(path, data, durable=False)
    # Listing the folder is slow, so it is done on a process's first write and then now and again.
    _unpruned[path.parent] = _unpruned.get(path.parent, MOST_BYTES) + len(data)
    if _unpruned[path.parent] > MOST_BYTES // 8:
        _unpruned[path.parent] = 0
        prune_folder(path.parent, MOST_BYTES)


def _roots() -> Iterator[Path]:
    if chosen := os.environ.get("CARDWRIGHT_CACHE"):
        yield Path(chosen).absolute()
    else:
        import platformdirs

        yield Path(platformdirs.user_cache_dir("cardwright", appauthor=False)).absolute()
    with contextlib.suppress(OSError):
        yield from _temporary_roots()


def _temporary_roots() -> Iterator[Path]:
    import tempfile

    if hasattr(os, "getuid"):
        shared = Path(tempfile.gettempdir()) / f"cardwright-{os.getuid()}"
        shared.mkdir(mode=0o700, exist_ok=True)
        # Entries are code, so a folder that another user could fill is never read.
        about = shared.lstat()
        if about.st_uid == os.getuid() and not about.st_mode & 0o077:
            yield shared
    yield _folder_of_this_process()


@cache
def _folder_of_this_process() -> Path:
    import shutil
    import tempfile

    path = tempfile.mkdtemp(prefix="cardwright-")
    atexit.register(shutil.rmtree, path, ignore_errors=True)
    return Path(path)


@cache
def _own_fingerprint() -> str:
    places = [Path(__file__).parent.parent, Path(cardwright.__file__).parent]
    for package, inner in (("grammar", ""), ("games", "std")):
        if (spec := importlib.util.find_spec(f"cardwright_compiler.{package}")) and spec.origin:
            places.append(Path(spec.origin).parent / inner)
    stamps = sorted(stamp for place in places for stamp in _stamps(str(place)))
    return digest(ascii((cardwright.__version__, sys.version, stamps))).hex()


def _stamps(place: str) -> Iterator[tuple[str, int, int]]:
    with contextlib.suppress(OSError), os.scandir(place) as entries:
        for entry in entries:
            if entry.name.endswith(_SOURCE_SUFFIXES):
                about = entry.stat()
                yield entry.path, about.st_size, about.st_mtime_ns
            elif entry.name != "__pycache__" and entry.is_dir():
                yield from _stamps(entry.path)
