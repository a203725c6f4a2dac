"""Runs the conformance suite and the tests of native code under AddressSanitizer and UBSan.

Arguments go to pytest in place of the usual choice of tests. It needs gcc or clang on Linux.
"""

import os
import subprocess
import sys
from pathlib import Path

from cardwright_compiler.host.toolchain import find_toolchain

ROOT = Path(__file__).resolve().parent.parent
TESTS = ["tests/fuzz", "tests/runtime", "tests/compiler/native/core"]


def runtime_library():
    """Python itself is not built with the sanitizer, so its library must be loaded first."""
    toolchain = find_toolchain()
    for name in (f"libclang_rt.asan-{os.uname().machine}.so", "libasan.so") if toolchain else ():
        asked = subprocess.run(
            [*toolchain.command, f"-print-file-name={name}"], capture_output=True, text=True
        )
        if Path(asked.stdout.strip()).is_file():
            return asked.stdout.strip()
    sys.exit("No C compiler with AddressSanitizer was found. Install gcc with libasan, or set CC.")


def main():
    environment = {
        **os.environ,
        "CARDWRIGHT_SANITIZE": "1",
        "LD_PRELOAD": runtime_library(),
        # A snapshot is a bytes object, whose bounds Python's own allocator would hide.
        "PYTHONMALLOC": "malloc",
        "ASAN_OPTIONS": "detect_leaks=0:allocator_may_return_null=1:abort_on_error=1:malloc_context_size=2",
        "UBSAN_OPTIONS": "print_stacktrace=1:abort_on_error=1",
    }
    # A report goes straight to the file descriptor, and would be lost if pytest captured that.
    command = [sys.executable, "-m", "pytest", "-q", "--capture=sys", *(sys.argv[1:] or TESTS)]
    return subprocess.run(command, cwd=ROOT, env=environment).returncode


if __name__ == "__main__":
    sys.exit(main())
