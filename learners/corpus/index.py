"""The corpus as the readers see it: concepts, their mentions, and the views that readers derive from them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from threading import RLock
from typing import Any, TypeVar

import numpy as np

from learners.arrays import Array, best_of, rank_within
from learners.concepts.catalogue import Catalogue, Mentions
from learners.corpus.chunks import Chunks
from learners.corpus.definitions import Definitions
from learners.corpus.parse import Mark
from learners.corpus.store import Store
from learners.corpus.stream import Stream

MOST_MENTIONS = 400  # of one concept; more tell nothing new of how it is used
View = TypeVar("View")
_BUILDING = RLock()


@dataclass(frozen=True, eq=False)
class Index:
    store: Store
    stream: Stream
    concepts: Catalogue
    mentions: Mentions
    chunks: Chunks
    definitions: Definitions
    topic: Array
    """The concept that each document is about, or -1."""
    _views: dict[object, Any] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.concepts)

    def view(self, build: Callable[["Index"], View]) -> View:
        """What a function derives from the index, made once and shared by all who ask."""
        with _BUILDING:
            if build not in self._views:
                self._views[build] = build(self)
        return self._views[build]

    @cached_property
    def prose(self) -> Array:
        """The mentions in running text, not counting repeats, tables, or a title that only names its topic."""
        stream, mentions = self.stream, self.mentions
        bare_title = (stream.start[mentions.start] < 0) & (self.topic[stream.document[mentions.sentence]] >= 0)
        return np.flatnonzero(stream.fresh[mentions.sentence] & ~stream.has(Mark.CELL, mentions.start) & ~bare_title)

    @cached_property
    def sample(self) -> Array:
        """Mentions in prose, a fair and bounded number of each concept."""
        # Documents stand in order of their hashes, so the first mentions come from documents drawn by lot.
        mentions, prose = self.mentions, self.prose
        repeat = rank_within(
            mentions.concept[prose].astype(np.int64) << 32 | self.stream.document[mentions.sentence[prose]]
        )
        return prose[rank_within(mentions.concept[prose], -(repeat // 8)) < MOST_MENTIONS]

    @cached_property
    def principal(self) -> Array:
        """By its last token, the longest mention that ends there; -1 elsewhere."""
        mentions = self.mentions
        longest = best_of(mentions.end, -mentions.start)
        at = np.full(len(self.stream.word), -1, np.int32)
        at[mentions.end[longest] - 1] = longest
        return at
