"""Arrays that are mapped from a file, and grow."""

import numpy as np
import pytest

from learners.arrays import Array, appended, padded
from learners.packing import pack, unpack


@pytest.fixture
def path(tmp_path):
    with (path := tmp_path / "arrays").open("wb") as file:
        pack([np.arange(1, 2001).reshape(-1, 2), np.full(1000, 7)], file, room=0.1)
    return path


@pytest.mark.parametrize("rows", [1000, 1100, 1101, 5000])
def test_a_longer_copy_has_zeros_added_and_changes_nothing_else(path, rows):
    content, (pairs, sevens) = path.read_bytes(), unpack(path, list[Array])
    longer = padded(pairs, rows)
    assert longer.tolist() == pairs.tolist() + [[0, 0]] * (rows - 1000)
    longer[:] = -1
    assert pairs.min() == 1 and set(sevens) == {7} and path.read_bytes() == content
    assert padded(pairs, rows).min() >= 0


def test_an_array_grows_without_a_copy_in_memory_even_once_its_file_is_gone(path):
    _, sevens = unpack(path, list[Array])
    path.unlink()
    longer = appended(sevens, np.arange(50))
    assert longer.tolist() == [7] * 1000 + [*range(50)]
    assert not longer.flags.owndata
