"""A snapshot is quick and suits this build alone. A saved game suits every later release."""

import tempfile
from pathlib import Path

import cardwright

game = cardwright.load(Path(__file__).parent.parent / "skirmish")
state = game.start(["Embers", "Tides"], seed=1)
for _ in range(10):
    state.apply(state.suggest())

restored = game.restore(state.to_bytes())
with tempfile.TemporaryDirectory() as folder:
    state.save(Path(folder, "battle.cwsave"))
    resumed = cardwright.resume(Path(folder, "battle.cwsave"))

for copy in (state, restored, resumed):
    copy.playout()
    print(copy.events()[-1].text, "on turn", copy.view(None)["fields"]["turn"])
