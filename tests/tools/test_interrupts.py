"""Ctrl-C ends every command, however often it is pressed, with no traceback and nothing left running.

Each job here would take hours, so a command that heeds no Ctrl-C fails on the generous wait.
"""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from running import fighter, start, wait_until, write_cards

pytestmark = pytest.mark.slow

SIDES = ("4x Ox", "4x Fox")
VARY = ("--vary", "Ox.Health=18..20")
PROGRESS = ("Stopped after", "Matchups: ", "Value", "Trying ", "Generation ", "Battles: ", "Random battles: ")
ENDLESS = {
    "balance by search": ("balance", "brawl", "--armies", "--policy", "search:10000000"),
    "balance": ("balance", "brawl", "-n", "1e12"),
    "optimize": ("optimize", "brawl", "-n", "1e12"),
    "tune against the field": ("tune", "brawl", SIDES[0], *VARY, "-n", "1e12"),
    "tune": ("tune", "brawl", *SIDES, *VARY, "-n", "1e12"),
    "tune on the reference engine": ("tune", "brawl", *SIDES, *VARY, "-n", "1e12", "--engine", "reference"),
    "simulate by search": ("simulate", "brawl", *SIDES, "--policy", "search:10000000"),
    "explain by search": ("explain", "brawl", *SIDES, "--policy", "search:10000000"),
    "play against search": ("play", "brawl", *SIDES, "--player", 2, "--policy", "search:10000000"),
    "odds": ("odds", "brawl", *SIDES, "--budget", 10**8),
    "test": ("test", "brawl", "-k", "no scenario", "--fuzz", 10**9),
    "a local cluster": ("tune", "brawl", *SIDES, *VARY, "-n", "1e12", "--cluster", "local", "--threads", 1),
}
REQUEST = '{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"capabilities": {}}}'
WAITING = {
    "play": (("play", "brawl", *SIDES), ""),
    "serve": (("serve", "brawl"), f"{REQUEST}\n"),
    "lsp": (("lsp",), f"Content-Length: {len(REQUEST)}\r\n\r\n{REQUEST}"),
}


@pytest.fixture
def armies(cli, brawl):
    write_cards(
        brawl, fighter("Ox", 3, 20), fighter("Fox", 3, 20), "army Herd\n  4x Ox\narmy Pack\n  4x Fox\n"
    )
    assert cli("simulate", brawl, *SIDES, "-n", 1).status == 0


def family(process):
    parent = psutil.Process(process.pid)
    return [parent, *parent.children(recursive=True)]


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def seconds_worked(process):
    try:
        return max(member.cpu_times().user for member in family(process))
    except psutil.NoSuchProcess:  # A compiler that it started has just ended.
        return 0


def assert_stops(process, press):
    members = family(process)
    for _ in range(3):
        press()
        time.sleep(0.05)
    err = process.communicate(timeout=20)[1]
    assert process.returncode in (130, -signal.SIGINT), err  # A shell shows both as 130.
    assert not [line for line in err.splitlines() if not line.startswith(PROGRESS)]
    wait_until(lambda: not any(map(is_alive, members)), 20)


@pytest.mark.parametrize("job", ENDLESS)
def test_ctrl_c_at_a_terminal_stops_it(armies, job):
    with start(*ENDLESS[job]) as process:
        wait_until(lambda: seconds_worked(process) > (3 if "cluster" in job else 1.5))
        assert_stops(process, lambda: os.killpg(process.pid, signal.SIGINT))


@pytest.mark.parametrize("job", WAITING)
def test_ctrl_c_stops_a_command_that_waits_for_input(armies, job):
    arguments, request = WAITING[job]
    with start(*arguments, stdin=subprocess.PIPE) as process:
        process.stdin.write(request)
        process.stdin.flush()
        assert process.stdout.readline()
        # Its input stays open, since the end of that would stop it too.
        with process.stdin:
            process.stdin = None
            assert_stops(process, lambda: os.killpg(process.pid, signal.SIGINT))


def test_ctrl_c_while_a_local_cluster_starts_prints_nothing(armies):
    with start(*ENDLESS["a local cluster"]) as process:
        wait_until(lambda: len(family(process)) > 2)
        time.sleep(0.1)
        assert_stops(process, lambda: os.killpg(process.pid, signal.SIGINT))


def test_a_build_is_stopped_with_all_that_its_compiler_started(brawl, tmp_path):
    compiler = tmp_path / "slow-cc"
    compiler.write_text(f"#!/bin/sh\nsleep 600 &\ntouch '{tmp_path}/started'\nwait\n")
    compiler.chmod(0o755)
    environment = {"CC": str(compiler), "CARDWRIGHT_CACHE": str(tmp_path / "cache")}
    with start("simulate", brawl, "Hammer Guard", "Moss Walker", **environment) as process:
        wait_until((tmp_path / "started").exists)
        assert_stops(process, lambda: process.send_signal(signal.SIGINT))
    assert not list(tmp_path.glob("cache/modules/*.so"))


def test_the_tests_of_ctrl_c_pass_in_a_background_job():
    test = Path(__file__).parent / "commands/test_check.py::test_watch_checks_again_after_each_edit"
    ignoring = ["sh", "-c", 'trap "" INT; exec "$@"', "sh"]
    pytest_run = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "--timeout=60", str(test)]
    ran = subprocess.run([*ignoring, *pytest_run], capture_output=True, text=True)
    assert "1 passed" in ran.stdout, ran.stdout


def test_no_test_can_wait_without_a_limit(pytestconfig):
    assert float(pytestconfig.getini("timeout")) > 0
