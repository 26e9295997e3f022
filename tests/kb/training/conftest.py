import pytest

from tests import atlas


@pytest.fixture(autouse=True)
def knowledge(db):
    atlas.furnish()
