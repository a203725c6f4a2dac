"""Finds a C compiler, without running one, and knows the flags that it takes."""

from __future__ import annotations

import importlib.util
import os
import re
import shlex
import shutil
import sys
import sysconfig
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cardwright
from cardwright.contract.digests import digest

from ..native import INCLUDE
from ..native.contract_files import contract_files

WAY_OUT = "The reference engine needs no build: --engine reference."
_COMMON_FLAGS = (
    "-shared",
    "-fPIC",
    "-w",
    "-fvisibility=hidden",
    "-fno-stack-protector",
    "-U_FORTIFY_SOURCE",
    "-DNDEBUG",
    "-DCYTHON_CLINE_IN_TRACEBACK=0",
)
# The emitter picks what to inline. Left to itself, the C compiler takes three times as long for no gain.
_SPEED_FLAGS = ("-O2", "-g0", "-fno-inline", "-fno-tree-vectorize")
# Code that is written by hand needs what is declared inline to be so, as Python's own helpers are.
_BY_HAND_FLAGS = ("-O2", "-g0", "-fno-inline-functions", "-fno-tree-vectorize")
_GCC = re.compile(r"(.+-)?gcc(-[\d.]+)?")
_SANITIZER_FLAGS = ("-O1", "-g1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")


@dataclass(frozen=True)
class Toolchain:
    command: tuple[str, ...]
    identity: str
    """It changes when the compiler is replaced."""
    python_headers: tuple[str, ...]
    is_zig: bool = False
    is_gcc: bool = False
    is_for_core: bool = False

    def flags(self, portable: bool) -> list[str]:
        """$CFLAGS comes last, and so has the last word."""
        speed = _BY_HAND_FLAGS if self.is_for_core else _SPEED_FLAGS
        flags = [*_COMMON_FLAGS, *(_SANITIZER_FLAGS if sanitizing() else speed)]
        if os.environ.get("CARDWRIGHT_DEBUG"):
            flags.append("-DCHECK_FACTS")
        machine = os.uname().machine
        if self.is_zig:
            flags.append("-mcpu=baseline" if portable else "-mcpu=native")
        elif not portable and machine in ("x86_64", "aarch64"):
            flags.append("-march=native")
        if machine == "x86_64":
            flags.append("-mpopcnt")
            if self.is_gcc:
                # Or else it makes each vector constant anew, in three instructions, and lanes lose a tenth.
                flags.append("-mtune-ctrl=^inter_unit_moves_to_vec")
        if sys.platform == "darwin":
            flags += ["-undefined", "dynamic_lookup"]
        return flags + _words(os.environ.get("CFLAGS", ""))

    def key(self, source: str, portable: bool) -> str:
        """It changes with anything that goes into the building of this source."""
        ingredients = (
            cardwright.__version__,
            sys.version,
            self.identity,
            self.flags(portable),
            "" if portable else processor(),
            contract_files(),
            _own_headers(),
        )
        return digest(ascii(ingredients), source).hex()[:24]


def sanitizing() -> bool:
    return os.environ.get("CARDWRIGHT_SANITIZE", "0") not in ("", "0")


def find_toolchain() -> Toolchain | None:
    """The first of $CC, cc, gcc, clang and the ziglang package. None without one, or without Python.h."""
    headers = _python_headers()
    if os.name != "posix" or not headers:
        return None
    for command, program in _candidates():
        about = program.stat()
        identity = ascii((command[1:], str(program.resolve()), about.st_size, about.st_mtime_ns))
        is_zig = "ziglang" in command or program.stem == "zig"
        is_gcc = sys.platform == "linux" and bool(_GCC.fullmatch(program.resolve().name))
        return Toolchain(command, identity, headers, is_zig, is_gcc)
    return None


@cache
def processor() -> str:
    """What tells apart machines that share a cache, since a build may use all that its processor has."""
    try:
        with Path("/proc/cpuinfo").open(encoding="ascii", errors="replace") as lines:
            return next(line for line in lines if line.startswith(("flags", "Features")))
    except (OSError, StopIteration):
        return f"{os.uname().machine} {os.uname().nodename}"


@cache
def _own_headers() -> list[tuple[str, bytes]]:
    return [(path.name, path.read_bytes()) for path in sorted(INCLUDE.iterdir()) if path.is_file()]


def _python_headers() -> tuple[str, ...]:
    folders = dict.fromkeys(sysconfig.get_path(name) for name in ("include", "platinclude"))
    return tuple(folders) if any(Path(folder, "Python.h").is_file() for folder in folders) else ()


def _words(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError:
        return []


def _candidates() -> Iterator[tuple[tuple[str, ...], Path]]:
    chosen = os.environ.get("CC", "")
    words = [chosen] if shutil.which(chosen) else _words(chosen)
    for name, *arguments in filter(None, (words, ["cc"], ["gcc"], ["clang"])):
        if found := shutil.which(name):
            program = Path(found).absolute()
            yield (str(program), *arguments), program
    if (spec := importlib.util.find_spec("ziglang")) and spec.origin:
        yield (sys.executable, "-m", "ziglang", "cc"), Path(spec.origin)
