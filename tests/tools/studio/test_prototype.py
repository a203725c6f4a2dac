"""The studio's Prototype screen."""

import json
import shutil
import zipfile
from pathlib import Path

import pypdfium2
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

SKIRMISH = Path(__file__).parents[3] / "examples" / "skirmish"
CARDS = """game skirmish

card <b>Scout
  Fighter
  Cost 1, Attack 1, Health 1
  copies 10
  art "../outside.png"

card Guard
  Fighter
  Cost 1, Attack 1, Health 2
"""


@pytest.fixture
def folder(tmp_path):
    made = Path(
        shutil.copytree(SKIRMISH, tmp_path / "set", ignore=shutil.ignore_patterns("*.cards", "*.scenarios"))
    )
    (made / "set.cards").write_text(CARDS)
    return made


def download(page):
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as started:
        page.get_by_role("link", name="Download").click()
    return Path(started.value.path())


def test_each_form_is_previewed_written_and_downloaded(start_studio, tabs, folder):
    page = tabs.open(start_studio(folder), "prototype")
    expect(page.locator(".preview h2")).to_have_text("11 cards on 2 pages")
    expect(page.locator(".faults")).to_contain_text(
        """<b>Scout, "../outside.png", is outside the set's folder"""
    )
    page.get_by_label("Paper").select_option("A4")
    page.get_by_label("Backs").check()
    expect(page.locator(".pages img")).to_have_count(2)
    data = download(page).read_bytes()
    assert data == (folder / "exports" / "set.pdf").read_bytes()
    assert [round(one.get_height()) for one in pypdfium2.PdfDocument(data)] == [842] * 4

    page.get_by_label("Pictures").check()
    assert zipfile.ZipFile(download(page)).namelist() == ["b Scout.png", "Guard.png", "Card back.png"]
    page.get_by_label("Tabletop Simulator").check()
    expect(page.get_by_label("Bleed")).to_be_hidden()
    (deck,) = json.loads(download(page).read_text())["ObjectStates"]
    assert len(deck["ContainedObjects"]) == 11
    assert deck["CustomDeck"]["1"]["FaceURL"].startswith((folder / "exports" / "tabletop").resolve().as_uri())

    (folder / "set.cards").write_text(CARDS.replace("copies 10", "copies 2"))
    expect(page.locator(".preview h2")).to_have_text("3 cards")
    (folder / "set.cards").write_text(CARDS + "  • Wobbles.\n")
    expect(page.get_by_role("link", name="Show the mistakes")).to_be_visible()


def test_an_export_follows_no_link_out_of_the_folder(start_studio, folder, tmp_path):
    (outside := tmp_path / "mine.png").write_text("mine")
    (folder / "exports" / "pictures").mkdir(parents=True)
    (folder / "exports" / "pictures" / "Guard.png").symlink_to(outside)
    (folder / "exports" / "tabletop").symlink_to(tmp_path)
    studio = start_studio(folder)
    for form in ("png", "tts"):
        assert "outside the set's folder" in studio.post("prototype/export", form=form)["fault"]["message"]
    assert (outside.read_text(), sorted(path.name for path in tmp_path.iterdir())) == (
        "mine",
        ["mine.png", "set"],
    )
