"""`export` as a PDF, as pictures and for Tabletop Simulator, read back as other programs would."""

import json
import re
from itertools import pairwise
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname
from xml.etree import ElementTree

import PIL.Image
import PIL.ImageChops
import PIL.ImageStat
import pypdfium2
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

from cardwright_compiler import cached_project, gather
from cardwright_tools.exporting.pictures import rendered
from cardwright_tools.printing import Printer, as_svg

GREEN, MAGENTA = (0, 200, 0), (255, 0, 255)
HOSTILE = "<script>[b]A/B & ../C"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def card(name, *lines):
    return "".join([f"card {name}\n  Unit, Good\n  PR 7, Health 3\n", *(f"  {line}\n" for line in lines)])


def write_set(*cards, game="finalwar"):
    Path("set").mkdir(exist_ok=True)
    Path("set/set.cards").write_text("\n".join([f"game {game}\n", *cards]), "utf-8")


def paint(name, colour):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    PIL.Image.new("RGB", (60, 40), colour).save(name)


def share_of(image, colour):
    counts = image.convert("RGB").getcolors(1 << 24)
    alike = (n for n, found in counts if all(abs(a - b) < 8 for a, b in zip(found, colour, strict=True)))
    return sum(alike) / (image.width * image.height)


def pages(name="out.pdf"):
    return list(pypdfium2.PdfDocument(Path(name).read_bytes()))


def text_of(page):
    return " ".join(page.get_textpage().get_text_bounded().split())


def ink_runs(pixels):
    """The middle of each stretch of a line that is not white."""
    marks = "".join("#" if level < 230 else " " for level in pixels)
    return [(run.start() + run.end()) / 2 for run in re.finditer("#+", marks)]


@pytest.mark.parametrize(
    ("options", "size", "counts", "gaps"),
    [
        ([], (595, 842), [9, 2], [180] * 3),
        (["--paper", "Letter"], (612, 792), [9, 2], [180] * 3),
        (["--bleed"], (842, 595), [8, 3], [180, 18] * 3 + [180]),
        (["--bleed", "--paper", "letter"], (792, 612), [6, 5], [180, 18, 180, 18, 180]),
    ],
)
def test_a_pdf_has_each_copy_at_poker_size_between_cut_marks(cli, options, size, counts, gaps):
    write_set(card("Pikemen", "copies 11"), card("Draft", "copies 0"))
    assert cli("export", "set", "--out", "out.pdf", *options).status == 0
    assert [text_of(page).count("Pikemen") for page in pages()] == counts
    assert "Draft" not in "".join(map(text_of, pages()))
    assert tuple(map(round, pages()[0].get_size())) == size
    image = pages()[0].render(scale=3).to_pil().convert("L")
    top = PIL.ImageChops.invert(image).getbbox()[1] + 6
    marks = ink_runs(image.crop((0, top, image.width, top + 1)).tobytes())
    assert [round((right - left) / 3) for left, right in pairwise(marks)] == gaps


def test_a_back_lies_behind_its_front(cli):
    write_set(card("Pikemen"))
    paint("set/back.png", MAGENTA)
    assert cli("export", "set", "--out", "out.pdf", "--backs", "--paper", "letter").status == 0
    front, back = (page.render().to_pil() for page in pages())
    assert share_of(front.crop((36, 18, 216, 270)), (255, 255, 255)) < 0.5
    assert share_of(back.crop((612 - 216, 18, 612 - 36, 270)), MAGENTA) == 1
    assert share_of(back, MAGENTA) == pytest.approx(180 * 252 / (612 * 792), rel=0.02)


def test_a_card_shows_its_faces_parts_and_reminders(cli):
    lines = "attack Axe\n    Range 1, Dice 2, Symbol smash, Damage 3\n    • Cleave\n"
    faces = (
        f"  face {name}\n    Move {n}, Defence 1, Symbol block, Wounds 4\n"
        for n, name in ((3, "Uninspired"), (5, "Inspired"))
    )
    write_set(
        f'card Brute\n  Leader, Boyz\n  {lines}  flavor "Жар и café"\n{"".join(faces)}', game="underworlds"
    )
    assert cli("export", "set", "--out", "out.pdf").status == 0
    reminder = cli("export", "set").json["cards"][0]["parts"][0]["reminders"][0]
    text = text_of(pages()[0])
    for both in ("Brute", "Axe", "Damage 3", f"Cleave ({reminder})", "Жар и café"):
        assert text.count(both) == 2, text
    for one in ("Uninspired", "Inspired", "3 Move", "5 Move"):
        assert text.count(one) == 1, text


