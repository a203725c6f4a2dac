import pytest

QUICK = ("--engine", "reference")
UNTESTED = """game brawl

keyword "Spite":
  on falls(this): say "{this} is spiteful"

on round_ends: say "The crowd roars"
"""


def test_a_failed_scenario_is_counted_and_shown(cli, brawl):
    path = brawl / "brawl.scenarios"
    path.write_text(path.read_text().replace("expect Player 1 wins", "expect Player 2 wins"))
    ran = cli("test", brawl, *QUICK)
    assert (ran.status, ran.out) == (1, "1 passed, 1 failed, on the reference engine\n")
    assert "FAILED: The last band standing wins\nbrawl/brawl.scenarios:15:3" in ran.err
    report = cli("test", brawl, "--json", *QUICK).json
    assert (report["passed"], report["failed"]) == (1, 1)
    assert report["failures"][0]["events"][-1] == "Player 1 wins"
    assert cli("test", brawl, "-k", "HEAVY blow", *QUICK).status == 0


def test_a_scenario_that_cannot_be_read_is_a_failure(cli, brawl):
    (brawl / "more.scenarios").write_text("scenario Typo\n  expcet a draw\n")
    ran = cli("test", brawl, "--json", *QUICK)
    assert (ran.status, ran.json["passed"], ran.json["failed"]) == (1, 2, 1)


@pytest.mark.slow
def test_a_scenario_file_alone_finds_the_cards_and_rules_beside_it(cli, tmp_path):
    assert cli("new", tmp_path / "mine", "--game", "finalwar").status == 0
    (tmp_path / "mine" / "other.cards").write_text("game mythic\n")
    assert cli("test", tmp_path / "mine" / "mine.scenarios", "--json", *QUICK).json["passed"] == 1


def test_coverage_names_what_never_ran_and_mutation_what_nothing_checks(cli, brawl):
    report = cli("test", brawl, "--coverage", "--mutate", "--json", *QUICK).json
    assert (report["not_run"], report["not_missed"]) == ([], [])
    (brawl / "more.rules").write_text(UNTESTED)
    report = cli("test", brawl, "--coverage", "--mutate", "--json", *QUICK).json
    assert [point["line"] for point in report["not_run"] if point["sort"] == "handler"] == [4]
    assert [point["line"] for point in report["not_missed"]] == [4, 6]
    assert "brawl/more.rules:6: No scenario misses" in cli("test", brawl, "--mutate", *QUICK).out


def test_fuzz_plays_random_battles_and_reports_an_abort(cli, brawl):
    ran = cli("test", brawl, "--fuzz", 2, "--seed", 1, "--json", *QUICK)
    assert (ran.status, ran.json["fuzz"][0]["battles"]) == (0, 2)
    (brawl / "more.rules").write_text('game brawl\non round_ends if round == 2: refuse "Rain stops play."\n')
    ran = cli("test", brawl, "--fuzz", 2, "--seed", 1, *QUICK)
    assert ran.status == 1
    assert "Rain stops play" in ran.err
