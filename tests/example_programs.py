"""Runs the programs of `examples/embedding`, and checks what they print."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PRINTED = {
    "batched.py": r"won [1-9]\d* of \d{4} battles",
    "bots.py": r"search beats random (1[4-9]|20) to",
    "hidden_cards.py": r"Player 1 sees: \[None, None, None\]",
    "learning.py": r"Units it won 1[1-9]\d\d and lost [1-8]?\d\d against random\n.+ every type it won \d+",
    "openspiel_search.py": r"returns \[-?[01]\.0, -?[01]\.0\]",
    "pettingzoo_agents.py": r"player_1 scores -?[01]\.0",
    "real_dice.py": r"roll 6: 0\.167\nPlayer 1 wins\n",
    "saving.py": r"(.+ on turn \d+\n)\1\1",
    "serve_client.mjs": r"Player \d wins",
    "stepping.py": r"end the turn: Embers win \d+%(.|\n)+won",
}


def printed_by(file, folder, *arguments):
    program = shutil.which("node") if file.suffix == ".mjs" else sys.executable
    if program is None:
        pytest.skip("Node.js is not installed")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "PYTHONUTF8": "1"}
    return subprocess.check_output([program, file, *arguments], cwd=folder, env=environment, encoding="utf-8")


def run_example(file, folder):
    out = printed_by(file, folder)
    assert re.search(PRINTED[file.name], out), out
