"""Which beliefs a belief leans on: the better-known examples that the corpus treats most like it."""

import numpy as np

from learners.arrays import Array, rank_within, unit_rows
from learners.readers.base import CategoryLesson, Lesson
from learners.views.embeddings import topic_vectors, usage_vectors

MOST_TEACHERS = 600  # the best-known examples; the rest teach little
TEACHERS_SHOWN = 2
ALIKE = 0.45


def teachers(lesson: Lesson, rows: Array) -> dict[int, list[int]]:
    """For some rows of a lesson, the rows that did most to teach them."""
    if not isinstance(lesson, CategoryLesson):
        return {}
    index = lesson.index
    count = index.concepts.count[lesson.subject]
    examples = np.flatnonzero(lesson.member)
    examples = examples[rank_within(np.zeros(len(examples), int), count[examples]) < MOST_TEACHERS]
    if len(examples) <= TEACHERS_SHOWN:
        return {}

    def vectors(which: Array) -> Array:
        return unit_rows(
            np.hstack([index.view(view)[lesson.subject[which]] for view in (usage_vectors, topic_vectors)])
        )

    known = vectors(examples)
    found: dict[int, list[int]] = {}
    for batch in np.array_split(rows, 1 + len(rows) // 10_000):
        likeness = vectors(batch) @ known.T * (count[examples] > count[batch, None])
        for _ in range(TEACHERS_SHOWN):
            each, best = np.arange(len(batch)), likeness.argmax(axis=1)
            close = likeness[each, best] >= ALIKE
            for row, teacher in zip(batch[close].tolist(), examples[best[close]].tolist(), strict=True):
                found.setdefault(row, []).append(teacher)
            likeness[each, best] = 0
    return found
