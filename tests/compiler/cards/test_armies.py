"""Army lists, as people and deck builders write them."""

import pytest

import lantern
from cardwright.contract.sides import Roster


def listed(*lines, cards=""):
    project = lantern.project(cards + "army Mine\n" + "".join(f"  {line}\n" for line in lines))
    catalog = project.catalog
    sections = catalog["domains"]["Section"]["members"]
    return [
        (catalog["cards"][entry["card"]]["name"], entry["face"], sections[entry["section"]])
        for entry in project.pool.armies["mine"].entries
    ]


@pytest.mark.parametrize(
    "form", ["4x {}", "4 {}", "4\t{}", "x4 {}", "{} x4", "{}\tX 4", "{} ×4", "{} (4)", "{} (x4)", "- 4 {}"]
)
def test_copies(form):
    assert listed(form.format("Marsh Hound")) == [("Marsh Hound", 0, "main")] * 4
    assert listed(form.format("Dusk Moth (Elder)")) == [("Dusk Moth", 1, "main")] * 4


def test_a_side_counts_copies_in_the_same_ways():
    roster = Roster(lantern.base().catalog)
    assert roster.read_side("2 Marsh Hound + Moss Troll x3") == roster.read_side(
        "2x Marsh Hound + 3x Moss Troll"
    )


def test_a_name_that_looks_like_a_count_is_the_name():
    cards = lantern.creature(name="3 Bears") + lantern.creature(name="Bears")
    names = [name for name, _, _ in listed("3 Bears", "2 Bears", "2 3 Bears", cards=cards)]
    assert names == ["3 Bears", "Bears", "Bears", "3 Bears", "3 Bears"]


@pytest.mark.parametrize("heading", ["reserve:", "Reserve", "Reserve (1)", "RESERVE (1):", "// Reserve"])
def test_headings(heading):
    assert listed("Creatures (1)", "1 Marsh Hound", heading, "Pack Leaders:", "1 Moss Troll") == [
        ("Marsh Hound", 0, "main"),
        ("Moss Troll", 0, "reserve"),
    ]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("0 Marsh Hound", "wrong count"),
        ("Marsh Hound x1001", "wrong count"),
        ("4 Marsh Hund", '"Marsh Hound"?'),
    ],
)
def test_a_wrong_line_is_explained(line, words):
    (found,) = lantern.project(f"army Mine\n  {line}\n").diagnostics
    assert words in f"{found.message} {found.hint}"
