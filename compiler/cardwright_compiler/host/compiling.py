"""Runs Cython and the C compiler on the parts of one module, on all the cores. Each part is cached."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from cardwright import Error
from cardwright.contract.cores import count_cores

from ..native import INCLUDE
from ..native.contract_files import contract_files
from . import processes
from .disk_cache import DISK_CACHE, cache_folder
from .toolchain import WAY_OUT, Toolchain, sanitizing

# Without the cycle collector, Cython takes a third less time.
_CYTHON = "import gc; gc.disable(); from Cython.Compiler.Main import setuptools_main; setuptools_main()"
# Only the first part is a module to Python. This lets the C compiler drop what Cython writes for the others.
_NO_MODULE = "-DPyMODINIT_FUNC=static PyObject *"
_LINES_SHOWN = 12
_Job = TypeVar("_Job")


def compile_parts(built: Path, name: str, parts: list[str], toolchain: Toolchain, portable: bool) -> None:
    """It works in the folder of `built`."""
    for file, text in contract_files().items():
        built.with_name(file).write_text(text, encoding="utf-8")
    headers = [f"-I{folder}" for folder in (INCLUDE, ".", *toolchain.python_headers)]

    def run_c(product: Path, *arguments: str) -> None:
        command = [*toolchain.command, *toolchain.flags(portable), *headers, *arguments, "-o", product.name]
        _run(
            f"The C compiler ({' '.join(toolchain.command)})", command, product, "CC names another compiler."
        )

    def to_object(path: Path) -> None:
        made = path.with_suffix(".o")
        run_c(made, "-c", path.with_suffix(".c").name, *([] if path is first else [_NO_MODULE]))
        if path is not first:
            DISK_CACHE.keep(path.name, made.read_bytes())

    first = built.with_name(f"{name}.pyx")
    later = {built.with_name(f"part_{toolchain.key(part, portable)}.pyx"): part for part in parts[1:]}
    unbuilt = {first: parts[0]} | {path: part for path, part in later.items() if not _fetch_object(path)}
    for path, part in unbuilt.items():
        path.write_text(part, encoding="utf-8", errors="replace")
    if not later:
        _to_c([first])
        run_c(built, first.with_suffix(".c").name)
        return
    longest_first, cores = sorted(unbuilt, key=lambda path: -len(unbuilt[path])), count_cores()
    # Cython takes most of a second to start, so each core starts it once.
    _on_all_cores(_to_c, [longest_first[core::cores] for core in range(min(cores, len(unbuilt)))])
    _on_all_cores(to_object, longest_first)
    run_c(built, *(path.with_suffix(".o").name for path in (first, *later)))


def _fetch_object(part: Path) -> bool:
    found = DISK_CACHE.kept(part.name)
    if isinstance(found, bytes):
        part.with_suffix(".o").write_bytes(found)
    return isinstance(found, bytes)


def _on_all_cores(work: Callable[[_Job], None], jobs: list[_Job]) -> None:
    with ThreadPoolExecutor(count_cores()) as threads:
        try:
            list(threads.map(work, jobs))
        except KeyboardInterrupt:
            processes.stop_all()
            raise


def _to_c(paths: list[Path]) -> None:
    options = ["-3", "--fast-fail", "-I", str(INCLUDE), "-I", "."]
    command = [sys.executable, "-c", _CYTHON, *options, *(path.name for path in paths)]
    advice = "Reinstall Cython; if that does not help, report this."
    _run("Cython", command, paths[-1].with_suffix(".c"), advice)


def _run(who: str, command: list[str], product: Path, advice: str) -> None:
    environment = {**os.environ, "ZIG_LOCAL_CACHE_DIR": str(product.parent)}
    if "ziglang" in command:
        environment.setdefault("ZIG_GLOBAL_CACHE_DIR", str(cache_folder("zig")))
    if sanitizing():
        environment.pop("LD_PRELOAD", None)
    try:
        status, printed = processes.run(command, product.parent, environment)
    except OSError as error:
        raise Error(f"{who} could not be started: {error.strerror}. {advice} {WAY_OUT}") from None
    if status or not product.is_file() or not product.stat().st_size:
        lines = printed.decode(errors="replace").strip().splitlines()[-_LINES_SHOWN:]
        said = "".join(f"\n  {line[:300]}" for line in lines)
        how = f"failed with status {status}" if status else "made nothing"
        raise Error(f"{who} {how}. {advice} {WAY_OUT}{said}")
