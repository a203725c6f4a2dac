"""Each way of losing an edit, in a browser."""

import resource

import pytest
from playwright.sync_api import expect

from studios import click, retype, text_in, wait_until_saved

pytestmark = pytest.mark.slow
GUARD = "write?name=Hammer Guard"


@pytest.fixture(autouse=True)
def _without_battles(tabs):
    """A card's worth would start a worker, and play battles until the test ends."""
    tabs.context.add_init_script("""{
        const send = fetch;
        fetch = (to, how) => to === "/api/worth" ? new Promise(() => {}) : send(to, how);
    }""")


def forgive_the_dead_server(tabs):
    """The browser itself logs each request that finds no server, or a new one with another token."""
    tabs.faults[:] = [fault for fault in tabs.faults if not fault.startswith("Failed to load resource")]


def stop_clock(page):
    """So that an edit waits to be saved, as it does for a moment after each key."""
    page.locator(".pictures img").wait_for()
    page.evaluate("() => { window.setTimeout = () => 0 }")


def test_to_a_reload_before_it_is_saved(cards, start_studio, tabs):
    page = tabs.open(start_studio("brawl"), GUARD)
    stop_clock(page)
    retype(page, "Health 4", "Health 7")
    assert "Health 7" not in cards.read_text("utf-8")
    page.reload()
    assert "Health 7" in text_in(page)
    assert "Health 7" in cards.read_text("utf-8")


def test_to_a_killed_server_and_a_closed_tab(cards, start_studio, tabs):
    page = tabs.open(studio := start_studio("brawl"), GUARD)
    page.locator(".pictures img").wait_for()
    (other := tabs.open(studio)).locator(".tile").first.wait_for()
    studio.kill()
    retype(page, "Health 4", "Health 7")
    expect(page.locator("#alerts")).to_contain_text("Hammer Guard is not saved yet")
    expect(page.locator("#alerts")).to_contain_text("Start it again")
    page.close()
    other.get_by_role("link", name="Play").click()
    expect(other.locator(".failed")).to_contain_text("not answering")
    wait_until_saved(tabs.open(start_studio("brawl")))
    assert "Health 7" in cards.read_text("utf-8")
    other.locator(".setup").wait_for()
    forgive_the_dead_server(tabs)


def test_to_a_second_tab(cards, start_studio, tabs):
    studio = start_studio("brawl")
    first, second = tabs.open(studio, GUARD), tabs.open(studio, GUARD)
    stop_clock(second)
    retype(second, "Health 4", "Health 8")
    retype(first, "Health 4", "Health 7")
    wait_until_saved(first)
    for act in (lambda: second.keyboard.press("Control+s"), second.reload):
        act()
        expect(second.locator(".conflict mark")).to_have_text(["Skill 3, Health 8", "Skill 3, Health 7"])
        assert "Health 7" in cards.read_text("utf-8")
    click(second, "Keep mine")
    wait_until_saved(second)
    assert "Health 8" in cards.read_text("utf-8")
    click(first, "Compare")
    expect(first.locator("dialog mark")).to_have_text(["Skill 3, Health 7", "Skill 3, Health 8"])


def test_to_a_full_disk(cards, start_studio, tabs):
    before, page = cards.read_bytes(), tabs.open(studio := start_studio("brawl"), GUARD)
    page.locator(".pictures img").wait_for()
    # Every write of the studio now stops part of the way through.
    limits = resource.prlimit(studio.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(studio.process.pid, resource.RLIMIT_FSIZE, (20, limits[1]))
    retype(page, "Health 4", "Health 7")
    expect(page.locator("#alerts")).to_contain_text("brawl.cards cannot be written")
    assert cards.read_bytes() == before
    resource.prlimit(studio.process.pid, resource.RLIMIT_FSIZE, limits)
    wait_until_saved(page)
    assert cards.read_bytes() == before.replace(b"Health 4", b"Health 7")
    assert list(cards.parent.glob(".*")) == []


def test_to_another_editor(cards, start_studio, tabs):
    def edit_elsewhere(old, new):
        cards.write_bytes(cards.read_bytes().replace(old, new))

    before, page = cards.read_bytes(), tabs.open(start_studio("brawl"), GUARD)
    stop_clock(page)
    retype(page, "Health 4", "Health 7")
    edit_elsewhere(b"Skill 4", b"Skill 2")
    page.keyboard.press("Control+s")
    wait_until_saved(page)
    assert cards.read_bytes() == before.replace(b"Health 4", b"Health 7").replace(b"Skill 4", b"Skill 2")

    retype(page, "Health 7", "Health 6")
    edit_elsewhere(b"Health 7", b"Health 5")
    page.keyboard.press("Control+s")
    expect(page.locator(".conflict mark")).to_have_text(["Skill 3, Health 6", "Skill 3, Health 5"])
    with page.expect_response("**/api/entry/read"):
        click(page, "Keep the other")
    assert "Health 5" in text_in(page)

    retype(page, "Health 5", "Health 9")
    edit_elsewhere(b"card Hammer Guard", b"card Anvil Guard")
    page.keyboard.press("Control+s")
    expect(page.locator(".conflict")).to_contain_text("removed or renamed")
    click(page, "Keep mine")
    wait_until_saved(page)
    assert all(kept in cards.read_text("utf-8") for kept in ("Health 9", "Health 5"))


def test_to_an_encoding_that_cannot_hold_it(cards, start_studio, tabs):
    text = cards.read_text("utf-8")
    cards.write_bytes(text.encode("cp1252"))
    page = tabs.open(start_studio("brawl"), GUARD)
    retype(page, "Too much?", "3 → 4")
    click(page, "Save the file as UTF-8")
    wait_until_saved(page)
    assert cards.read_text("utf-8") == text.replace("Too much?", "3 → 4")


def test_to_a_file_that_is_deleted(cards, start_studio, tabs):
    before, page = cards.read_bytes(), tabs.open(start_studio("brawl"), GUARD)
    page.locator(".pictures img").wait_for()
    cards.unlink()
    retype(page, "Health 4", "Health 7")
    expect(page.locator(".conflict")).to_contain_text("removed or renamed")
    cards.write_bytes(before)
    wait_until_saved(page)
    assert cards.read_bytes() == before.replace(b"Health 4", b"Health 7")

    cards.unlink()
    click(page, "Put it back")
    wait_until_saved(page)
    assert "card Hammer Guard\n  Fighter\n  Skill 3, Health 7" in cards.read_text("utf-8")
    expect(page.locator(".alert")).to_have_count(0)
