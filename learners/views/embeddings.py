"""Dense vectors from the corpus itself: how a concept is used, and what it is spoken of with."""

from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from learners.arrays import Array, Matrix, blocks, distinct, encode, padded, ranges, rank_within, tally, unit_rows
from learners.corpus.index import Index
from learners.corpus.lexicon import CONTENT
from learners.views.contexts import contexts

DIMENSIONS = 128
FITTED_ON = 40_000  # concepts; the directions that they give serve for the rest
WINDOW = 10  # tokens to each side
WINDOWS = 60  # for each concept
TOPIC_TOKENS = 400  # of a document, that speak for its topic
FEWEST_CONCEPTS = 4  # a word that stands near fewer tells nothing of a topic
GROWTH = 0.1  # the share by which recent text must add to a concept's mentions, for its vectors to be worked out again
ROWS_A_BLOCK = 10_000


class Embedding(NamedTuple):
    """The vectors, and what it takes to place more concepts among them."""

    vectors: Array
    columns: Array
    """Those of the counts that it uses."""
    shares: Array
    directions: Array
    """For each of those: its share of all counts, and where it points."""
    middle: Array


def usage_vectors(index: Index) -> Array:
    return index.view(usage).vectors


def topic_vectors(index: Index) -> Array:
    return index.view(topics).vectors


def usage(index: Index) -> Embedding:
    counts = index.view(contexts).counts
    if index.earlier:
        grown = index.view(_grown)
        return _place(index.earlier.view(usage), grown, counts[grown], len(index))
    return _fit(counts, np.arange(counts.shape[1]))


def topics(index: Index) -> Embedding:
    if index.earlier:
        earlier, grown = index.earlier.view(topics), index.view(_grown)
        return _place(earlier, grown, _company(index, grown)[:, earlier.columns], len(index))
    counts = _company(index, np.arange(len(index)))
    columns = np.flatnonzero(np.bincount(counts.indices, minlength=counts.shape[1]) >= FEWEST_CONCEPTS)
    counts = counts[:, columns]
    return _fit(counts, columns)


def _grown(index: Index) -> Array:
    """The concepts of which recent text has much to tell."""
    assert index.earlier
    before = padded(index.earlier.concepts.count, len(index))
    about = index.topic[len(index.earlier.topic) :]
    more = (index.concepts.count > (1 + GROWTH) * before) | (np.arange(len(index)) >= len(index.earlier))
    return distinct(np.append(np.flatnonzero(more), about[about >= 0]))


def _company(index: Index, concepts: Array) -> Matrix:
    """Some concepts by words: those near their mentions, and in the documents about them."""
    stream, row_of = index.stream, np.full(len(index) + 1, -1, np.int32)
    row_of[concepts] = np.arange(len(concepts))
    mentions = index.mentions.take(index.sample[(row_of >= 0)[index.mentions.concept[index.sample]]])
    mentions = mentions.take(rank_within(mentions.concept) < WINDOWS)
    row, topic, starts = row_of[mentions.concept], row_of[index.topic], np.cumsum(stream.sizes) - stream.sizes

    def count(rows: slice) -> Matrix:
        own = mentions.take(np.flatnonzero((row >= rows.start) & (row < rows.stop)))
        first = np.maximum(own.start - WINDOW, stream.opens[own.sentence])
        at, owner = ranges(first, np.minimum(own.end + WINDOW, stream.opens[own.sentence + 1]) - first)
        content = stream.is_(at, *CONTENT) & ((at < own.start[owner]) | (at >= own.end[owner]))
        about = np.flatnonzero((topic >= rows.start) & (topic < rows.stop))
        within, document = ranges(starts[about], np.minimum(stream.sizes[about], TOPIC_TOKENS))
        told = stream.is_(within, *CONTENT)
        concept = np.append(row_of[own.concept][owner[content]], topic[about][document[told]])
        word = stream.lemmas.singular[stream.word[np.append(at[content], within[told])]]
        return tally(concept - rows.start, word, (rows.stop - rows.start, len(stream.lemmas.forms)))

    return sparse.vstack([count(rows) for rows in blocks(len(concepts), ROWS_A_BLOCK)], format="csr")


def _fit(counts: Matrix, columns: Array) -> Embedding:
    shares = Matrix((np.log1p(counts.data), counts.indices, counts.indptr), shape=counts.shape).sum(axis=0) ** 0.75
    shares /= max(shares.sum(), 1)
    informed = np.argsort(-np.diff(counts.indptr), kind="stable")[: 3 * FITTED_ON]
    directions = _directions(_associations(counts[np.sort(informed[:: max(1, len(informed) // FITTED_ON)])], shares))
    vectors = np.empty((counts.shape[0], directions.shape[1]), np.float32)
    for rows in blocks(len(vectors), ROWS_A_BLOCK):
        vectors[rows] = unit_rows(_associations(counts[rows], shares) @ directions)
    middle = vectors.sum(axis=0) / max(len(vectors), 1)
    vectors -= middle
    directions *= 1000 / max(
        directions.max(initial=0), -directions.min(initial=0), 1e-9
    )  # Half floats blur small ones.
    return Embedding(vectors, columns, shares, directions.astype(np.float16), middle)


def _place(earlier: Embedding, rows: Array, counts: Matrix, size: int) -> Embedding:
    """Give some concepts new vectors, along the directions that were fitted before."""
    weights = _associations(counts, earlier.shares)
    used, column = encode(weights.indices)
    weights = Matrix((weights.data, column, weights.indptr), shape=(len(rows), len(used)))
    vectors = padded(earlier.vectors, size)
    vectors[rows] = unit_rows(weights @ earlier.directions[used].astype(np.float32)) - earlier.middle
    return earlier._replace(vectors=vectors)


def _associations(counts: Matrix, shares: Array) -> Matrix:
    """Positive pointwise mutual information, with rare columns smoothed, in rows of length one."""
    weights = counts.copy()
    weights.data = np.log1p(weights.data)
    expected = np.repeat(weights.sum(axis=1), np.diff(weights.indptr)) * shares[weights.indices]
    weights.data = np.sqrt(weights.data) * np.clip(np.log(weights.data / expected), 0.1, 6)
    return unit_rows(weights)


def _directions(sample: Matrix) -> Array:
    """The leading directions, found by subspace iteration, with their lengths evened out by half."""
    size = min(DIMENSIONS, *sample.shape)
    if not size:
        return np.zeros((sample.shape[1], 1), np.float32)
    basis = np.random.default_rng(0).standard_normal((sample.shape[0], size), np.float32)
    for _ in range(4):
        basis = sample @ (sample.T @ basis)
        basis = basis @ _whitener(basis, 0.5)
    directions = sample.T @ basis
    whitener = _whitener(directions, 0.75)
    for rows in blocks(len(directions), ROWS_A_BLOCK):
        directions[rows] = directions[rows] @ whitener
    return directions


def _whitener(vectors: Array, power: float) -> Array:
    values, axes = linalg.eigh((vectors.T @ vectors).astype(np.float64))
    return (axes / np.maximum(values, values.max() * 1e-6 + 1e-12) ** power).astype(np.float32)
