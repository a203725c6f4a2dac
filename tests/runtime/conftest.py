import pytest

from embedding import ENGINES, OUTPOSTS, loaded


@pytest.fixture(params=ENGINES)
def engine(request):
    return request.param


@pytest.fixture
def game(engine):
    return loaded(OUTPOSTS, engine)
