"""What resolving a corpus settled about its names, which then holds for text that is added to it."""

from typing import NamedTuple

import numpy as np

from learners.arrays import Array, find


class Known(NamedTuple):
    """A row a name."""

    keys: Array
    firm: Array
    given: Array
    documents: Array
    """In how many it stands."""
    canonical: Array
    """The key of the name that it merges into, or its own."""
    concept: Array
    """The row of its main sense in the catalogue, or -1 if that was not worth keeping."""
    ambiguous: Array
    """Whether it has other senses."""

    def of(self, keys: Array) -> "Known":
        """A row for each of some keys. Of one that is no known name, nothing holds."""
        row = find(self.keys, keys)
        found = np.flatnonzero(row >= 0)
        rows = Known(*(np.zeros(len(keys), column.dtype) for column in self))
        rows.concept[:] = -1
        for column, own in zip(rows, self, strict=True):
            column[found] = own[row[found]]
        return rows


class Precedent(NamedTuple):
    names: Known
    titles: Array
    """For each document, the key of the canonical name of what it is about, or zero."""
    least_weight: int
    """A concept that nothing vouches for needed more than this to be kept."""


NO_PRECEDENT = Precedent(
    Known(*(np.zeros(0, kind) for kind in (np.uint64, bool, bool, np.int32, np.uint64, np.int32, bool))),
    np.zeros(0, np.uint64),
    0,
)
