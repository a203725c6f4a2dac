"""The studio's Play screen: whole games by clicking, and what the browser is and is not sent."""

import json
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

import cardwright
from cardwright.contract.codes import PolicyCode
from cardwright.toolkit import take_step

pytestmark = pytest.mark.slow

EXAMPLES = Path(__file__).parents[3] / "examples"
SIDES = ["Embers", "Tides"]
SEED = 424242424242
SHORT_GAMES = {
    "finalwar": ("combat", ["Treants + Marshal Oduya + Duelling Sabre", "Gorgons + Rogues"], 0),
    "heroes3": ("combat", ["Griffins (Pack) + Catherine + Bless", "Skeletons (Few) + Zombies (Few)"], 0),
    "mythic": ("sandbox", ["Spartans", "Cerberus"], 1),
    "underworlds": ("match", ["Champions", "Boyz"], 0),
}


@pytest.fixture
def skirmish(tmp_path):
    return Path(shutil.copytree(EXAMPLES / "skirmish", tmp_path / "skirmish"))


def begin(page, sides, seat=0, mode=None):
    if mode and page.get_by_label("Mode").count():
        page.get_by_label("Mode").select_option(mode)
    expect(page.get_by_role("button", name="Start the game")).to_be_enabled()
    for number, side in enumerate(sides, 1):
        page.get_by_label(f"Player {number}").fill(side)
    page.get_by_role("radio").nth(seat).check()
    page.get_by_text("Options", exact=True).click()
    page.get_by_label("Seed").fill(str(SEED))
    page.get_by_role("button", name="Start the game").click()
    page.wait_for_selector(".table")


def click(page, action):
    """Takes an option on the table itself, if it is there. Gives whether it was."""
    turn = page.get_attribute(".table", "data-turn")
    drawn = page.locator(f'.stage [data-actions~="{action}"]').last
    if is_drawn := drawn.count() > 0:
        has_menu = " " in drawn.get_attribute("data-actions")
        drawn.click()
    if not is_drawn or has_menu:
        page.click(f'{".menu" if is_drawn else ".question"} [data-action="{action}"]')
    page.wait_for_selector(f'.table:not([data-turn="{turn}"])')
    return is_drawn


def play_on(page, studio, most=500):
    """As the hints advise. Gives each action, and whether it was taken on the table."""
    taken = []
    while len(taken) < most and not page.locator(".question.over").count():
        action = studio.get(f"play/hint?turn={page.get_attribute('.table', 'data-turn')}")["action"]
        taken.append((action, click(page, action)))
    return taken


def log_of(page):
    return page.locator(".log li").all_text_contents()


def twin(source, sides, seat, actions):
    """The same game, with no studio."""
    state = cardwright.load(source, engine="reference").start(sides, seed=SEED)
    codes = tuple(int(PolicyCode.ASK if number == seat else PolicyCode.STANDARD) for number in range(2))
    for action in (*actions, None):
        take_step(state, ("play", codes))
        if action is not None:
            state.apply(action)
    return state


@pytest.mark.parametrize("name", SHORT_GAMES)
def test_a_game_is_played_to_its_end_by_clicking(start_studio, tabs, tmp_path, name):
    mode, sides, seat = SHORT_GAMES[name]
    studio = start_studio(name, cwd=tmp_path)
    page = tabs.open(studio, "play")
    page.wait_for_selector(".setup")
    begin(page, sides, seat, mode)
    taken = play_on(page, studio)
    assert any(is_drawn for _, is_drawn in taken)
    result = page.inner_text(".prompt")
    assert result.startswith(("You win.", "You lose.", "Nobody wins."))
    assert (f"Player {seat + 1} wins" in log_of(page)[-1]) == result.startswith("You win.")
    assert list(tmp_path.iterdir()) == []


def test_undo_a_reload_and_a_save_all_keep_the_game(start_studio, tabs, skirmish):
    studio = start_studio(skirmish)
    page = tabs.open(studio, "play")
    begin(page, SIDES, seat=1)
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    taken = play_on(page, studio, 3)
    log, stage = log_of(page), page.inner_text(".stage")
    play_on(page, studio, 1)
    assert log_of(page) != log
    page.keyboard.press("Control+z")
    expect(page.locator(".log li")).to_have_text(log)
    page.reload()
    expect(page.locator(".log li")).to_have_text(log)

    page.get_by_role("button", name="New game").click()
    page.get_by_role("button", name="Save it first").click()
    page.get_by_label("Name").fill("../<b>First</b>")
    page.keyboard.press("Enter")
    page.wait_for_selector(".setup")
    assert [path.name for path in skirmish.parent.rglob("*.cwsave")] == ["b First b.cwsave"]
    page.close()
    studio.kill()

    cards = skirmish / "skirmish.cards"
    cards.write_text(cards.read_text("utf-8").replace("Riptide", "Undertow"), "utf-8")
    studio = start_studio(skirmish)
    page = tabs.open(studio, "play")
    page.get_by_role("button", name="Resume b First b").click()
    expect(page.locator(".log li")).to_have_text(log)
    assert page.inner_text(".stage") == stage
    taken += play_on(page, studio)
    state = twin(EXAMPLES / "skirmish", SIDES, 1, [action for action, _ in taken])
    assert log_of(page) == [event.text for event in state.events(1)]
    assert page.inner_text(".prompt") == {1: "You win.", 0: "You lose."}[state.winner]


