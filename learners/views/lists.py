"""Which concepts the text lists together: in a sentence ("A, B and C"), or down a column of a table or a list."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from learners.arrays import Array, Matrix, best_of, encode, paired, tally
from learners.corpus.index import Index
from learners.corpus.keys import STEP
from learners.corpus.lexicon import Tag
from learners.corpus.parse import Mark

SHORTEST_COLUMN = 3
NAMED_CELLS = 0.6  # the share of a column's cells that must be names, for it to be a column of things


@dataclass(frozen=True)
class Lists:
    members: Matrix
    """Concepts by lists."""
    mention: Array
    list: Array
    """A row for each item."""
    headings: pl.Series
    """Of each column: its header, a line break, and what its table is about."""


def lists(index: Index) -> Lists:
    stream, chunks = index.stream, index.chunks
    prose = stream.fresh[stream.sentence[chunks.start]] & ~stream.has(Mark.CELL, chunks.start)
    items = np.flatnonzero((chunks.first != chunks.last) & prose)
    mention = index.principal[chunks.end[items] - 1]
    return _gather(
        index, mention[mention >= 0], encode(chunks.first[items][mention >= 0])[1], pl.Series(dtype=pl.String)
    )


def cell_mentions(index: Index) -> Array:
    """For each cell of the stream, the mention that it consists of, but for a comma or brackets after it; or -1."""
    stream, chunks = index.stream, index.chunks
    chunk = chunks.at[stream.skip(stream.cells["opens"].to_numpy() + 1, Tag.ARTICLE)]
    end = np.append(chunks.end, 1)[chunk]
    mention = index.principal[end - 1]
    whole = np.append(index.mentions.start, 0)[mention] <= np.append(chunks.start, 0)[chunk]
    closed = stream.is_(end, Tag.START, Tag.COMMA, Tag.OPEN, Tag.STOP) | (
        stream.is_(end, Tag.MARK) & stream.is_(end + 1, Tag.START)
    )
    return np.where((chunk >= 0) & whole & closed, mention, -1)


def columns(index: Index) -> Lists:
    """A column that stands on many pages, as a site's template does, counts once."""
    cells, mention = index.stream.cells, index.view(cell_mentions)
    column = encode(paired(cells["table"].to_numpy(), cells["column"].to_numpy()))[1]
    named, size = mention >= 0, column.max(initial=-1) + 1
    content = np.zeros(size, np.uint64)
    np.add.at(content, column[named], (index.mentions.concept[mention[named]].astype(np.uint64) + STEP) ** np.uint64(3))
    items = np.bincount(column, named, size)
    kept = np.zeros(size, bool)
    kept[best_of(encode(content)[1])] = True
    kept &= (items >= SHORTEST_COLUMN) & (items >= NAMED_CELLS * np.bincount(column, minlength=size))
    at = np.flatnonzero(named & kept[column])
    number = encode(column[at])[1]
    return _gather(index, mention[at], number, cells["heading"].gather(at[best_of(number)]))


def _gather(index: Index, mention: Array, number: Array, headings: pl.Series) -> Lists:
    members = tally(index.mentions.concept[mention], number, (len(index), number.max(initial=-1) + 1))
    members.data[:] = 1
    return Lists(members, mention, number, headings)
