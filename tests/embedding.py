"""Games and helpers for the tests of the runtime and of the commands built on it."""

import functools
import random
from pathlib import Path

import cardwright

ROOT = Path(__file__).resolve().parent.parent
SKIRMISH = ROOT / "examples" / "skirmish"
OUTPOSTS = ROOT / "tests" / "fixtures" / "outposts"
HARDCARDS = ROOT / "tests" / "fixtures" / "hardcards"
ENGINES = ("reference", "compiled")
BUNDLED = ("finalwar", "heroes3", "mythic", "underworlds")
WHOLE_GAMES = {
    "finalwar": ("combat", ["Greenwood Host", "Guild Company"]),
    "heroes3": ("intro", ["Tamika", "Mutare"]),
    "mythic": ("battle", ["Athena", "Hades"]),
    "underworlds": ("match", ["Reavers", "Champions"]),
}
SIDES = ["North", "South"]

# Player 1 is to act, and a hit on Nettle sets off Nettle, whose answer can set off Briar.
STANDOFF = """
Briar + Lookout + Nettle + Porter are in field
Briar has hex a1
Lookout has hex b1
Nettle has hex a3
Porter has hex b3
Gambler is in Player 1's hand
Drummer is in Player 2's hand
"""


@functools.cache
def loaded(source, engine="reference"):
    return cardwright.load(source, engine=engine)


def edited(folder, source=OUTPOSTS, changes=()):
    """A copy of a game, with each (old, new) text replaced."""
    folder.mkdir(exist_ok=True)
    texts = {file.name: file.read_text("utf-8") for file in source.iterdir() if file.suffix != ".scenarios"}
    for old, new in changes:
        assert any(old in text for text in texts.values()), old
        texts = {name: text.replace(old, new) for name, text in texts.items()}
    for name, text in texts.items():
        (folder / name).write_text(text, "utf-8")
    return folder


def options(state):
    return [state.describe(action) for action in state.legal_actions()]


def take(state, *steps):
    for words in steps:
        state.apply(state.legal_actions()[options(state).index(words)])
    return state


def wander(state, steps, seed=0):
    dice = random.Random(seed)
    for _ in range(steps):
        if not state.is_over:
            state.apply(dice.choice(state.legal_actions()))
    return state


def texts(state, player=None):
    return [event.text for event in state.events(player)]


def piece(state, name, player=None):
    return next(found for found in state.view(player)["pieces"] if found["name"] == name)


def in_nested_trigger(game):
    """Briar's trigger waits for its choice, inside Nettle's."""
    state = game.start(SIDES, seed=1, position=STANDOFF, chance="manual")
    return take(state, "shoot Nettle", "roll 6", "hurt Briar")