def test_the_keyboard_plays_and_a_card_is_shown_as_text_and_picture(start_studio, tabs, skirmish):
    hostile = "<img src=x onerror=alert(1)>"
    (skirmish / "more.cards").write_text(
        f"game skirmish\n\ncard {hostile}\n  Fighter\n  Cost 0, Attack 1, Health 1\n"
    )
    page = tabs.open(start_studio(skirmish), "play")
    begin(page, [f'8x "{hostile}"', "Tides"])
    card = page.locator(".piece.offered").first
    card.focus()
    expect(page.locator(".inspector h3")).to_contain_text(hostile)
    expect(page.locator(".inspector img")).to_have_js_property("naturalWidth", 240)
    page.keyboard.press("Enter")
    expect(page.locator(".log .new").first).to_contain_text(hostile)
    expect(page.locator(".prompt")).to_be_focused()


def test_a_bad_side_is_explained_and_the_form_is_kept(start_studio, tabs, skirmish):
    page = tabs.open(start_studio(skirmish), "play")
    expect(page.get_by_label("Player 2")).to_have_value("Tides")
    page.get_by_label("Player 1").fill("Embres")
    page.get_by_role("button", name="Start the game").click()
    expect(page.locator(".problem")).to_contain_text("Embers")
    expect(page.get_by_label("Player 1")).to_have_value("Embres")


def test_the_browser_is_sent_no_secret_and_no_seed(start_studio, skirmish):
    studio = start_studio(skirmish)
    sent = [studio.post("play/start", sides=SIDES, seed=str(SEED)), studio.get("play")]
    turn = sent[0]["game"]["turn"]
    sent += [studio.post("play/save", turn=turn, name="One"), studio.post("play/leave")]
    sent += [studio.get("play/choices")["saves"], studio.post("play/resume", name="One")]
    text = json.dumps(sent)
    saved = json.loads((skirmish / "saves" / "One.cwsave").read_text("utf-8"))
    state = twin(skirmish, SIDES, 0, [])
    known = {piece.get("card") for piece in state.view(0)["pieces"]}
    hidden = {piece["card"] for piece in state.view(None)["pieces"]} - known
    assert len(hidden) > 3
    assert [secret for secret in (*hidden, str(SEED), *saved["streams"]) if secret in text] == []
    assert [card for card in known if card and card not in text] == []
    for path in ("/saves/One.cwsave", "/static/../saves/One.cwsave", "/api/prototype/download?name=One"):
        assert b"streams" not in studio.request(path, Cookie=studio.cookie).data


def test_deals_that_look_alike_to_a_seat_are_sent_alike(start_studio, tmp_path):
    studio = start_studio(EXAMPLES / "kuhn", cwd=tmp_path)
    game = cardwright.load(EXAMPLES / "kuhn", engine="reference")
    sent, deals = set(), set()
    for seed in range(30):
        sent.add(json.dumps({**studio.post("play/start", seed=str(seed))["game"], "turn": ""}))
        deals.add(json.dumps(game.start([], seed=seed).view(None)))
        studio.post("play/leave")
    assert (len(deals), len(sent)) == (6, 3)


def test_a_click_on_an_old_position_and_a_clash_of_saves_lose_nothing(start_studio, skirmish, tmp_path):
    studio = start_studio(skirmish)
    first = studio.post("play/start", sides=SIDES, seed="1")["game"]
    action = first["decision"]["options"][-1]["action"]
    assert "not legal" in studio.post("play/act", turn=first["turn"], action=9999)["fault"]["message"]
    turn = studio.post("play/act", turn=first["turn"], action=action)["game"]["turn"]
    assert studio.post("play/act", turn=first["turn"], action=action)["fault"]["stale"]
    assert studio.post("play/start", sides=SIDES)["fault"]["stale"]
    assert studio.get("play")["game"]["turn"] == turn

    (skirmish / "saves").mkdir()
    (old := skirmish / "saves" / "Old.cwsave").write_text("{")
    (outside := tmp_path / "outside.cwsave").write_text("mine")
    (skirmish / "saves" / "Link.cwsave").symlink_to(outside)
    assert studio.post("play/save", turn=turn, name="Old")["fault"]["taken"] == "Old"
    assert "outside" in studio.post("play/save", turn=turn, name="Link", replaces="Link")["fault"]["message"]
    assert (old.read_text(), outside.read_text()) == ("{", "mine")
    studio.post("play/leave")
    assert [save["name"] for save in studio.get("play/choices")["saves"]] == ["Old"]
    assert "damaged" in studio.post("play/resume", name="Old")["fault"]["message"]
    assert "outside" in studio.post("play/resume", name="../../outside")["fault"]["message"]


def test_a_set_with_no_armies_is_offered_sides_that_can_be_played(start_studio, brawl):
    cards = "".join(f"card F+{n}\n  Fighter\n  Skill 3, Health 4\n" for n in range(5))
    (brawl / "brawl.cards").write_text(f"game brawl\n{cards}")
    studio = start_studio(brawl)
    (mode,) = studio.get("play/choices")["modes"]
    sides = studio.get(f"play/mode?mode={mode['name']}")["sides"]
    assert [side[:5] for side in sides] == ['"F+0"', f'"F+{sides[0].count("F+")}"']
    assert studio.post("play/start", sides=sides)["game"]["sides"] == sides
