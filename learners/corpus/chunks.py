"""Chunks: the whole noun phrases of each sentence, which never overlap, and the lists that they form."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from learners.arrays import Array, any_within, appended, covered, last_true, ranges, shifted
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
    earlier: Array = field(default_factory=lambda: np.zeros(0, np.int32))
    """`first` for the chunks of the earlier documents, where that is known already."""

    def __len__(self) -> int:
        return len(self.start)

    @cached_property
    def at(self) -> Array:
        """Each token's chunk, or -1."""
        steps, numbers = np.zeros(len(self.stream.tag), np.int32), np.arange(1, len(self) + 1, dtype=np.int32)
        steps[self.start] = numbers
        steps[self.end] -= numbers
        steps[0] -= 1
        return np.cumsum(steps, out=steps)

    @cached_property
    def before(self) -> Array:
        """The token before each chunk and its article."""
        return self.start - 1 - self.stream.is_(self.start - 1, Tag.ARTICLE)

    @cached_property
    def first(self) -> Array:
        """The first chunk of the list that each chunk stands in; itself, if it stands in none."""
        if done := len(self.earlier):
            rest = Chunks(self.stream, self.start[done:], self.end[done:])
            return appended(self.earlier, done + rest.first) if len(rest) else self.earlier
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
        group = np.cumsum(~shifted(linked, -1), dtype=np.int32) - 1
        is_list = (np.bincount(group, linked & closed) > 0) | (np.bincount(group) >= SHORTEST_BARE_LIST)
        return np.where(is_list[group], last_true(~shifted(linked, -1)), np.arange(len(group), dtype=np.int32))

    @cached_property
    def last(self) -> Array:
        """The last chunk of each chunk's list."""
        return self.first + (np.bincount(self.first).astype(np.int32) - 1)[self.first]

    def items(self, chunks: Array) -> tuple[Array, Array]:
        """Every item of the lists that some chunks stand in, and which of those chunks brought it."""
        return ranges(self.first[chunks], self.last[chunks] - self.first[chunks] + 1)


def find_chunks(stream: Stream, phrases: Spans, wholes: Spans) -> Chunks:
    """Runs of nouns that end in a phrase, joined where a name that is read whole spans several."""
    opens = (stream.mark & Mark.JOINED.value == 0) & ~covered(len(stream.tag), wholes.start + 1, wholes.end)
    start = last_true(opens)[phrases.start]
    # A phrase that goes on past its run counts up to the end of the run.
    end, beyond = phrases.end.copy(), np.flatnonzero(any_within(opens, phrases.start + 1, phrases.end))
    inner, owner = ranges(phrases.start[beyond] + 1, (phrases.end - phrases.start)[beyond] - 1)
    np.minimum.at(end, beyond[owner[opens[inner]]], inner[opens[inner]].astype(end.dtype))
    first = np.flatnonzero(np.diff(start, prepend=np.int32(-1)))  # Phrases come in order.
    return Chunks(stream, start[first], np.maximum.reduceat(end, first))
