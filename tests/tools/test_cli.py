"""What every command shares: exit statuses, no tracebacks, and names that stay text."""

import importlib.util
import subprocess
import sys

import pytest

from cardwright_tools import options
from cardwright_tools.cli import COMMANDS
from running import fighter, start, write_cards

SIDES = ("Hammer Guard", "Moss Walker")
QUICK = ("--engine", "reference")


def test_the_help_lists_every_command(cli):
    listed = [line.split()[0] for line in cli("--help").out.partition("Commands:\n")[2].splitlines()]
    assert listed == list(COMMANDS)


@pytest.mark.parametrize(
    ("arguments", "status", "advice"),
    [
        (("simulate", "brawl", "Hamer Guard", "Moss Walker", *QUICK), 1, 'Did you mean "Hammer Guard"?'),
        (("simulate", "brawl/brawl.card", *SIDES), 1, 'Did you mean "brawl/brawl.cards"?'),
        (("simulate", "finalwra", *SIDES), 1, 'Did you mean "finalwar"?'),
        (("simulate", "brawl", "13x Moss Walker", "Moss Walker", *QUICK), 1, "room for 12"),
        (("odds", "finalwar", "Duelling Sabre", "Gorgons", *QUICK), 1, "cannot be fielded"),
        (("odds", "brawl", *SIDES, "--budget", "3", *QUICK), 1, "Use simulate"),
        (("simulate", "brawl", "Moss Walker", *QUICK), 2, "takes 2 sides"),
        (("simulate", "brawl", *SIDES, "--polcy", "random"), 2, "--policy"),
        (("simulate", "brawl", *SIDES, "--policy", "randon", *QUICK), 2, 'Did you mean "random"?'),
        (("simulate", "brawl", *SIDES, "--mode", "batle"), 2, 'Did you mean "battle"?'),
        (("simulate", "brawl", *SIDES, "--engine", "refrence"), 2, 'Did you mean "reference"?'),
        (("simulate", "brawl", *SIDES, "--set", "fog"), 2, "OPTION=VALUE"),
        (("simulate", "brawl", *SIDES, "--set", "fog=1", *QUICK), 2, 'no option "fog"'),
        (("simulate", "brawl", *SIDES, "-n", "0", *QUICK), 2, "from 1 to"),
        (("simulate", "brawl", *SIDES, "-n", "many"), 2, "integer"),
        (("simulate", "brawl", *SIDES, "--seed", "-1", *QUICK), 2, "The seed must be"),
        (("simulate", "brawl", *SIDES, "--cluster", "nowhere", *QUICK), 2, "tcp://HOST:PORT"),
        (("test", "brawl", "--engine", "compiled", "--mutate"), 2, "reference engine"),
        (("test", "brawl", "-k", "no such", *QUICK), 1, "No scenario matches"),
        (("test", "brawl/brawl.cards"), 1, "no .scenarios file"),
        (("simulat",), 2, "simulate"),
    ],
)
def test_bad_input_gets_advice(cli, brawl, arguments, status, advice):
    ran = cli(*arguments)
    assert (ran.status, ran.out) == (status, "")
    assert advice in ran.err


def test_a_misspelt_keyword_is_underlined(cli, brawl):
    write_cards(brawl, fighter("Troll", 3, 3, "Mendd"))
    ran = cli("simulate", brawl, "Troll", "Troll")
    assert ran.status == 1
    assert "brawl.cards:6:5: error[unknown-phrase]" in ran.err
    assert "^^^^^" in ran.err
    assert 'Did you mean "Mend"?' in ran.err


def test_with_json_an_error_is_json_too(cli, brawl):
    assert "Hammer Guard" in cli("odds", brawl, "Hamer Guard", "Moss Walker", "--json").json["error"]


def test_markup_and_control_characters_in_a_name_stay_text(cli, brawl):
    name = "[bold]<b>龍\x1b[2J\u202e"
    write_cards(brawl, fighter(name, 3, 1))
    ran = cli("odds", brawl, name, name, *QUICK)
    assert "[bold]<b>龍\\x1b[2J\\u202e" in ran.out + ran.err
    assert "\x1b" not in ran.out + ran.err


def test_a_terminal_that_cannot_show_a_name_is_no_error(brawl):
    write_cards(brawl, fighter("龍", 3, 1))
    process = start("odds", brawl, "龍", "龍", *QUICK, PYTHONIOENCODING="ascii")
    assert "\\u9f8d" in process.communicate()[0]
    assert process.returncode == 0


def test_a_closed_pipe_is_no_traceback(brawl):
    with start("keywords", brawl) as process:
        process.stdout.close()
        assert process.stderr.read() == ""


def test_a_bug_is_one_line(cli, monkeypatch):
    monkeypatch.delenv("CARDWRIGHT_DEBUG")
    monkeypatch.setattr(options, "open_game", lambda *_: 1 / 0)
    ran = cli("odds", "anything")
    assert (ran.status, ran.err.count("\n")) == (1, 1)
    assert "Cardwright has a bug" in ran.err


def test_a_missing_extra_is_one_line_that_names_it(cli, monkeypatch):
    find = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None if name == "scipy" else find(name))
    ran = cli("balance", "anything")
    assert (ran.status, ran.err.count("\n")) == (1, 1)
    assert 'pip install ".[report]"' in ran.err


@pytest.mark.slow
def test_a_warm_simulation_imports_no_parser_or_builder(cli, brawl):
    assert cli("simulate", brawl, *SIDES).status == 0
    script = "import sys, cardwright_tools.cli as cli; cli.main(); print(*sys.modules)"
    ran = subprocess.run(
        [sys.executable, "-c", script, "simulate", brawl, *SIDES], capture_output=True, text=True
    )
    assert "10,000 battles" in ran.stdout
    assert not {"lark", "jinja2", "Cython", "numpy"} & set(ran.stdout.split())


@pytest.mark.slow
def test_with_no_c_compiler_everything_runs_on_the_reference_engine(brawl, tmp_path):
    def run(*arguments):
        process = start(*arguments, PATH="", CC="", CARDWRIGHT_CACHE=str(tmp_path / "cache"))
        out, err = process.communicate()
        assert process.returncode == 0, err
        return out, err

    if importlib.util.find_spec("ziglang"):
        pytest.skip("The zig extra is a C compiler")
    assert "no mistakes" in run("check", brawl)[0]
    assert run("test", brawl)[0] == "2 passed, 0 failed, on the reference engine\n"
    assert "Exact" in run("odds", brawl, *SIDES)[0]
    assert "wins" in run("explain", brawl, *SIDES, "--seed", 1)[0]
    out, err = run("simulate", brawl, *SIDES, "-n", 20)
    assert "reference engine" in out
    assert "gcc" in err
    assert '".[zig]"' in err
