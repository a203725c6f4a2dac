"""What all tests share: one build cache and the command line."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent

os.environ.setdefault("CARDWRIGHT_CACHE", str(ROOT / "generated" / "cache"))
# A bug must fail its test with a traceback, and not pass for a fault in the input.
os.environ["CARDWRIGHT_DEBUG"] = "1"


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Runs a command line in this process: `cli("check", path).status`."""
    from cardwright_tools.cli import main

    def run(*arguments):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        return Ran(status, *capsys.readouterr())

    return run
