"""Plays one battle a choice at a time, and asks along the way who is ahead."""

from pathlib import Path

import cardwright

game = cardwright.load(Path(__file__).parent.parent / "skirmish")
state = game.start(["Embers", "Tides"], seed=1)

for action in state.legal_actions():
    trial = state.clone()
    trial.apply(action)
    result = trial.simulate(battles=200, seed=1)
    print(f"{state.describe(action)}: Embers win {result.wins[0] / result.battles:.0%}")

while not state.is_over:
    state.apply(state.suggest("standard"))

for event in state.events(player=0)[-3:]:
    print(event.text)
print(state.status, state.returns)
