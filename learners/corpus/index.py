"""The corpus as the readers see it: concepts, their mentions, and the views that readers derive from them."""

from collections.abc import Callable
from threading import RLock
from typing import Any, TypeVar

import numpy as np

from learners.arrays import Array, appended, padded, paired, rank_within
from learners.concepts.catalogue import Catalogue, Mentions
from learners.corpus.chunks import Chunks
from learners.corpus.definitions import Definitions
from learners.corpus.parse import Mark
from learners.corpus.store import Store
from learners.corpus.stream import Stream

MOST_MENTIONS = 400  # of one concept; more tell nothing new of how it is used
View = TypeVar("View")
_BUILDING = RLock()


class Index:
    """It is no dataclass, so that a record which refers to it can be packed without it."""

    def __init__(
        self,
        store: Store,
        stream: Stream,
        concepts: Catalogue,
        mentions: Mentions,
        chunks: Chunks,
        definitions: Definitions,
        topic: Array,
        earlier: "Index | None" = None,
    ) -> None:
        self.store, self.stream, self.concepts, self.mentions = store, stream, concepts, mentions
        self.chunks, self.definitions = chunks, definitions
        self.topic = topic
        """The concept that each document is about, or -1."""
        self.earlier = earlier
        """While this one is being made, the index that it extends. Its tokens, mentions and concepts come first."""
        self.origin: str = earlier.origin if earlier else ""
        """The file of the store that it was mapped from, or extends, if any."""
        self.founded: int = earlier.founded if earlier else len(concepts)
        """How many of its concepts were there before any recent text."""
        self.views: dict[object, Any] = {}

    def __len__(self) -> int:
        return len(self.concepts)

    def __bool__(self) -> bool:
        return True

    def view(self, build: Callable[["Index"], View]) -> View:
        """What a function derives from the index, made once and shared by all who ask."""
        with _BUILDING:
            if build not in self.views:
                self.views[build] = build(self)
        return self.views[build]

    @property
    def prose(self) -> Array:
        return self.view(prose)

    @property
    def sample(self) -> Array:
        return self.view(sample)

    @property
    def principal(self) -> Array:
        return self.view(principal)


def principal(index: Index) -> Array:
    """By its last token, the longest mention that ends there; -1 elsewhere."""
    before = index.earlier.principal if index.earlier else np.zeros(0, np.int32)
    at, done = padded(before, len(index.stream.word)), len(index.earlier.mentions) if index.earlier else 0
    at[len(before) :] = -1
    # The earliest is written last.
    at[index.mentions.end[done:][::-1] - 1] = np.arange(done, len(index.mentions), dtype=np.int32)[::-1]
    return at


def prose(index: Index) -> Array:
    """The mentions in running text, not counting repeats, tables, or a title that only names its topic."""
    stream, done = index.stream, len(index.earlier.mentions) if index.earlier else 0
    start, sentence = index.mentions.start[done:], index.mentions.sentence[done:]
    bare_title = (stream.start[start] < 0) & (index.topic[stream.document[sentence]] >= 0)
    found = done + np.flatnonzero(stream.fresh[sentence] & ~stream.has(Mark.CELL, start) & ~bare_title)
    return appended(index.earlier.prose, found) if index.earlier else found.astype(np.int32)


def sample(index: Index) -> Array:
    """Mentions in prose, a fair and bounded number of each concept."""
    # Documents stand in order of their hashes, so the first mentions come from documents drawn by lot.
    mentions, taken = index.mentions, index.earlier.sample if index.earlier else index.prose[:0]
    offered = index.prose[len(index.earlier.prose) if index.earlier else 0 :]
    concept = mentions.concept[offered]
    repeat = rank_within(paired(concept, index.stream.document[mentions.sentence[offered]]))
    room = MOST_MENTIONS - np.bincount(mentions.concept[taken], minlength=len(index))
    return appended(taken, offered[rank_within(concept, -(repeat // 8)) < room[concept]])
