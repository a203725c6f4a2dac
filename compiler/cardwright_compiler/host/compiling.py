"""Runs Cython and the C compiler on the parts of one module, on all the cores. Each part is cached."""

from __future__ import annotations

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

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

    def to_object(path: Path, source: str, *flags: str) -> bytes:
        run_c(path, "-c", _to_c(path.with_suffix(".pyx"), source).name, *flags)
        return path.read_bytes()

    def compile_part(source: str) -> str:
        if source is parts[0]:
            to_object(built.with_name(f"{name}.o"), source)
            return f"{name}.o"
        path = built.with_name(f"part_{toolchain.key(source, portable)}.o")
        path.write_bytes(DISK_CACHE.remember(path.name, lambda: to_object(path, source, _NO_MODULE)))
        return path.name

    if len(parts) == 1:
        run_c(built, _to_c(built.with_name(f"{name}.pyx"), parts[0]).name)
        return
    with ThreadPoolExecutor(count_cores()) as threads:
        try:
            objects = list(threads.map(compile_part, sorted(parts, key=len, reverse=True)))
        except KeyboardInterrupt:
            threads.shutdown(wait=False, cancel_futures=True)
            processes.stop_all()
            raise
    run_c(built, *objects)


def _to_c(path: Path, source: str) -> Path:
    path.write_text(source, encoding="utf-8", errors="replace")
    command = [sys.executable, "-c", _CYTHON, "-3", "--fast-fail", "-I", str(INCLUDE), "-I", ".", path.name]
    _run("Cython", command, path.with_suffix(".c"), "Reinstall Cython; if that does not help, report this.")
    return path.with_suffix(".c")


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
