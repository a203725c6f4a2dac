import re

import pytest

from embedding import ROOT, WHOLE_GAMES
from example_programs import PRINTED, printed_by, run_example

EXAMPLES = ROOT / "examples" / "embedding"


@pytest.mark.slow
@pytest.mark.parametrize("name", PRINTED)
def test_an_example_runs(name, tmp_path):
    run_example(EXAMPLES / name, tmp_path)


@pytest.mark.slow
def test_the_manuals_first_battle_runs(capsys):
    exec(
        re.search(r"```python\n(.*?)```", (ROOT / "docs" / "embedding.md").read_text("utf-8"), re.DOTALL)[1],
        {},
    )
    assert capsys.readouterr().out.split()[0] in ("won", "drawn")


@pytest.mark.slow
@pytest.mark.parametrize("game", WHOLE_GAMES)
def test_both_clients_play_the_same_whole_game(game, tmp_path):
    mode, sides = WHOLE_GAMES[game]
    python, node = (
        printed_by(EXAMPLES / name, tmp_path, game, mode, *sides).splitlines()
        for name in ("client.py", "serve_client.mjs")
    )
    assert python == node
    assert re.match(r"Player \d wins|The battle is a draw", python[-1])
    assert any(line.startswith("> ") for line in python)
    shows_a_board = any(re.fullmatch(r" *(\.   )+\w\w  .*", line) for line in python)
    assert shows_a_board == (game != "finalwar")  # which has no grid
