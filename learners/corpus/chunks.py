"""Chunks: the whole noun phrases of each sentence, which never overlap, and the lists that they form."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from learners.arrays import Array, covered, ranges, shifted
from learners.corpus.lexicon import Tag
from learners.corpus.parse import Mark
from learners.corpus.phrases import Spans
from learners.corpus.stream import Stream

SHORTEST_BARE_LIST = 4  # with commas and no "and", fewer items are more often an address or an apposition


@dataclass(frozen=True)
class Chunks:
    stream: Stream
    start: Array
    end: Array

    def __len__(self) -> int:
        return len(self.start)

    @cached_property
    def at(self) -> Array:
        """Each token's chunk, or -1."""
        chunk = np.full(len(self.stream.tag), -1, np.int32)
        places, owner = ranges(self.start, self.end - self.start)
        chunk[places] = owner
        return chunk

    @cached_property
    def before(self) -> Array:
        """The token before each chunk and its article."""
        return self.start - 1 - self.stream.is_(self.start - 1, Tag.ARTICLE)

    @cached_property
    def first(self) -> Array:
        """The first chunk of the list that each chunk stands in; itself, if it stands in none."""
        stream, gap = self.stream, shifted(self.before, 1) + 1 - self.end
        comma, conjunction = stream.is_(self.end, Tag.COMMA), stream.says("and or and/or nor", self.end + (gap == 2))
        closed = conjunction & ((gap == 1) | ((gap == 2) & comma))
        proper = stream.is_(self.end - 1, Tag.NAME)
        # "a town in Kent, and a port": items are all names or all common nouns, unless they are bare technical terms.
        alike = (proper == shifted(proper, 1)) | (shifted(self.before, 1) == shifted(self.start, 1) - 1) & stream.is_(
            self.before, Tag.COMMA
        )
        acts = (
            stream.is_(shifted(self.end, 1), Tag.BE, Tag.AUXILIARY, Tag.VERB)
            & (gap == 2)
            & ~stream.is_(self.before, Tag.COMMA)
        )
        linked = ((comma & (gap == 1)) | closed) & alike & ~acts
        linked &= ~(shifted(linked & closed, -1) & ~closed)
        group = np.cumsum(~shifted(linked, -1)) - 1
        is_list = (np.bincount(group, linked & closed) > 0) | (np.bincount(group) >= SHORTEST_BARE_LIST)
        return np.where(is_list[group], np.flatnonzero(~shifted(linked, -1))[group], np.arange(len(group)))

    @cached_property
    def last(self) -> Array:
        """The last chunk of each chunk's list."""
        return np.searchsorted(self.first, self.first, side="right") - 1

    def items(self, chunks: Array) -> tuple[Array, Array]:
        """Every item of the lists that some chunks stand in, and which of those chunks brought it."""
        return ranges(self.first[chunks], self.last[chunks] - self.first[chunks] + 1)


def find_chunks(stream: Stream, phrases: Spans, wholes: Spans) -> Chunks:
    """Runs of nouns that end in a phrase, joined where a name that is read whole spans several."""
    size = len(stream.tag)
    bound = covered(size, wholes.start + 1, wholes.end)
    joined = (stream.mark & Mark.JOINED.value != 0) | bound
    starts = np.flatnonzero(~joined)
    run = np.searchsorted(starts, phrases.start, side="right") - 1
    end = np.zeros(len(starts), np.int32)
    np.maximum.at(end, run, np.minimum(phrases.end, np.append(starts, size)[run + 1]))
    return Chunks(stream, starts[end > 0].astype(np.int32), end[end > 0])
