import pytest

from embedding import ROOT, loaded


@pytest.fixture
def puzzles():
    return loaded(ROOT / "tests" / "fixtures" / "puzzles", "compiled")


@pytest.fixture
def shells():
    return loaded(ROOT / "tests" / "fixtures" / "shells", "compiled")
