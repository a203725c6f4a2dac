"""How long a designer waits in the studio, timed within the page in headless Chromium."""

from __future__ import annotations

import random
import shutil
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from invented import card, sentence
from measuring import COMMAND, Row
from playwright.sync_api import Page, sync_playwright

_LINE = "When this hits, deal 2 damage to each damaged enemy."
_EDITS = 7
# Gives the milliseconds from a key until the part of the page that shows its effect next changes.
_STOPWATCH = """(selector) => {
    // An empty list that stays empty would show no change.
    document.querySelector(selector).append("");
    window.waited = new Promise((resolve) => addEventListener("keydown", ({timeStamp}) => {
        new MutationObserver((_, observer) => {
            observer.disconnect();
            resolve(performance.now() - timeStamp);
        }).observe(document.querySelector(selector), {childList: true});
    }, {once: true, capture: true}));
}"""


def write_set(folder: Path, count: int) -> Path:
    """Final War Units, each with a sentence."""
    dice = random.Random(count)
    blocks = [card(f"Recruit {number}", sentence(dice)) for number in range(1, count)]
    folder.mkdir()
    (folder / "set.cards").write_text(
        "\n".join(["game finalwar\n", card("Subject", _LINE), *blocks]), "utf-8"
    )
    return folder


@contextmanager
def _opened(folder: Path) -> Iterator[Page]:
    command = [*COMMAND, "studio", str(folder), "--no-browser"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server,
        sync_playwright() as playwright,
    ):
        try:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.set_default_timeout(600_000)
            page.goto(server.stdout.readline())
            yield page
        finally:
            server.kill()


def _seconds_after(page: Page, key: str, selector: str) -> float:
    page.evaluate(_STOPWATCH, selector)
    page.keyboard.press(key)
    return page.evaluate("window.waited") / 1000


def _select(page: Page, pattern: str) -> None:
    page.locator(".text").evaluate("(box, text) => void box.env.editor.find(new RegExp(text))", pattern)


def _measured(folder: Path, count: int) -> tuple[float, list[float], list[float], float]:
    with _opened(write_set(folder / f"studio-{count}", count)) as page:
        page.locator(".tile").first.wait_for()
        page.keyboard.press("/")
        search = max(_seconds_after(page, key, ".results") for key in "subj")
        page.get_by_title("Subject").click()
        page.locator(".figure.now").wait_for()
        estimates = []
        for health in range(_EDITS):
            _select(page, r"(?<=Health )\w")
            estimates.append(_seconds_after(page, "1245678"[health], ".figures"))
            # Otherwise the next figure might be a sharper one of this edit.
            page.locator(".worth .status", has_text="and counting").wait_for()
            _select(page, r"(?<=Health )\d")
            page.keyboard.press("x")
            page.locator(".worth .status", has_text="Mend").wait_for()
        _select(page, r"(?<=Health )x")
        page.keyboard.press("3")
        _select(page, "When.*")
        typed = "When this dies, heal each damaged ally by 3."
        checks = [_seconds_after(page, key, ".notes .marks") for key in typed]
        page.locator("#saving").get_by_text("Saved", exact=True).wait_for()
        started = time.perf_counter()
        with page.expect_response("**/api/set?*"):
            page.get_by_role("link", name="All cards").click()
        return search, checks, estimates, time.perf_counter() - started


def studio(folder: Path) -> Iterator[Row]:
    for count in (300, 3000):
        search, checks, estimates, listing = _measured(folder, count)
        usual, slow = statistics.median(checks), statistics.quantiles(checks, n=10)[-1]
        estimate, has_target = statistics.median(estimates), count == 300
        yield Row(
            f"Studio, {count:,} cards: diagnostics after a key; median, and 9 in 10",
            f"{usual * 1000:.0f} and {slow * 1000:.0f} ms",
            *(("within 150 ms", slow < 0.15) if has_target else ()),
        )
        yield Row(
            "… the first estimate after an edit",
            f"{estimate:.2f} s",
            *(("within 1 s", estimate < 1) if has_target else ()),
        )
        yield Row(
            "… a search of the gallery; its check after an edit", f"{search * 1000:.0f} ms; {listing:.1f} s"
        )
