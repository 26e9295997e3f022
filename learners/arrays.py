"""The few array idioms that stand in for loops over tokens, mentions and claims."""

from typing import Any, TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from learners.mapping import lengthened

Array = NDArray[Any]
Matrix: TypeAlias = sparse.csr_array


def shifted(values: Array, by: int) -> Array:
    """Each position's neighbour `by` places on; zero past either end."""
    moved = np.zeros_like(values)
    if by > 0:
        moved[:-by] = values[by:]
    else:
        moved[-by:] = values[:by]
    return moved


def ranges(starts: Array, lengths: Array) -> tuple[Array, Array]:
    """Every position in a set of ranges, and the range that each belongs to."""
    owner = np.repeat(np.arange(len(starts), dtype=np.int32), lengths)
    return np.arange(len(owner)) + (starts - (np.cumsum(lengths) - lengths))[owner], owner


def blocks(size: int, most: int) -> list[slice]:
    """Some positions in stretches, so that what is worked out for each stays small. There is always one."""
    return [slice(start, min(start + most, size)) for start in range(0, max(size, 1), most)]


def padded(values: Array, size: int) -> Array:
    """A copy with rows of zeros added, up to a size."""
    shape = (size, *values.shape[1:])
    if (longer := lengthened(values, shape)) is None:
        longer = np.zeros(shape, values.dtype)
        longer[: len(values)] = values
    return longer


def appended(values: Array, more: Array) -> Array:
    """Of the type of `values`."""
    longer = padded(values, len(values) + len(more))
    longer[len(values) :] = more
    return longer


def covered(size: int, starts: Array, ends: Array) -> Array:
    """Which of `size` positions lie in any of the ranges."""
    inside = np.zeros(size, bool)
    inside[ranges(starts, ends - starts)[0]] = True
    return inside


def any_within(mask: Array, starts: Array, ends: Array) -> Array:
    """Whether the mask holds anywhere in each range. Ranges are shorter than 256, so a count may wrap around."""
    before = np.zeros(len(mask) + 1, np.uint8)
    np.cumsum(mask.view(np.uint8), dtype=np.uint8, out=before[1:])
    return before[ends] != before[starts]


def last_true(mask: Array) -> Array:
    """For each position, the latest one up to it at which the mask holds, or zero."""
    places = np.arange(len(mask), dtype=np.int32)
    places *= mask
    return np.maximum.accumulate(places, out=places)


def distinct(values: Array) -> Array:
    """The distinct values in order; many times faster than `np.unique`, which hashes."""
    ordered = np.sort(values)
    return ordered[np.append(True, ordered[1:] != ordered[:-1])[: len(ordered)]]


def encode(values: Array) -> tuple[Array, Array]:
    """The distinct values in order, and each value's place among them."""
    keys = distinct(values)
    return keys, find(keys, values)


def find(keys: Array, wanted: Array) -> Array:
    """The place of each wanted value among distinct keys, or -1."""
    places = pl.DataFrame({"key": keys, "place": np.arange(len(keys), dtype=np.int32)})
    asked = pl.Series("key", wanted.astype(keys.dtype, copy=False))
    if 8 * len(wanted) < len(keys):  # The join would hash all the keys.
        places = places.filter(places["key"].is_in(asked.implode()))
    found = asked.to_frame().join(places, on="key", how="left", maintain_order="left")
    return found["place"].fill_null(-1).to_numpy(writable=True)


def paired(first: Array, second: Array) -> Array:
    """Two arrays of ids as one, for sorting and finding. `unpaired` undoes it."""
    return first.astype(np.int64) << 32 | second


def unpaired(pairs: Array) -> tuple[Array, Array]:
    return pairs >> 32, pairs & 0xFFFFFFFF


def count_pairs(first: Array, second: Array) -> tuple[Array, Array, Array]:
    """The distinct pairs in order, and how often each stands."""
    ordered = np.sort(paired(first, second))
    starts = np.flatnonzero(np.diff(ordered, prepend=-1))
    return *unpaired(ordered[starts]), np.diff(starts, append=len(ordered))


def lookup(keys: Array, values: Array, wanted: Array, default: Array | int = -1) -> Array:
    """The value under each wanted key. Keys are distinct."""
    place = find(keys, wanted)
    return np.where(place >= 0, np.append(values, 0)[place], default)


def ranked(groups: Array, *merits: Array) -> Array:
    """The positions in order of group, and within a group best first: by each merit in turn, then by coming first."""
    keys = {"group": groups} | {str(number): merit for number, merit in enumerate(merits)}
    frame = pl.DataFrame(keys).with_row_index("at")
    order = frame.sort(list(keys), descending=[False] + [True] * len(merits), maintain_order=True)["at"]
    return order.to_numpy().astype(np.intp)


def best_of(groups: Array, *merits: Array) -> Array:
    """The position of each group's best element."""
    order = ranked(groups, *merits)
    return order[np.diff(groups[order], prepend=-1) != 0]


def rank_within(groups: Array, *merits: Array) -> Array:
    """Each element's place in its group, from zero for the best."""
    order = ranked(groups, *merits)
    rank = np.empty(len(order), np.int32)
    rank[order] = np.arange(len(order)) - last_true(np.diff(groups[order], prepend=-1) != 0)
    return rank


def tally(rows: Array, columns: Array, shape: tuple[int, int], weights: Array | None = None) -> Matrix:
    """How often each row meets each column."""
    values = np.ones(len(rows), np.float32) if weights is None else weights.astype(np.float32)
    return sparse.coo_array((values, (rows.astype(np.int32), columns.astype(np.int32))), shape=shape).tocsr()


def taller(matrix: Matrix, rows: int) -> Matrix:
    """With empty rows added, up to a number."""
    starts = np.pad(matrix.indptr, (0, rows - matrix.shape[0]), "edge")
    return Matrix((matrix.data, matrix.indices, starts), shape=(rows, matrix.shape[1]))


def rows_of(matrix: Matrix) -> Array:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def greatest(groups: Array, values: Array, size: int, least: float = 0) -> Array:
    """Each group's greatest value, or `least` if that is greater."""
    found = np.full(size, least, np.float64)
    np.maximum.at(found, groups, values.astype(np.float64))
    return found


def unit_rows(vectors: Any) -> Any:
    """Rows, dense or sparse, scaled to length one; empty rows stay empty."""
    if sparse.issparse(vectors):
        lengths = np.sqrt(vectors.power(2).sum(axis=1))
        return (sparse.diags_array(1 / np.maximum(lengths, 1e-9)) @ vectors).tocsr()
    return vectors / np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-9)[:, None]
