import re

import pytest

from embedding import ROOT
from example_programs import PRINTED, run_example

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
