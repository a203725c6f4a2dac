"""A policy is a name, or a function from a state to an action."""

from pathlib import Path

import cardwright

game = cardwright.load(Path(__file__).parent.parent / "skirmish")


def raider(state: cardwright.State) -> int:
    """Raids whenever it can, and otherwise plays by the game's own rule of thumb."""
    raids = [action for action in state.legal_actions() if state.describe(action) == "raid the camp"]
    return raids[0] if raids else state.suggest("standard")


for name, policy in {"raider": raider, "standard": "standard", "search": "search:50"}.items():
    result = game.simulate(["Embers", "Embers"], battles=20, seed=1, policy=[policy, "random"])
    print(f"{name} beats random {result.wins[0]} to {result.wins[1]}")
