"""Layers of cards, armies, supply and the cache."""

import subprocess
import sys

import pytest

import lantern
from cardwright import CompileError
from cardwright_compiler.host.builds import cached_project
from lantern import creature


def listed(catalog, entries):
    sections = catalog["domains"]["Section"]["members"]
    return [(catalog["cards"][e["card"]]["name"], e["face"], sections[e["section"]]) for e in entries]


def might(project, name):
    return next(card for card in project.catalog["cards"] if card["name"] == name)["faces"][0]["stats"][
        "Might"
    ]


def test_an_army_has_copies_faces_and_sections():
    catalog = lantern.base().catalog
    assert listed(catalog, catalog["armies"][0]["entries"]) == [
        ("Marsh Hound", 0, "main"),
        ("Marsh Hound", 0, "main"),
        ("Dusk Moth", 1, "main"),
        ("Moss Troll", 0, "reserve"),
    ]


@pytest.mark.parametrize(
    "rows",
    [
        "  Iron Collar\n  reserve:\n    Moss Troll\n    Dusk Moth\n",
        "  -   iron collar.\n  RESERVE:\n  * Moss Troll\n  • 1x Dusk Moth\n",
        "  Iron Collar\n  reserve: Moss Troll + Dusk Moth\n",
        "  Iron Collar\n  reserve:\n    Later\narmy Later\n  Moss Troll\n  Dusk Moth\n",
    ],
)
def test_ways_to_write_an_army(rows):
    catalog = lantern.project(f"army Test\n{rows}").catalog
    assert listed(catalog, catalog["armies"][1]["entries"]) == [
        ("Iron Collar", 0, "main"),
        ("Moss Troll", 0, "reserve"),
        ("Dusk Moth", 0, "reserve"),
    ]


def test_the_supply_is_in_order_of_name_whatever_the_order_of_cards():
    catalog = lantern.project("card Bell\n  Item\n  Cost 3\ncard Awl\n  Item\n  Cost 1\n").catalog
    names = [name for name, _, _ in listed(catalog, catalog["modes"]["market"]["supply"])]
    assert names == ["Bell"] * 3 + ["Iron Collar"] * 2


def test_a_replacement_serves_in_the_bundled_armies():
    project = lantern.project(creature(name="Marsh Hound", stats="Might 9, Health 1"))
    catalog = project.catalog
    assert len(catalog["cards"]) == len(lantern.base().catalog["cards"])
    assert catalog["cards"][catalog["armies"][0]["entries"][0]["card"]]["faces"][0]["stats"]["Might"] == 9
    assert might(lantern.base(), "Marsh Hound") == 3


def test_a_changed_project_can_be_rebuilt_from_its_sources():
    first = lantern.project(creature())
    changed = first
    for value in (2, 3):
        changed = changed.with_cards(creature(stats=f"Might {value}, Health 1"))
    assert (might(first, "Test"), might(changed, "Test")) == (1, 3)
    rebuilt = cached_project(changed.catalog["sources"]).catalog
    assert (rebuilt["cards"], rebuilt["fingerprint"]) == (
        changed.catalog["cards"],
        changed.catalog["fingerprint"],
    )
    assert changed.catalog["fingerprint"] != first.catalog["fingerprint"]


def test_one_mistake_hides_no_other_and_causes_no_other():
    text = "card A\nCreature\n" + creature("Frist Strike", "Nonsense", name="B") + "card C\n  Craeture\n"
    project = lantern.project(text + "army All\n  A\n  B\n  2x C\n")
    assert [(found.line, found.code) for found in project.diagnostics] == [
        (2, "not-indented"),
        (6, "unknown-phrase"),
        (7, "unknown-phrase"),
        (9, "unknown-type"),
    ]
    with pytest.raises(CompileError):
        _ = project.catalog


def test_a_flood_of_mistakes_is_reported_to_its_end():
    cards = "".join(creature("Frist Strike", name=f"C{n}") for n in range(150))
    found = lantern.project(f"{cards}army All\n  C1\n  Nobody\n").diagnostics
    assert [one.code for one in found] == ["unknown-phrase"] * 150 + ["unknown-card"]
    assert ["First Strike" in found[n].hint for n in (0, 149)] == [True, False]


def test_a_warm_start_loads_no_parser():
    script = (
        "import sys; from cardwright_compiler import cached_project, gather;"
        f"found = cached_project(gather([{str(lantern.FOLDER)!r}])).catalog;"
        "print(len(found['cards']), 'lark' in sys.modules or 'jinja2' in sys.modules)"
    )
    runs = [
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
        for _ in "12"
    ]
    assert runs[1].stdout.split() == ["4", "False"]
