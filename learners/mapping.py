"""Arrays that lie in a file with zeros after them, and so can be lengthened without being copied into memory."""

import weakref
from math import prod
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

_Array = NDArray[np.generic]
_ROOMY: dict[int, tuple["MappedFile", int, int]] = {}
"""For each such array, by its id: its file, and where it and its zeros start and end."""


class MappedFile:
    """It stays open for as long as its arrays live, so they outlive its name."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("rb")
        weakref.finalize(self, self._file.close)
        self.content = np.asarray(np.memmap(self._file, mode="r"))

    def note_room(self, values: _Array, start: int, end: int) -> None:
        _ROOMY[id(values)] = self, start, end
        weakref.finalize(values, _ROOMY.pop, id(values))

    def copy(self, start: int, dtype: np.dtype, shape: tuple[int, ...]) -> _Array:
        """Only the pages that are written to take memory, and the file stays as it is."""
        return np.asarray(np.memmap(self._file, dtype, "c", start, shape))


def lengthened(values: _Array, shape: tuple[int, ...]) -> _Array | None:
    """A copy with rows of zeros added; or None, unless the array has the room."""
    file, start, end = _ROOMY.get(id(values), (None, 0, 0))
    return file.copy(start, values.dtype, shape) if file and start + prod(shape) * values.itemsize <= end else None
