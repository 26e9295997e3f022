"""Which concepts the text lists together: "A, B and C"."""

from dataclasses import dataclass

import numpy as np

from learners.arrays import Array, Matrix, encode, tally
from learners.corpus.index import Index
from learners.corpus.parse import Mark


@dataclass(frozen=True)
class Lists:
    members: Matrix
    """Concepts by lists."""
    mention: Array
    list: Array
    """A row for each item."""


def lists(index: Index) -> Lists:
    stream, chunks = index.stream, index.chunks
    items = np.flatnonzero(
        (chunks.first != chunks.last)
        & stream.fresh[stream.sentence[chunks.start]]
        & ~stream.has(Mark.CELL, chunks.start)
    )
    return _gather(index, index.principal[chunks.end[items] - 1], chunks.first[items])


def columns(index: Index) -> Lists:
    return _gather(index, np.zeros(0, int), np.zeros(0, int))


def _gather(index: Index, mention: Array, group: Array) -> Lists:
    mention, group = mention[mention >= 0], group[mention >= 0]
    groups, number = encode(group)
    members = tally(index.mentions.concept[mention], number, (len(index), len(groups)))
    members.data[:] = 1
    return Lists(members, mention, number)
