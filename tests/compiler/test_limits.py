"""Each limit is in the manual, refuses at a line, and leaves the process whole."""

import json
import re
import resource
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from textwrap import dedent

import pytest

from cardwright._simulate import ODDS_BUDGET
from cardwright.contract.codes import MOST_ROOM
from small_games import abort_of, card, game, project, said

TESTS = Path(__file__).parents[1]
COMPILER = """
    host.gathering:MOST_FILE_BYTES host.gathering:MOST_BYTES host.gathering:MOST_FOLDER_ENTRIES
    sheets.workbooks:MOST_CELLS sheets.workbooks:MOST_UNPACKED_BYTES @._saves:MOST_SAVE_BYTES
    @_tools.serving.protocol:MOST_LINE_BYTES diagnostics:MOST_DIAGNOSTICS cards.reader:MOST_LINE_LENGTH
    cards.lines:MOST_WORDS cards.reader:MOST_DEPTH check.slots:MOST_TYPED check.storage:MOST_FACES
    check.additions:MOST_ADDED_STATS model.additions:MOST_ADDED_STAT cards.additions:MOST_NAME_LENGTH
    cards.armies:MOST_ARMY_CARDS @.contract.sides:MOST_COPIES syntax.builder:MOST_NESTING
    syntax.texts:_MOST_GROUPS model.spellings:MOST_SPELLINGS_OF_A_WORD check.sizes:MOST_DECLARATIONS
    syntax.modules:MOST_USES check.domains:MOST_KINDS ir.build:MOST_MEMBERS check.domains:MOST_TAGS
    check.storage:MOST_ZONES check.domains:MOST_FACES_OF_A_DIE check.expressions:MOST_LISTED_DICE
    check.sizes:MOST_STATE_WORDS check.sizes:MOST_TABLE_WORDS @.contract.codes:MOST_PLAYERS
    @.contract.codes:MOST_MEASURES check.modes:MOST_MEASURED_VALUES
"""
BATTLE = """
    ir.types:LARGEST @.contract.codes:MOST_DEPTH @.contract.codes:MOST_STEPS @.contract.codes:MOST_TURNS
    @.contract.codes:MOST_RECORDS
"""
TOOLS = (
    "@._policies:MOST_SEARCH @_tools.balancing.field:MOST_ENTRANTS @_tools.tuning.sweeps:MOST_COMBINATIONS"
)


def constants(names):
    """`@` stands for "cardwright"; other modules are the compiler's."""
    for module, name in (found.split(":") for found in names.split()):
        whole = module.replace("@", "cardwright") if "@" in module else f"cardwright_compiler.{module}"
        yield getattr(import_module(whole), name)


def test_the_manual_has_the_value_of_each_limit():
    manual = (TESTS.parent / "docs" / "limits.md").read_text("utf-8")
    assert [
        int(found.replace(",", "")) for found in re.findall(r"\| ([\d,]+) \|$", manual, re.MULTILINE)
    ] == [
        *constants(COMPILER),
        *MOST_ROOM.values(),
        *constants(BATTLE),
        *ODDS_BUDGET.values(),
        *constants(TOOLS),
    ]


def lines(form, count):
    return "".join(form.format(n=n, next=n + 1) + "\n" for n in range(count))


def listed(count):
    return ", ".join(f"m{n}" for n in range(count))


WIDE = "square grid Wide: 26 by 39\n"
PAST_A_LIMIT = {
    "brackets": ("too-deep", f"constant c = {'-(' * 20_000}1{')' * 20_000}"),
    "operators": ("too-deep", f"constant c = 1{' + 1' * 5000}"),
    "blocks": (
        "too-deep",
        "to f:\n" + "".join(f"{' ' * n}if true:\n" for n in range(1, 200)) + " " * 200 + "f",
    ),
    "pattern": ("bad-text", f'keyword "a{"[b" * 11}{"]" * 11}"'),
    "declarations": ("limit", lines("constant c{n} = c{next}", 5001)),
    "kinds": ("limit", lines("kind K{n} up to 1", 100)),
    "pieces": ("limit", "kind Horde up to 2000000000"),
    "members": ("limit", f"enum Many: {listed(1025)}"),
    "grid": ("limit", "square grid Vast: 2000000000 by 2000000000"),
    "tags": ("limit", f"tags Many: {listed(60)}"),
    "zones": ("limit", f"{WIDE}each Wide:\n  zone pile(Wide) of Unit"),
    "die": ("limit", "die huge: 1..2000000000"),
    "pool": ("limit", f"function f: pool of number = [{'1, ' * 64}1]"),
    "fields": ("limit", WIDE + lines("state s{n}(Wide): set of Wide", 40)),
    "tables": ("limit", WIDE + "table t(a: Wide, b: Wide, c: Wide): number = 1"),
    "players": ("limit", "mode big like only:\n  is default\n  players 9"),
    "capacity": ("limit", "capacity lasting 2000000000"),
    "faces": ("limit", "each Unit:\n  faces up to 2000000000"),
    "number": ("out-of-range", f"constant c = {'9' * 9000}"),
}


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


def run(script, *arguments, **options):
    done = subprocess.run(
        [sys.executable, "-c", dedent(script), *arguments],
        cwd=TESTS,
        capture_output=True,
        text=True,
        **options,
    )
    assert done.returncode == 0, done.stderr[-2000:]
    return json.loads(done.stdout)


