import pytest

from cardwright_tools.drawing import page
from cardwright_tools.drawing.replay import Replay
from embedding import OUTPOSTS, SIDES, edited, in_nested_trigger, loaded

pytestmark = pytest.mark.slow

HOSTILE = "</script><img src=x onerror=alert(1)><!--&amp;"
MATCHUPS = {
    "finalwar": (["Greenwood Host", "Moonlit Horde"], 0),
    "heroes3": (["Crusaders + Marksmen", "Skeletons + Zombies"], 20),
    "mythic": (["Athena", "Hades"], 64),
    "underworlds": (["Champions", "Reavers"], 83),
}


def test_keys_step_back_and_forth_through_the_battle(open_page, tmp_path):
    replay = Replay(in_nested_trigger(loaded(OUTPOSTS)), None)
    (tmp_path / "a.html").write_text(page.render(replay, "A title"), "utf-8")
    shown, told = open_page(tmp_path / "a.html"), [event.text for event in replay.events]

    def token(cell):
        return shown.locator(f"[data-name={cell}] .token text").all_text_contents()

    assert shown.locator("#story li").all_text_contents() == told
    for _ in range(told.index("Nettle is hurt")):
        shown.keyboard.press("ArrowRight")
    assert token("a3") == ["Nettle"]
    shown.keyboard.press("ArrowRight")
    assert shown.inner_text("#now") == shown.inner_text("[aria-current]") == "Nettle is hurt"
    assert token("a3") == ["Nettle", "damage 1"] and shown.locator(".token.fresh").count() == 1
    shown.keyboard.press("ArrowLeft")
    assert token("a3") == ["Nettle"]
    shown.keyboard.press("End")
    assert token("a1") == ["Briar", "damage 1"]
    shown.locator("#story li").nth(1).click()
    assert shown.inner_text("#count") == f"2 / {len(told)}"
    assert "Keen" not in shown.inner_text("#scene")
    shown.keyboard.press("t")
    assert "Keen" in shown.inner_text("#scene")
    shown.keyboard.press(" ")
    shown.wait_for_selector(f"#count:has-text('3 / {len(told)}')")


def test_markup_in_a_name_stays_text(cli, open_page, tmp_path):
    folder = edited(tmp_path / "game", changes=[("Porter", HOSTILE)])
    cli(
        "explain",
        folder,
        HOSTILE,
        SIDES[0],
        "--seed",
        1,
        "--engine",
        "reference",
        "--html",
        tmp_path / "a.html",
    )
    shown = open_page(tmp_path / "a.html")
    shown.keyboard.press("End")
    assert all(HOSTILE in shown.inner_text(part) for part in ("#cast", "#story", "#scene"))
    assert shown.locator("img").count() == 0


@pytest.mark.parametrize("name", MATCHUPS)
def test_each_bundled_game_is_drawn(cli, open_page, tmp_path, name):
    sides, cells = MATCHUPS[name]
    told = cli(
        "explain", name, *sides, "--seed", 1, "--engine", "reference", "--json", "--html", tmp_path / "a.html"
    )
    shown, events = open_page(tmp_path / "a.html"), told.json["events"]
    shown.locator("#story li").nth(len(events) // 2).click()
    assert shown.locator(".cell").count() == cells
    assert shown.locator(".token" if cells else ".column .figure").count() > 1
    assert shown.evaluate(
        "document.body.scrollWidth <= innerWidth && document.body.scrollHeight <= innerHeight"
    )
    shown.keyboard.press("End")
    assert shown.inner_text("#now") == events[-1]["text"]
