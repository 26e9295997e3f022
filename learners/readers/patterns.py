"""Context patterns such as "mayor of _". A pattern's precision is the share of its concepts that are members.

A concept's score is the mean precision of its patterns, each reckoned without that concept.
"""

from functools import partial

import numpy as np

from learners.arrays import Array, Matrix, rank_within, rows_of
from learners.corpus.index import Index
from learners.outcome import Feature
from learners.readers.base import FEATURES_SHOWN, CategoryLesson, Citations, Reading
from learners.views.contexts import contexts
from learners.views.standing import standing

FAMILY = "contexts"
SMOOTHING = 3.0  # concepts, drawn at random, that every pattern is taken to have beside its own
FEW_PATTERNS = 0.3  # a concept's patterns weigh against this much of knowing nothing
JUDGED = 20.0  # concepts that a trainer's verdict on a pattern counts for
MENTIONS_SEARCHED = 30  # of each concept, for its best sentences


def read(lesson: CategoryLesson) -> Reading:
    index, share = lesson.index, lesson.share
    view, holders = index.view(contexts), index.view(_holders).copy()
    teachers = lesson.subject[lesson.member > 0]
    held = _present(view.counts[teachers])
    hits = held.T @ lesson.examples[teachers]
    for pattern, approved in view.find(index.stream, lesson.verdicts).items():
        hits[pattern] = hits[pattern] + JUDGED if approved else 0
        holders[pattern] += JUDGED

    counts = view.counts[lesson.subject]
    row, pattern = rows_of(counts), counts.indices
    others = np.maximum(holders[pattern] - lesson.standing[lesson.subject][row], 0)
    precision = (np.maximum(hits[pattern] - lesson.examples[lesson.subject][row], 0) + SMOOTHING * share) / (
        others + SMOOTHING
    )
    weight = np.log1p(counts.data) * others / (others + SMOOTHING) / np.log(others + 5)
    total = np.bincount(row, weight, len(lesson))
    mean = (np.bincount(row, weight * precision, len(lesson)) + FEW_PATTERNS * share) / (total + FEW_PATTERNS)

    precision, support = hits / (holders + 1), held.sum(axis=0)
    known = np.flatnonzero(support >= 2)
    best = known[np.argsort(-(precision[known] ** 2) * np.log1p(hits[known]), kind="stable")[:FEATURES_SHOWN]]
    shown = [
        Feature(
            lesson.category.name,
            "patterns",
            view.text(index.stream, at),
            float(np.log(precision[at] / share)),
            float(precision[at]),
            int(support[at]),
        )
        for at in best
    ]
    # In tenths, so that the sentences shown do not change with every tremor of the figures.
    tenths = np.round(10 * precision).astype(np.uint8)
    return Reading(np.where(total > 0, np.log(mean / share), np.nan), tuple(shown), partial(_cite, lesson, tenths))


def _present(counts: Matrix) -> Matrix:
    return Matrix((np.ones_like(counts.data), counts.indices, counts.indptr), shape=counts.shape)


def _holders(index: Index) -> Array:
    return _present(index.view(contexts).counts).T @ index.view(standing)


def _searched(index: Index) -> tuple[Array, Array]:
    """Places in the index's sample, and the concept at each."""
    concept = index.mentions.concept[index.sample]
    searched = np.flatnonzero(rank_within(concept) < MENTIONS_SEARCHED).astype(np.int32)
    return searched, concept[searched]


def _cite(lesson: CategoryLesson, tenths: Array, rows: Array) -> Citations:
    index = lesson.index
    view, (searched, concept) = index.view(contexts), index.view(_searched)
    row = lesson.rows_by_concept(rows)[concept]
    searched, row = searched[row >= 0], row[row >= 0]
    merits = np.append(tenths, np.uint8(0))[view.pattern[:, searched]] / 10
    pattern, merit = view.pattern[merits.argmax(axis=0), searched], merits.max(axis=0)
    kept = rank_within(row, merit) < 2
    texts = {at: view.text(index.stream, at) for at in set(pattern[kept & (merit > 0)].tolist())}
    return Citations(
        row[kept], index.sample[searched[kept]], merit[kept], [texts.get(at, "") for at in pattern[kept].tolist()]
    )