@pytest.mark.slow
def test_each_refusal_has_its_line_within_two_gigabytes():
    script = """
        import json, sys
        from small_games import errors
        cases = json.load(sys.stdin).items()
        print(json.dumps({name: [(e.code, e.file) for e in errors("nothing", text)] for name, text in cases}))
    """
    found = run(
        script,
        input=json.dumps({name: text for name, (_, text) in PAST_A_LIMIT.items()}),
        preexec_fn=cap_memory,
    )
    assert {name: [code for code, _ in errors] for name, errors in found.items()} == {
        name: [code] for name, (code, _) in PAST_A_LIMIT.items()
    }
    assert {file for errors in found.values() for _, file in errors} <= {"more.rules", "small.rules"}


def test_too_many_uses_are_refused_and_not_passed_over(tmp_path, cli):
    (tmp_path / "a.rules").write_text("define module empty_one(A)\n")
    (tmp_path / "b.rules").write_text(
        "define game g\nmode m:\n  play: nothing\n" + lines("use empty_one(A{n})", 401)
    )
    assert "b.rules:404:1: error[limit]" in cli("check", tmp_path).err


ENGINES = ["reference", pytest.param("compiled", marks=pytest.mark.slow)]
CHAINS = """
option length: number = 0
option endless: 0..3 = 0
event ping(unit: Unit)
event pong(unit: Unit)
keyword "Echo":
  on ping(_): pong(this)
keyword "Mirror":
  on pong(_) if total != length:
    total += 1
    ping(this)
function spin: number:
  while total >= 0: nothing
  return 0
"""
PLAY = """
    if endless == 1: total = length + 1
    while endless == 2: nothing
    if endless == 3: total = spin
    ping(ann)
    declare winner Player(0)
"""
ECHOING = card("Ann", "Echo") + card("Bob", "Mirror")


@pytest.mark.parametrize("engine", ENGINES)
def test_a_long_chain_finishes_and_an_endless_one_is_counted_apart(engine):
    played = game(PLAY, CHAINS, ECHOING, engine)
    assert played.simulate(["Ann", "Bob"], 3, options={"length": 490}).wins == [3, 0]
    result = played.simulate(["Ann", "Bob"], 3, options={"endless": 1})
    assert (result.aborted, result.draws, result.wins) == (3, 0, [0, 0])


@pytest.mark.slow
@pytest.mark.parametrize("endless", [2, 3])
def test_an_endless_loop_aborts_at_its_line(endless):
    reason = abort_of(PLAY, CHAINS, cards=ECHOING, engine="compiled", options={"endless": endless})
    assert f"1,000,000 steps ({'small.rules:24' if endless == 2 else 'more.rules:13'})" in reason


@pytest.mark.parametrize("engine", ENGINES)
def test_explain_replays_an_endless_chain_and_names_its_cards(engine, tmp_path, cli):
    for source in project(PLAY, CHAINS, ECHOING).sources:
        (tmp_path / source["name"]).write_text(source["text"], "utf-8")
    ran = cli("explain", tmp_path, "Ann", "Bob", "--seed", 1, "--set", "endless=1", "--engine", engine)
    assert 'repeating Ann ("Echo") and Bob ("Mirror")' in " ".join(ran.out.split())


@pytest.mark.slow
def test_deep_recursion_ends_alike_in_a_small_thread():
    script = """
        import json, sys, threading
        from small_games import game

        names = "abcdefgh"
        rules = f'''square grid Wide: 26 by 39
        state marks: set of Wide
        to dig(n: number, {", ".join(f"{name}: set of Wide" for name in names)}):
          if n > 0: dig(n - 1, {", ".join(f"{name} + Wide(n)" for name in reversed(names))})
          marks = {" + ".join(names)} - marks
        '''
        limit, found = sys.getrecursionlimit(), []

        def play(engine):
            played = game(f"dig(490, {', '.join(['marks'] * 8)})", rules, engine=engine)
            found.append(played.start(["Ann", "Bob"], seed=1).status)

        threading.stack_size(256 << 10)
        for engine in ("reference", "compiled"):
            thread = threading.Thread(target=play, args=[engine])
            thread.start()
            thread.join()
            play(engine)
        print(json.dumps([*found, sys.getrecursionlimit() == limit]))
    """
    assert run(script) == ["drawn", "drawn", "drawn", "drawn", True]


@pytest.mark.parametrize("engine", ENGINES)
def test_rules_near_the_limits_build_and_play(engine):
    rules = (
        lines("function f{n}(n: number): number = f{next}(n) + 1", 200)
        + "function f200(n: number): number = n\n"
        + f"function sum_up(n: number): number = n{' + n' * 140}\n"
        + "function branch(n: number): number:\n  if n < 0: return 0\n"
        + lines("  else if n == {n}: return {next}", 130)
        + f"  return 0\nfunction many(n: number): set of number = [{'n, ' * 400}5]\n"
    )
    play = 'let n = roll d6 * 0 + 2\nsay "{f0(n)} {sum_up(n)} {branch(n + 120)} {count(many(n))}"'
    assert said(play, rules, engine=engine) == ["202 282 123 2"]


@pytest.mark.slow
def test_a_long_story_of_a_large_state_stays_within_two_gigabytes():
    script = """
        import json
        from small_games import said

        rules = "square grid Wide: 20 by 20\\neach Wide:\\n  far(Wide): number"
        play = 'repeat 2500 times:\\n  Wide(0).far(Wide(1)) += 1\\n  say "{Wide(0).far(Wide(1))}"'
        told = said(play, rules)
        print(json.dumps(told[-1]))
    """
    assert run(script, preexec_fn=cap_memory) == "2500"
