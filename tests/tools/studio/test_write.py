"""The Write screen, in a browser."""

import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from studios import choose_file, click, retype, text_in, wait_until_saved

pytestmark = pytest.mark.slow
HOSTILE = "<img src=x onerror=alert(1)>&amp;"


def expect_tiles(page, *names):
    expect(page.locator(".tile")).to_have_count(len(names))
    for place, name in enumerate(names):
        expect(page.locator(".tile").nth(place)).to_have_attribute("title", name)


def test_a_card_is_found_edited_and_mended_by_keyboard_and_a_click(cards, start_studio, tabs):
    before, page = cards.read_text("utf-8"), tabs.open(start_studio("brawl"))
    expect_tiles(page, "Hammer Guard", "Moss Walker", "Wardens")
    page.get_by_label("Type").select_option("Armies")
    expect_tiles(page, "Wardens")
    page.get_by_label("Type").select_option("Fighter")
    page.keyboard.press("/")
    page.keyboard.type("zzz")
    expect(page.get_by_text("Nothing matches")).to_be_visible()
    page.get_by_label("Search").fill("guard HEAVY")
    expect_tiles(page, "Hammer Guard")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(".readings dd")).to_have_text(["Heavy Blow (1)"])
    picture = page.locator(".pictures img").get_attribute("src")

    page.keyboard.type("\n- Me")
    page.locator(".ace_autocomplete .ace_line", has_text="Mend").wait_for()
    page.keyboard.press("Tab")
    assert text_in(page).endswith("\n- Mend")
    expect(page.locator(".readings dd")).to_have_text(["Heavy Blow (1)", "Mend"])
    assert page.locator(".pictures img").get_attribute("src") != picture

    retype(page, "Heavy Blow", "Heavy Blwo")
    expect(page.locator(".underline.error")).to_have_count(1)
    wait_until_saved(page)
    assert "• Heavy Blwo (1)" in cards.read_text("utf-8")
    page.get_by_role("link", name="All cards").click()
    expect(page.locator(".tile .badge")).to_have_text("1 mistake")
    page.locator(".tile").click()
    page.locator(".fix", has_text="Heavy Blow (1)").click()
    expect(page.locator(".underline")).to_have_count(0)
    wait_until_saved(page)
    assert cards.read_text("utf-8") == before.replace("Blow (1)\n", "Blow (1)\n  - Mend\n")

    retype(page, "\n- Mend", " ")
    click(page, "What cards can say")
    page.keyboard.type("mend\n")
    expect(page.locator(".phrase", has_text="Heavy Blow")).to_have_count(0)
    click(page, "Mend")
    assert text_in(page).endswith("\n• Mend")
    for name in ("one.png", "two.png"):
        Image.new("RGB", (4, 4)).save(name)
        choose_file(page, "Choose art", name)
        expect(page.locator(".ace_line").last).to_have_text(f'art "art/{name}"')
    assert text_in(page).count("art ") == 1
    expect(page.locator(".pictures img")).to_have_attribute("src", re.compile("%3Cimage"))


def test_no_suggestion_is_taken_by_enter_or_offered_for_words_that_are_past(cards, start_studio, tabs):
    page, held = tabs.open(start_studio("brawl"), "write?name=Hammer Guard"), []
    before, offered = text_in(page), page.locator(".ace_autocomplete")
    click(page, "Add a line")
    expect(offered).to_be_visible()
    page.keyboard.press("Enter")
    assert text_in(page) == f"{before}\n• \n"

    page.route("**/api/entry/complete", lambda route: held.append(route))
    with page.expect_request("**/api/entry/complete"):
        click(page, "Add a line")
    page.keyboard.insert_text("Mend.")
    wait_until_saved(page)
    with page.expect_response("**/api/entry/complete"):
        held[0].continue_()
    with page.expect_response("**/api/revision*"):
        pass  # By its next look at the files, the page has dealt with the answer.
    assert offered.is_hidden()


