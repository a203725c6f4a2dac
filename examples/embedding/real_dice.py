"""Takes up a battle from a position on a real table, where the players roll the dice."""

from pathlib import Path

import cardwright

game = cardwright.load(Path(__file__).parent.parent / "skirmish")
position = """
turn is 8
Ash Hound + Pearl Diver are in field
Player 2 has morale 3
"""
state = game.start(["Ash Hound", "Pearl Diver"], position=position, chance="manual")


def take(words: str) -> None:
    state.apply(next(action for action in state.legal_actions() if state.describe(action) == words))


print(f"Player 1 wins {state.odds().wins[0]:.1%} of the time from here")
take("attack with Ash Hound")
take("raid the camp")
assert state.player == cardwright.CHANCE
for action, probability in state.chance_outcomes():
    print(f"{state.describe(action)}: {probability:.3f}")
take("roll 6")
print(state.events()[-1].text)
