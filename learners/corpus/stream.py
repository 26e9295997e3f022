"""The corpus as one stream of tokens, each a few numbers."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from learners.arrays import Array, ranges
from learners.corpus.document import Span
from learners.corpus.lemmas import Lemmas
from learners.corpus.lexicon import Tag, among
from learners.corpus.parse import Mark
from learners.corpus.phrases import Spans
from learners.corpus.tokens import Vocabulary

PADDING = 64  # START tokens after the last sentence, so that looking ahead or behind never leaves the arrays
COLUMNS = {"word": np.int32, "tag": np.uint8, "mark": np.uint8, "start": np.int32, "width": np.int32}


class Counts(NamedTuple):
    """For each word of the vocabulary, how often the whole corpus has it."""

    uses: Array
    sure: Array
    """By itself, in a case that is no guess."""
    graded: Array
    """After the likes of "is", "very" and "more"."""


@dataclass(frozen=True)
class Stream:
    """Tokens as `Parsed` lays them out."""

    vocabulary: Vocabulary
    lemmas: Lemmas
    counts: Counts
    word: Array
    tag: Array
    mark: Array
    start: Array
    width: Array
    phrases: Spans
    cells: pl.DataFrame
    """The columns of `Cells`, and each cell's `heading`."""
    keys: list[str]
    sizes: Array
    """Each document's number of tokens."""
    wording: Array
    """A hash of each sentence."""
    fresh: Array
    """Which sentences are the first of their wording."""

    @cached_property
    def opens(self) -> Array:
        """Each sentence's START token, and one more after the last."""
        return np.flatnonzero(self.tag[: 1 - PADDING] == Tag.START)

    @cached_property
    def sentence(self) -> Array:
        """Each token's sentence."""
        return np.repeat(np.arange(len(self.opens), dtype=np.int32), np.diff(self.opens, append=len(self.tag)))

    @cached_property
    def document(self) -> Array:
        """Each sentence's document."""
        return np.searchsorted(np.cumsum(self.sizes), self.opens, side="right").astype(np.int32)

    @cached_property
    def stopped(self) -> Array:
        """Which sentences have a full stop or the like, as headings and the items of lists do not."""
        found = np.zeros(len(self.opens), bool)
        found[np.searchsorted(self.opens, np.flatnonzero(self.tag == Tag.STOP)) - 1] = True
        return found

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each document's number, by its key."""
        return {key: number for number, key in enumerate(self.keys)}

    @cached_property
    def rarity(self) -> Array:
        """For each singular form, how much it tells of a passage: the log of one over its frequency."""
        uses = np.bincount(self.lemmas.singular, self.counts.uses, len(self.lemmas.forms))
        return np.log1p(uses.sum() / (200 * np.maximum(uses, 1))).astype(np.float32)

    def has(self, mark: Mark, at: Array) -> Array:
        return self.mark[at] & mark.value != 0

    def says(self, words: str, at: Array) -> Array:
        """Whether each token is one of the words, given with spaces between them."""
        return self.vocabulary.listed(words)[self.word[at]]

    def is_(self, at: Array, *tags: Tag) -> Array:
        return among(self.tag[at], *tags)

    def skip(self, at: Array, *tags: Tag, step: int = 1, most: int = 4) -> Array:
        """From each position, the first token in a direction that has none of the tags."""
        at = at.copy()
        moving = np.arange(len(at))
        for _ in range(most):
            moving = moving[self.is_(at[moving], *tags)]
            at[moving] += step
        return at

    def texts(self, spans: Spans) -> pl.Series:
        """Each span's words, in their true case."""
        at, owner = ranges(spans.start, spans.end - spans.start)
        bound = self.is_(at, Tag.POSSESSIVE, Tag.SUFFIX, Tag.COMMA) | (
            self.start[at] == self.start[at - 1] + self.width[at - 1]
        )
        space = pl.Series(["", " "]).gather((~bound & (at > spans.start[owner])).astype(np.uint8))
        pieces = pl.DataFrame({"owner": owner, "piece": space + self.vocabulary.words.gather(self.word[at])})
        return pieces.group_by("owner", maintain_order=True).agg("piece")["piece"].list.join("")

    def sentence_offsets(self, opens: Array) -> list[Span]:
        """Where the sentences that some START tokens open stand in their documents; for a cell, its whole row."""
        start, end = self.start[opens], self.start[opens] + self.width[opens]
        cell = np.flatnonzero(self.has(Mark.CELL, opens))
        if len(cell):
            cells = self.cells["opens"].to_numpy()
            rows = self.cells.select(
                first=pl.col("opens").min().over("table", "row"), last=pl.col("opens").max().over("table", "row")
            )
            first, last = rows.to_numpy()[np.searchsorted(cells, opens[cell], side="right") - 1].T
            start[cell], end[cell] = self.start[first], np.maximum(end[cell], self.start[last] + self.width[last])
        return list(map(Span, start.tolist(), end.tolist()))

    def offsets(self, start: Array, end: Array) -> list[Span]:
        """Where spans of tokens stand in their documents."""
        stop = np.where(end > start, self.start[end - 1] + self.width[end - 1], self.start[start])
        return list(map(Span, self.start[start].tolist(), stop.tolist()))

    def take(self, documents: Array) -> "Stream":
        """Some documents as a stream of their own, less their tables. It knows all that this one knows of words."""
        sizes, first = self.sizes[documents], (np.cumsum(self.sizes) - self.sizes)[documents]
        at = np.append(ranges(first, sizes)[0], np.arange(-PADDING, 0))
        sentences = np.append(_between(self.opens, first, first + sizes)[0], -1)
        phrases, owner = _between(self.phrases.start, first, first + sizes)
        moved = (np.cumsum(sizes) - sizes - first).astype(np.int32)[owner]
        return replace(
            self,
            **{name: getattr(self, name)[at] for name in COLUMNS},
            phrases=Spans(*(side[phrases] + moved for side in self.phrases)),
            cells=self.cells.clear(),
            keys=[self.keys[document] for document in documents.tolist()],
            sizes=sizes,
            wording=self.wording[sentences],
            fresh=self.fresh[sentences],
        )


def _between(places: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
    """Those of some places, in order, that lie in the ranges; and the range of each."""
    first, after = (np.searchsorted(places, bound.astype(places.dtype)) for bound in (starts, ends))
    return ranges(first, after - first)
