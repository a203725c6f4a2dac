"""Against a real scheduler and worker processes on 127.0.0.1."""

import importlib.util
import json
import signal
import socket
import subprocess
import sys

import pytest
from distributed import Client, LocalCluster

from running import fighter, start, wait_until, write_cards

pytestmark = pytest.mark.slow

DASK = [sys.executable, "-m", "dask"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
SIDES = ("Hammer Guard", "Moss Walker")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The workers run in a folder of their own, where they cannot see the game's files."""
    folder = tmp_path_factory.mktemp("cluster")
    quiet = {"cwd": folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    found = ["--scheduler-file", "scheduler.json"]
    processes = [subprocess.Popen([*DASK, "scheduler", "--port", "0", *found, *LOOPBACK], **quiet)]
    worker = [*DASK, "worker", "--no-nanny", "--nthreads", "1", *found, *LOOPBACK]
    processes += [subprocess.Popen([*worker, "--name", name], **quiet) for name in ("kept", "killed")]
    try:
        with Client(
            scheduler_file=str(folder / "scheduler.json"), timeout=120, set_as_default=False
        ) as client:
            client.wait_for_workers(2, timeout=120)
            yield client, processes[-1]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def without_time(result):
    return {key: value for key, value in result.items() if key != "seconds"}


@pytest.mark.usefixtures("policies")
def test_the_workers_play_by_the_policy_that_was_trained_here(cli, brawl, cluster):
    assert cli("train", brawl, "--seed", 5, "--seconds", 0.05).status == 0
    band = " + ".join(SIDES)
    simulate = ("simulate", brawl, band, band, "-n", 2000, "--seed", 1, "--json", "--policy")
    there = cli(*simulate, "trained", "--cluster", cluster[0].scheduler.address).json
    assert without_time(there) == without_time(cli(*simulate, "trained").json)
    assert there["wins"] != cli(*simulate, "standard").json["wins"]


def test_a_cluster_gives_the_counts_of_one_machine_even_when_a_worker_dies(cli, brawl, cluster):
    client, victim = cluster
    address = client.scheduler.address
    tune = ("tune", brawl, *SIDES, "--vary", "Hammer Guard.Heavy Blow=1..3", "--seed", 1, "--json")
    field = ("tune", brawl, SIDES[0], *tune[4:], "-n", 100)
    optimize = ("optimize", brawl, "-n", 500, "--seed", 1, "--json")
    for command in (tune, field, optimize):
        assert cli(*command, "--cluster", address).json == cli(*command).json

    simulate = ("simulate", brawl, *SIDES, "-n", 20_000_003, "--seed", 7, "--no-specialize", "--json")
    with start(*simulate, "--cluster", address) as process:
        name = next(a for a, about in client.scheduler_info()["workers"].items() if about["name"] == "killed")
        wait_until(lambda: len(client.processing().get(name, ())) and len(client.has_what()[name]) > 3)
        victim.kill()
        assert process.poll() is None
        out, err = process.communicate()
    assert process.returncode == 0, err
    assert without_time(json.loads(out)) == without_time(cli(*simulate).json)

    write_cards(brawl, fighter("Ox", 3, 3, "Mend"), fighter("Fox", 5, 2), fighter("Elk", 4, 3))
    balance = ("balance", brawl, "--seed", 1, "--json")
    assert cli(*balance, "--cluster", address).json == cli(*balance).json


def test_local_starts_a_cluster_of_its_own(cli, brawl):
    simulate = ("simulate", brawl, *SIDES, "-n", 41, "--seed", 7, "--json")
    out, err = start(*simulate, "--cluster", "local", "--threads", 1).communicate()
    assert all(line.startswith("Battles: ") for line in err.splitlines())
    assert without_time(json.loads(out)) == without_time(cli(*simulate).json)


def test_a_scheduler_that_is_not_there_is_one_line(cli, brawl):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        ran = cli("simulate", brawl, *SIDES, "--cluster", f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
    assert (ran.status, ran.err.count("\n")) == (1, 1)
    assert "No Dask scheduler answers" in ran.err


def test_ctrl_c_frees_the_workers(brawl, cluster):
    client, _ = cluster

    def running():
        return sum(client.run(lambda dask_worker: len(dask_worker.state.executing)).values())

    endless = ("tune", brawl, *SIDES, "--vary", "Hammer Guard.Health=1..4", "-n", "1e12")
    with start(*endless, "--cluster", client.scheduler.address) as process:
        wait_until(lambda: any("play" in key for keys in client.processing().values() for key in keys))
        wait_until(running)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=20)[1]
    assert process.returncode == 130
    wait_until(lambda: not running(), 60)


@pytest.mark.skipif(importlib.util.find_spec("ziglang") is not None, reason="The zig extra is a C compiler")
def test_a_worker_with_no_c_compiler_is_an_error_unless_the_slow_engine_is_asked_for(cli, brawl):
    with LocalCluster(
        host="127.0.0.1", n_workers=1, dashboard_address="127.0.0.1:0", env={"PATH": "", "CC": ""}
    ) as bare:
        simulate = ("simulate", brawl, *SIDES, "-n", 5, "--json", "--cluster", bare.scheduler_address)
        ran = cli(*simulate)
        assert ran.status == 1
        assert "has no C compiler" in ran.err
        assert cli(*simulate, "--engine", "reference").json["engine"] == "reference"
