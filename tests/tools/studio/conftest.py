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


CARDS = """game brawl

# The front rank.
card Hammer Guard
  Fighter
  Skill 3, Health 4
  # Too much?
  • Heavy Blow (1)

card Moss Walker
  Fighter
  Skill 4, Health 3
  • Mend

army Wardens
  Hammer Guard
"""


@pytest.fixture
def cards(brawl):
    """The file of the starter game's cards, with comments and an army."""
    (brawl / "brawl.cards").write_text(CARDS, "utf-8")
    return brawl / "brawl.cards"
