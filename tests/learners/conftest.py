from itertools import count

import pytest

from tests.minds import Mind
from tests.world import World


@pytest.fixture
def mind(tmp_path):
    numbers = count()
    return lambda *arguments, **more: Mind(tmp_path / f"store{next(numbers)}", *arguments, **more)


@pytest.fixture
def world():
    return World.invent()