def test_an_icon_is_a_badge_until_the_set_has_a_picture_of_it(cli):
    write_set("card Charm\n  Artifact, Minor\n  • :instant: +2 {power}\n", game="heroes3")
    paint("set/icons/power.png", MAGENTA)
    assert cli("export", "set", "--out", "out.pdf").status == 0
    assert re.search(r"INSTANT ?\+2$", text_of(pages()[0]))
    assert share_of(pages()[0].render(scale=2).to_pil(), MAGENTA) > 0


def test_each_card_has_a_picture_within_the_folder(cli):
    write_set(
        card("Pikemen", 'art "art\\green.png"', "copies 3"),
        card(HOSTILE),
        card("A/B"),
        card("A?B"),
        card("Nul"),
    )
    paint("set/art/green.png", GREEN)
    assert cli("export", "set", "--format", "png", "--out", "out/cards").status == 0
    names = {path.name for path in Path("out/cards").iterdir()}
    assert names == {"Pikemen.png", "script [b]A B & .. C.png", "A B.png", "A B 2.png", "Nul_.png"}
    image = PIL.Image.open("out/cards/Pikemen.png")
    assert (image.size, round(image.info["dpi"][0])) == ((750, 1050), 300)
    assert share_of(image, GREEN) > 0.3
    assert cli("export", "set", "--format", "png", "--out", "bled", "--bleed", "--backs").status == 0
    assert PIL.Image.open("bled/Card back.png").size == (825, 1125)


@pytest.mark.parametrize("art", ["../secret.png", "link.png", "ABSOLUTE", "gone.png", "set.cards", "."])
def test_art_is_read_only_within_the_folder(cli, art):
    paint("secret.png", GREEN)
    write_set(card("Pikemen", f'art "{art.replace("ABSOLUTE", str(Path("secret.png").resolve()))}"'))
    Path("set/link.png").symlink_to(Path("secret.png").resolve())
    exported = cli("export", "set/set.cards", "--out", "one.png")
    assert exported.status == 0
    assert "set.cards:3:6: warning[missing-art]" in exported.err
    assert share_of(PIL.Image.open("one.png"), GREEN) == 0
    assert "data:image" not in cli("export", "set", "--format", "html").out


def test_no_picture_is_written_over_art(cli):
    write_set(card("Archers"), card("Pikemen", 'art "Pikemen.png"'))
    paint("set/Pikemen.png", GREEN)
    assert cli("export", "set", "--format", "png", "--out", "set", "--force").status == 2
    assert share_of(PIL.Image.open("set/Pikemen.png"), GREEN) == 1
    assert not Path("set/Archers.png").exists()


