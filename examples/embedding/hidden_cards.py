"""What one player sees, and a guess at the rest that a search can start from."""

from pathlib import Path

import cardwright

game = cardwright.load(Path(__file__).parent.parent / "skirmish")
state = game.start(["Embers", "Tides"], seed=1)


def rival_hand(view: dict) -> list[str | None]:
    return [piece["name"] for piece in view["pieces"] if piece["zone"] == "Player 2's hand"]


print("Player 1 sees:", rival_hand(state.view(0)))
print("The truth is: ", rival_hand(state.view(None)))
for seed in range(3):
    guess = state.resample(0, seed=seed)
    assert guess.view(0) == state.view(0)
    print("It might be:  ", rival_hand(guess.view(None)))