def test_cards_are_added_copied_renamed_and_deleted_and_all_of_it_is_undone(cards, start_studio, tabs):
    before, page = cards.read_bytes(), tabs.open(start_studio("brawl"), "write?name=Hammer Guard")
    click(page, "Rename")
    page.get_by_label("Name", exact=True).fill("moss walker")
    page.keyboard.press("Enter")
    expect(page.locator("dialog")).to_contain_text("The card Moss Walker has that name.")
    page.get_by_label("Name", exact=True).fill(HOSTILE)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(HOSTILE)
    assert cards.read_text("utf-8").count(HOSTILE) == 2
    click(page, "Copy")
    expect(page.locator("h1")).to_have_text(f"{HOSTILE} 2")
    page.locator(".toast").wait_for()
    retype(page, "Health 4", "Health 5")
    assert page.locator(".toast").count() == 0, "its Undo would take back the typing"
    click(page, "Delete")
    expect_tiles(page, HOSTILE, "Moss Walker", "Wardens")
    for sort in ("card", "army"):
        click(page, f"New {sort}")
        page.keyboard.type(f"A new {sort}\n")
        expect(page.locator("h1")).to_have_text(f"A new {sort}")
        if sort == "army":
            page.keyboard.insert_text("A new card")
            expect(page.locator(".listed img")).to_have_attribute("alt", "A new card")
        page.get_by_role("link", name="All cards").click()
    expect_tiles(page, HOSTILE, "Moss Walker", "A new card", "Wardens", "A new army")
    assert page.locator(".problems").count() == 0
    steps = (
        "editing",
        "adding A new army",
        "adding A new card",
        "deleting",
        "editing",
        "copying",
        "renaming",
    )
    for step in steps:
        page.keyboard.press("Control+z")
        expect(page.locator(".toast")).to_contain_text(f"Undid {step}")
    assert cards.read_bytes() == before
    click(page, "Redo")
    expect_tiles(page, HOSTILE, "Moss Walker", "Wardens")


def test_an_empty_folder_leads_to_a_first_card_and_then_takes_a_sheet(tmp_path, start_studio, tabs, cli):
    (folder := tmp_path / "brawl").mkdir()
    page = tabs.open(start_studio(folder))
    advice = {
        "Effect": "nothing to measure",
        "Play": "nothing to play",
        "Balance": "nothing to measure",
        "Prototype": "no cards to export",
    }
    for screen, words in advice.items():
        page.get_by_role("link", name=screen).click()
        expect(page.locator(f".{screen.lower()} h2")).to_contain_text(words)
    page.get_by_role("link", name="Write a card").click()
    click(page, "New game")
    expect(page.locator("h1")).to_have_text("Hammer Guard")
    page.get_by_role("link", name="All cards").click()
    sheet = tmp_path / "new.csv"
    rows = [
        "name,type,Faction,Skill,Health,text,Artist",
        "Wolves,Fighter,Wild,4,2,Mnd,Jo",
        "Moss Walker,Fighter,,1,1,",
    ]
    sheet.write_text("\n".join(rows))
    choose_file(page, "Import sheet", sheet)
    expect(page.locator("dialog li")).to_have_text(["Moss Walker"])
    click(page, "Replace them")
    expect(page.locator("dialog li")).to_contain_text(["Wolves", 'not read: "Artist"'])
    click(page, "Close")
    expect_tiles(page, "Hammer Guard", "Moss Walker", "Wolves")
    expect(page.locator(".problems summary")).to_contain_text("1 mistake")

    click(page, "Files")
    page.get_by_role("link", name="brawl.cards").click()
    expect(page.locator(".underline.error")).to_have_count(1)
    page.locator(".fix", has_text="Mend").click()
    wait_until_saved(page)
    found = {card["name"]: card for card in cli("export", folder).json["cards"]}
    assert (found["Wolves"]["tags"], found["Wolves"]["text"]) == (["Wild"], ["Mend"])
    assert found["Moss Walker"]["stats"] == {"Skill": 1, "Health": 1}
