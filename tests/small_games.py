"""A small game around a few lines of rules, for tests of the language."""

from pathlib import Path
from textwrap import dedent, indent

from cardwright._game import Game
from cardwright_compiler.host.builds import CompiledBuild, cached_project

LIBRARY = [
    {"name": f"std/{path.name}", "text": path.read_text("utf-8"), "bundled": True}
    for path in sorted((Path(__file__).parents[1] / "cards_src/std").glob("*.rules"))
]
FRAME = """define game small
enum Mood: calm, wild, sly
tags Colour: Red, Blue
tags Age: Old, Young
square grid Cell: 4 by 3
die d6: 1..6
default kind Unit
kind Unit up to 8:
  printed Might: 0..9 = 1
  hurt: 0..9
  gone: flag
  faces up to 2
  changing tags Red
  active in Unit - Unit.gone
type Fighter of Unit
state total: number
option zero: 0..1 = 0
function ann: Unit = Unit(0)
function bob: Unit = Unit(count(Unit) - 1)
mode only:
  players 2
  play:
"""


def card(name, *lines, head="Fighter"):
    return f"card {name}\n  {head}\n" + "".join(f"  • {line}\n" for line in lines)


def project(play, rules="", cards=None):
    texts = {
        "small.rules": FRAME + indent(dedent(play).strip(), "    ") + "\n",
        "more.rules": "game small\n" + dedent(rules).strip() + "\n",
        "small.cards": "game small\n" + (cards or card("Ann") + card("Bob")),
    }
    own = [{"name": name, "text": text, "bundled": False} for name, text in texts.items()]
    return cached_project([*own, *(LIBRARY if "use " in rules else [])])


def game(play, rules="", cards=None, engine="reference"):
    return Game(CompiledBuild(project(play, rules, cards)), engine)


def start(play, rules="", ann=(), bob=(), cards=None, sides=("Ann", "Bob"), engine="reference", **options):
    cards = cards or card("Ann", *ann) + card("Bob", *bob)
    return game(play, rules, cards, engine).start(list(sides), seed=1, **options)


def notes(state, player=None):
    """Without the card line that caused each."""
    return [event.text.partition(" [")[0] for event in state.events(player) if event.kind == "note"]


def said(*arguments, **named):
    """What the rules say in a battle under the standard policy, which must not abort."""
    state = start(*arguments, **named)
    state.playout()
    assert state.status != "aborted", state.events()[-1].text
    return notes(state)


def abort_of(*arguments, **named):
    state = start(*arguments, **named)
    state.playout()
    assert state.status == "aborted"
    return state.events()[-1].fields["reason"]


def errors(play, rules="", cards=None):
    return [found for found in project(play, rules, cards).diagnostics if found.severity == "error"]
