"""A card's worth, and the Effect screen, in a browser."""

from queue import SimpleQueue

import pytest
from playwright.sync_api import expect

from cardwright import Error, load
from cardwright_tools.studio.folder import Folder
from cardwright_tools.studio.jobs.lanes import Lanes
from cardwright_tools.studio.studio import Studio
from cardwright_tools.valuing.appraisal import appraise
from studios import click, retype

pytestmark = pytest.mark.slow


def last_line_of_the_replay(page):
    return page.frame_locator("iframe").locator("#story li").last


def test_worth_follows_an_edit_and_leads_to_a_battle_that_the_card_decides(cards, start_studio, tabs):
    def points(figure):
        return float(page.locator(f".figure.{figure} strong").inner_text().replace("−", "-"))

    page = tabs.open(start_studio("brawl"), "write?name=Hammer Guard")
    retype(page, "Health 4", "Health x")
    expect(page.locator(".worth")).to_contain_text("Mend the card's mistakes")
    retype(page, "Skill 3, Health x", "Skill 6, Health 20")
    page.locator(".figure.before").wait_for()
    assert points("now") > points("before")
    expect(page.locator(".worth .status")).not_to_have_text(page.locator(".worth .status").inner_text())
    page.locator(".figure.now button").dispatch_event("click")
    player = page.locator("dialog .tab").first.inner_text().removeprefix("With it, ")
    expect(last_line_of_the_replay(page)).to_contain_text(player)
    page.get_by_role("button", name="Without it").click()
    expect(last_line_of_the_replay(page)).not_to_contain_text(player)


def test_a_small_matchup_gets_exact_odds_and_a_number_is_swept(cards, start_studio, tabs):
    page = tabs.open(start_studio("brawl"), "effect")
    page.get_by_label("Side 2").fill("Moss Wlker")
    click(page, "Play it out")
    expect(page.locator(".failed")).to_contain_text('Did you mean "Moss Walker"?')
    page.get_by_label("Side 2").fill("Moss Walker")
    click(page, "Play it out")
    expect(page.locator(".page h2")).to_contain_text("Exact")
    odds = load("brawl", engine="reference").odds(["Hammer Guard", "Moss Walker"])
    for row, chance in zip(page.locator("td strong").all(), odds.wins, strict=False):
        expect(row).to_have_text(f"{chance:.2%}")
    page.get_by_role("row", name="Moss Walker").get_by_role("button").click()
    expect(last_line_of_the_replay(page)).to_contain_text("Player 2 wins")
    page.frames[-1].wait_for_function("() => document.hasFocus()")
    page.keyboard.press("ArrowRight")
    expect(page.frame_locator("iframe").locator("#slider")).to_have_value("1")
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_have_count(0)

    page.get_by_role("link", name="Sweep a number").click()
    page.get_by_label("Against").fill("Moss Walker")
    page.get_by_label("Effort").select_option("quick")
    click(page, "Sweep")
    expect(page.locator(".curve circle")).to_have_count(6)
    rates = [
        cell.replace("all", "100").replace("none", "0")
        for cell in page.locator("td strong").all_inner_texts()
    ]
    assert float(rates[0].rstrip("%")) + 30 < float(rates[-1].rstrip("%"))
    page.get_by_role("button", name="Watch a battle").last.click()
    ending = last_line_of_the_replay(page).inner_text()
    page.get_by_role("button", name="As printed").click()
    expect(last_line_of_the_replay(page)).not_to_have_text(ending)


def test_a_job_of_an_earlier_studio_is_not_taken_for_one_of_this(cards, monkeypatch):
    monkeypatch.setattr(Lanes, "_open", lambda lanes, lane: lanes._outboxes.update({lane: SimpleQueue()}))
    studio = Studio(Folder("brawl"))
    old = Lanes(studio).start("worth", iter, studio.project(), None)
    (lanes := Lanes(studio)).start("worth", iter, studio.project(), None)
    with pytest.raises(Error, match="no longer kept"):
        lanes.get(old.number)


def test_a_lone_card_is_valued_among_the_games_and_not_among_its_own_copies(tmp_path):
    giant = (
        "card Giant\n  Unit, Neutral\n  PR 9, Health 4\n  • When this dies, deal 4 damage to each enemy.\n"
    )
    (tmp_path / "giant.cards").write_text(f"game finalwar\n{giant}", "utf-8")
    first = next(appraise(load(tmp_path / "giant.cards", engine="compiled"), "Giant", 1))
    assert first.interval[0] > 0.15
