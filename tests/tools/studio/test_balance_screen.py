"""The Balance screen, in a browser."""

import psutil
import pytest
from playwright.sync_api import expect

from studios import click, retype

pytestmark = pytest.mark.slow
OGRE = "Ogre <b>"


@pytest.fixture
def studio(cards, start_studio):
    """Of five cards that are alike, and one that is far too strong."""
    stats = {**dict.fromkeys(("Ash", "Birch", "Cedar", "Elm", "Fir"), "2, Health 2"), OGRE: "6, Health 6"}
    blocks = (f"card {name}\n  Fighter\n  # As tested.\n  Skill {own}\n" for name, own in stats.items())
    cards.write_text("\n".join(["game brawl\n", *blocks]), "utf-8")
    return start_studio("brawl")


def test_the_report_names_the_broken_card_and_edits_are_taken_one_by_one(cards, studio, tabs):
    before, page = cards.read_text("utf-8"), tabs.open(studio, "balance")
    page.get_by_label("Effort").select_option("quick")
    click(page, "Value every card")
    expect(page.locator(".outliers h3")).to_have_text([f"{OGRE} is too strong"], timeout=240_000)
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Open the full report").click()
    expect(opened.value.locator("#advice")).to_contain_text(OGRE)
    opened.value.close()

    page.get_by_role("link", name="Suggest edits").click()
    click(page, "Look for edits")
    proposal = page.locator(".proposal", has_text=OGRE).first
    proposal.get_by_role("button", name="Refuse").click(timeout=240_000)
    proposal.get_by_role("button", name="Undo").click()
    assert cards.read_text("utf-8") == before
    proposal.get_by_role("button", name="Accept").click()
    expect(proposal.locator(".badge")).to_have_text("Accepted")
    old, new = (proposal.locator(part).inner_text() for part in ("del", "ins"))
    assert cards.read_text("utf-8") == before.replace(old, new) != before
    page.get_by_role("link", name="Report", exact=True).click()
    expect(page.locator(".note")).to_contain_text("The set has changed")


def test_a_long_job_lets_typing_go_on_and_is_cancelled_and_an_army_is_saved(cards, studio, tabs, cli):
    page = tabs.open(studio, "balance?page=armies")
    page.get_by_label("Effort").select_option("thorough")
    page.get_by_label("Choices by").select_option("random")
    click(page, "Find armies")
    page.locator("progress[value]").wait_for()
    other = tabs.open(studio, "write?name=Ash")
    retype(other, "Skill", "Skil")
    expect(other.locator(".underline.error")).to_have_count(1)
    click(other, "Revert")
    other.get_by_role("link", name="Effect").click()
    other.get_by_label("Side 1").wait_for()
    click(page, "Cancel")
    expect(page.locator(".note")).to_contain_text("Cancelled")

    page.get_by_label("Effort").select_option("quick")
    click(page, "Find armies")
    best = page.locator(".armies article").first
    expect(best).to_contain_text(OGRE, timeout=240_000)
    best.get_by_role("button", name="Save as an army").click()
    page.keyboard.type("Champions\n")
    expect(page.locator("h1")).to_have_text("Champions")
    assert cli("check", "brawl").out == "6 cards, 1 army: no mistakes\n"

    workers = psutil.Process(studio.process.pid).children()
    tabs.context.close()
    studio.kill()
    _, left = psutil.wait_procs(workers, timeout=20)
    assert workers and [one for one in left if one.status() != psutil.STATUS_ZOMBIE] == []