@pytest.mark.parametrize(("words", "code"), [(110, None), (420, "small-print"), (2500, "cut-off")])
def test_text_shrinks_and_is_never_cut_off_in_silence(cli, words, code):
    write_set(card("Bard", *[f'flavor "{"lorem " * 10}"'] * (words // 10), f'flavor "{"w" * 80} FINIS"'))
    exported = cli("export", "set", "--out", "out.pdf")
    assert re.findall(r"warning\[(.*?)\]", exported.err) == ([code] if code else [])
    page = pages()[0]
    within_the_card = page.get_textpage().get_text_bounded(34, 842 - 289, 202, 842 - 49)
    assert ("FINIS" in within_the_card, "does not fit" in within_the_card) == (
        code != "cut-off",
        code == "cut-off",
    )
    assert within_the_card.count("lorem") == text_of(page).count("lorem")


def test_a_character_that_no_font_has_is_reported_until_the_set_brings_one(cli):
    write_set(card("Fire 火"))
    assert '[missing-character]: No font can print "火"' in cli("export", "set", "--out", "out.pdf").err
    page = cli("export", "set", "--format", "html")
    assert (">火</text>" in page.out, page.err) == (True, "")

    pen, builder = TTGlyphPen(None), FontBuilder(1000)
    pen.moveTo((100, 0))
    pen.lineTo((500, 700))
    pen.lineTo((900, 0))
    pen.closePath()
    builder.setupGlyphOrder([".notdef", "fire"])
    builder.setupCharacterMap({ord("火"): "fire"})
    builder.setupGlyf({"fire": pen.glyph(), ".notdef": TTGlyphPen(None).glyph()})
    builder.setupHorizontalMetrics({"fire": (1000, 100), ".notdef": (500, 0)})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Fire", "styleName": "Regular", "psName": "Fire"})
    builder.setupOS2(fsType=0)
    builder.setupPost()
    Path("set/fonts").mkdir()
    builder.save("set/fonts/fire.ttf")
    Path("set/fonts/damaged.ttf").write_text("no font")
    assert "warning" not in cli("export", "set", "--out", "out.pdf").err
    assert "火" in text_of(pages()[0])


def test_a_deck_keeps_to_the_limits_of_tabletop_simulator(cli):
    write_set(
        *(card(f"Unit {n}") for n in range(69)),
        card(HOSTILE, 'art "green.png"', "copies 2"),
        card("Draft", "copies 0"),
    )
    paint("set/green.png", GREEN)
    paint("set/back.png", MAGENTA)
    assert cli("export", "set", "--format", "tts", "--out", "my deck").status == 0
    (deck,) = json.loads(Path("my deck/finalwar.json").read_text())["ObjectStates"]
    assert (
        deck["DeckIDs"] == [*range(100, 169), 200, 200] == [one["CardID"] for one in deck["ContainedObjects"]]
    )
    assert deck["ContainedObjects"][-1]["Nickname"] == HOSTILE.replace("[", "[\u200b")
    for number, (columns, rows) in {"1": (10, 7), "2": (2, 2)}.items():
        sheet = deck["CustomDeck"][number]
        assert (sheet["NumWidth"], sheet["NumHeight"]) == (columns, rows)
        image, back = (
            PIL.Image.open(url2pathname(urlsplit(sheet[key]).path)) for key in ("FaceURL", "BackURL")
        )
        width, height = image.width // columns, image.height // rows
        assert (image.mode, max(image.size) <= 4096, width / height) == ("RGB", True, 2.5 / 3.5)
        assert share_of(image.crop((image.width - width, image.height - height, *image.size)), MAGENTA) == 1
        assert (share_of(image.crop((0, 0, width, height)), GREEN) > 0.3) == (number == "2")
        assert share_of(back, MAGENTA) == 1


def test_one_card_is_no_deck_and_its_sheet_may_be_published(cli):
    write_set(card("Pikemen"))
    assert (
        cli("export", "set", "--format", "tts", "--out", "a b.json", "--url", "https://example.com/x/").status
        == 0
    )
    (saved,) = json.loads(Path("a b.json").read_text())["ObjectStates"]
    (sheet,) = Path().glob("a b-1-*.png")
    assert (saved["Name"], saved["CardID"]) == ("Card", 100)
    assert saved["CustomDeck"]["1"]["FaceURL"] == f"https://example.com/x/{sheet.name.replace(' ', '%20')}"


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["--format", "pdf"], "--out cards.pdf"),
        (["--out", "x.png"], "--out is a folder"),
        (["--out", "x.pdf", "--paper", "leter"], "letter"),
        (["--out", "x.html", "--bleed"], "--format pdf or png"),
        (["--out", "x.pdf", "--format", "tts"], ".json"),
        (["--out", "x", "--format", "tts", "--url", "example.com"], "https://"),
    ],
)
def test_a_muddled_order_is_refused(cli, arguments, advice):
    write_set(card("Pikemen"), card("Archers"))
    refused = cli("export", "set", *arguments)
    assert (refused.status, advice in refused.err, list(Path().glob("x*"))) == (2, True, [])


@pytest.mark.slow
def test_the_screen_the_page_and_the_picture_show_the_same_card(cli, open_page):
    write_set(
        card(
            HOSTILE, "• First Strike", "• Other allies have +1 PR.", 'art "green.png"', 'flavor "So it goes."'
        )
    )
    paint("set/green.png", GREEN)
    project = cached_project(gather(["set"]))
    drawing = Printer(project, Path("set")).draw(list(project.pool.cards.values())[-1])
    tags = {element.tag.rpartition("}")[2] for element in ElementTree.fromstring(as_svg(drawing)).iter()}
    assert tags == {"svg", "title", "defs", "path", "image", "rect", "g", "use"}
    style = "display: flex; width: 2.5in"
    Path("screen.html").write_text(
        f'<link rel="icon" href="data:,"><div class="card" style="{style}">{as_svg(drawing)}</div>',
        "utf-8",
    )
    assert cli("export", "set", "--out", "page.html").status == 0
    (picture,) = rendered([drawing], 240)
    for name in ("screen", "page"):
        open_page(f"{name}.html").locator(".card").screenshot(path=f"{name}.png")
        shown = PIL.Image.open(f"{name}.png").convert("RGB").crop((0, 0, 240, 336))
        difference = PIL.ImageChops.difference(shown.reduce(6), picture.reduce(6)).convert("L")
        assert PIL.ImageStat.Stat(difference).mean[0] < 4, name
