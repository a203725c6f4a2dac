import pytest

from studios import Running, Tabs


@pytest.fixture
def start_studio():
    """`start_studio(folder)` runs the command, on the reference engine unless it is told otherwise."""
    started = []

    def start(*arguments, engine="reference", cwd=None):
        started.append(Running(*arguments, "--engine", engine, cwd=cwd))
        return started[-1]

    yield start
    for studio in started:
        studio.kill()


@pytest.fixture
def tabs(browser, start_studio):
    """`tabs.open(studio, "write")` gives a page. A console error or an outside request fails the test."""
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    opened = Tabs(browser)
    yield opened
    opened.context.close()
    assert opened.faults == []
