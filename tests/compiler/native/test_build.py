import importlib.util
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

from cardwright import Error
from cardwright._native import import_extension
from cardwright_compiler.host import toolchain
from cardwright_compiler.host.modules import build_module
from cardwright_compiler.host.toolchain import find_toolchain

pytestmark = pytest.mark.slow

SOURCE = "from battle cimport MOST_PLAYERS\nanswer = MOST_PLAYERS + 34\n"
BUILD = f"""
import sys
from cardwright._native import import_extension
from cardwright_compiler.host.modules import build_module
module = import_extension(build_module("9 lives", {SOURCE!r}))
print(module.answer, *{{"Cython", "setuptools"}} & {{*sys.modules}})
"""


@pytest.fixture(autouse=True)
def modules(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDWRIGHT_CACHE", str(tmp_path / "mon café"))
    monkeypatch.delenv("CC", raising=False)
    return tmp_path / "mon café" / "modules"


@pytest.fixture
def compiler(tmp_path, monkeypatch):
    """Makes CC a shell script, which is given the real compiler as $REAL."""
    monkeypatch.setenv("REAL", shutil.which("cc") or "")

    def install(script):
        path = tmp_path / "my compiler"
        path.write_text(f"#!/bin/sh\necho called >> '{tmp_path}/calls'\n{script}\n")
        path.chmod(0o755)
        monkeypatch.setenv("CC", str(path))
        return tmp_path / "calls"

    return install


def start_build():
    return subprocess.Popen(
        [sys.executable, "-c", BUILD], stdout=subprocess.PIPE, text=True, start_new_session=True
    )


def test_builds_at_once_share_one_and_a_damaged_one_is_made_again(compiler, modules):
    calls = compiler('exec "$REAL" "$@"')
    assert [build.communicate()[0] for build in [start_build() for _ in range(3)]] == ["42\n"] * 3
    assert start_build().communicate()[0] == "42\n"
    assert calls.read_text().count("called") == 1
    (module,) = modules.glob("*.so")
    assert next(modules.glob("*.pyx")).read_text() == SOURCE
    module.write_bytes(module.read_bytes()[:2000])
    assert start_build().communicate()[0] == "42\n"
    assert calls.read_text().count("called") == 2


def test_a_killed_build_leaves_nothing_in_the_way(compiler, modules, monkeypatch):
    calls = compiler(
        '[ -n "$HANG" ] && for last; do :; done && echo half > "$last" && sleep 60\nexec "$REAL" "$@"'
    )
    monkeypatch.setenv("HANG", "1")
    with start_build() as build:
        while not calls.exists() and build.poll() is None:
            time.sleep(0.02)
        os.killpg(build.pid, signal.SIGKILL)
    monkeypatch.delenv("HANG")
    assert not list(modules.glob("*.so"))
    assert start_build().communicate()[0] == "42\n"
    assert not list(modules.glob("*.work*"))


def test_edited_code_loads_beside_the_old():
    old, new = (build_module("game", f"answer = {number}", portable=True) for number in (1, 2))
    assert [import_extension(path).answer for path in (old, new)] == [1, 2]


@pytest.mark.parametrize(
    ("script", "words"),
    [("echo out of cheese; exit 3", "(?s)status 3.*reference.*cheese"), ("", "made nothing")],
)
def test_a_failing_compiler_gets_a_clear_message(compiler, modules, script, words):
    compiler(script)
    with pytest.raises(Error, match=words):
        build_module("game", SOURCE)
    assert not list(modules.glob("*.so"))


def test_a_missing_compiler_gives_way_to_the_next(monkeypatch):
    usual = find_toolchain()
    for chosen in ("no-such-compiler", 'cc "unclosed', " "):
        monkeypatch.setenv("CC", chosen)
        assert find_toolchain() == usual
    monkeypatch.setenv("CC", "cc -g")
    assert find_toolchain().command[1:] == ("-g",)
    assert find_toolchain().identity != usual.identity


def test_cflags_have_the_last_word(monkeypatch):
    monkeypatch.setenv("CFLAGS", "-O1 -g")
    assert find_toolchain().flags(portable=True)[-2:] == ["-O1", "-g"]


def test_there_is_no_toolchain_without_a_compiler_or_headers(monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        patch.setattr(toolchain.sysconfig, "get_path", lambda name: str(tmp_path))
        assert find_toolchain() is None
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setitem(sys.modules, "ziglang", None)
    with pytest.raises(Error, match="needs a C compiler"):
        build_module("game", SOURCE)


@pytest.mark.skipif(not importlib.util.find_spec("ziglang"), reason='needs the extra "zig"')
def test_zig_builds_where_there_is_no_other_compiler(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert find_toolchain().is_zig
    assert import_extension(build_module("game", SOURCE)).answer == 42
