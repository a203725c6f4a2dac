"""Turns Cython into an extension module in the cache. A module is named for all that went into it."""

from __future__ import annotations

import contextlib
import re
import shutil
from collections.abc import Callable
from dataclasses import replace
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from cardwright import Error
from cardwright.contract.digests import digest

from ..native import CORE
from ..native.contract_files import terms_file
from .disk_cache import cache_folder, mark_used, prune_folder
from .toolchain import WAY_OUT, Toolchain, find_toolchain

Split = Callable[[], list[str]]
"""It gives the same source in parts."""

MOST_BYTES = 1 << 30
# Another process may be about to load a module that it found a moment ago.
_SECONDS_SPARED = 3 * 3600


def build_module(
    stem: str, source: str, portable: bool = False, split: Split | None = None, is_core: bool = False
) -> Path:
    """The built module, with its `.pyx` beside it. A portable one also runs on other processors."""
    toolchain = find_toolchain()
    if toolchain is None:
        raise Error(
            "The compiled engine needs a C compiler and Python's header files. Install gcc or clang, "
            f"or the package ziglang. {WAY_OUT}"
        )
    toolchain = replace(toolchain, is_for_core=is_core)
    name = _module_name(stem, source, toolchain, portable)
    module = cache_folder("modules") / f"{name}{EXTENSION_SUFFIXES[0]}"
    if not _is_whole(module):
        try:
            _build_once(module, name, source, split, toolchain, portable)
        except OSError as error:
            raise Error(
                f"A module could not be built in {module.parent}: {error.strerror}. "
                f"CARDWRIGHT_CACHE names another folder. {WAY_OUT}"
            ) from None
    mark_used(module)
    return module


def core_module(portable: bool = False) -> Path:
    """The module that steps, solves and searches any game. It may be built in a thread of its own."""

    def included(line: re.Match[str]) -> str:
        return terms_file() if line[1] == "terms.pxi" else (CORE / line[1]).read_text(encoding="utf-8")

    source = (CORE / "core.pyx").read_text(encoding="utf-8")
    source = re.sub(r'^include "(.+)"$', included, source, flags=re.MULTILINE)
    return build_module("core", source, portable, is_core=True)


def _module_name(stem: str, source: str, toolchain: Toolchain, portable: bool) -> str:
    plain = re.sub(r"[^A-Za-z0-9]+", "_", stem)[:60].strip("_")
    return f"{plain if plain[:1].isalpha() else f'game{plain}'}_{toolchain.key(source, portable)}"


def _companion(module: Path, ending: str) -> Path:
    return module.with_name(f"{module.name.partition('.')[0]}.{ending}")


def _checksum(module: Path, source: Path) -> bytes:
    return digest(module.read_bytes(), source.read_bytes())


def _is_whole(module: Path) -> bool:
    try:
        return _companion(module, "sum").read_bytes() == _checksum(module, _companion(module, "pyx"))
    except OSError:
        return False


def _build_once(
    module: Path, name: str, source: str, split: Split | None, toolchain: Toolchain, portable: bool
) -> None:
    import tempfile

    from filelock import FileLock

    from .compiling import compile_parts

    with FileLock(_companion(module, "lock")):
        if _is_whole(module):
            return
        for abandoned in module.parent.glob(f"{name}.work*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        # A killed build's compiler may still be writing, so each try has a folder of its own.
        with tempfile.TemporaryDirectory("", f"{name}.work", module.parent, ignore_cleanup_errors=True) as at:
            built = Path(at, module.name)
            compile_parts(built, name, split() if split else [source], toolchain, portable)
            _companion(built, "pyx").write_text(source, encoding="utf-8", errors="replace")
            _companion(built, "sum").write_bytes(_checksum(built, _companion(built, "pyx")))
            for path in (_companion(built, "pyx"), built, _companion(built, "sum")):
                target = module.with_name(path.name)
                shutil.rmtree(target, ignore_errors=True)
                path.replace(target)
    with contextlib.suppress(OSError):
        prune_folder(module.parent, MOST_BYTES, _SECONDS_SPARED)
