"""Dense vectors from the corpus itself: how a concept is used, and what it is spoken of with."""

import numpy as np
from scipy import linalg

from learners.arrays import Array, Matrix, ranges, rank_within, tally, unit_rows
from learners.corpus.index import Index
from learners.corpus.lexicon import CONTENT
from learners.views.contexts import contexts

DIMENSIONS = 128
FITTED_ON = 40_000  # concepts; the directions that they give serve for the rest
WINDOW = 10  # tokens to each side
WINDOWS = 60  # for each concept
TOPIC_TOKENS = 400  # of a document, that speak for its topic


def usage_vectors(index: Index) -> Array:
    return _reduce(associations(index.view(contexts).counts))


def topic_vectors(index: Index) -> Array:
    stream, mentions = index.stream, index.mentions.take(index.sample)
    mentions = mentions.take(rank_within(mentions.concept) < WINDOWS)
    first = np.maximum(mentions.start - WINDOW, stream.opens[mentions.sentence])
    at, owner = ranges(first, np.minimum(mentions.end + WINDOW, stream.opens[mentions.sentence + 1]) - first)
    content = stream.is_(at, *CONTENT) & ((at < mentions.start[owner]) | (at >= mentions.end[owner]))
    about = np.flatnonzero(index.topic >= 0)
    within, document = ranges(
        (np.cumsum(stream.sizes) - stream.sizes)[about], np.minimum(stream.sizes[about], TOPIC_TOKENS)
    )
    told = stream.is_(within, *CONTENT)
    concept = np.append(mentions.concept[owner[content]], index.topic[about][document[told]])
    word = stream.lemmas.singular[stream.word[np.append(at[content], within[told])]]
    counts = tally(concept, word, (len(index), len(stream.lemmas.forms)))
    return _reduce(associations(counts[:, np.bincount(counts.indices, minlength=counts.shape[1]) >= 4]))


def associations(counts: Matrix) -> Matrix:
    """Positive pointwise mutual information, with rare columns smoothed, in rows of length one."""
    weights = counts.copy()
    weights.data = np.log1p(weights.data)
    rows, columns = weights.sum(axis=1), weights.sum(axis=0) ** 0.75
    expected = np.repeat(rows, np.diff(weights.indptr)) * (columns / max(columns.sum(), 1))[weights.indices]
    weights.data = np.sqrt(weights.data) * np.clip(np.log(weights.data / expected), 0.1, 6)
    return unit_rows(weights)


def _reduce(matrix: Matrix) -> Array:
    """Project on the leading directions, found by subspace iteration, and even out their lengths by half."""
    informed = np.argsort(-np.diff(matrix.indptr), kind="stable")[: 3 * FITTED_ON]
    sample = matrix[np.sort(informed[:: max(1, len(informed) // FITTED_ON)])]
    size = min(DIMENSIONS, *sample.shape)
    if not size:
        return np.zeros((matrix.shape[0], 1), np.float32)
    basis = np.random.default_rng(0).standard_normal((sample.shape[0], size), np.float32)
    for _ in range(4):
        basis = sample @ (sample.T @ basis)
        basis = basis @ _whitener(basis, 0.5)
    directions = sample.T @ basis
    vectors = unit_rows(matrix @ (directions @ _whitener(directions, 0.75)))
    vectors -= vectors.mean(axis=0)
    return vectors


def _whitener(vectors: Array, power: float) -> Array:
    values, axes = linalg.eigh((vectors.T @ vectors).astype(np.float64))
    return (axes / np.maximum(values, values.max() * 1e-6 + 1e-12) ** power).astype(np.float32)
