"""Turns Cython into an extension module in the cache. A module is named for all that went into it."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import cardwright
from cardwright import Error
from cardwright.contract.digests import digest

from ..native import CORE, INCLUDE
from ..native.contract_files import contract_files
from . import processes
from .disk_cache import cache_folder, mark_used, prune_folder
from .toolchain import Toolchain, find_toolchain, processor, sanitizing

MOST_BYTES = 1 << 30
# Another process may be about to load a module that it found a moment ago.
_SECONDS_SPARED = 3 * 3600
# Without the cycle collector, Cython takes a third less time.
_CYTHON = "import gc; gc.disable(); from Cython.Compiler.Main import setuptools_main; setuptools_main()"
_LINES_SHOWN = 12
_WAY_OUT = "The reference engine needs no build: --engine reference."


def build_module(stem: str, source: str, portable: bool = False) -> Path:
    """The built module, with its `.pyx` beside it. A portable one also runs on other processors."""
    toolchain = find_toolchain()
    if toolchain is None:
        raise Error(
            "The compiled engine needs a C compiler and Python's header files. Install gcc or clang, "
            f"or the package ziglang. {_WAY_OUT}"
        )
    name = _module_name(stem, source, toolchain, portable)
    module = cache_folder("modules") / f"{name}{EXTENSION_SUFFIXES[0]}"
    if not _is_whole(module):
        try:
            _build_once(module, name, source, toolchain, portable)
        except OSError as error:
            raise Error(
                f"A module could not be built in {module.parent}: {error.strerror}. "
                f"CARDWRIGHT_CACHE names another folder. {_WAY_OUT}"
            ) from None
    mark_used(module)
    return module


def core_module(portable: bool = False) -> Path:
    """The module that steps, solves and searches any game. It may be built in a thread of its own."""

    def included(line: re.Match[str]) -> str:
        return (CORE / line[1]).read_text(encoding="utf-8")

    source = (CORE / "core.pyx").read_text(encoding="utf-8")
    return build_module("core", re.sub(r'^include "(.+)"$', included, source, flags=re.MULTILINE), portable)


def _module_name(stem: str, source: str, toolchain: Toolchain, portable: bool) -> str:
    ingredients = (
        cardwright.__version__,
        sys.version,
        toolchain.identity,
        toolchain.flags(portable),
        "" if portable else processor(),
        contract_files(),
        [(path.name, path.read_bytes()) for path in sorted(INCLUDE.iterdir()) if path.is_file()],
    )
    plain = re.sub(r"[^A-Za-z0-9]+", "_", stem)[:60].strip("_")
    return (
        f"{plain if plain[:1].isalpha() else f'game{plain}'}_{digest(ascii(ingredients), source).hex()[:24]}"
    )


def _companion(module: Path, ending: str) -> Path:
    return module.with_name(f"{module.name.partition('.')[0]}.{ending}")


def _checksum(module: Path, source: Path) -> bytes:
    return digest(module.read_bytes(), source.read_bytes())


def _is_whole(module: Path) -> bool:
    try:
        return _companion(module, "sum").read_bytes() == _checksum(module, _companion(module, "pyx"))
    except OSError:
        return False


def _build_once(module: Path, name: str, source: str, toolchain: Toolchain, portable: bool) -> None:
    import tempfile

    from filelock import FileLock

    with FileLock(_companion(module, "lock")):
        if _is_whole(module):
            return
        for abandoned in module.parent.glob(f"{name}.work*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        # A killed build's compiler may still be writing, so each try has a folder of its own.
        with tempfile.TemporaryDirectory("", f"{name}.work", module.parent, ignore_cleanup_errors=True) as at:
            built = Path(at, module.name)
            _compile(built, name, source, toolchain, portable)
            _companion(built, "sum").write_bytes(_checksum(built, _companion(built, "pyx")))
            for path in (_companion(built, "pyx"), built, _companion(built, "sum")):
                target = module.with_name(path.name)
                shutil.rmtree(target, ignore_errors=True)
                path.replace(target)
    with contextlib.suppress(OSError):
        prune_folder(module.parent, MOST_BYTES, _SECONDS_SPARED)


def _compile(built: Path, name: str, source: str, toolchain: Toolchain, portable: bool) -> None:
    _companion(built, "pyx").write_text(source, encoding="utf-8", errors="replace")
    for file, text in contract_files().items():
        built.with_name(file).write_text(text, encoding="utf-8")
    cython = [
        sys.executable,
        "-c",
        _CYTHON,
        "-3",
        "--fast-fail",
        "-I",
        str(INCLUDE),
        "-I",
        ".",
        f"{name}.pyx",
    ]
    _run("Cython", cython, _companion(built, "c"), "Reinstall Cython; if that does not help, report this.")
    headers = [f"-I{folder}" for folder in (INCLUDE, ".", *toolchain.python_headers)]
    command = [*toolchain.command, *toolchain.flags(portable), *headers, f"{name}.c", "-o", built.name]
    _run(f"The C compiler ({' '.join(toolchain.command)})", command, built, "CC names another compiler.")


def _run(who: str, command: list[str], product: Path, advice: str) -> None:
    environment = {**os.environ, "ZIG_LOCAL_CACHE_DIR": str(product.parent)}
    if "ziglang" in command:
        environment.setdefault("ZIG_GLOBAL_CACHE_DIR", str(cache_folder("zig")))
    if sanitizing():
        environment.pop("LD_PRELOAD", None)
    try:
        status, printed = processes.run(command, product.parent, environment)
    except OSError as error:
        raise Error(f"{who} could not be started: {error.strerror}. {advice} {_WAY_OUT}") from None
    if status or not product.is_file() or not product.stat().st_size:
        lines = printed.decode(errors="replace").strip().splitlines()[-_LINES_SHOWN:]
        said = "".join(f"\n  {line[:300]}" for line in lines)
        how = f"failed with status {status}" if status else "made nothing"
        raise Error(f"{who} {how}. {advice} {_WAY_OUT}{said}")
