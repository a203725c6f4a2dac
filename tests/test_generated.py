"""The Cython in generated/ is what the compiler writes today. `make generated` runs this file to renew it."""

from pathlib import Path

import pytest

from cardwright_compiler.builds import open_locations

ROOT = Path(__file__).parent.parent
SOURCES = {"finalwar.pyx": "finalwar", "skirmish.pyx": str(ROOT / "examples" / "skirmish")}


def cython_of(source):
    build = open_locations([source])
    return build.cython(build.catalog["default_mode"])[0]


@pytest.mark.parametrize("name", SOURCES)
def test_the_committed_cython_is_current(name):
    is_current = (ROOT / "generated" / name).read_text("utf-8") == cython_of(SOURCES[name])
    assert is_current, "Run `make generated`."


if __name__ == "__main__":
    (ROOT / "generated").mkdir(exist_ok=True)
    for name, source in SOURCES.items():
        (ROOT / "generated" / name).write_text(cython_of(source), "utf-8")
