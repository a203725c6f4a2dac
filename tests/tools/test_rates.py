"""Only certainty is written as 0% or 100%."""

import re
from pathlib import Path

import pytest

from cardwright_tools import rates
from running import fighter, write_cards

CERTAIN = re.compile(r"(?<![\d.])(0|100)(\.0+)?%")
RARE_UPSET = """game finalwar
card Stout Blade
  Unit, Neutral
  PR 11, Health 3
  • First Strike
  • Attack Thrice
card Gnat
  Unit, Neutral
  PR 1, Health 1
"""


@pytest.mark.parametrize(
    ("weight", "others", "written"),
    [
        (1.0, 1e-30, ">99.99%"),
        (1e-30, 1.0, "<0.01%"),
        (0.99994, 0.00006, "99.99%"),
        (0.9999999999, 0, "100.00%"),
        (0, 1.0, "0.00%"),
        (0.25, 0.75, "25.00%"),
    ],
)
def test_a_chance_is_certain_only_if_nothing_else_can_happen(weight, others, written):
    assert rates.chance(weight, others, 2) == written


@pytest.mark.parametrize("battles", [1, 2000, 20_000, 10**9])
def test_no_sample_is_certain(battles):
    for count in (0, 1, battles - 1, battles):
        assert not CERTAIN.search(
            f"{rates.percent(count / battles)} {rates.span(rates.interval(count, battles))}"
        )


@pytest.mark.slow
def test_a_fight_that_can_be_lost_is_not_a_certain_win(cli, tmp_path):
    (tmp_path / "upset.cards").write_text(RARE_UPSET, "utf-8")
    ran = cli("odds", tmp_path, "Stout Blade", "Gnat", "--engine", "compiled")
    assert [line.split()[-1] for line in ran.out.splitlines()[:2]] == [">99.9999%", "<0.0001%"]


def test_no_report_calls_a_clean_sweep_certain(cli, brawl):
    write_cards(brawl, fighter("Giant", 5, 19), fighter("Gnat", 1, 1))
    quick = ("-n", 10, "--seed", 1, "--engine", "reference")
    shown = [
        cli("simulate", brawl, "Giant", "Gnat", *quick).out,
        cli("tune", brawl, "Giant", "Gnat", "--vary", "Gnat.Health=1,2", *quick).out,
        cli("balance", brawl, "--html", "report.html", *quick).out,
        Path("report.html").read_text("utf-8").partition("</style>")[2],
    ]
    assert [(bool(re.search(r"\ball\b", text)), CERTAIN.findall(text)) for text in shown] == [(True, [])] * 4
