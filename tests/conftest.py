"""What all tests share: one build cache, the command line and a browser."""

import json
import os
import shutil
import signal
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent

os.environ.setdefault("CARDWRIGHT_CACHE", str(ROOT / "generated" / "cache"))
# A bug must fail its test with a traceback, and not pass for a fault in the input.
os.environ["CARDWRIGHT_DEBUG"] = "1"
# Many containers set this, and each command that a test starts would then compile Cardwright afresh.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# A script's background job ignores SIGINT, and would pass that on to the commands that tests interrupt.
if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)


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


@pytest.fixture
def policies(tmp_path_factory, monkeypatch):
    """The test starts with no trained policy, leaves none, and trains briefly where it gives no budget."""
    from cardwright._bot import trained
    from cardwright_tools.training import keeping

    folder = tmp_path_factory.mktemp("policies")
    monkeypatch.setattr(keeping, "cache_folder", lambda part: folder)
    monkeypatch.setattr(keeping, "DEFAULT_SECONDS", 0.02)
    monkeypatch.setattr(trained, "_in_use", {})
    return folder


@pytest.fixture
def brawl(tmp_path, monkeypatch, cli):
    """The game that `cardwright new` starts, in the folder "brawl" of an empty working folder."""
    monkeypatch.chdir(tmp_path)
    assert cli("new", "brawl").status == 0
    return Path("brawl")


@pytest.fixture(scope="session")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=program, args=["--disable-gpu", "--disable-quic"]
        )
        yield chromium
        chromium.close()


@pytest.fixture
def open_page(browser):
    """Opens an HTML file as a Playwright page. A console error, dialog or request fails the test."""
    context = browser.new_context(viewport={"width": 1200, "height": 900}, offline=True)
    faults = []

    def open_file(path):
        page, address = context.new_page(), Path(path).resolve().as_uri()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda dialog: (faults.append(f"dialog: {dialog.message}"), dialog.dismiss()))
        page.on("request", lambda sent: sent.url.startswith((address, "data:")) or faults.append(sent.url))
        page.goto(address)
        return page

    yield open_file
    context.close()
    assert not faults
