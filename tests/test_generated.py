"""The Cython in generated/ is what the compiler writes today. `make generated` runs this file to renew it."""

import re
from pathlib import Path

import pytest

from cardwright_compiler.host.builds import cached_project
from cardwright_compiler.host.gathering import gather
from cardwright_compiler.pipeline import compile_mode
from cardwright_compiler.sources import as_file

ROOT = Path(__file__).parent.parent
SOURCES = {"finalwar.pyx": "finalwar", "skirmish.pyx": str(ROOT / "examples" / "skirmish")}


def cython_of(source):
    project = cached_project(gather([source]))
    files = [as_file(found) for found in project.sources if found["name"].endswith(".rules")]
    return compile_mode(files, project.catalog["default_mode"])


@pytest.mark.parametrize("name", SOURCES)
def test_the_committed_cython_is_current(name):
    is_current = (ROOT / "generated" / name).read_text("utf-8") == cython_of(SOURCES[name])
    assert is_current, "Run `make generated`."


@pytest.mark.parametrize("name", SOURCES)
def test_no_line_runs_off_the_page(name):
    assert max(map(len, (ROOT / "generated" / name).read_text("utf-8").splitlines())) <= 120


def test_members_and_lines_have_names():
    text = (ROOT / "generated" / "finalwar.pyx").read_text("utf-8")
    assert re.search(r"blow == [A-Za-z]", text)
    assert not re.search(r"blow [=!]= \d", text)
    assert not re.search(r"[(,] ?\d{7,8}\)", text)


if __name__ == "__main__":
    (ROOT / "generated").mkdir(exist_ok=True)
    for name, source in SOURCES.items():
        (ROOT / "generated" / name).write_text(cython_of(source), "utf-8")
